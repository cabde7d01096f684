"""Atomic updates by many threads at once, with the result of doing them one by one in thread order."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from ptxc.sim import floats
from ptxc.sim.arrays import Array, join, split
from ptxc.sim.faults import unsupported
from ptxc.sim.isa import float_ops
from ptxc.sim.isa.table import Compute, FloatMode
from ptxc.sim.memory import Piece
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group

_QUIET = FloatMode(floats.NEAREST, ieee=False)


def _add_halves(old: Array, data: Array) -> Array:
    return join(split(old, np.float16) + split(data, np.float16), np.uint32)


def _add_bfloats(old: Array, data: Array) -> Array:
    total = floats.from_bfloat(split(old, np.uint16)) + floats.from_bfloat(split(data, np.uint16))
    return join(floats.to_bfloat(total), np.uint32)


def _add_flushing(old: Array, data: Array) -> Array:
    return floats.flush(floats.flush(old) + floats.flush(data))


def _exchange(old: Array, data: Array) -> Array:
    return data


def _compare_and_swap(old: Array, data: Array, expected: Array) -> Array:
    return np.where(old == expected, data, old)


_UPDATES: dict[str, Compute] = {
    name: update
    for names, update in (
        ("add", np.add),
        ("sub", np.subtract),
        ("rsub", lambda old, data: data - old),
        ("and", np.bitwise_and),
        ("or", np.bitwise_or),
        ("xor", np.bitwise_xor),
        ("min smin umin", np.minimum),
        ("max smax umax", np.maximum),
        ("inc", lambda old, limit: np.where(old >= limit, 0, old + 1)),
        ("dec", lambda old, limit: np.where((old == 0) | (old > limit), limit, old - 1)),
        ("csub sub_clamp", lambda old, data: np.where(old < data, 0, old - data)),
        ("cond_sub", lambda old, data: np.where(old < data, old, old - data)),
        ("swap wrxchg storexchg", _exchange),
        ("cmpswap cmpst cmpstore fcmpswap", _compare_and_swap),
        ("mskor", lambda old, mask, data: old & ~mask | data),
        ("fmin min_num", lambda old, data: float_ops.minimum_number(_QUIET, old, data)),
        ("fmax max_num", lambda old, data: float_ops.maximum_number(_QUIET, old, data)),
        ("pk_add_f16", _add_halves),
        ("pk_add_bf16", _add_bfloats),
    )
    for name in names.split()
}
_NAME = re.compile(r"(?P<update>\w+?)(?:_(?P<type>[biuf])(?P<width>32|64)|_(?P<double>x2))?")


class Atomic(NamedTuple):
    update: Compute  # the new value, from the old one and the operands
    dtype: np.dtype[Any]
    operands: int
    flushes_global: bool

    @property
    def size(self) -> int:
        return self.dtype.itemsize

    def apply(self, group: Group, piece: Piece, elements: Array, indices: Array, data: list[Array]) -> Array:
        """Update `elements[indices]`, and give the value that each thread found."""
        update = self.update
        if update is np.add and self.dtype == np.float32:
            in_shared = piece.storage is group.waves.shared.storage
            if group.mode & 0x30 == 0 if in_shared else self.flushes_global:
                update = _add_flushing
        memory, data = elements.view(self.dtype), [values.view(self.dtype) for values in data]
        if update is _compare_and_swap:
            return _swap_in_order(memory, indices, data[0], data[1])
        order = np.argsort(indices, kind="stable")
        found = np.empty(len(order), self.dtype)
        found[order] = _update_sorted(update, memory, indices[order], [values[order] for values in data])
        return found


def find(instruction: Instruction, text: str) -> Atomic:
    """`text` is the name without its family, as in "umax_x2" or "add_f32"."""
    match = _NAME.fullmatch(text)
    if match is None or match["update"] not in _UPDATES:
        raise unsupported(f"the instruction `{instruction.name}`")
    name = match["update"]
    letter = (match["type"] or {"s": "i", "f": "f"}.get(name[0] if name not in ("sub", "swap") else "", "u")).replace(
        "b", "u"
    )
    update = _UPDATES[f"f{name}" if letter == "f" and name in ("min", "max") else name]
    size = 8 if match["double"] or match["width"] == "64" else 4
    operands = 2 if update is _compare_and_swap or name == "mskor" else 1
    return Atomic(update, np.dtype(f"{letter}{size}"), operands, instruction.machine.target.atomic_add_flushes)


def _update_sorted(update: Compute, memory: Array, indices: Array, data: list[Array]) -> Array:
    """Equal indices are neighbours. Work along each long run, and across the short ones a turn at a time."""
    starts = np.flatnonzero(np.concatenate(([True], indices[1:] != indices[:-1])))
    ends = np.append(starts[1:], len(indices))
    found = np.empty(len(indices), memory.dtype)
    while len(starts):
        if len(starts) < (ends - starts).max() and (scan := _SCANS.get(update)):
            longest = (ends - starts).argmax()
            run, place = slice(starts[longest], ends[longest]), indices[starts[longest]]
            history = scan(np.concatenate((memory[place : place + 1], data[0][run])))
            found[run], memory[place] = history[:-1], history[-1]
            starts[longest] = ends[longest]
        else:
            places = indices[starts]
            found[starts] = old = memory[places]
            memory[places] = update(old, *(values[starts] for values in data))
            starts = starts + 1
        unfinished = starts < ends
        starts, ends = starts[unfinished], ends[unfinished]
    return found


def _accumulator(function: np.ufunc) -> Compute:
    return lambda values: function.accumulate(values, dtype=values.dtype)


def _sum_flushing(values: Array) -> Array:
    sums = np.add.accumulate(floats.flush(values))
    if floats.is_denormal(sums).any():
        for n in range(1, len(values)):
            sums[n : n + 1] = _add_flushing(sums[n - 1 : n], values[n : n + 1])
    sums[0] = values[0]
    return sums


# For an update that allows it: from the first value and the operands, every value that the location takes.
_SCANS: dict[Compute, Compute] = {
    **{update: _accumulator(update) for update in _UPDATES.values() if isinstance(update, np.ufunc)},
    _add_flushing: _sum_flushing,
    _exchange: lambda values: values,
}


def _swap_in_order(memory: Array, indices: Array, data: Array, expected: Array) -> Array:
    """Takes a turn for each swap that succeeds at one address, not for each thread that tries."""
    found = np.empty(len(indices), memory.dtype)
    waiting = np.arange(len(indices))
    while len(waiting):
        places = indices[waiting]
        found[waiting] = current = memory[places]
        changes = floats.bits_of(current) != floats.bits_of(data[waiting])
        candidates = np.flatnonzero((current == expected[waiting]) & changes)
        if not len(candidates):
            break
        changed, first = np.unique(places[candidates], return_index=True)
        winners = waiting[candidates[first]]
        memory[changed] = data[winners]
        nearest = np.minimum(np.searchsorted(changed, places), len(changed) - 1)
        waiting = waiting[(changed[nearest] == places) & (waiting > winners[nearest])]
    return found
