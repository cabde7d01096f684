"""`ptxc.compile` as a guest in other people's programs."""

import asyncio
import contextlib
import gc
import hashlib
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.embedding import (
    finish,
    needs_linux,
    processes_of,
    run_script,
    start_script,
    stored,
    storing,
    wait_until,
)
from support.runtime_kernels import EXAMPLES, MODULE

import ptxc
from ptxc.amdgpu import worker_pool
from ptxc.diagnostics.catalog import inputs

STRICT = ("-X", "dev", "-W", "error")  # an unclosed file or an unwaited process is then a message
HANGS_IN_CLANG = '#include "pipe.h"\n'  # a named pipe that nobody writes


def build(number, **options):
    return ptxc.compile(storing(number), arch="gfx1200", **options)


def idle_workers():
    return [worker.process for worker in worker_pool._pool.idle]


@contextlib.contextmanager
def timing_out():
    with pytest.raises(ptxc.CompileError, match="did not finish within") as raised:
        yield
    assert [found.code for found in raised.value.diagnostics] == [inputs.TIMED_OUT.id]


@pytest.fixture
def stuck_linker(tmp_path):
    (linker := tmp_path / "linker").write_text("#!/bin/sh\nexec sleep 1000\n")
    linker.chmod(0o755)
    return str(linker)


@needs_linux
def test_a_plain_script_runs_once_prints_nothing_and_leaves_nothing(tmp_path):
    body = f"""
        import gc, logging, warnings
        def state():
            handlers = [signal.getsignal(number) for number in signal.valid_signals()]
            process = os.getcwd(), dict(os.environ), sys.path[:], threading.active_count()
            return handlers, process, sys.getrecursionlimit(), gc.isenabled(), logging.root.handlers[:]
        print("started")
        before = state()
        build(1)
        ptxc.compile_file({str(EXAMPLES / "saxpy.cu")!r}, arch="gfx942", frontend="clang")
        assert ptxc.compile(".version 7.0 .target sm_80 .address_size 64", arch="gfx1200").diagnostics
        try:
            build("nonsense")
        except ptxc.CompileError:
            print("refused")
        assert state() == before
        assert "llvmlite" not in sys.modules  # Numba and Triton bring an LLVM of their own
        print(sys.stdin.read(), end="")
    """
    script = start_script(tmp_path, body, *STRICT)
    script.stdin.write("the input is untouched")
    assert finish(script) == "started\nrefused\nthe input is untouched"
    assert processes_of(tmp_path) == {}
    assert [path.name for path in tmp_path.rglob("*") if path.suffix != ".py"] == ["tmp"]


@needs_linux
def test_a_daemon_with_no_standard_streams_and_a_folder_of_misleading_modules(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "llvmlite.py").write_text("raise SystemExit('not the real one')")
    body = """
        os.chdir("project")
        os.closerange(0, 3)
        sys.stdin = sys.stdout = sys.stderr = None
        build(1), build(2).save("../made.hsaco")
    """
    run_script(tmp_path, body)
    assert stored(ptxc.CodeObject((tmp_path / "made.hsaco").read_bytes())) == 2


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="there is no /dev/shm")
def test_without_a_usable_temporary_folder(monkeypatch, tmp_path):
    worker_pool.stop_workers()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    assert "saxpy" in ptxc.compile_file(EXAMPLES / "saxpy.cu", arch="gfx1200", frontend="clang").kernels
    monkeypatch.setattr("ptxc.support.processes._IN_MEMORY", str(tmp_path / "gone too"))
    worker_pool.stop_workers()  # a running one needs no file, and neither does the linker
    with pytest.raises(ptxc.ToolchainError, match="TMPDIR chooses another"):
        build(1)


def test_inside_an_event_loop_with_captured_streams_as_in_a_notebook(capsys):
    async def cell():
        return build(1), await asyncio.to_thread(build, 2)

    assert list(map(stored, asyncio.run(cell()))) == [1, 2]
    assert capsys.readouterr() == ("", "")


def test_threads_get_their_own_results_and_errors():
    def attempt(number):
        try:
            return stored(build(number if number % 4 else f"missing_{number}"))
        except ptxc.CompileError as error:
            return number if f"missing_{number}`" in str(error) else None

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as threads:
            assert list(threads.map(attempt, range(24))) == list(range(24))
    finally:
        sys.setswitchinterval(interval)


