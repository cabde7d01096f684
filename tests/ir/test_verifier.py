import pytest

from ptxc.ir.printer import print_module
from ptxc.ir.reader import read_module, read_type
from ptxc.ir.verifier import InvalidIr, verify

VALID = """variable ptr.global @"table" with size=16, align=8, data=b'\\x01 with  # 3:4'
  address @"f" with offset=8, addend=0, generic=True

function i32 @"f" i32 %0 i1 %1
^0:
  branch void %1 ^1 ^2
^1:
  %2 = add i32 %0 i32:0x1 with 'nsw'
  store void @"table" %2 if %1 with align=4, ordering='volatile'
  jump void ^2
^2:
  %3 = phi i32 %0 %2 ^0 ^1
  %4 = call i32 @"f" %3 %1
  %5 = bitcast f32 %4
  return void %4
"""


def test_valid_text_reads_back():
    module = read_module(VALID)
    verify(module)
    assert print_module(module) == VALID


@pytest.mark.parametrize("name", ["i128", "<2xbf16>", "[3xi32]", "{i1;{i32;[2xi32]};ptr.shared}"])
def test_types_read_back(name):
    assert read_type(name).name == name


@pytest.mark.parametrize(
    ("problem", "right", "wrong"),
    [
        ("no terminator", "  jump void ^2\n", ""),
        ("terminator is not last", "  jump void ^2\n", "  jump void ^2\n  jump void ^2\n"),
        ("goes to the entry", "jump void ^2", "jump void ^0"),
        ("number of targets", "jump void ^2", "jump void ^2 ^2"),
        ("misses its predecessors", "%0 %2 ^0 ^1", "%0 ^0"),
        ("mixes types", "%0 %2 ^0", "%1 %2 ^0"),
        ("follows other instructions", "  %3 =", "  %9 = add i32 %0 %0\n  %3 ="),
        ("does not dominate", '@"f" %3', '@"f" %2'),
        ("does not dominate", "add i32 %0", "add i32 %2"),
        ("do not fit", "i32:0x1", "i64:0x1"),
        ("wrong attributes", "'nsw'", "7"),
        ("guard", "if %1", "if %0"),
        ("changes the size", "bitcast f32", "bitcast f64"),
        ("disagrees with its callee", "%3 %1", "%3 %0"),
        ("return of the wrong type", "return void %4", "return void %5"),
        ("no span", "i1 %1\n", "i1 %1  # 1:1\n"),
    ],
)
def test_each_invariant_has_a_failing_example(problem, right, wrong):
    with pytest.raises(InvalidIr, match=problem):
        verify(read_module(VALID.replace(right, wrong)))


def test_a_symbol_must_be_in_the_module():
    module = read_module(VALID)
    module.globals.clear()
    with pytest.raises(InvalidIr, match="not in the module"):
        verify(module)
