"""Binds an arithmetic operation to an instruction's operands, modifiers and the wave's floating-point mode."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ptxc.sim import floats, operands, waves
from ptxc.sim.arrays import Array
from ptxc.sim.faults import unsupported
from ptxc.sim.isa import dpp
from ptxc.sim.isa.table import Compute, FloatMode, Operation
from ptxc.sim.operands import HIGH_HALF, KINDS, LOW_HALF, Field, Kind, Reader, Writer
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step

Evaluate = Callable[[Group], Any]

SDWA_FIELDS = {"DWORD": None, "WORD_0": LOW_HALF, "WORD_1": HIGH_HALF} | {
    f"BYTE_{n}": Field(8 * n, 8) for n in range(4)
}
_SDWA_REST = {"UNUSED_PAD": "zero", "UNUSED_SEXT": "extend", "UNUSED_PRESERVE": "keep"}
# Before RDNA a 16-bit result clears the register's high half, except in the instructions that can select a half.
_KEEPS_OTHER_HALF_ON_GFX9 = re.compile(
    r"v_((mad|fma|div_fixup|min3|max3|med3|bitop3)_[a-z]16|(add|sub)_i16|ashr_pk_.*|cvt_pk_..8_f32)"
)
_NEAREST_MODES = (FloatMode(floats.NEAREST, ieee=False), FloatMode(floats.NEAREST, ieee=True))


class Bound(NamedTuple):
    evaluate: Evaluate
    write: Callable[[Group, Any], None]


def build(instruction: Instruction, operation: Operation) -> Step:
    permutation = dpp.take_permutation(instruction)
    evaluate, write = bind(instruction, operation, permutation)
    if permutation is None:
        return lambda group: write(group, evaluate(group))

    def step(group: Group) -> None:
        results = evaluate(group)
        group.mask = permutation.written_lanes(group)
        write(group, results)
        group.refresh_mask()

    return step


def both(first: Bound, second: Bound) -> Step:
    """Dual issue: each half reads its sources before either writes."""

    def step(group: Group) -> None:
        first_result, second_result = first.evaluate(group), second.evaluate(group).copy()
        first.write(group, first_result)
        second.write(group, second_result)

    return step


def bind(instruction: Instruction, operation: Operation, permutation: dpp.Permutation | None = None) -> Bound:
    results, sources = _match_operands(instruction, operation.signature)
    high = instruction.numbers("op_sel")
    readers = []
    for position, (kind, text) in enumerate(sources):
        if kind == "mask":
            readers.append(operands.lane_mask_reader(text, instruction.lanes))
            continue
        if kind == "lane":
            readers.append(lambda group: np.arange(instruction.lanes, dtype=np.uint32)[None])
            continue
        accumulator = "@dst" in operation.signature and position == len(sources) - 1
        field = SDWA_FIELDS[instruction.take(f"src{position}_sel") or "DWORD"]
        if KINDS[kind].width == 16 and high[-1 if accumulator else position]:
            field = HIGH_HALF
        fetch = permutation.fetch if permutation and position == 0 else operands.bits_reader
        readers.append(operands.reader(text, KINDS[kind], field=field, fetch=fetch))
    writers = [_result_writer(instruction, kind, text, bool(high[-1])) for kind, text in results]
    evaluate = evaluator(instruction, operation, readers, clamp=instruction.flag("clamp"))
    if len(writers) == 1:
        return Bound(evaluate, writers[0])

    def write_all(group: Group, values: Sequence[Array]) -> None:
        for write, value in zip(writers, values, strict=True):
            write(group, value)

    return Bound(evaluate, write_all)


@functools.cache
def _parse_signature(signature: str) -> list[list[tuple[str, str, str]]]:
    return [[word.partition("@") for word in side.split()] for side in signature.split("<-")]


def _match_operands(instruction: Instruction, signature: str) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The kind and text of each result and each source."""
    results, sources = _parse_signature(signature)
    written = len(results) + len(sources) - signature.count("@")
    texts = list(instruction.operands)
    if len(texts) == written - 1 and sources[-1][0] == "mask":
        texts.append("vcc")  # dual-issue selects do not spell it
    elif len(texts) == written - 1 and instruction.name.startswith("v_cmpx"):
        texts.insert(0, "null")  # RDNA writes EXEC alone
    else:
        instruction.expect_operands(written)
    remaining = iter(texts)
    aliases = {"dst": texts[0], "src": texts[-1], "scc": "src_scc"}

    def pair(kind: str, implicit: str) -> tuple[str, str]:
        return kind, aliases.get(implicit, implicit) or next(remaining)

    return [pair(kind, name) for kind, _, name in results], [pair(kind, name) for kind, _, name in sources]


