"""What is known of a launch's shape, and the bounds that follow for thread indices."""

from __future__ import annotations

import functools
from typing import NamedTuple

from ptxc.ir import Builder, Const, Function, Inst, Value, ops
from ptxc.targets import MAX_BLOCK_THREADS, WARP_SIZE

SMALL_GRID = 2**31 // MAX_BLOCK_THREADS  # blocks along x, so few that a global index is never negative as an `int`
_DEEPEST_BOUND = 16
_LARGEST_REGISTER = {
    "tid": MAX_BLOCK_THREADS - 1,
    "ntid": MAX_BLOCK_THREADS,
    "ctaid": 65534,
    "nctaid": 65535,
    "laneid": WARP_SIZE - 1,
    "warpid": MAX_BLOCK_THREADS // WARP_SIZE - 1,
}


class Launch(NamedTuple):
    """The default says nothing. Both numbers are powers of two."""

    row: int = 1  # each group of so many threads lies within one row of the block
    width: int = 1  # `ntid.x` is a multiple of this
    small_grid: bool = False

    def within(self, function: Function) -> Launch:
        """With what the function's required block adds."""
        if not function.required_block:
            return self
        x, y, z = function.required_block
        width = max(x & -x, self.width)
        return Launch(MAX_BLOCK_THREADS if y * z == 1 else max(width, self.row), width, self.small_grid)

    def test(self, b: Builder) -> Value:
        """Whether it is true of the running launch."""

        def width_divides(step: int) -> Value:
            return b.icmp("eq", b.and_(b.special("ntid.x"), step - 1), 0)

        tests = [width_divides(self.width)]
        if self.row > self.width:
            one_row = b.icmp("eq", b.or_(b.special("ntid.y"), b.special("ntid.z")), 1)
            tests.append(b.or_(one_row, width_divides(self.row)))
        if self.small_grid:
            tests.append(b.icmp("ule", b.special("nctaid.x"), SMALL_GRID))
        return functools.reduce(b.and_, tests)


class UpperBounds:
    """Of integers, taken as unsigned."""

    def __init__(self, launch: Launch) -> None:
        blocks = SMALL_GRID if launch.small_grid else 2**31 - 1
        self._along_x = {"nctaid.x": blocks, "ctaid.x": blocks - 1}
        self._known: dict[Value, int] = {}

    def is_natural(self, value: Value, depth: int = _DEEPEST_BOUND) -> bool:
        """Whether it is never negative."""
        return not self.of(value, depth) >> value.type.bits - 1

    def of(self, value: Value, depth: int = _DEEPEST_BOUND) -> int:
        if isinstance(value, Const):
            return value.bits
        anything = (1 << value.type.bits) - 1
        if not isinstance(value, Inst) or value.type.kind != "int" or not depth:
            return anything
        if value not in self._known:
            bound = self._derive(value, depth - 1)
            self._known[value] = anything if bound is None else min(bound, anything)
        return self._known[value]

    def _derive(self, inst: Inst, depth: int) -> int | None:
        op, args = inst.op, inst.args
        if op is ops.SPECIAL:
            return self._along_x.get(inst.attrs, _LARGEST_REGISTER.get(inst.attrs.partition(".")[0]))
        if op in (ops.SEXT, ops.ASHR, ops.SDIV) and not all(self.is_natural(arg, depth) for arg in args):
            return None
        if op in (ops.ZEXT, ops.SEXT, ops.TRUNC):
            return self.of(args[0], depth)
        if op in (ops.ADD, ops.MUL, ops.AND):
            left, right = (self.of(arg, depth) for arg in args)
            return left + right if op is ops.ADD else left * right if op is ops.MUL else min(left, right)
        if len(args) != 2 or not isinstance(amount := args[1], Const):
            return None
        if op in (ops.UDIV, ops.SDIV) and amount.bits:
            return self.of(args[0], depth) // amount.bits
        if op in (ops.SHL, ops.LSHR, ops.ASHR) and amount.bits < inst.type.bits:
            return self.of(args[0], depth) << amount.bits if op is ops.SHL else self.of(args[0], depth) >> amount.bits
        return None
