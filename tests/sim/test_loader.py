"""Code objects that are damaged, or that the HSA loader would refuse."""

import struct

import numpy as np
import pytest
from support.clang_kernels import Loaded, build

import ptxc
from ptxc.objects import elf
from ptxc.sim.faults import KernelFault

ARCH = "gfx942"


def patched(symbol_or_section, offset, data):
    image = bytearray(build("mistakes.cpp", ARCH, "-g"))
    file = elf.Elf(bytes(image))
    starts = {section.name: section.offset for section in file.sections}
    for symbol in file.symbols():
        if 0 < symbol.section < len(file.sections):
            section = file.sections[symbol.section]
            starts[symbol.name] = section.offset + symbol.address - section.address
    start = starts[symbol_or_section] + offset
    image[start : start + len(data)] = data
    return bytes(image)


def give_up(image):
    ptxc.open_device(f"sim:{ARCH}").load(image).kernel("give_up").launch(1, 1, [np.int32(0)])


@pytest.mark.parametrize(
    ("place", "offset", "data", "message"),
    [
        ("give_up.kd", 0, struct.pack("<I", 2**31), "2147483648 bytes of shared memory"),
        ("give_up.kd", 4, struct.pack("<I", 2**31), "a stack of 2147483648 bytes"),
        ("give_up.kd", 58, struct.pack("<H", 0xFF81), "preloads more than its arguments"),
        ("give_up.kd", 16, struct.pack("<q", 0), "a jump to where there is no instruction"),
        ("give_up", 0, b"\xff" * 8, "a jump to where there is no instruction"),
    ],
)
def test_damage_is_named(place, offset, data, message):
    with pytest.raises(ptxc.Error, match=message):
        give_up(patched(place, offset, data))


def test_damaged_line_tables_do_not_hide_a_fault():
    with pytest.raises(KernelFault, match="trap") as caught:
        give_up(patched(".debug_line", 0, b"\xff" * 40))
    assert caught.value.source is None


def test_an_undefined_symbol_is_named(tmp_path):
    source = tmp_path / "undefined.cpp"
    source.write_text('extern __attribute__((visibility("default"))) int elsewhere; int *pointer = &elsewhere;')
    with pytest.raises(ptxc.CodeObjectError, match="needs `elsewhere`"):
        Loaded(source, ARCH)
