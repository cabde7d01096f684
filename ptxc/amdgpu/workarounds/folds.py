"""Rules of instruction selection that each lack a condition. A hidden value keeps each from applying."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .values import FLAGS, TYPE, VALUE, Values

if TYPE_CHECKING:
    from ptxc.targets import Target

_FROM_ZERO = re.compile(
    rf"^  (?P<name>{VALUE}) = fsub {FLAGS}(?P<type>(?!bfloat|<\d+ x bfloat){TYPE}) "
    r"(?:0\.0+e\+00,|0xH0000,|zeroinitializer,|<.*(?: 0\.0+e\+00| 0xH0000)).*\n",
    re.MULTILINE,
)
_UNEQUAL = re.compile(
    rf"^  {VALUE} = fcmp {FLAGS}(?:one|ueq) (?P<type>(?!bfloat|<\d+ x bfloat){TYPE}) {VALUE}, "
    r"(?!%|0\.0+e\+00|0x[7F]FF0{13}|zeroinitializer)(?P<constant>.+?)(?:, !.*)?$",
    re.MULTILINE,
)
_PAIRED = re.compile(rf"^  {VALUE} = or {FLAGS}(?P<type><\d+ x i32>) (?P<left>{VALUE}), ", re.MULTILINE)
_THREAD_INDEX = re.compile(rf"^  ({VALUE}) = .*@llvm\.amdgcn\.workitem\.id\.x\(", re.MULTILINE)
_MASKED = re.compile(rf"^  {VALUE} = and (?P<type>i32) (?P<left>{VALUE}), (?P<right>{VALUE})", re.MULTILINE)


def hide_differences_from_zero(function: str, target: Target) -> str:
    """`0 - x` becomes a negating modifier of the instruction that reads it, which makes -0 of +0."""
    return _FROM_ZERO.sub(Values(function, "zero").with_hidden_result, function)


def hide_unequal_floats(function: str, target: Target) -> str:
    """`x < k || x > k ? y : k` takes `x` in place of the constant, though it may be a NaN."""
    values = Values(function, "unequal")
    return _UNEQUAL.sub(lambda line: values.with_hidden_operand(line, "constant"), function)


def hide_vector_ors(function: str, target: Target) -> str:
    """`<x, a> | <b, y>` becomes `<x, y>` for any constants, and not only for zeros."""
    values = Values(function, "pair")
    return _PAIRED.sub(lambda line: values.with_hidden_operand(line, "left"), function)


def hide_masked_thread_indices(function: str, target: Target) -> str:
    """In a block of known shape, `threadIdx.x & mask` is taken for uniform if the mask's low bits are zero, whatever
    its other bits are in each lane."""
    if "!reqd_work_group_size" not in function.partition("\n")[0]:
        return function
    values, indices = Values(function, "index"), set(_THREAD_INDEX.findall(function))

    def edit(line: re.Match[str]) -> str:
        side = next((side for side in ("left", "right") if line[side] in indices), None)
        return values.with_hidden_operand(line, side) if side else line[0]

    return _MASKED.sub(edit, function)