def _result_writer(instruction: Instruction, kind: str, text: str, high: bool) -> Writer:
    if kind == "mask":
        return operands.lane_mask_writer(text, instruction.lanes)
    if selection := instruction.take("dst_sel"):
        rest = _SDWA_REST[instruction.take("dst_unused") or "UNUSED_PRESERVE"]
        field = SDWA_FIELDS[selection]
        return operands.writer(text, KINDS[kind], field=field, rest=rest if field else "zero")
    if KINDS[kind].width > 16:
        return operands.writer(text, KINDS[kind])
    keeps = instruction.generation >= 10 or _KEEPS_OTHER_HALF_ON_GFX9.fullmatch(instruction.name)
    rest = "keep" if keeps and re.match(r"v\d", text) else "zero"
    return operands.writer(text, KINDS[kind], field=HIGH_HALF if high or text.endswith(".h") else LOW_HALF, rest=rest)


@functools.cache
def _signature_kinds(signature: str) -> tuple[list[Kind | None], list[Kind | None]]:
    """The kinds of the results and the sources, with None for a lane mask."""
    results, sources = ([KINDS.get(kind) for kind, _, _ in side] for side in _parse_signature(signature))
    return results, sources


def evaluator(instruction: Instruction, operation: Operation, readers: Sequence[Reader], *, clamp: bool) -> Evaluate:
    results, sources = _signature_kinds(operation.signature)
    if any(kind and kind.is_float for kind in results + sources):
        return _float_evaluator(instruction, operation, readers, clamp)
    compute = operation.compute
    if clamp:
        if not operation.saturates or results[0] is None:
            raise unsupported(f"the modifier `clamp` of `{instruction.name}`")
        return _saturating_evaluator(compute, readers, results[0], has_carry=len(results) == 2)
    if len(readers) == 1:
        read = readers[0]
        return lambda group: compute(read(group))
    if len(readers) == 2:
        read_a, read_b = readers
        return lambda group: compute(read_a(group), read_b(group))
    return lambda group: compute(*[read(group) for read in readers])


def _saturating_evaluator(compute: Compute, readers: Sequence[Reader], kind: Kind, *, has_carry: bool) -> Evaluate:
    limits = np.iinfo(kind.dtype)

    def evaluate(group: Group) -> Any:
        result = compute(*(read(group).astype(np.int64) for read in readers))
        exact = result[0] if has_carry else result
        clipped = exact.clip(limits.min, limits.max)
        return (clipped, clipped != exact) if has_carry else clipped

    return evaluate


def _denormal_field(mode: int, values: Array) -> int:
    """Bit 0 keeps denormal inputs, and bit 1 denormal results."""
    return mode >> (4 if values.itemsize == 4 else 6) & 3


def flush_input(mode: int, values: Array) -> Array:
    return floats.flush(values) if values.dtype.kind == "f" and not _denormal_field(mode, values) & 1 else values


def flush_result(mode: int, values: Array) -> Array:
    return floats.flush(values) if values.dtype.kind == "f" and not _denormal_field(mode, values) & 2 else values


def clamp_to_unit(mode: int, values: Array) -> Array:
    clamped = np.where(values > 0, np.minimum(values, 1), 0)
    return clamped if mode & waves.MODE_DX10_CLAMP else np.where(np.isnan(values), values, clamped)


def _float_evaluator(
    instruction: Instruction, operation: Operation, readers: Sequence[Reader], clamp: bool
) -> Evaluate:
    results, sources = _signature_kinds(operation.signature)
    gives_float = results[0] is not None and results[0].is_float
    factor = instruction.number("mul", 1) / instruction.number("div", 1) if gives_float else 1
    clamp = clamp and gives_float  # on a comparison or a conversion to integer it only enables exceptions
    # f16 and f64 share a rounding field, which also governs their conversions to and from f32.
    rounding_shift = 2 if any(kind and kind.is_float and kind.width != 32 for kind in results + sources) else 0
    forced_off = 0x30 if operation.flushes else 0
    compute, modal = operation.compute, operation.modal
    plain = not (clamp or factor != 1 or forced_off)

    def finish(mode: int, value: Array) -> Array:
        if factor != 1:
            value = floats.flush(value * factor) + 0
        return flush_result(mode, clamp_to_unit(mode, value) if clamp else value)

    def evaluate(group: Group) -> Any:
        values = [read(group) for read in readers]
        mode = group.mode & ~forced_off
        ieee = bool(mode & waves.MODE_IEEE)
        if plain and mode & waves.MODE_FLOAT_FIELDS == waves.MODE_DEFAULT_FLOAT:
            return compute(_NEAREST_MODES[ieee], *values) if modal else compute(*values)
        values = [flush_input(mode, value) for value in values]
        result = compute(FloatMode(mode >> rounding_shift & 3, ieee), *values) if modal else compute(*values)
        return (finish(mode, result[0]), *result[1:]) if len(results) > 1 else finish(mode, result)

    return evaluate
