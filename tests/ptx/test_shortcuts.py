"""The grammar's two shortcuts are a second parser. They must give what the rules alone give."""

import functools
import itertools
import re
from pathlib import Path

import lark
import pytest
from support.ptx import kernel, run

from ptxc import grammar
from ptxc.diagnostics import Source
from ptxc.errors import CompileError
from ptxc.ptx import parser, syntax

NAMES = [
    "%r1",
    "r",
    "rd",
    "_",
    "_x",
    "$L__1",
    "%tid.x",
    "%r1.b0",
    "a.xy",
    "WARP_SZ",
    "WARP_SZ2",
    "WARP_SZ.x",
    "generic",
    "WARP_SZ$",
]
NUMBERS = ["0", "-0", "7", "-7", "010", "08", "1U", "0x1e", "0xFFFFFFFFFFFFFFFF", "9" * 18, "-" + "9" * 18, "9" * 19]
FLOATS = ["0f3F800000", "0F3f80000", "0d3FF0000000000000", "-0f3F800000", "1.5", "1e3"]
OPERANDS = [
    *NAMES,
    *NUMBERS,
    *FLOATS,
    *(shape.format(name) for name in NAMES for shape in ("[{}]", "[ {} + 4 ]", "{}|%p1", "{{{}}}", "{{ %r1, {} }}")),
    *(f"[%rd1{sign}{number}]" for number in NUMBERS for sign in "+-"),
    *("a[%r1]", "a[%r1+1]", "a[WARP_SZ]", "[%rd1+WARP_SZ]", "{%r1, _}"),
]
GUARDS = ["", "@%p1 ", "@!%p1\t", "@p ", "@WARP_SZ ", "@%p.x "]
OPCODES = ["ret", "ld.global.L1::evict_last.v2.f32", "mma.m16n8k8", "cp.async.bulk.1d", "ld.const[2].u32"]
GAPS = ["", " ", "\n", " \n\n\t", " // no; [x]\n"]


@functools.cache
def without_shortcuts():
    text = (Path(grammar.__file__).parent / "ptx.lark").read_text()
    text, count = re.subn(r"plain_instructions \| | \| numbers", "", text)
    assert count == 2
    options = {"start": ["module", "fragment"], "g_regex_flags": re.ASCII, "transformer": parser._Nodes()}
    return lark.Lark(text, parser="lalr", **options)


def parsed(text):
    """As text, since named tuples of different classes can be equal."""
    try:
        return repr(parser.parse_fragment(Source("test.ptx", text)))
    except CompileError as error:
        return [(found.code, found.line, found.column) for found in error.diagnostics]


def disagreements(texts, monkeypatch):
    quick = list(map(parsed, texts))
    monkeypatch.setattr(parser, "_parser", without_shortcuts)
    return [(got, want) for got, want in zip(quick, map(parsed, texts), strict=True) if got != want]


def test_each_kind_of_operand(monkeypatch):
    texts = [shape.format(operand) for operand in OPERANDS for shape in ("mov.b32 {};", "op a1,{} , b1 ;")]
    assert disagreements(texts, monkeypatch) == []


def test_guards_opcodes_and_places(monkeypatch):
    texts = [
        (f"{guard}{opcode} %r1, 2;{gap}" * 2) + "ret;"
        for guard, opcode, gap in itertools.product(GUARDS, OPCODES, GAPS)
    ]
    assert disagreements([*texts, "add %r1, 1; " * 1100], monkeypatch) == []


def test_the_shortcut_is_taken(monkeypatch):
    seen = []
    monkeypatch.setattr(parser, "_plain_operand", seen.append)
    parsed("@%p1 ld.v2.f32 {%f1, %f2}, [%rd1+-4];")
    assert sorted(seen) == ["%p1", "[%rd1+-4]", "{%f1, %f2}"]


@pytest.mark.parametrize("last", ["9", "010", "0x10", "-1", "WARP_SZ"])
def test_long_lists_of_numbers(last):
    text = f".const .u32 table[] = {{0, 1, 2,3 , 4,\n5, 6, 7, {last}}};"
    (declaration,) = parser.parse_module(Source("test.ptx", text))
    assert isinstance(declaration.initialiser, syntax.Numbers) == (last == "9")
    (plain,) = without_shortcuts().parse(text, start="module")
    read = kernel("mov.u64 %d1, table; mad.wide.u32 %d1, %t, 4, %d1; ld.const.u32 %x, [%d1];", before=text)
    assert run(read, range(9)) == [item.value % 2**32 for item in plain.initialiser.items]


def test_warp_sz_is_a_constant_in_a_plain_instruction():
    assert run(kernel("lop3.b32 %x, %x, %t, %t, WARP_SZ;"), [7, 0]) == run(
        kernel("lop3.b32 %x, %x, %t, %t, 32;"), [7, 0]
    )
