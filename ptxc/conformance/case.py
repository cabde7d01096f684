"""What a case file writes: one kernel launch, and what must come of it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Output:
    """An array that the kernel writes. It starts as `initial`, and is graded against `reference` and the recording.

    With no tolerance each element must have the same bits, except that any NaN equals any NaN. With one, it must be
    within `atol + rtol * abs(expected)`. `mask` is false where any value will do. `reference`, `atol` and `mask` are
    broadcast to the array's shape. `unordered` accepts the same elements in any order. `name` labels it in reports.
    """

    initial: NDArray[Any]
    _: KW_ONLY
    reference: ArrayLike | None = None
    rtol: float | None = None
    atol: ArrayLike | None = None
    mask: ArrayLike | None = None
    unordered: bool = False
    name: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Case:
    """One launch for `ptxc conformance`. A case file is Python that defines `cases()`, which yields these.

    `source` is a `.cu` or `.ptx` file, relative to the case file. Give `text` and `lang` instead for generated code.
    An argument is an `Output`; a NumPy array, which must come back unchanged; a number; or the bytes of a struct.
    `variables` are written to the module's `__constant__` and `__device__` variables before the launch.
    `options` may hold `defines`, `include_dirs`, `fmad`, `fast_math` and `std`, as for `ptxc.compile`.
    `name` defaults to the case file's, and `kernel` to the only kernel.
    """

    grid: int | tuple[int, ...]
    block: int | tuple[int, ...]
    args: Sequence[object]
    source: str | os.PathLike[str] | None = None
    text: str | None = None
    lang: str | None = None
    kernel: str | None = None
    name: str | None = None
    shared_bytes: int = 0
    variables: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
