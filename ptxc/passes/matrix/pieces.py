"""Finds whole registers again in operands that were taken apart and put together, perhaps across a loop's phis.

Triton carries the fragments that it loads ahead as single elements. As pieces they could not change their layout.
"""

from __future__ import annotations

from ptxc.ir import I8, I32, Const, Function, Inst, Value, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.passes.matrix.edits import Edits

Byte = tuple[Value, int] | int  # which byte of a value, or a known one
Word = tuple[Byte, ...]
_MOST_STEPS = 12  # back from one byte


def rejoin_operands(function: Function) -> None:
    joiner = _Joiner(function)
    for product in [inst for inst in function.insts() if inst.op is ops.MMA]:
        product.args = [joiner.whole(arg) if arg.type is I32 else arg for arg in product.args]
    joiner.edits.apply()


class _Joiner:
    def __init__(self, function: Function) -> None:
        self.edits = Edits(function)
        self._wholes: dict[Word, Value] = {}

    def whole(self, operand: Value) -> Value:
        word = tuple(_trace(operand, index) for index in range(4))
        if word not in self._wholes:
            incoming = {each: self._incoming(each) for each in reachable([word], self._incoming)}
            found = {each: self._wholes.get(each) or _whole_register(each) for each in incoming}
            if not all(found[each] or incoming[each] for each in incoming):
                return operand
            phis = {each: self._new_phi(each) for each in incoming if not found[each]}
            self._wholes.update({each: value or phis[each] for each, value in found.items()})
            for each, phi in phis.items():
                phi.args = [self._wholes[source] for source in incoming[each]]
        return self._wholes[word]

    def _incoming(self, word: Word) -> list[Word]:
        """On each edge, if the word is made of several phis of one block."""
        phis = _phis(word)
        if len(phis) < len(word) or _whole_register(word):
            return []
        if len({(self.edits.block_of(phi), phi.blocks) for phi, _ in phis}) > 1:
            return []
        return [tuple(_trace(phi.args[edge], index) for phi, index in phis) for edge in range(len(phis[0][0].args))]

    def _new_phi(self, word: Word) -> Inst:
        model = _phis(word)[0][0]
        phi = self.edits.before(model).emit(ops.PHI, I32, [])
        phi.blocks = model.blocks
        return phi


def _phis(word: Word) -> list[tuple[Inst, int]]:
    parts = [byte for byte in word if not isinstance(byte, int)]
    return [(value, index) for value, index in parts if isinstance(value, Inst) and value.op is ops.PHI]


def _whole_register(word: Word) -> Value | None:
    if all(isinstance(byte, int) for byte in word):
        return Const(I32, sum(byte << 8 * index for index, byte in enumerate(word) if isinstance(byte, int)))
    value = None if isinstance(word[0], int) else word[0][0]
    return value if value and value.type is I32 and word == tuple((value, index) for index in range(4)) else None


def _trace(value: Value, index: int, steps: int = _MOST_STEPS) -> Byte:
    """As far back as the byte is only moved."""
    if isinstance(value, Const):
        return Const(I8, value.bits >> 8 * index).bits
    if not steps or not isinstance(value, Inst) or any(arg.type.scalar.bits % 8 for arg in value.args):
        return value, index

    def back(arg: int, position: int) -> Byte:
        inside = 0 <= position < value.args[arg].type.size
        return _trace(value.args[arg], position, steps - 1) if inside else 0

    op, is_scalar = value.op, value.type.kind == "int"
    if op is ops.BITCAST or (is_scalar and op in (ops.TRUNC, ops.ZEXT)):
        return back(0, index)
    if op is ops.PACK and value.type.kind == "vector":
        return back(*divmod(index, value.type.scalar.size))
    if op is ops.EXTRACT and value.args[0].type.kind == "vector" and value.type.bits < 32:
        return back(0, value.attrs * value.type.size + index)
    if is_scalar and op in (ops.LSHR, ops.SHL) and isinstance(count := value.args[1], Const) and count.bits % 8 == 0:
        return back(0, index + count.bits // (8 if op is ops.LSHR else -8))
    if op is ops.AND or op is ops.OR:
        left, right, neutral = back(0, index), back(1, index), 0xFF if op is ops.AND else 0
        if 0xFF - neutral in (left, right):
            return 0xFF - neutral
        if neutral in (left, right):
            return right if left == neutral else left
    if op is ops.INTRINSIC and value.attrs == "amdgcn.perm":
        selector = back(2, index)
        if isinstance(selector, int) and selector < 8:
            return back(1 - selector // 4, selector % 4)
    return value, index
