"""A load that a cache could answer with old data is a fault, and a harmless race is not."""

import re
from typing import NamedTuple

import numpy as np
import pytest
from support.clang_kernels import KERNELS, Loaded, build
from support.waits import FAMILIES as EVERY_FAMILY
from support.waits import listings, patched

from ptxc.objects import elf
from ptxc.objects.disassembler import Disassembler
from ptxc.runtime.simulated import SimDevice
from ptxc.sim.faults import KernelFault
from ptxc.sim.lines import LineTable
from ptxc.targets import find_target

SOURCE = "messages.cpp"
LINES = (KERNELS / SOURCE).read_text().splitlines()
MESSAGES = re.findall(r"MESSAGE\((by_\w+)\)", "\n".join(LINES))
FAMILIES = ["gfx1030", "gfx1100", "gfx1200", "gfx90a", "gfx942"]
RELATIVES = ["gfx1010", "gfx1150", "gfx906", "gfx908", "gfx950"]  # each has the caches of one of those
BUILDS = [*((arch,) for arch in FAMILIES), ("gfx1100", "-mcumode"), ("gfx942", "-mtgsplit")]
BLOCKS, THREADS = 3, 128
NO_OP = 0xBF80_0000
# Where a load's or a cache control's encoding has its modifiers.
BITS = {9: {"glc": 16, "sc1": 25}, 10: {"glc": 16, "dlc": 12}, 11: {"glc": 14}}
SCOPE_BIT = 50


class Mutant(NamedTuple):
    part: str  # the comment on the instruction's source line
    text: str
    change: str
    hsaco: bytes


def launch(hsaco, arch, kernel, seed=0, blocks=BLOCKS):
    device = SimDevice(arch, seed=seed)
    buffers = [device.to_device(np.zeros(blocks * THREADS, np.uint32)) for _ in range(3)]
    device.load(hsaco).kernel(kernel).launch(blocks, THREADS, buffers)
    return buffers[0].numpy()


def outcome(hsaco, arch, kernel, seed, blocks=BLOCKS):
    try:
        out = launch(hsaco, arch, kernel, seed, blocks)
    except KernelFault as fault:
        return fault.kind
    return "right" if (out[0] == blocks if re.search("lock", kernel) else (out == 7).all()) else "wrong"


def changes(text, bits, generation):
    """Each way to weaken an instruction, with its new encoding."""
    if re.match(r"\w+_(inv|wbinvl1_vol|wbl2)\b", text):
        yield "removed", None
    if re.match(r"global_(load|inv).*SCOPE_DEV", text):
        yield "SCOPE_SE", bits ^ 3 << SCOPE_BIT
    if re.match(r"global_load.*SCOPE_DEV", text):
        yield "SCOPE_CU", bits ^ 2 << SCOPE_BIT
    for name, bit in BITS.get(generation, {}).items():
        if re.match(rf"global_load.* {name}", text):
            yield f"no {name}", bits ^ 1 << bit


def part_at(lines, address):
    source = lines.find(address)
    return LINES[int(source.rpartition(":")[2]) - 1].partition("// ")[2] if source else ""


def mutants(arch, flags, kernel):
    hsaco, target = build(SOURCE, arch, "-g", *flags), find_target(arch)
    file = elf.Elf(hsaco)
    lines = LineTable(file)
    (code,) = [section for section in file.sections if section.name == ".text"]
    symbol = next(symbol for symbol in file.symbols() if symbol.name == kernel)
    for address, (text, encoding) in Disassembler(file, target).instructions(
        symbol.address, symbol.address + symbol.size
    ):
        for change, bits in changes(text, int.from_bytes(encoding, "little"), target.generation):
            start, size = code.offset + address - code.address, len(encoding)
            new = (NO_OP.to_bytes(4, "little") * 3)[:size] if change == "removed" else bits.to_bytes(size, "little")
            yield Mutant(part_at(lines, address), text, change, hsaco[:start] + new + hsaco[start + size :])


def is_needed(mutant, flags):
    """From the memory model. Every instruction that is not needed has its reason here."""
    match mutant.part:
        case "before the write" | "before the flag" | "scalar loads follow":
            return False  # no vector load reads another wave's write between this barrier and the next
        case "release" | "block release":
            return "wbl2" in mutant.text  # the rest is the acquiring half of a fence that only has to release
        case "leader's acquire" if "gl0" in mutant.text:
            return "-mcumode" in flags  # otherwise the barrier that follows clears the L0 cache
    return True


