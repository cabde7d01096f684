"""Clang's code passes both checks for missing waits, and fails both when a wait that it needs is lost."""

import re
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.clang_kernels import KERNELS, build
from support.waits import FAMILIES, MEMORY_WAIT, NO_OP, fault_of, listings, load, missing_waits, patched

from ptxc.targets import find_target

SOURCE = "waits.cpp"
CALLERS = {"store_and_load": "call"}


def survivors(arch):
    """The waits whose loss neither check notices, by function. Every other one is needed, and must be noticed."""
    target = find_target(arch)
    release = {9: "s_waitcnt vmcnt(0)", 12: "s_wait_storecnt 0x0"}.get(target.generation, "s_waitcnt_vscnt null, 0x0")
    expected = []
    # Needed, but with no write-back a releasing store is a relaxed one once its wait is gone. Only a reader shows the
    # difference, as in `test_stale_reads.py`.
    if target.family not in ("CDNA3", "CDNA4"):
        expected.append(("release", release))
    if target.family not in ("CDNA2", "CDNA3", "CDNA4", "RDNA4"):
        expected.append(("release_to_host", release))
    if target.generation == 9:
        # Redundant: before it returns, the function waits for a global store, which a barrier here does not need.
        expected.append(("store_and_load", "s_waitcnt vmcnt(0)"))
    if target.family in ("GCN5.1", "CDNA1"):
        # Redundant: for these, LLVM waits for everything at a barrier.
        expected.append(("exchange", "s_waitcnt vmcnt(0)"))
    if target.generation == 12:
        # Redundant: a function waits on every counter, and its caller has only a vector load in flight.
        expected += [("store_and_load", f"s_wait_{kind}cnt 0x0") for kind in ("exp", "sample", "bvh", "km")]
        # Redundant: at the second barrier this counter has only the first one's invalidation, which keeps its order.
        expected.append(("exchange", "s_wait_loadcnt 0x0"))
    return sorted(expected)


def is_noticed(hsaco, arch, function):
    """Both checks must agree, and on the place too."""
    findings, fault = missing_waits(hsaco), fault_of(load(hsaco, arch), CALLERS.get(function, function))
    assert bool(findings) == bool(fault), (function, findings, fault)
    assert not fault or any(f"instruction {finding.at}\n" in str(fault) for finding in findings)
    return bool(fault)


@pytest.mark.parametrize("arch", FAMILIES)
def test_each_deleted_wait_is_noticed(arch):
    hsaco = build(SOURCE, arch)
    functions = listings(hsaco, arch)
    assert missing_waits(hsaco) == []
    assert [name for name in functions.keys() - CALLERS if fault_of(load(hsaco, arch), name)] == []
    unnoticed = [
        (name, decoded.text)
        for name, listing in functions.items()
        for address, decoded in listing.items()
        if MEMORY_WAIT.match(decoded.text) and not is_noticed(patched(hsaco, address, NO_OP), arch, name)
    ]
    assert sorted(unnoticed) == survivors(arch)


@pytest.mark.parametrize("arch", FAMILIES)
def test_a_count_that_is_one_too_high_is_noticed(arch):
    hsaco, generation = build(SOURCE, arch), find_target(arch).generation
    shifts = {"vmcnt": 10, "lgkmcnt": 4} if generation == 11 else {"vmcnt": 0, "lgkmcnt": 8}
    counts = []
    for address, decoded in listings(hsaco, arch)["loads"].items():
        if match := re.fullmatch(r"s_waitcnt (\w+)\((\d+)\)|s_wait_(?:load|ds|km)cnt 0x(\w+)", decoded.text):
            word = int.from_bytes(decoded.encoding, "little") + (1 << shifts.get(match[1], 0))
            assert is_noticed(patched(hsaco, address, word.to_bytes(4, "little")), arch, "loads"), decoded.text
            counts.append(int(match[2] or match[3]))
    assert {0, 1, 2} <= set(counts)


@pytest.mark.parametrize(
    ("arch", "kernel", "comment"),
    [
        *((arch, "barrier_in_loop", "shared store") for arch in ("gfx1030", "gfx1200", "gfx942")),
        *((arch, "fence_in_loop", "global store") for arch in ("gfx1030", "gfx1100", "gfx1200")),
        ("gfx942", "flag_after_load", "flag"),
    ],
)
def test_the_waits_that_llvm_loses(arch, kernel, comment):
    hsaco = build(SOURCE, arch, "-g", "-DLOST_WAITS")
    lines = (KERNELS / SOURCE).read_text().splitlines()
    (line,) = [number for number, text in enumerate(lines, 1) if text.endswith(f"// {comment}")]
    (finding,) = [finding for finding in missing_waits(hsaco) if finding.function == kernel]
    assert finding.in_flight.source.endswith(f"{SOURCE}:{line}")
    for seed in (0, 1):
        fault = fault_of(load(hsaco, arch, seed=seed), kernel)
        assert (fault.kernel, fault.source, fault.instruction) == (kernel, finding.at.source, finding.at.instruction)
        assert fault.in_flight == finding.in_flight.instruction
        assert str(fault).startswith(finding.reason) and str(fault).endswith(f"in flight since {finding.in_flight}")


def test_the_script(tmp_path):
    main = runpy.run_path(Path(__file__).parents[2] / "tools" / "check_hazards.py")["main"]
    files = {"good": build(SOURCE, "gfx942"), "bad": build(SOURCE, "gfx942", "-g", "-DLOST_WAITS"), "text": b"hello"}
    results = {}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        results[name] = CliRunner().invoke(main, [str(tmp_path / name)])
    assert [result.exit_code for result in results.values()] == [0, 1, 2]
    assert results["good"].output == ""
    assert "in `flag_after_load`" in results["bad"].output
    assert "ELF" in results["text"].output
