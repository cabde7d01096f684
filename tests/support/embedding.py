"""Tiny kernels, and programs that use ptxc in a process of their own."""

import contextlib
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it forks, signals or reads /proc")
PATIENCE_SECONDS = 120


def storing(number):
    """PTX for a kernel that stores this number."""
    return f""".version 7.0
.target sm_80
.address_size 64
.visible .entry store(.param .u64 out) {{ .reg .u64 %at; ld.param.u64 %at, [out]; st.u32 [%at], {number}; ret; }}
"""


def stored(code):
    """What the only kernel of a code object writes through its only parameter."""
    import ptxc

    device = ptxc.open_device(f"sim:{code.arch}")
    out = device.zeros(1, "i4")
    device.load(code).kernel().launch(1, 1, [out])
    return int(out.numpy()[0])


def start_script(folder, body, *flags, **environment):
    """A program with no `__main__` guard, in which `build(n)` compiles `storing(n)`. Its TMPDIR is `folder/tmp`."""
    script = folder / f"script_{os.urandom(4).hex()}.py"
    script.write_text(
        "import os, signal, sys, threading, time\nimport ptxc\n"
        "def build(number, **options):\n"
        f"    return ptxc.compile({storing('NUMBER')!r}.replace('NUMBER', str(number)), arch='gfx1200', **options)\n"
        + textwrap.dedent(body)
    )
    (folder / "tmp").mkdir(exist_ok=True)
    settings = {**os.environ, "TMPDIR": str(folder / "tmp"), **environment}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, *flags, script]
    return subprocess.Popen(command, cwd=folder, env=settings, text=True, start_new_session=True, **pipes)


def finish(process):
    """The output of a script that succeeds and prints no message."""
    try:
        output, messages = process.communicate(timeout=PATIENCE_SECONDS)
    finally:
        process.kill()
    assert (process.returncode, messages) == (0, "")
    return output


def run_script(folder, body, *flags, **environment):
    return finish(start_script(folder, body, *flags, **environment))


def processes_of(folder):
    """The live processes that the scripts of this folder are, or started: their command lines by id."""
    mark, found = os.fsencode(f"TMPDIR={folder / 'tmp'}"), {}
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark in (entry / "environ").read_bytes():
                found[int(entry.name)] = (entry / "cmdline").read_text()
    return found


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
