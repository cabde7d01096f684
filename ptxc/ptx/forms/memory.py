"""Loads, stores, fences and cache hints."""

from __future__ import annotations

from typing import cast

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import I64, Const, Space, Type, Value
from ptxc.ir.ops import Access, Ordering, Scope
from ptxc.ir.types import integer, pointer, vector
from ptxc.ptx.forms.table import Choices, Modifiers, form
from ptxc.ptx.names import KernelParameter, Storage
from ptxc.ptx.operands import SINK, PtxBuilder
from ptxc.ptx.syntax import Element, Name, Operand

SCOPES = "cta cluster gpu sys"
_TYPES = "b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64"
_ACCESS: Choices = {
    "SCOPE": SCOPES,
    "L1": "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate",
    "L2": "L2::evict_normal L2::evict_first L2::evict_last",
    "V": "v2 v4 v8",
    "T": _TYPES,
}
_HINTS = ("CACHE", "L1", "L2", "L2::cache_hint", "PREFETCH")
_WIDEST_ATOMIC_BITS = 64


def scope_of(m: Modifiers) -> Scope:
    """A launch has no clusters, so each block is a cluster of its own."""
    return cast(Scope, m.get("SCOPE", "gpu").replace("cluster", "cta"))


def _is_valid_access(m: Modifiers) -> bool:
    order, space = m.get("ORDER", "weak"), m.get("SPACE", "generic").partition("::")[0]
    bits = m.type().bits * int(m.get("V", "v1")[1:])
    wide = bits > 128 or m.get("V") == "v8"
    return (
        (order in ("relaxed", "acquire", "release")) == ("SCOPE" in m)
        and (order == "weak" or "CACHE" not in m)
        and (order in ("weak", "volatile") or space in ("generic", "global", "shared"))
        and (order != "volatile" or (space != "const" and not any(hint in m for hint in _HINTS[:4])))
        and ("nc" not in m or (space == "global" and "ORDER" not in m and m.get("CACHE") not in ("lu", "cv")))
        and ("mmio" not in m or (order == "relaxed" and m["SCOPE"] == "sys" and space in ("generic", "global")))
        and ("mmio" not in m or not any(name in m for name in ("V", *_HINTS)))
        and not ("CACHE" in m and "L1" in m)
        and (space in ("generic", "global") or not any(hint in m for hint in _HINTS[1:]))
        and not (m["T"] == "b128" and "V" in m)
        and (not wide or (bits == 256 and space in ("generic", "global") and m["opcode"] != "ldu"))
        and ("L2" not in m or wide)
    )


def _access(m: Modifiers, size: int) -> Access:
    ordering, scope = cast(Ordering, m.get("ORDER", "weak")), scope_of(m)
    if "mmio" in m or m.get("CACHE") in ("cv", "wt"):
        ordering = "volatile"
    elif m.get("CACHE") == "cg" and "nc" not in m:
        # Programs rely on `.cg` to pass by the first-level cache and see other blocks' writes.
        ordering = "relaxed" if size * 8 <= _WIDEST_ATOMIC_BITS else "volatile"
    streaming = ordering == "weak" and (m.get("CACHE") in ("cs", "lu") or m.get("L1") == "L1::no_allocate")
    return Access(size, ordering, scope, invariant="nc" in m or m["opcode"] == "ldu", streaming=streaming)


def _memory_type(m: Modifiers, count: int) -> Type:
    return m.type().ir if count == 1 else vector(m.type().ir, count)


@form(
    "ld{.mmio}{.ORDER}{.SCOPE}{.SPACE}{.CACHE}{.nc}{.L1}{.L2}{.L2::cache_hint}{.PREFETCH}{.V}.T "
    "d+*V = [a], policy:b64?",
    valid=_is_valid_access,
    ORDER="weak volatile relaxed acquire",
    SPACE="global shared shared::cta local const",
    CACHE="ca cg cs lu cv",
    PREFETCH="L2::64B L2::128B L2::256B",
    **_ACCESS,
)
@form("ldu{.SPACE}{.V}.T d+*V = [a]", valid=_is_valid_access, SPACE="global", V="v2 v4", T=_TYPES)
def lower_load(b: PtxBuilder, m: Modifiers, address: Value, policy: Value | None = None) -> list[Value]:
    count = int(m.get("V", "v1")[1:])
    type = _memory_type(m, count)
    loaded = b.load(type, address, _access(m, type.size))
    return [loaded] if count == 1 else b.unpack(loaded)


@form(
    "st{.mmio}{.ORDER}{.SCOPE}{.SPACE}{.CACHE}{.L1}{.L2}{.L2::cache_hint}{.V}.T [a], ~b+*V, policy:b64?",
    valid=_is_valid_access,
    ORDER="weak volatile relaxed release",
    SPACE="global shared shared::cta local",
    CACHE="wb cg cs wt",
    **_ACCESS,
)
def lower_store(b: PtxBuilder, m: Modifiers, address: Value, values: list[Value | None], policy: Value | None) -> None:
    written = {index: value for index, value in enumerate(values) if value is not None}
    if len(written) == len(values):
        whole = written[0] if len(values) == 1 else b.pack([*written.values()])
        b.store(address, whole, _access(m, whole.type.size))
    elif len(values) * m.type().bits == 256:
        for index, value in written.items():
            b.store(b.ptradd(address, index * value.type.size), value, _access(m, value.type.size))
    else:
        raise b.error(codes.BAD_OPERAND, "only a store of 256 bits may leave elements out", SINK)


