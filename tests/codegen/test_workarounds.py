"""Each file of `workarounds/` is a reduced case of a fault in LLVM. When its test fails, the workaround can go.

A file named after an entry of `ptxc.amdgpu.workarounds`, with any `-suffix`, must go wrong without that entry and right
with it. One for a fault that is avoided elsewhere must go wrong as it is.
Its kernel `k` takes a buffer with a word for each thread.

    ; arch: gfx1100 gfx1030    each of these shows the fault
    ; avoided-in: PATH         the file under ptxc/ that avoids it
    ; symptom: abort           LLVM stops
    ; symptom: hazard          the static check finds something
    ; symptom: asm PATTERN     a line of the assembly matches
    ; symptom: fault KIND      the simulator stops with this kind of fault, and with the workaround in another way
    ; symptom: result VALUE    a thread's new word is not VALUE: Python, from its index `t` and its old word `x`
    ; result: VALUE            with another symptom: what the word must be with the workaround
    ; words: LIST              the old words, in Python; by default range(64)
"""

import contextlib
import re
from pathlib import Path

import numpy as np
import pytest

import ptxc
from ptxc import api
from ptxc.amdgpu import workarounds
from ptxc.amdgpu.link import Linker
from ptxc.amdgpu.relocatable import Relocatable, merged
from ptxc.amdgpu.worker_pool import LlvmFailure, Requests, stop_workers
from ptxc.sim.hazards import static as hazards
from ptxc.targets import find_target

FILES = sorted(Path(__file__).with_name("workarounds").glob("*.ll"))
HEADING = """target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!999}
!999 = !{i32 1, !"amdhsa_code_object_version", i32 500}
"""


def directives(path):
    return dict(re.findall(r"^; (arch|avoided-in|symptom|result|words): (.+)$", path.read_text(), re.MULTILINE))


def generate(path, arch, output, without):
    if workarounds.SKIPPED_PASSES.keys() & without:
        stop_workers()  # one that has served a request cannot get the pass back
    job = api.new_job(arch, {})
    made = Requests(job).generate(HEADING + path.read_text(), find_target(arch), 3, output, without)
    if output != "object":
        return made.decode()
    part = Relocatable(made)
    part.reserve_stack(job.options.stack_size)
    with contextlib.closing(Linker(job)) as linker:
        return linker.link(merged([part]))


def goes_wrong(path, arch, without):
    symptom, _, detail = directives(path)["symptom"].partition(" ")
    if symptom == "asm":
        return bool(re.search(detail, generate(path, arch, "asm", without)))
    try:
        code = generate(path, arch, "object", without)
    except LlvmFailure as failure:
        if symptom != "abort" or "LLVM stopped" not in str(failure):
            raise
        return True
    if symptom in ("abort", "hazard"):
        return bool(hazards.check(code))
    try:
        return not computes(path, code, arch, detail if symptom == "result" else "0") and symptom == "result"
    except ptxc.DeviceError as fault:
        if symptom != "fault":
            raise
        return fault.kind == detail


def computes(path, code, arch, value):
    device, words = ptxc.open_device(f"sim:{arch}"), list(eval(directives(path).get("words", "range(64)")))
    data = device.to_device(np.array(words, np.uint32))
    device.load(code).kernel("k").launch(1, len(words), [data])
    return data.numpy().tolist() == [eval(value, {"t": t, "x": x}) % 2**32 for t, x in enumerate(words)]


@pytest.mark.parametrize(
    ("path", "arch"),
    [(path, arch) for path in FILES for arch in directives(path)["arch"].split()],
    ids=lambda value: getattr(value, "stem", value),
)
def test_llvm_still_needs_it(path, arch):
    if avoided_by := directives(path).get("avoided-in"):
        assert (Path(ptxc.__file__).parent / avoided_by).exists()
        assert goes_wrong(path, arch, ())
    else:
        assert goes_wrong(path, arch, (path.stem.partition("-")[0],))
        assert not goes_wrong(path, arch, ())
        if value := directives(path).get("result"):
            assert computes(path, generate(path, arch, "object", ()), arch, value)


def test_every_workaround_has_a_file():
    assert {path.stem.partition("-")[0] for path in FILES if "avoided-in" not in directives(path)} == {
        *workarounds.NAMES
    }


@pytest.mark.parametrize(
    "path", [path for path in FILES if path.stem.partition("-")[0] in workarounds.EDITS], ids=lambda path: path.stem
)
def test_line_tables_and_strings_change_no_edit(path):
    target = find_target(directives(path)["arch"].split()[0])
    text = generate(path, target.name, "llvm", tuple(workarounds.EDITS))
    edited = workarounds.edited(text, target, ())
    located = re.sub(r"(?m)^  (?!switch | ).*", r"\g<0>, !dbg !77", text)
    assert edited != text and workarounds.edited(located, target, ()).replace(", !dbg !77", "") == edited
    lookalike = re.sub(r'["\n]', "", located)
    string = f'@text = constant [{len(lookalike)} x i8] c"{lookalike}"\n'
    assert workarounds.edited(string + text, target, ()) == string + edited
