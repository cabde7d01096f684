"""Turns an output's reference, recording and tolerance into checks on bytes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ptxc.conformance.case import Output
from ptxc.conformance.probes import ProbeOutput
from ptxc.conformance.trial import Check
from ptxc.errors import UsageError
from ptxc.runtime.host_data import host_array

_TYPES = {
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    **{f"int{bits}": f"s{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    "bfloat16": "bf16",
    "bool": "u8",
}


def is_scratch(output: Output) -> bool:
    return output.mask is not None and not np.any(output.mask)


def checks_for(output: Output, label: str, position: int, recorded: bytes | None) -> list[Check]:
    initial = host_array(output.initial)
    if initial.dtype.name not in _TYPES:
        raise UsageError(f"an output holds integers or floats, not {initial.dtype}: pass a `.view()` of it")
    if output.unordered and (output.mask is not None or np.ndim(output.atol)):  # type: ignore[arg-type]
        raise UsageError(
            "an unordered output has no fixed positions, so it takes neither a mask nor an array as `atol`"
        )
    expectations = {}
    if output.reference is not None:
        expectations["reference"] = _spread(output.reference, initial, "reference")
    if recorded is not None:
        expectations["recording"] = np.frombuffer(recorded, initial.dtype).reshape(initial.shape)
    mask = None if output.mask is None else _spread(output.mask, initial, "mask").astype(bool).tobytes()
    operands = output.operands if isinstance(output, ProbeOutput) else None
    checks = []
    for against, values in expectations.items():
        # The recording and the result may lie on opposite sides of the reference, each within the tolerance.
        slack = 2 if against == "recording" and "reference" in expectations else 1
        expected, bounds = _expected(values, output, initial, slack)
        type = _TYPES[initial.dtype.name]
        checks.append(Check(label, against, position, type, expected, bounds, mask, output.unordered, operands))
    return checks


def _expected(values: NDArray[Any], output: Output, initial: NDArray[Any], slack: int) -> tuple[bytes, bytes | None]:
    is_float = "f" in _TYPES[initial.dtype.name]
    with np.errstate(all="ignore"):
        stored = values.astype(initial.dtype)
        if output.rtol is None and output.atol is None:
            if not is_float and not np.array_equal(stored, values):
                raise UsageError(f"the reference has values that {initial.dtype} cannot hold")
            return stored.tobytes(), None
        rtol, atol = (_spread(0 if one is None else one, initial, "tolerance") for one in (output.rtol, output.atol))
        if not ((rtol >= 0) & (atol >= 0)).all():
            raise UsageError("a tolerance is a number that is not negative")
        wide = (np.where(np.isinf(stored), stored, values) if is_float else values).astype(np.float64)
        wide = np.sort(wide, axis=None).reshape(wide.shape) if output.unordered else wide
        bounds = slack * (atol + rtol * np.where(np.isfinite(wide), np.abs(wide), 0))
        return wide.tobytes(), bounds.astype(np.float64).tobytes()


def _spread(values: ArrayLike, initial: NDArray[Any], what: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" and array.dtype.name not in _TYPES:
        raise UsageError(f"the {what} must be real numbers, not {array.dtype}")
    try:
        return array.reshape(initial.shape) if array.size == initial.size else np.broadcast_to(array, initial.shape)
    except ValueError:
        raise UsageError(f"the {what} has shape {array.shape}, but the output has {initial.shape}") from None
