"""`cp.async`. Each wait is for all of the thread's copies, which is always right, so groups need no bookkeeping."""

from __future__ import annotations

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import I32, VOID, Const, Space, Value, ops
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.names import Register
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.syntax import Name, Negated, Operand
from ptxc.ptx.types import B64, PRED, U32


@form(
    "cp.async.CACHE.SPACE.global{.L2::cache_hint}{.PREFETCH} [to]:shared, [from]:global, #size, read:u32?, policy:b64?",
    raw=True,
    CACHE="ca cg",
    SPACE="shared shared::cta",
    PREFETCH="L2::64B L2::128B L2::256B",
)
def lower_copy(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    least = 4 if "L2::cache_hint" in m else 3
    if len(operands) not in (least, least + 1):
        raise b.error(codes.OPERAND_COUNT, f"`cp.async` takes {least} or {least + 1} operands, not {len(operands)}")
    if "L2::cache_hint" in m:
        b.value(operands[-1], B64)  # checked, but a policy changes no result
    size, sizes = b.literal(operands[2]), (16,) if m["CACHE"] == "cg" else (4, 8, 16)
    if size not in sizes:
        message = f"`cp.async.{m['CACHE']}` copies {' or '.join(map(str, sizes))} bytes, not {size}"
        raise b.error(codes.BAD_OPERAND, message, operands[2])
    read = _bytes_to_read(b, operands[3], size) if len(operands) > least else Const(I32, size)
    b.emit(
        ops.ASYNC_COPY, VOID, [b.address(operands[0], Space.SHARED), b.address(operands[1], Space.GLOBAL), read], size
    )


def _bytes_to_read(b: PtxBuilder, node: Operand, size: int) -> Value:
    """The operand is their number, or a predicate that says to read none."""
    register = b.scopes.find(node.text) if isinstance(node, Name) else None
    if isinstance(node, Negated) or (isinstance(register, Register) and register.type is PRED):
        return b.select(b.value(node, PRED), Const(I32, 0), size)
    read = b.value(node, U32)
    if isinstance(read, Const) and read.bits > size:
        raise b.error(codes.BAD_OPERAND, f"`cp.async` cannot read {read.bits} bytes for a copy of {size}", node)
    return read


@form("cp.async.commit_group")
def lower_commit(b: PtxBuilder, m: Modifiers) -> None:
    """No wait tells one group from another."""


@form("cp.async.wait_group #pending")
@form("cp.async.wait_all")
def lower_wait(b: PtxBuilder, m: Modifiers, pending: int = 0) -> None:
    b.emit(ops.ASYNC_WAIT, VOID, [])
