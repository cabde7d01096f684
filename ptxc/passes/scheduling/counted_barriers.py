"""Barriers with a thread count, and `bar.arrive`, in shared memory. AMD's one barrier always takes the whole block.

Each of the 16 barriers is a 64-bit word. A warp gathers, and its first thread adds it to the word, with a
compare-and-swap. Whoever completes the barrier clears the word in that same step, and posts the result to each waiting
warp's mailbox. A barrier is also complete once every thread that has not exited waits at it.

The waits that this leaves are ordinary ones, which the scheduler then finds.
"""

from __future__ import annotations

import functools
import math

from ptxc.ir import I1, I32, I64, VOID, Builder, Const, Function, Global, Inst, Module, Space, Value, ops
from ptxc.ir.ops import Access, Atomic
from ptxc.ir.rewrite import rewrite
from ptxc.passes.scheduling.sites import is_counted
from ptxc.targets import BARRIERS_PER_BLOCK, MAX_BLOCK_THREADS, WARP_SIZE

_MAILBOXES = 8 * BARRIERS_PER_BLOCK
_EXITED = _MAILBOXES + 4 * MAX_BLOCK_THREADS // WARP_SIZE
_SIZE = _EXITED + 8
# A word's low half has a bit for each waiting warp. Above it: warps arrived, threads waiting, and votes.
_ARRIVED, _WAITING, _VOTES = (32, 6), (38, 11), (49, 11)
_POSTED = 1 << 31
_EVERYONE = Const(I32, -1)


def expand_counted_barriers(kernel: Function, storage: Global) -> None:
    """In a flattened kernel."""
    barriers = [inst for inst in kernel.insts() if inst.op is ops.BARRIER]
    if kernel.required_block and all(inst.attrs.action != "arrive" for inst in barriers):
        _drop_counts_of_whole_block(barriers, math.prod(kernel.required_block))
    numbers = {_number(inst) for inst in barriers if is_counted(inst)}
    if not numbers:
        return

    def expand(b: Builder, inst: Inst) -> Value | None:
        shares_a_number = None in numbers or _number(inst) is None or _number(inst) in numbers
        return _Barrier(b, storage, inst).build() if shares_a_number else inst

    def count_exit(b: Builder, inst: Inst) -> Value:
        b.emit(ops.ATOMIC, I32, [b.ptradd(storage, _EXITED), Const(I32, 1)], Atomic("add", "release", "cta"))
        return inst

    rewrite(kernel, {ops.BARRIER: expand, ops.RETURN: count_exit})
    _clear_at_entry(kernel, storage)


def new_storage(module: Module) -> Global:
    storage = Global("ptxc.counted_barriers", Space.SHARED, _SIZE, 8)
    module.globals.append(storage)
    return storage


def _number(barrier: Inst) -> int | None:
    number = barrier.args[0]
    return number.bits % BARRIERS_PER_BLOCK if isinstance(number, Const) else None


def _drop_counts_of_whole_block(barriers: list[Inst], threads: int) -> None:
    for inst in barriers:
        if isinstance(count := inst.args[1], Const) and count.bits == threads + -threads % WARP_SIZE:
            inst.args[1] = Const(I32, 0)


def _block_threads(b: Builder) -> Value:
    return functools.reduce(b.mul, [b.special(f"ntid.{axis}") for axis in "xyz"])


def _clear_at_entry(kernel: Function, storage: Global) -> None:
    """Shared memory starts as garbage. Only the first warp is sure to exist, and of that only the first thread."""
    b = Builder(kernel, kernel.blocks[0])
    jump = b.block.insts.pop()
    clear, cleared = b.new_block(), b.new_block()
    b.branch(b.icmp("eq", b.or_(b.special("warpid"), b.special("laneid")), 0), clear, cleared)
    b.block = clear
    for offset in (*range(0, _MAILBOXES, 8), _EXITED):
        b.store(b.ptradd(storage, offset), Const(I64, 0))
    b.jump(cleared)
    b.block = cleared
    b.emit(ops.BARRIER, VOID, [Const(I32, 0), Const(I32, 0), Const(I1, 0)], ops.Barrier())
    b.block.insts.append(jump)


