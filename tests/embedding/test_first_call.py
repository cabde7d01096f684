"""Ctrl-C or a fork in the middle of a process's first call, which loads most of ptxc."""

import pytest
from support.embedding import needs_linux, run_script, storing

import ptxc

pytestmark = needs_linux

# `chosen` is asked at each call of a Python function, so an accident happens at the same moment on any machine.
PRELUDE = """
import functools, hashlib
SOURCE = '__global__ void k(float *x) { asm("neg.f32 %0, %0;" : "+f"(x[0])); x[1] = 2; }'

def first_call():
    code = ptxc.compile(SOURCE, arch="gfx1200", jobs=1)
    assert len(code.kernels) == 1
    return code.hsaco

def at_moment(chosen, accident):
    def watch(frame, event, _):
        if event == "call" and chosen(frame):
            sys.setprofile(None)
            accident()
    sys.setprofile(watch)

def ctrl_c(chosen):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    at_moment(chosen, lambda: signal.raise_signal(signal.SIGINT))
    try:
        first_call()
    except KeyboardInterrupt:
        return first_call()

def fork(chosen):
    reached, forked = threading.Event(), threading.Event()
    def call():
        at_moment(chosen, lambda: (reached.set(), forked.wait()))
        first_call()
    threading.Thread(target=call).start()
    reached.wait()
    if child := os.fork():
        forked.set()
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    signal.alarm(100)
    return first_call()

def loading(name):
    return lambda frame: frame.f_code.co_name == "<module>" and frame.f_globals["__name__"] == name

def show(result):
    from ptxc.ptx.forms import all_forms
    print(hashlib.sha256(result).hexdigest(), len(all_forms()))
"""
IN_A_CYCLE = "loading('ptxc.cuda.builtin.sema.intrinsics')"
AMONG_THE_FORMS = "loading('ptxc.ptx.forms.conversions')"
IN_A_PROPERTY = "lambda frame: frame.f_back.f_code is functools.cached_property.__get__.__code__"


def outcome(folder, call):
    return run_script(folder, f"{PRELUDE}\nshow({call})", "-W", "ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return outcome(tmp_path_factory.mktemp("first"), "first_call()")


@pytest.mark.parametrize("moment", [IN_A_CYCLE, AMONG_THE_FORMS], ids=["cycle", "forms"])
def test_ctrl_c(tmp_path, undisturbed, moment):
    assert outcome(tmp_path, f"ctrl_c({moment})") == undisturbed


@pytest.mark.parametrize("moment", [IN_A_CYCLE, IN_A_PROPERTY], ids=["cycle", "property"])
def test_fork(tmp_path, undisturbed, moment):
    assert outcome(tmp_path, f"fork({moment})") == undisturbed


LAUNCH = """
import numpy as np
device = ptxc.open_device("sim:gfx1200", seed=1)
kernel = ptxc.RawKernel(SOURCE, device=device, jobs=1)

def first_call():
    x = np.float32([3, 0])
    kernel[1, 1](ptxc.InOut(x))
    return x.tolist()
"""


@pytest.mark.parametrize(
    "moment",
    ["lambda frame: frame.f_code.co_qualname == 'Image.__init__'", "loading('numpy.random._pickle')"],
    ids=["loading", "importing"],
)
def test_fork_in_the_first_launch_on_a_simulator(tmp_path, moment):
    script = f"{PRELUDE}{LAUNCH}\nprint(fork({moment}))"
    assert run_script(tmp_path, script, "-W", "ignore::DeprecationWarning") == "[-3.0, 2.0]\n"


def test_ctrl_c_in_the_making_of_a_class_is_no_internal_error(monkeypatch):
    class Interrupted:
        def __set_name__(self, owner, name):
            raise KeyboardInterrupt

    monkeypatch.setattr("ptxc.passes.ssa.run", lambda *_: type("Any", (), {"member": Interrupted()}))
    with pytest.raises(KeyboardInterrupt):
        ptxc.compile(storing(1), arch="gfx1200")


@pytest.mark.sweep
@pytest.mark.parametrize("accident", ["ctrl_c", "fork"])
@pytest.mark.parametrize("count", range(1, 150, 6))
def test_at_the_start_of_a_module(tmp_path, undisturbed, accident, count):
    moment = f"lambda frame, seen=[]: frame.f_code.co_name == '<module>' and len(seen.append(0) or seen) == {count}"
    assert outcome(tmp_path, f"{accident}({moment})") == undisturbed
