"""Small suites for the tests of `ptxc conformance`, and ptxc's own, loaded once."""

import functools
import json
import textwrap
from unittest import mock

from support.waits import hazard_free

from ptxc.cli import run_command
from ptxc.conformance import execution
from ptxc.conformance.planning import plan
from ptxc.conformance.recordings import read_recordings
from ptxc.conformance.suite import load_suite

KERNEL = """.version 8.0
.target sm_80
.address_size 64
.const .u32 step = 1;
.visible .entry increment(.param .u64 p, .param .u32 factor)
{
    .reg .b32 t, v, w; .reg .b64 at;
    ld.param.u64 at, [p]; mov.u32 t, %tid.x; mad.wide.u32 at, t, 4, at;
    ld.global.u32 v, [at]; ld.const.u32 t, [step]; ld.param.u32 w, [factor]; mad.lo.u32 v, t, w, v;
    EXTRA
    st.global.u32 [at], v;
    ret;
}
"""
PRELUDE = f"""import numpy as np
from ptxc import Case, Output

X = np.arange(8, dtype=np.uint32)

def case(name, extra="", reference=X + 1, block=8, factor=1, **keywords):
    text = {KERNEL!r}.replace("EXTRA", extra)
    return Case(name=name, text=text, grid=1, block=block, args=[Output(X, reference=reference), factor], **keywords)

def cases():
"""
EVERY_OUTCOME = """
    yield case("right", reference=X + 15, factor=np.uint32(3), variables={"step": np.uint32([5])})
    yield case("off by one <img src=x> |\\x1b[31m", reference=X + (X != 5))
    yield case("unsupported", "barrier.cluster.arrive;")
    yield case("trapping", "trap;")
    yield case("unknown", reference=None)
"""


def write_cases(folder, body, name="mine.py"):
    """`body` is that of `cases()`, and may use `case(name, ...)` and `X`."""
    (path := folder / name).write_text(PRELUDE + textwrap.indent(textwrap.dedent(body), "    "))
    return path


def conformance(*arguments):
    return run_command(["conformance", *map(str, arguments)])


def outcomes(results_file):
    return {result["name"]: result["outcome"] for result in json.loads(results_file.read_text())["runs"][0]["results"]}


def checked_attempt(setup, trial):
    """The case's result. It fails too if the static check finds a hazard in its code."""
    build = execution.build
    with mock.patch.object(execution, "build", lambda *arguments: hazard_free(build(*arguments))):
        return execution.attempt(setup, trial).result


own_suite = functools.cache(load_suite)


@functools.cache
def own_trials():
    recordings = read_recordings(own_suite().recordings)
    return [plan(entry, recordings) for entry in own_suite().entries]
