"""PTX's types, and the IR type in which a lowering sees each."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ptxc.ir.types import BF16, F16, F32, F64, I1, I8, I16, I32, Type, integer, vector


class PtxType(NamedTuple):
    name: str
    kind: Literal["b", "u", "s", "f", "pred"]
    ir: Type

    @property
    def bits(self) -> int:
        return self.ir.bits

    @property
    def signed(self) -> bool:
        return self.kind == "s"

    def __str__(self) -> str:
        return f".{self.name}"


_INTEGER_KINDS: tuple[Literal["b", "u", "s"], ...] = ("b", "u", "s")
TYPES = {
    type.name: type
    for type in (
        *(PtxType(f"{kind}{bits}", kind, integer(bits)) for kind in _INTEGER_KINDS for bits in (8, 16, 32, 64)),
        PtxType("b128", "b", integer(128)),
        PtxType("pred", "pred", I1),
        PtxType("f16", "f", F16),
        PtxType("bf16", "f", BF16),
        PtxType("f32", "f", F32),
        PtxType("f64", "f", F64),
        PtxType("f16x2", "f", vector(F16, 2)),
        PtxType("bf16x2", "f", vector(BF16, 2)),
        PtxType("f32x2", "f", vector(F32, 2)),
        PtxType("u16x2", "u", vector(I16, 2)),
        PtxType("s16x2", "s", vector(I16, 2)),
        PtxType("tf32", "b", I32),
        *(PtxType(name, "b", I8) for name in ("e4m3", "e5m2", "e2m1x2")),
        *(PtxType(name, "b", I16) for name in ("e4m3x2", "e5m2x2", "e2m3x2", "e3m2x2", "ue8m0x2")),
    )
}
PRED, B32, U32, B64 = TYPES["pred"], TYPES["b32"], TYPES["u32"], TYPES["b64"]


def fits(register: PtxType, wanted: PtxType, *, wider: bool = False) -> bool:
    """Whether a register may be an operand of this type. `wider` is the relaxed rule of ld, st and cvt."""
    if "pred" in (register.kind, wanted.kind):
        return register.kind == wanted.kind
    if "b" not in (register.kind, wanted.kind) and (register.kind == "f") != (wanted.kind == "f"):
        return False
    if register.kind == wanted.kind == "f":
        return register.ir is wanted.ir
    return register.bits >= wanted.bits if wider else register.bits == wanted.bits