def test_threads_may_all_make_the_first_call(tmp_path):
    body = """
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        with ThreadPoolExecutor(3) as threads:
            print(len({code.hsaco for code in threads.map(build, [1, 1, 2])}))
    """
    assert run_script(tmp_path, body, *STRICT) == "2\n"


@needs_linux
def test_forks_while_another_thread_compiles(tmp_path):
    body = """
        import multiprocessing
        expected, done, results = build(1).hsaco, threading.Event(), []
        def keep_compiling():
            while not done.is_set():
                results.append(build(1).hsaco == expected)
        thread = threading.Thread(target=keep_compiling)
        thread.start()
        for turn in range(12):
            time.sleep(0.003 * turn)
            if not (child := os.fork()):  # it leaves through every exit handler, and must not take ours along
                sys.exit(turn % 6 == 0 and build(1).hsaco != expected)
            assert os.waitpid(child, 0)[1] == 0
        done.set()
        thread.join()
        with multiprocessing.get_context("fork").Pool(1) as pool:  # its processes are daemons
            assert pool.apply(build, [1]).hsaco == expected
        print(set(results))
    """
    assert run_script(tmp_path, body, *STRICT, "-W", "ignore::DeprecationWarning") == "{True}\n"
    wait_until(lambda: not processes_of(tmp_path))
    assert not list((tmp_path / "tmp").iterdir())


def test_the_same_input_gives_the_same_bytes(tmp_path):
    files = [tmp_path / "module.ptx", EXAMPLES / "saxpy.cu"]
    files[0].write_text(MODULE)
    options = {"arch": "gfx942", "debug": True}
    body = f"""
        import hashlib
        print(hashlib.sha256(ptxc.compile_file({list(map(str, files[:1]))}, jobs=1, **{options}).hsaco).hexdigest())
        print(hashlib.sha256(ptxc.compile_file({str(files[1])!r}, frontend="clang", **{options}).hsaco).hexdigest())
    """
    build(1)  # so that the worker here has a past
    here = [ptxc.compile_file(files[0], jobs=2, **options), ptxc.compile_file(files[1], frontend="clang", **options)]
    there = run_script(tmp_path, body, PYTHONHASHSEED="12345", LC_ALL="C", TZ="Asia/Tokyo")
    assert there.split() == [hashlib.sha256(code.hsaco).hexdigest() for code in here]


def test_compiling_keeps_no_objects_or_files():
    def holdings():
        gc.collect()
        return len(gc.get_objects()), len(os.listdir("/dev/fd")) if os.path.isdir("/dev/fd") else 0

    build(0)
    objects, files = holdings()
    for number in range(20):
        ptxc.compile(storing(0).replace("store", f"store_{number}"), arch="gfx1200")
    assert holdings()[0] - objects < 20
    assert holdings()[1] <= files


@needs_linux
class TestWorkers:
    def test_one_serves_many_compilations_and_then_retires(self, monkeypatch):
        worker_pool.stop_workers()
        build(1)
        (first,) = idle_workers()
        build(2)
        assert idle_workers() == [first]
        monkeypatch.setattr(worker_pool, "_LIFETIME_CHARACTERS", 1)
        build(3)
        assert first.returncode is not None

    def test_one_that_was_killed_while_idle_is_replaced(self):
        build(1)
        for process in idle_workers():
            os.kill(process.pid, signal.SIGKILL)
        assert stored(build(2)) == 2

    @pytest.mark.parametrize(
        ("signals", "message"),
        [([signal.SIGKILL], None), ([signal.SIGKILL] * 2, "lack of memory"), ([signal.SIGABRT], "LLVM stopped")],
    )
    def test_one_that_dies_at_work(self, monkeypatch, signals, message):
        pending, ask = list(signals), worker_pool._Worker.ask

        def die_first(worker, request):
            if pending:
                worker.process.send_signal(pending.pop())
            return ask(worker, request)

        monkeypatch.setattr(worker_pool._Worker, "ask", die_first)
        with pytest.raises(ptxc.InternalError, match=message) if message else contextlib.nullcontext():
            assert stored(build(1)) == 1
        assert (stored(build(2)), pending) == (2, [])

    def test_one_that_cannot_start_is_a_missing_tool(self, monkeypatch, tmp_path):
        worker_pool.stop_workers()
        monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
        with pytest.raises(ptxc.ToolchainError, match="cannot start the LLVM worker"):
            build(1)

    def test_they_end_with_a_parent_that_is_killed(self, tmp_path):
        script = start_script(tmp_path, "build(1); print(flush=True); time.sleep(1000)")
        script.stdout.readline()
        assert len(processes_of(tmp_path)) == 2
        script.kill()
        script.communicate()
        wait_until(lambda: not processes_of(tmp_path))


