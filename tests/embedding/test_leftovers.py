"""However ptxc ends, its children end and its scratch folders go."""

import os
import re
import signal
from pathlib import Path

import pytest
from support.embedding import needs_linux, processes_of, start_script, wait_until

import ptxc

pytestmark = needs_linux

COMPILE = "from ptxc.cli import run_command; run_command(['compile', 'k.cu', '--arch', 'gfx1200', '--frontend', {!r}])"
# Each waits for a named pipe that nobody writes.
BODIES = {
    "clang": COMPILE.format("clang"),
    "nvcc": COMPILE.format("nvcc"),
    "check": "from ptxc.cli import run_command; run_command(['check', 'k.cu', '--arch', 'gfx1200', '-j', '1'])",
    "worker": """
        import functools, pathlib
        from ptxc.support import workers
        list(workers.run_tasks(pathlib.Path.read_text, [pathlib.Path("pipe.h")], jobs=1, timeout=1000))
    """,
}


def stuck(folder, kind):
    """The script, and the pipe's other end once a tool is reading it."""
    os.mkfifo(folder / "pipe.h")
    (folder / "k.cu").write_text('#include "pipe.h"\n__global__ void k() {}\n')
    (nvcc := folder / "nvcc").write_text(f"#!/bin/sh\ncat '{folder}/pipe.h' > /dev/null &\nwait\n")
    nvcc.chmod(0o755)
    script = start_script(folder, BODIES[kind], PTXC_NVCC=str(nvcc))

    def opened():
        assert script.poll() is None, script.communicate()
        try:
            return os.fdopen(os.open(folder / "pipe.h", os.O_WRONLY | os.O_NONBLOCK), "wb")
        except OSError:
            return None

    return script, wait_until(opened)


@pytest.mark.parametrize(
    ("kind", "number"),
    [("clang", signal.SIGTERM), ("nvcc", signal.SIGKILL), ("check", signal.SIGKILL), ("worker", signal.SIGTERM)],
)
def test_nothing_outlives_a_signal(tmp_path, kind, number):
    script, pipe = stuck(tmp_path, kind)
    with pipe:
        assert kind == "worker" or list((tmp_path / "tmp").iterdir())
        os.killpg(script.pid, number)
        script.communicate()
        wait_until(lambda: not processes_of(tmp_path))
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.parametrize(("kind", "command"), [("clang", "-cc1"), ("nvcc", "cat\0")])
def test_the_system_holds_a_compiler_to_its_memory(tmp_path, kind, command):
    script, pipe = stuck(tmp_path, kind)
    with pipe:
        (tool,) = (pid for pid, line in processes_of(tmp_path).items() if command in line)
        limit = re.search(r"Max data size +(\w+)", Path(f"/proc/{tool}/limits").read_text())[1]
        script.kill()
        script.communicate()
    assert 1 << 30 < int(limit) < 2100 << 20


def test_processes_and_scratch_folders_are_made_in_one_place():
    unwatched = re.compile(
        r"subprocess\.(run|Popen|call|check_\w+)\(|import multiprocessing|TemporaryDirectory\(|mkdtemp"
    )
    files = Path(ptxc.__file__).parent.rglob("*.py")
    assert {path.name for path in files if unwatched.search(path.read_text())} == {"processes.py", "leftovers.py"}
