"""Instruction selection makes dot products of sums that are none.

It takes an operand for a byte unless it knows otherwise, follows a chain through other operations than additions
(llvm-project#198412), and cuts a 64-bit sum to 32 bits (#216015). It also joins two products of halves in an
instruction that flushes subnormals (#205101). So `switches` takes away a feature that each of these rules needs. An
intrinsic needs it too, so a function that calls one gets the feature back, with the fault avoided in another way.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .switches import features
from .values import FLAGS, TYPE, VALUE, Values

if TYPE_CHECKING:
    from ptxc.targets import Target

_UNSIGNED = re.compile(
    rf"^  ({VALUE}) = .*@llvm\.amdgcn\.udot4\(i32 ([^,]+), i32 ([^,]+), i32 ([^,]+), i1 false\).*\n", re.MULTILINE
)
_WIDENED_HALF = re.compile(
    rf"^  (?P<name>{VALUE}) = fpext {FLAGS}(?:half|<\d+ x half>) .* to (?P<type>{TYPE}).*\n", re.MULTILINE
)
_ATTRIBUTES = re.compile(r" #\d+(?= (?:!.*)?\{$)", re.MULTILINE)
_SIGNS = 0x80808080 - 2**32


def allow_intrinsics(function: str, target: Target) -> str:
    values, restored, removed = Values(function, "dot"), [], ""
    if _UNSIGNED.search(function):
        if _calls(function, "sdot4"):
            function = _UNSIGNED.sub(lambda call: _by_signed_dots(values, *call.groups()), function)
        else:  # the faulty rule needs the signed instruction as well
            restored, removed = ["byte_dots"], ",-dot1-insts,-dot8-insts"
    if _calls(function, "fdot2"):
        function = _WIDENED_HALF.sub(values.with_hidden_result, function)
        restored.append("half_dots")
    if not restored:
        return function
    return _ATTRIBUTES.sub(rf'\g<0> "target-features"="{features(restored)}{removed}"', function, count=1)


def _calls(function: str, intrinsic: str) -> bool:
    return f"@llvm.amdgcn.{intrinsic}(" in function.partition("\n}\n")[0]


def _by_signed_dots(values: Values, name: str, x: str, y: str, total: str) -> str:
    """A byte is 128 more than it is as a signed one with its top bit flipped, and each byte of `_SIGNS` is -128."""
    signed_x, signed_y, first, excess, product = (values.new_name() for _ in range(5))

    def dot(result: str, *operands: object) -> str:
        return f"  {result} = call i32 @llvm.amdgcn.sdot4({''.join(f'i32 {one}, ' for one in operands)}i1 false)\n"

    return (
        f"  {signed_x} = xor i32 {x}, {_SIGNS}\n  {signed_y} = xor i32 {y}, {_SIGNS}\n"
        + dot(first, signed_x, _SIGNS, -4 * 128 * 128)
        + dot(excess, signed_y, _SIGNS, first)
        + dot(product, signed_x, signed_y, total)
        + f"  {name} = sub i32 {product}, {excess}\n"
    )