def fault_of(arch, kernel, seed):
    with pytest.raises(KernelFault) as caught:
        launch(build(SOURCE, arch, "-g"), arch, kernel, seed)
    assert caught.value.kind == "stale-read"
    return caught.value


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in (1, 2, 3))])
@pytest.mark.parametrize(
    "options", [*BUILDS, *(pytest.param((arch,), marks=pytest.mark.sweep) for arch in RELATIVES)], ids="".join
)
def test_right_code_passes_and_each_needed_instruction_is_missed(options, seed):
    arch, *flags = options
    caught = set()
    for kernel in MESSAGES:
        assert outcome(build(SOURCE, arch, "-g", *flags), arch, kernel, seed) == "right", kernel
        for mutant in mutants(arch, flags, kernel):
            expected = "stale-read" if is_needed(mutant, flags) else "right"
            assert outcome(mutant.hsaco, arch, kernel, seed) == expected, (kernel, *mutant[:3])
            if expected != "right":
                caught.add(mutant.part)
    assert caught >= {"acquire", "leader's acquire", "scalar acquire", "bypass"}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("arch", EVERY_FAMILY)
def test_a_releasing_store_that_has_lost_its_wait(arch, seed):
    hsaco, target = build(SOURCE, arch, "-g"), find_target(arch)
    lines = LineTable(elf.Elf(hsaco))
    for kernel in ("by_release_store", "by_release_to_waves"):
        assert outcome(hsaco, arch, kernel, seed) == "right"
        damaged = hsaco
        for address, (text, _) in listings(hsaco, arch)[kernel].items():
            if re.match(r"s_wait.*(vmcnt|vscnt|storecnt)", text) and part_at(lines, address).endswith("release"):
                damaged = patched(damaged, address, NO_OP.to_bytes(4, "little"))
        if kernel == "by_release_to_waves" and target.generation == 9:  # one cache keeps a block's writes in order
            expected = "right"
        else:
            expected = "missing-wait" if target.family in ("CDNA3", "CDNA4") else "stale-read"
        assert outcome(damaged, arch, kernel, seed) == expected, kernel


@pytest.mark.parametrize("arch", FAMILIES)
def test_a_grid_that_is_not_resident_at_once(arch):
    hsaco = build(SOURCE, arch, "-g")
    for kernel in ("by_last_block", "last_block_with_cold_lines"):
        assert outcome(hsaco, arch, kernel, 0, blocks=150) == "right"
    last = [mutant for mutant in mutants(arch, [], "by_last_block") if mutant.part == "acquire"][-1]
    assert outcome(last.hsaco, arch, "by_last_block", 0, blocks=150) == "stale-read"


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("arch", FAMILIES)
def test_the_scalar_cache_sees_no_write(arch, seed):
    for kernel, order in [
        ("scalar_after_barrier", "comes a barrier after a write by thread 70 of the block"),
        ("scalar_after_own_store", "follows a write by thread"),
        ("scalar_after_acquire", "is ordered by a flag after a write by thread 0 of another block"),
    ]:
        fault = fault_of(arch, kernel, seed)
        assert order in str(fault)
        assert "the scalar cache" in str(fault)
        assert (fault.kernel, fault.instruction[:6]) == (kernel, "s_load")


def test_the_fault_names_the_reader_and_the_cache():
    (mutant,) = [mutant for mutant in mutants("gfx1100", [], "by_fence") if mutant[:2] == ("acquire", "buffer_gl1_inv")]
    with pytest.raises(KernelFault, match="thread 0 of another block, but the L1 cache") as caught:
        launch(mutant.hsaco, "gfx1100", "by_fence")
    assert (caught.value.block, caught.value.thread) == ((1, 0, 0), (0, 0, 0))
    assert "T value = *" in LINES[int(caught.value.source.rpartition(":")[2]) - 1]


def words(count, value=0):
    return np.full(count, value, np.uint32)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("arch", FAMILIES)
def test_harmless_races_pass(arch, seed):
    hsaco, loaded = build(SOURCE, arch, "-g"), Loaded(SOURCE, arch, "-g", seed=seed)
    assert outcome(hsaco, arch, "beside_scalar_loads", seed) == "right"
    assert outcome(hsaco, arch, "last_block_with_cold_lines", seed) == "right"
    assert set(launch(hsaco, arch, "scalar_race", seed).tolist()) <= {0, 1}

    visited, tail = words(1999), words(1)
    loaded.run("search", 4, 128, visited, words(1999), tail, 1999)
    assert tail[0] >= visited.sum() > 1000

    distances = words(300, 5000)
    loaded.run("relax", 4, 128, distances, words(2), 300)
    assert (distances == 993).all()

    table = words(1021)
    loaded.run("insert", 4, 128, table, 1021)
    assert sorted(table[table > 0]) == list(range(1, 401))

    counts = np.zeros(512, np.uint8)
    loaded.run("own_bytes", 4, 128, counts, words(1), words(512))
    assert (counts == 5).all()
