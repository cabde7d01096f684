"""Compares what a launch left in its buffers with what it should have."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator, Mapping, Sequence

from ptxc.conformance.results import PASSED, UNGRADED, WRONG, Deviation, Mismatch, Result
from ptxc.conformance.trial import Buffer, Check, Launch, Operands, Trial

# Follows each buffer on a real GPU, which would not notice a small overrun. The simulator checks every access.
FENCE = bytes(range(255, 0, -4))
_UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}
_FLOATS = {"f16": "e", "f32": "f", "f64": "d"}
_EXAMPLES_PER_CHECK = 3
_EXAMPLES_PER_CASE = 48
_LONGEST_NUMBER = 16  # bytes


def grade(trial: Trial, buffers: Mapping[int, bytes]) -> Result:
    """`buffers` holds each buffer argument after the launch, by position, with its fence if it had one."""
    mismatches: list[Mismatch] = []
    deviations: list[Deviation] = []
    for check, got in _comparisons(trial, buffers):
        wrong, deviation = compare(check, got)
        mismatches += wrong
        deviations += [deviation] if deviation else []
    outcome, message = PASSED, ""
    if mismatches:
        others = len({mismatch.label for mismatch in mismatches}) - 1
        outcome, message = WRONG, str(mismatches[0]) + (f" (and {others} more outputs)" if others else "")
    elif trial.ungraded:
        outcome, message = UNGRADED, f"{trial.ungraded[0]} has neither a reference nor a current recording"
    return Result(
        trial.name,
        outcome,
        message,
        graded_against=tuple(sorted({check.against for check in trial.checks})),
        mismatches=tuple(mismatches[:_EXAMPLES_PER_CASE]),
        largest_error=max(deviations, key=lambda deviation: deviation.share, default=None),
        notes=trial.notes,
    )


def buffers_of(launch: Launch) -> dict[int, Buffer]:
    return {position: value for position, value in enumerate(launch.arguments) if isinstance(value, Buffer)}


def _comparisons(trial: Trial, buffers: Mapping[int, bytes]) -> Iterator[tuple[Check, bytes]]:
    given = buffers_of(trial.launch)
    for check in trial.checks:
        yield check, buffers[check.argument][: len(given[check.argument].data)]
    for position, (data, is_output) in given.items():
        inside, beyond = buffers[position][: len(data)], buffers[position][len(data) :]
        if not is_output:
            yield Check(f"argument {position}, an input", "bytes put there", position, "u8", data), inside
        if beyond:
            yield Check(f"the memory after argument {position}", "bytes put there", position, "u8", FENCE), beyond


def compare(check: Check, got: bytes) -> tuple[list[Mismatch], Deviation | None]:
    """The first few wrong elements, and the right one that came closest to its bound."""
    if check.bounds is None and got == check.expected:
        return [], None
    expected_type = check.type if check.bounds is None else "f64"
    actual, expected = _numbers(got, check.type), _numbers(check.expected, expected_type)
    if check.unordered:
        actual, expected = sorted(actual, key=_nan_last), sorted(expected, key=_nan_last)
    bounds = None if check.bounds is None else _numbers(check.bounds, "f64")
    wrong, closest, largest_share = [], 0, 0.0
    for index, (value, wanted) in enumerate(zip(actual, expected, strict=True)):
        if (check.mask is not None and not check.mask[index]) or _same(value, wanted):
            continue
        error = abs(value - wanted)
        if bounds is None or not math.isfinite(error) or not error <= bounds[index]:
            wrong.append(index)
        elif error and error / bounds[index] > largest_share:
            closest, largest_share = index, error / bounds[index]

    def mismatch(index: int) -> Mismatch:
        shown = (
            _show(expected[index], expected_type) if bounds is None else f"{expected[index]!r} ± {bounds[index]:.3g}"
        )
        given, found = _operands(check.operands, index, len(actual)), _show(actual[index], check.type)
        return Mismatch(check.label, check.against, len(wrong), len(actual), index, given, found, shown)

    deviation = None
    if bounds is not None and largest_share:
        error, given = abs(actual[closest] - expected[closest]), _operands(check.operands, closest, len(actual))
        deviation = Deviation(check.label, check.against, error, bounds[closest], given)
    return [mismatch(index) for index in wrong[:_EXAMPLES_PER_CHECK]], deviation


def _same(value: float, wanted: float) -> bool:
    """The sign of a zero counts. The bits of a NaN do not: PTX leaves them open."""
    if value == wanted:
        return value != 0 or math.copysign(1, value) == math.copysign(1, wanted)
    return value != value and wanted != wanted


def _nan_last(value: float) -> tuple[bool, float, float]:
    return (True, 0, 0) if value != value else (False, value, math.copysign(1, value))


def _size(type: str) -> int:
    return int(type.lstrip("busf")) // 8


def _numbers(data: bytes, type: str) -> Sequence[float]:
    count = len(data) // _size(type)
    if type == "bf16":  # the upper half of an f32
        return _numbers(b"".join(b"\0\0" + data[at : at + 2] for at in range(0, len(data), 2)), "f32")
    integer = _UNSIGNED[_size(type)]
    return struct.unpack(f"<{count}{_FLOATS.get(type) or (integer.lower() if type[0] == 's' else integer)}", data)


def _show(value: float, type: str) -> str:
    if isinstance(value, int):
        return f"{value} ({value % 256 ** _size(type):#x})"
    if value != value:
        return "nan"
    bits = struct.pack(">" + _FLOATS.get(type, "f"), value)[: _size(type)]
    return f"{value:.{17 if type == 'f64' else 9}g} (0x{bits.hex()})"


def _operands(operands: Operands | None, index: int, elements: int) -> str:
    if operands is None:
        return ""
    row = index * operands.rows // elements
    shown = []
    for name, column in operands.columns.items():
        size = len(column) // operands.rows
        if size <= _LONGEST_NUMBER:
            shown.append(f"{name}=0x{column[row * size : (row + 1) * size][::-1].hex()}")
    return " ".join(shown)
