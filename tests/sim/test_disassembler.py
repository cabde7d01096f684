"""Machine code to text, in the process and through `llvm-objdump`."""

import re
import shutil

import numpy as np
import pytest
from support.clang_kernels import Loaded, build

import ptxc
from ptxc.objects.disassembler import disassemble_text

OBJDUMP = shutil.which("llvm-objdump-22")


def test_a_listing_has_the_chosen_functions_and_resolves_branches():
    listing = disassemble_text(build("mistakes.cpp", "gfx1200", "-g"), ["spin"])
    assert re.findall(r"^(\w+):$", listing, re.MULTILINE) == ["spin"]
    addresses = re.findall(r"^ +([0-9a-f]+)  ", listing, re.MULTILINE)
    (target,) = re.findall(r"s_cbranch\w+ \d+  ; to (\w+)", listing)
    assert target in addresses
    assert listing.endswith("s_endpgm\n")


@pytest.mark.skipif(not OBJDUMP, reason="needs LLVM 22's llvm-objdump")
@pytest.mark.parametrize("arch", ["gfx1200", "gfx90a"])
def test_objdump_serves_as_well_as_the_library(arch, monkeypatch):
    monkeypatch.setenv("PTXC_OBJDUMP", OBJDUMP)
    values, out = np.arange(256, dtype=np.uint32), np.zeros(2, np.uint64)
    Loaded("cooperation.cpp", arch).run("block_sums", 2, 128, out, values, 128)
    assert out.tolist() == [sum(range(128)), sum(range(128, 256))]


def test_a_missing_objdump_is_named(monkeypatch):
    monkeypatch.setenv("PTXC_OBJDUMP", "no-such-objdump")
    with pytest.raises(ptxc.ToolchainError, match="no-such-objdump"):
        disassemble_text(build("mistakes.cpp", "gfx1200", "-g"))