class _Barrier:
    def __init__(self, b: Builder, storage: Global, inst: Inst) -> None:
        self._b = b
        self._storage = storage
        self._inst = inst
        self._waits = inst.attrs.action != "arrive"
        self._word = b.ptradd(storage, b.shl(b.and_(inst.args[0], BARRIERS_PER_BLOCK - 1), 3))
        self._warp = b.special("warpid")
        self._threads = _block_threads(b)

    def build(self) -> Value | None:
        b, inst = self._b, self._inst
        present = b.emit(ops.VOTE, I32, [Const(I1, 1), _EVERYONE], "ballot")
        votes: Value = Const(I32, 0)
        if inst.type is not VOID:
            vote = b.not_(inst.args[2]) if inst.attrs.action == "and" else inst.args[2]
            votes = b.emit(ops.VOTE, I32, [vote, _EVERYONE], "ballot")
        leader = b.intrinsic("cttz", I32, present, Const(I1, 0))
        b.fence("release", "cta")
        is_leader = b.icmp("eq", b.special("laneid"), leader)
        posted = b.choose(is_leader, lambda: self._take_part(present, votes), lambda: Const(I32, 0))
        posted = b.emit(ops.SHUFFLE, I32, [posted, leader, Const(I32, WARP_SIZE - 1), _EVERYONE], "idx")
        if self._waits:
            b.fence("acquire", "cta")
        if inst.type is VOID:
            return None
        count = b.and_(posted, _POSTED - 1)
        return b.resize(b.icmp("eq", count, 0), I32) if inst.attrs.action == "and" else count

    def _field(self, word: Value, field: tuple[int, int]) -> Value:
        b, (shift, bits) = self._b, field
        return b.and_(b.resize(b.lshr(word, shift), I32), (1 << bits) - 1)

    def _placed(self, number: Value, field: tuple[int, int]) -> Value:
        return self._b.shl(self._b.resize(number, I64), field[0])

    def _mailbox(self, warp: Value) -> Value:
        return self._b.ptradd(self._storage, self._b.add(self._b.shl(warp, 2), _MAILBOXES))

    def _read(self, address: Value, *, wide: bool = False) -> Value:
        type = I64 if wide else I32
        return self._b.load(type, address, Access(type.size, "acquire", "cta"))

    def _swap(self, expected: Value, new: Value) -> Value:
        return self._b.emit(ops.ATOMIC, I64, [self._word, expected, new], Atomic("cas", "acq_rel", "cta"))

    def _post_to(self, warp: Value, message: Value) -> None:
        self._b.emit(ops.ATOMIC, I32, [self._mailbox(warp), message], Atomic("xchg", "release", "cta"))

    def _take_part(self, present: Value, votes: Value) -> Value:
        b = self._b
        share = self._placed(Const(I32, 1), _ARRIVED)
        if self._waits:
            self._post_to(self._warp, Const(I32, 0))
            share = b.or_(share, b.resize(b.shl(Const(I32, 1), self._warp), I64))
            share = b.or_(share, self._placed(b.intrinsic("ctpop", I32, present), _WAITING))
            share = b.or_(share, self._placed(b.intrinsic("ctpop", I32, votes), _VOTES))
        self._post_results(self._arrive(share))
        return self._await_result() if self._waits else Const(I32, 0)

    def _arrive(self, share: Value) -> Value:
        """Gives the word as it was when this arrival completed it, or else zero."""
        b, count = self._b, self._inst.args[1]
        count = b.select(b.icmp("eq", count, 0), self._threads, count)
        first, before = self._read(self._word, wide=True), b.block
        retry, arrived = b.new_block(), b.new_block()
        b.jump(retry)
        b.block = retry
        old = b.phi((before, first))
        new = b.add(old, share)
        completes = b.icmp("uge", b.mul(self._field(new, _ARRIVED), WARP_SIZE), count)
        seen = self._swap(old, b.select(completes, 0, new))
        b.add_incoming(old, retry, seen)
        b.branch(b.icmp("eq", seen, old), arrived, retry)
        b.block = arrived
        return b.select(completes, new, 0)

    def _post_results(self, word: Value) -> None:
        b = self._b
        message, all_warps, before = b.or_(self._field(word, _VOTES), _POSTED), b.resize(word, I32), b.block
        test, post, done = b.new_block(), b.new_block(), b.new_block()
        b.jump(test)
        b.block = test
        warps = b.phi((before, all_warps))
        b.branch(b.icmp("ne", warps, 0), post, done)
        b.block = post
        self._post_to(b.intrinsic("cttz", I32, warps, Const(I1, 1)), message)
        b.add_incoming(warps, post, b.and_(warps, b.sub(warps, 1)))
        b.jump(test, ops.Branch(unroll=1))
        b.block = done

    def _await_result(self) -> Value:
        b = self._b
        poll, pause, complete, again, done = (b.new_block() for _ in range(5))
        b.jump(poll)
        b.block = poll
        message = self._read(self._mailbox(self._warp))
        b.branch(b.icmp("ne", message, 0), done, pause)
        b.block = pause
        b.emit(ops.SLEEP, VOID, [Const(I32, 0)])
        word = self._read(self._word, wide=True)
        accounted_for = b.add(self._field(word, _WAITING), self._read(b.ptradd(self._storage, _EXITED)))
        b.branch(b.icmp("eq", accounted_for, self._threads), complete, again)
        b.block = complete
        self._post_results(b.select(b.icmp("eq", self._swap(word, Const(I64, 0)), word), word, 0))
        b.jump(again)
        b.block = again
        b.jump(poll)
        b.block = done
        return message
