"""`cuda:N` learns a kernel's parameters from the PTX text alone."""

import pytest
from support.runtime_kernels import MODULE, compiled

import ptxc
from ptxc.runtime.cuda.declarations import read_declarations


def test_it_agrees_with_the_compiler():
    ours, code = read_declarations(MODULE), compiled(MODULE)
    assert {name: [one[2:] for one in kernel.parameters] for name, kernel in ours.kernels.items()} == {
        name: [one[2:] for one in kernel.parameters] for name, kernel in code.kernels.items()
    }
    assert dict(ours.variables) == dict(code.variables)


def test_pointer_attributes_comments_and_mangled_names():
    contents = read_declarations(
        """
        // .entry commented_out() {
        .file 1 "a .entry quoted() { // file"
        .extern .entry declared(.param .u32 x);
        .global .attribute(.managed) .align 8 .v2 .f32 pairs[3][2];
        .entry _Z4scanIfEvPT_(.param .u8 flag, /* , */ .param .u64 .ptr .global .align 1 p, .param.align 16 .b8 s[0x20])
        .maxntid 64, 1, 1
        { ld.global.u32 r1, [p]; cvta.to.global.u64 rd1, rd2; }
        .entry bare { ret; }
        """
    )
    assert list(contents.kernels) == ["_Z4scanIfEvPT_", "bare"]
    assert contents.kernels["scan"].parameters == (("flag", "u8", 0, 1), ("p", "pointer", 8, 8), ("s", "bytes", 16, 32))
    assert [(one.symbol, one.size) for one in contents.variables.values()] == [("pairs", 48)]


def test_an_unreadable_parameter_is_named():
    with pytest.raises(ptxc.DeviceError, match=r"`\.param \.texref image`"):
        read_declarations(".entry k(.param .texref image) { ret; }")
