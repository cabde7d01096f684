"""What `ptxc run` shows and saves of the arrays that a kernel left behind."""

from __future__ import annotations

import io
import math
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptxc.support.outputs import Kind, Outputs, make_folder, write_output

_ELEMENTS_SHOWN = 256
# A .npy header may end in any number of spaces. Ours has more than NumPy ever writes, and is known by that.
_MARK = b" " * 192 + b"\n"
_EARLIER = rb"\x93NUMPY(?s:.{4,6})\{.*\} *" + _MARK


class Result(NamedTuple):
    name: str
    array: NDArray[Any]
    changed: bool | None  # None for a variable, which is shown because it was asked for
    file: str | None = None


def claim_results(outputs: Outputs, names: Iterable[str], folder: Path) -> None:
    for name in names:
        outputs.claim(_file_for(name, folder), Kind(f"result `{name}`", _EARLIER))
    make_folder(str(folder))


def save_results(results: list[Result], folder: Path) -> list[Result]:
    for result in results:
        write_output(_file_for(result.name, folder), _marked_npy(result.array))
    return [result._replace(file=_file_for(result.name, folder)) for result in results]


def _file_for(name: str, folder: Path) -> str:
    return str(folder / f"{''.join(char if char.isalnum() else '_' for char in name)}.npy")


def _marked_npy(array: NDArray[Any]) -> bytes:
    content = io.BytesIO()
    np.save(content, array)
    data = content.getvalue()
    start = 10 if data[6] == 1 else 12  # the header's length has two bytes in version 1, and four later
    end = len(data) - array.nbytes
    header = data[start : end - 1] + _MARK
    return b"".join([data[:8], len(header).to_bytes(start - 8, "little"), header, memoryview(data)[end:]])


def result_text(result: Result, *, in_full: bool) -> str:
    heading = f"{result.name}: {result.array.dtype}{list(result.array.shape)}"
    if result.changed is False:
        heading += ", unchanged"
    if result.file:
        return f"{heading}, saved as {result.file}"
    if result.changed is False and not in_full:
        return heading
    threshold = sys.maxsize if in_full else _ELEMENTS_SHOWN
    values = np.array2string(_plain(result.array), max_line_width=118, threshold=threshold, floatmode="unique")
    return f"{heading}\n{textwrap.indent(values, '  ')}"


def result_json(result: Result) -> dict[str, object]:
    content = {"file": result.file} if result.file else {"values": _json_value(_plain(result.array).tolist())}
    layout = {"dtype": str(result.array.dtype), "shape": result.array.shape}
    return {"name": result.name, **layout, "changed": result.changed, **content}


def _plain(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def _json_value(value: object) -> object:
    """JSON has no NaN, infinity, complex number or bytes. The nesting is only as deep as the array's dimensions."""
    if isinstance(value, (list, tuple, np.ndarray)):
        return [_json_value(item) for item in (value.tolist() if isinstance(value, np.ndarray) else value)]
    if isinstance(value, complex):
        return _json_value([value.real, value.imag])
    if isinstance(value, bytes):
        return value.hex()
    return value if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)) else str(value)
