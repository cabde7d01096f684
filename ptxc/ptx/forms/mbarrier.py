"""`mbarrier`: a barrier object in shared memory, whose layout PTX leaves to us.

Every change is an atomic addition to the object's 64 bits. The thread whose addition completes the phase starts the
next with a second one; PTX allows no arrival in between, because nobody can have seen the phase end yet. A thread waits
in a loop of its own around `test_wait`, which `ptxc.passes.independent_threads` treats like any other wait.
"""

from __future__ import annotations

from typing import cast

from ptxc.ir import I32, I64, Const, Space, Value, ops
from ptxc.ir.ops import Access, Atomic, Ordering
from ptxc.ptx.forms.table import Choices, Modifiers, form
from ptxc.ptx.operands import PtxBuilder

# From the lowest bit: arrivals pending, arrivals expected, the transaction count with a bias, and the phase.
_EXPECTED, _TRANSACTIONS, _PHASE = 20, 40, 63
_COUNT_MASK = (1 << _EXPECTED) - 1
_NO_TRANSACTIONS = 1 << (_PHASE - 2)
_OUTSTANDING = _COUNT_MASK | (1 << _PHASE) - (1 << _TRANSACTIONS)
_OBJECT: Choices = {"SPACE": "shared shared::cta"}
_ORDERED: Choices = {"SCOPE": "cta cluster", **_OBJECT}


def _has_order_and_scope_together(m: Modifiers) -> bool:
    return ("ORDER" in m) == ("SCOPE" in m)


def _object(b: PtxBuilder, address: Value) -> Value:
    """A generic address must lie in shared memory too."""
    return b.cast_space(address, Space.SHARED)


def _change(b: PtxBuilder, address: Value, change: Value, ordering: Ordering) -> Value:
    """Gives the state before the change."""
    barrier = _object(b, address)
    old = b.emit(ops.ATOMIC, I64, [barrier, change], Atomic("add", ordering, "cta"))
    new = b.add(old, change)
    completed = b.and_(b.icmp("eq", b.and_(new, _OUTSTANDING), _NO_TRANSACTIONS), b.icmp("ne", change, 0))
    next_phase = b.or_(b.and_(b.lshr(new, _EXPECTED), _COUNT_MASK), 1 << _PHASE)
    b.emit(ops.ATOMIC, I64, [barrier, b.select(completed, next_phase, 0)], Atomic("add", "relaxed", "cta"))
    return old


def _transactions(b: PtxBuilder, count: Value) -> Value:
    return b.shl(b.resize(count, I64), _TRANSACTIONS)


@form("mbarrier.init{.SPACE}.b64 [a], count:u32", **_OBJECT)
def lower_init(b: PtxBuilder, m: Modifiers, address: Value, count: Value) -> None:
    pending = b.resize(count, I64)
    state = b.or_(b.or_(pending, b.shl(pending, _EXPECTED)), _NO_TRANSACTIONS)
    b.store(_object(b, address), state, Access(8, "relaxed", "cta"))


@form("mbarrier.inval{.SPACE}.b64 [a]", **_OBJECT)
def lower_invalidate(b: PtxBuilder, m: Modifiers, address: Value) -> None:
    """The object is plain memory, so there is nothing to give back."""


@form("fence.mbarrier_init.release.cluster")
def lower_init_fence(b: PtxBuilder, m: Modifiers) -> None:
    b.fence("release", "cta")


@form(
    "mbarrier.ACTION{.ORDER}{.SCOPE}{.SPACE}.b64 state = [a], count:u32?",
    valid=_has_order_and_scope_together,
    ACTION="arrive arrive_drop",
    ORDER="release relaxed",
    **_ORDERED,
)
@form(
    "mbarrier.ACTION.expect_tx{.ORDER}{.SCOPE}{.SPACE}.b64 state = [a], count:u32",
    valid=_has_order_and_scope_together,
    ACTION="arrive arrive_drop",
    ORDER="release relaxed",
    **_ORDERED,
)
@form(
    "mbarrier.ACTION.noComplete{.ORDER}{.SCOPE}{.SPACE}.b64 state = [a], count:u32",
    valid=_has_order_and_scope_together,
    ACTION="arrive arrive_drop",
    ORDER="release",
    SCOPE="cta",
    **_OBJECT,
)
def lower_arrive(b: PtxBuilder, m: Modifiers, address: Value, count: Value | None) -> Value:
    change: Value = Const(I64, 0)
    if "expect_tx" in m and count is not None:
        change, count = _transactions(b, count), None
    arrivals = b.resize(count or Const(I32, 1), I64)
    if m["ACTION"] == "arrive_drop":
        change = b.sub(change, b.shl(arrivals, _EXPECTED))
    return _change(b, address, b.sub(change, arrivals), cast(Ordering, m.get("ORDER", "release")))


@form(
    "mbarrier.ACTION{.ORDER}{.SCOPE}{.SPACE}.b64 [a], count:u32",
    valid=_has_order_and_scope_together,
    ACTION="expect_tx complete_tx",
    ORDER="relaxed",
    **_ORDERED,
)
def lower_transactions(b: PtxBuilder, m: Modifiers, address: Value, count: Value) -> None:
    change = _transactions(b, count)
    _change(b, address, change if m["ACTION"] == "expect_tx" else b.sub(0, change), "relaxed")


@form("cp.async.mbarrier.arrive{.noinc}{.SPACE}.b64 [a]", **_OBJECT)
def lower_arrive_after_copies(b: PtxBuilder, m: Modifiers, address: Value) -> None:
    """The copies have finished by now. Without `.noinc` the arrival only cancels the count that it adds."""
    if "noinc" in m:
        _change(b, address, Const(I64, -1), "release")
    else:
        b.fence("release", "cta")


_WAITS: Choices = {"ORDER": "acquire relaxed", **_ORDERED}


@form(
    "mbarrier.test_wait{.ORDER}{.SCOPE}{.SPACE}.b64 done:pred = [a], state",
    valid=_has_order_and_scope_together,
    **_WAITS,
)
@form(
    "mbarrier.try_wait{.ORDER}{.SCOPE}{.SPACE}.b64 done:pred = [a], state, nanoseconds:u32?",
    valid=_has_order_and_scope_together,
    **_WAITS,
)
@form(
    "mbarrier.test_wait.parity{.ORDER}{.SCOPE}{.SPACE}.b64 done:pred = [a], parity:u32",
    valid=_has_order_and_scope_together,
    **_WAITS,
)
@form(
    "mbarrier.try_wait.parity{.ORDER}{.SCOPE}{.SPACE}.b64 done:pred = [a], parity:u32, nanoseconds:u32?",
    valid=_has_order_and_scope_together,
    **_WAITS,
)
def lower_wait(b: PtxBuilder, m: Modifiers, address: Value, phase: Value, patience: Value | None = None) -> Value:
    """`try_wait` may give up at any time, so it does at once."""
    state = b.load(I64, _object(b, address), Access(8, cast(Ordering, m.get("ORDER", "acquire")), "cta"))
    awaited = b.and_(phase, 1) if "parity" in m else b.resize(b.lshr(phase, _PHASE), I32)
    return b.icmp("ne", b.resize(b.lshr(state, _PHASE), I32), awaited)


@form("mbarrier.pending_count.b64 count:u32 = state")
def lower_pending_count(b: PtxBuilder, m: Modifiers, state: Value) -> Value:
    return b.and_(b.resize(state, I32), _COUNT_MASK)