@needs_linux
class TestTimeout:
    def test_in_llvm(self):
        build(1)
        stuck = idle_workers()[-1]
        stuck.send_signal(signal.SIGSTOP)
        with timing_out():
            build(2, timeout=1)
        assert stuck.returncode == -signal.SIGKILL
        assert stored(build(3, timeout=float("inf"))) == 3

    def test_in_parallel_workers(self, monkeypatch):
        monkeypatch.setattr("ptxc.amdgpu.parts._PART_INSTRUCTIONS", 1)
        serial = ptxc.compile(MODULE, arch="gfx1200", jobs=1)
        worker_pool.warm_up(2)
        stuck = idle_workers()[-2:]
        for process in stuck:
            process.send_signal(signal.SIGSTOP)
        with timing_out():
            ptxc.compile(MODULE, arch="gfx1200", jobs=2, timeout=2)
        assert [process.returncode for process in stuck] == [-signal.SIGKILL] * 2
        assert ptxc.compile(MODULE, arch="gfx1200", jobs=2).hsaco == serial.hsaco

    def test_in_the_linker(self, monkeypatch, stuck_linker):
        monkeypatch.setenv("PTXC_LLD", stuck_linker)
        with timing_out():
            build(1, timeout=1)

    def test_in_clang(self, tmp_path):
        os.mkfifo(tmp_path / "pipe.h")
        with timing_out():
            ptxc.compile(HANGS_IN_CLANG, arch="gfx1200", frontend="clang", include_dirs=tmp_path, timeout=1)

    def test_in_the_parser(self):
        build(1)
        long_and_wrong = storing(1).replace("ret;", "add.u64 %at, %at, 1;\n" * 500_000 + "# never reached")
        with timing_out():
            ptxc.compile(long_and_wrong, arch="gfx1200", timeout=0.2)


@needs_linux
@pytest.mark.parametrize("stuck", ["llvm", "linker", "clang"])
def test_ctrl_c_raises_at_once_and_the_next_compilation_works(tmp_path, stuck_linker, stuck):
    os.mkfifo(tmp_path / "pipe.h")
    body = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        expected = build(1).hsaco
        from ptxc.amdgpu.worker_pool import _pool
        def interrupt():
            time.sleep(0.5)
            os.killpg(0, signal.SIGINT)  # as a terminal does: to the whole group
        threading.Thread(target=interrupt).start()
        try:
            if {stuck == "clang"}:
                ptxc.compile({HANGS_IN_CLANG!r}, arch="gfx1200", frontend="clang")
            elif {stuck == "llvm"}:
                _pool.idle[-1].process.send_signal(signal.SIGSTOP)
            os.environ["PTXC_LLD"] = {stuck_linker!r}
            build(2)
        except KeyboardInterrupt:
            os.environ.pop("PTXC_LLD", None)
            print(build(1).hsaco == expected)
    """
    assert run_script(tmp_path, body, *STRICT) == "True\n"
    assert processes_of(tmp_path) == {}
    assert not list((tmp_path / "tmp").iterdir())


@needs_linux
def test_ctrl_c_at_any_moment_of_the_first_call_does_no_lasting_harm(tmp_path):
    body = """
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        sys.unraisablehook = lambda lost: None  # one that lands in a destructor
        code, delay = None, 0.002
        while code is None:
            try:
                signal.setitimer(signal.ITIMER_REAL, delay := delay * 1.1)
                code = build(1)
                signal.setitimer(signal.ITIMER_REAL, 0)
            except KeyboardInterrupt:
                pass
        print(code.hsaco.hex())
    """
    assert run_script(tmp_path, body).split() == [build(1).hsaco.hex()]
    wait_until(lambda: not processes_of(tmp_path))
