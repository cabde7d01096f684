"""Barriers with a thread count, and `bar.arrive`, in shared memory. AMD's one barrier always takes the whole block.

Each of the 16 barriers is a 64-bit word. A warp gathers, and its first thread adds it to the word, with a
compare-and-swap. Whoever completes the barrier clears the word in that same step, and posts the result to each waiting
warp's mailbox. A barrier is also complete once every thread that has not exited waits at it.

Nothing here waits. The scheduler has one copy of each step, and runs `poll` once a round.
"""

from __future__ import annotations

import functools
import math

from ptxc.ir import I1, I32, I64, VOID, Builder, Const, Function, Global, Inst, Space, Type, Value, ops
from ptxc.ir.ops import Access, Atomic
from ptxc.passes.independent_threads.sites import is_counted
from ptxc.passes.independent_threads.structure import only_if
from ptxc.targets import BARRIERS_PER_BLOCK, MAX_BLOCK_THREADS, WARP_SIZE

_MAILBOXES = 8 * BARRIERS_PER_BLOCK
_EXITED = _MAILBOXES + 4 * MAX_BLOCK_THREADS // WARP_SIZE
_SIZE = _EXITED + 8
# A word's low half has a bit for each waiting warp. Above it: warps arrived, threads waiting, and votes.
_ARRIVED, _WAITING, _VOTES = (32, 6), (38, 11), (49, 11)
_POSTED = 1 << 31
_EVERYONE = Const(I32, -1)


def new_storage() -> Global:
    return Global("ptxc.counted_barriers", Space.SHARED, _SIZE, 8)


def barriers_in_software(kernel: Function) -> set[Inst]:
    """Those with a count that may be less than the block, and those that may share a number with one."""
    barriers = [inst for inst in kernel.insts() if inst.op is ops.BARRIER]
    threads = math.prod(kernel.required_block or (0,))

    def takes_everyone(inst: Inst) -> bool:
        count = inst.args[1]
        is_block = isinstance(count, Const) and count.bits == threads + -threads % WARP_SIZE
        return not is_counted(inst) or (is_block and inst.attrs.action != "arrive")

    numbers = {_number(inst) for inst in barriers if not takes_everyone(inst)}
    return {inst for inst in barriers if numbers and (None in numbers or _number(inst) in (None, *numbers))}


def _number(barrier: Inst) -> int | None:
    number = barrier.args[0]
    return number.bits if isinstance(number, Const) else None


class CountedBarriers:
    def __init__(self, b: Builder, storage: Global) -> None:
        self._b = b
        self._storage = storage

    def clear(self) -> None:
        """For the whole block to run first. Shared memory starts as garbage."""
        b = self._b
        with only_if(b, b.icmp("eq", b.or_(b.special("warpid"), b.special("laneid")), 0)):
            for offset in (*range(0, _MAILBOXES, 8), _EXITED):
                b.store(b.ptradd(self._storage, offset), Const(I64, 0))
        b.emit(ops.BARRIER, VOID, [Const(I32, 0), Const(I32, 0), Const(I1, 0)], ops.Barrier())

    def count_exit(self) -> None:
        exited = self._b.ptradd(self._storage, _EXITED)
        self._b.emit(ops.ATOMIC, I32, [exited, Const(I32, 1)], Atomic("add", "release", "cta"))

    def arrive(self, number: Value, count: Value, vote: Value, waits: Value) -> None:
        """For a warp's threads to run together. A count of zero is the whole block."""
        b = self._b
        present, votes, warp = self._ballot(Const(I1, 1)), self._ballot(vote), b.special("warpid")
        b.fence("release", "cta")
        with only_if(b, self._is_first_of(present)):
            self._post_to(warp, Const(I32, 0))
            share = b.resize(b.shl(Const(I32, 1), warp), I64)
            share = b.or_(share, self._placed(b.intrinsic("ctpop", I32, present), _WAITING))
            share = b.or_(share, self._placed(b.intrinsic("ctpop", I32, votes), _VOTES))
            share = b.or_(b.select(waits, share, 0), self._placed(Const(I32, 1), _ARRIVED))
            count = b.select(b.icmp("eq", count, 0), self._block_threads(), count)
            self._post_results(self._add(self._word(number), share, count))

    def poll(self, number: Value) -> tuple[Value, Value]:
        """For a waiting warp's threads to run together. Gives whether the barrier is complete, and its votes."""
        b, address = self._b, self._word(number)
        message = self._read(I32, self._mailbox(b.special("warpid")))
        is_complete = b.icmp("ne", message, 0)
        with only_if(b, b.and_(b.not_(is_complete), self._is_first_of(self._ballot(Const(I1, 1))))):
            b.emit(ops.SLEEP, VOID, [Const(I32, 0)])
            word = self._read(I64, address)
            accounted_for = b.add(self._field(word, _WAITING), self._read(I32, b.ptradd(self._storage, _EXITED)))
            with only_if(b, b.icmp("eq", accounted_for, self._block_threads())):
                self._post_results(b.select(b.icmp("eq", self._swap(address, word, Const(I64, 0)), word), word, 0))
        return is_complete, b.and_(message, _POSTED - 1)

    def _block_threads(self) -> Value:
        return functools.reduce(self._b.mul, [self._b.special(f"ntid.{axis}") for axis in "xyz"])

    def _ballot(self, condition: Value) -> Value:
        return self._b.emit(ops.VOTE, I32, [condition, _EVERYONE], "ballot")

    def _is_first_of(self, lanes: Value) -> Value:
        return self._b.icmp("eq", self._b.and_(lanes, self._b.special("lanemask_lt")), 0)

    def _field(self, word: Value, field: tuple[int, int]) -> Value:
        b, (shift, bits) = self._b, field
        return b.and_(b.resize(b.lshr(word, shift), I32), (1 << bits) - 1)

    def _placed(self, number: Value, field: tuple[int, int]) -> Value:
        return self._b.shl(self._b.resize(number, I64), field[0])

    def _word(self, number: Value) -> Value:
        return self._b.ptradd(self._storage, self._b.shl(self._b.and_(number, BARRIERS_PER_BLOCK - 1), 3))

    def _mailbox(self, warp: Value) -> Value:
        return self._b.ptradd(self._storage, self._b.add(self._b.shl(warp, 2), _MAILBOXES))

    def _read(self, type: Type, address: Value) -> Value:
        return self._b.load(type, address, Access(type.size, "acquire", "cta"))

    def _swap(self, address: Value, expected: Value, new: Value) -> Value:
        return self._b.emit(ops.ATOMIC, I64, [address, expected, new], Atomic("cas", "acq_rel", "cta"))

    def _post_to(self, warp: Value, message: Value) -> None:
        self._b.emit(ops.ATOMIC, I32, [self._mailbox(warp), message], Atomic("xchg", "release", "cta"))

    def _add(self, address: Value, share: Value, count: Value) -> Value:
        """Gives the word as it was when this arrival completed it, or else zero."""
        b = self._b
        before, retry, arrived = b.block, b.new_block(), b.new_block()
        b.jump(retry)
        b.block = retry
        old = b.phi((before, Const(I64, 0)))
        new = b.add(old, share)
        completes = b.icmp("uge", b.mul(self._field(new, _ARRIVED), WARP_SIZE), count)
        seen = self._swap(address, old, b.select(completes, 0, new))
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