def _param_place(b: PtxBuilder, m: Modifiers, node: Operand) -> tuple[KernelParameter | Value, int]:
    """A kernel's parameter and an offset into it, or else a pointer."""
    base, offset = b.split_address(node)
    if isinstance(base, Element):
        return b.ptradd(b.element(base).address, offset), 0
    found = b.meaning(base) if isinstance(base, Name) else None
    if isinstance(found, KernelParameter):
        return found, offset
    if isinstance(found, Storage) and found.is_param:
        return b.ptradd(found.address, offset), 0
    # Through a register: a device function's own parameters are in local memory, and a kernel's in constant memory.
    own = m["SPACE"] == "param::func" or (m["SPACE"] == "param" and b.takes_param_address)
    return b.pointer_to(base, offset, Space.LOCAL if own else Space.CONST), 0


def _two_operands(b: PtxBuilder, m: Modifiers, operands: tuple[Operand, ...]) -> tuple[Operand, Operand]:
    if len(operands) != 2:
        raise b.error(codes.OPERAND_COUNT, f"`{m['opcode']}.param` takes 2 operands, not {len(operands)}")
    return operands[0], operands[1]


@form("ld{.weak}.SPACE{.V}.T d+*V = [a]", raw=True, SPACE="param param::entry param::func", V="v2 v4", T=_TYPES)
def lower_load_param(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    result, source = _two_operands(b, m, operands)
    count = int(m.get("V", "v1")[1:])
    type = _memory_type(m, count)
    place, offset = _param_place(b, m, source)
    loaded = _read_parameter(b, place, offset, type) if isinstance(place, KernelParameter) else b.load(type, place)
    b.assign_all(result, [loaded] if count == 1 else b.unpack(loaded), m.type(), wider=True)


def _read_parameter(b: PtxBuilder, parameter: KernelParameter, offset: int, type: Type) -> Value:
    inside = 0 <= offset <= parameter.size - type.size
    argument = parameter.argument
    if inside and argument.type is not pointer(Space.CONST):
        if argument.type.bits != type.bits:
            argument = b.resize(b.lshr(b.as_bits(argument), 8 * offset), integer(type.bits))
        return b.bitcast(argument, type)
    position = parameter.offset + offset
    align = min(type.size, position & -position or type.size)
    return b.load(
        type, b.ptradd(argument if inside else b.address_of(parameter), offset), Access(align, invariant=True)
    )


@form("st{.weak}.SPACE{.V}.T [a], b+*V", raw=True, SPACE="param param::func", V="v2 v4", T=_TYPES)
def lower_store_param(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    target, source = _two_operands(b, m, operands)
    place, _ = _param_place(b, m, target)
    if isinstance(place, KernelParameter) or place.type.space is not Space.LOCAL:
        raise b.error(codes.BAD_OPERAND, "a kernel's parameters cannot be written", target)
    values = b.values(source, m.type(), int(m.get("V", "v1")[1:]), wider=True)
    b.store(place, values[0] if len(values) == 1 else b.pack(values))


@form("fence{.ORDER}.SCOPE", ORDER="sc acq_rel acquire release", SCOPE=SCOPES)
def lower_fence(b: PtxBuilder, m: Modifiers) -> None:
    b.fence(cast(Ordering, m.get("ORDER", "acq_rel")), scope_of(m))


@form("membar.LEVEL", LEVEL="cta gl sys")
def lower_membar(b: PtxBuilder, m: Modifiers) -> None:
    b.fence("sc", cast(Scope, m["LEVEL"].replace("gl", "gpu")))


@form("fence.proxy.alias")
@form("membar.proxy.alias")
def lower_alias_fence(b: PtxBuilder, m: Modifiers) -> None:
    b.fence("sc", "sys")


@form("prefetch{.SPACE}.LEVEL [a]", SPACE="global local", LEVEL="L1 L2")
@form("prefetch{.SPACE}.LEVEL [a]", SPACE="global", LEVEL="L2::evict_last L2::evict_normal")
@form("prefetchu.L1 [a]")
@form("applypriority{.SPACE}.L2::evict_normal [a], #size", SPACE="global")
@form("discard{.SPACE}.L2 [a], #size", SPACE="global")
@form("fence.proxy.async{.SPACE}", SPACE="global shared::cta")
def lower_cache_advice(b: PtxBuilder, m: Modifiers, *operands: Value | int) -> None:
    """Advice to NVIDIA's caches changes no defined result, and nothing here goes through an asynchronous proxy."""


_PRIORITIES: Choices = {
    "FIRST": "L2::evict_last L2::evict_normal L2::evict_first L2::evict_unchanged",
    "SECOND": "L2::evict_first L2::evict_unchanged",
}


@form("createpolicy.fractional.FIRST{.SECOND}.b64 d = fraction:f32?", **_PRIORITIES)
@form("createpolicy.range{.SPACE}.FIRST{.SECOND}.b64 d = [a], first:u32, total:u32", SPACE="global", **_PRIORITIES)
@form("createpolicy.cvt.L2.b64 d = property")
def lower_createpolicy(b: PtxBuilder, m: Modifiers, *operands: Value | None) -> Value:
    """A policy is opaque, and the accesses that take one do not read it."""
    return Const(I64, 0)
