"""The words that `ptxc run` takes as a kernel's arguments: numbers, `.npy` files and generated buffers."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptxc.errors import Error, UsageError
from ptxc.runtime.arguments import FLOAT_TYPES, round_float
from ptxc.runtime.host_data import element_type

TYPES = {
    **{f"{letter}{bits}": f"int{bits}" for letter in "is" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **FLOAT_TYPES,
    "bool": "bool",
}
_WORDS = {"true": True, "false": False, "null": None}
_LABELLED = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_RANDOM_INTEGERS = 100  # small, so that sums of them do not overflow


class Argument(NamedTuple):
    label: str | None
    value: Any  # an array with dimensions is a buffer; anything else is passed by value

    @property
    def is_buffer(self) -> bool:
        return isinstance(self.value, np.ndarray) and self.value.ndim > 0


def parse_argument(word: str, position: int) -> Argument:
    """`position` seeds a random buffer that names no seed, so that two of them differ."""
    label, text = split_label(word)
    return Argument(label, parse_value(text, position))


def split_label(word: str) -> tuple[str | None, str]:
    labelled = _LABELLED.fullmatch(word)
    return (labelled[1], labelled[2]) if labelled else (None, word)


def names_file(text: str) -> bool:
    return text.lower().endswith(".npy")


def parse_value(text: str, position: int) -> Any:
    try:
        return _value(text, position)
    except UsageError as error:
        raise UsageError(f"`{text}`: {error}") from None
    except MemoryError:
        raise UsageError(f"`{text}`: there is not enough memory for this buffer") from None


def parse_type(name: str) -> np.dtype[Any]:
    if name not in TYPES and name not in TYPES.values():
        raise UsageError(f"`{name}` is not a type; choose from {', '.join(TYPES)}")
    return element_type(TYPES.get(name, name))


def parse_extents(text: str) -> tuple[int, ...]:
    """`1024`, `32x32` or `32,32`."""
    if not re.fullmatch(r"[0-9]{1,18}([x,][0-9]{1,18}){0,31}", text):
        raise UsageError(f"`{text}` is not a size such as 256, 16x16 or 16,16")
    return tuple(map(int, re.split("[x,]", text)))


def _value(text: str, position: int) -> Any:
    if names_file(text):
        return _load(text)
    kind, *fields = text.split(":")
    if not fields:
        return _WORDS[text] if text in _WORDS else _number(text)
    if kind == "hex" and len(fields) == 1:
        return _bytes(fields[0])
    if kind in _GENERATORS:
        return _generate(kind, fields, position)
    if kind == "list" and len(fields) == 2:
        dtype = parse_type(fields[0])
        return np.array([_typed(item, dtype) for item in fields[1].split(",")], dtype)
    if len(fields) == 1 and (kind in TYPES or kind in TYPES.values()):
        return _typed(fields[0], parse_type(kind))
    raise UsageError(f"expected TYPE:NUMBER, hex:BYTES, list:TYPE:A,B,C, or one of {', '.join(_GENERATORS)}")


def _load(path: str) -> NDArray[Any]:
    try:
        with open(path, "rb") as file:
            array: NDArray[Any] = np.lib.format.read_array(file, allow_pickle=False)
            if file.read(1):
                raise ValueError("it is longer than its header says")
    except OSError as error:
        raise UsageError(f"cannot read the file: {error.strerror}") from None
    except Exception as error:  # NumPy has no one error for a damaged header, and allocates whatever that asks for
        raise Error(f"`{path}`: this is not a .npy file of plain numbers, or it is damaged: {error}") from None
    return array


def _bytes(digits: str) -> bytes:
    try:
        return bytes.fromhex(digits)
    except ValueError:
        raise UsageError("expected two hexadecimal digits for each byte") from None


def _number(text: str) -> int | float:
    readers: tuple[Callable[[str], int | float], ...] = (int, lambda digits: int(digits, 0), float)
    for read in readers:
        try:
            return read(text)
        except ValueError:
            continue
    raise UsageError("expected a number, a .npy file, or a buffer such as zeros:f32:1024")


def _is_float(dtype: np.dtype[Any]) -> bool:
    return dtype.kind not in "iub"  # bfloat16's kind is not "f"


def _typed(text: str, dtype: np.dtype[Any]) -> Any:
    number = int(text == "true") if text in ("true", "false") else _number(text)
    if _is_float(dtype):
        return round_float(number, dtype)
    _check_integer(number, dtype)
    return dtype.type(number)


def _check_integer(number: int | float, dtype: np.dtype[Any]) -> None:
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if not isinstance(number, int) or not low <= number <= high:
        raise UsageError(f"{dtype} holds the integers from {low} to {high}, not {number}")


class _Request(NamedTuple):
    dtype: np.dtype[Any]
    size: int
    settings: list[str]
    position: int


def _full(request: _Request) -> NDArray[Any]:
    return np.full(request.size, _typed(request.settings[0], request.dtype), request.dtype)


def _range(request: _Request) -> NDArray[Any]:
    start, step = map(_number, [*request.settings, *["0", "1"][len(request.settings) :]])
    last = start + step * max(request.size - 1, 0)
    if _is_float(request.dtype):
        for end in (start, last):
            round_float(end, request.dtype)
        return (np.arange(request.size) * float(step) + float(start)).astype(request.dtype)
    for end in (start, last):
        _check_integer(end, request.dtype)
    wrapping = np.arange(request.size, dtype=np.uint64) * np.uint64(step % 2**64) + np.uint64(start % 2**64)
    return wrapping.astype(request.dtype)


def _random(request: _Request) -> NDArray[Any]:
    seed = _number(request.settings[0]) if request.settings else request.position
    if not isinstance(seed, int) or seed < 0:
        raise UsageError(f"a seed is an integer from 0 up, not {seed}")
    generator = np.random.default_rng(seed)
    if _is_float(request.dtype):
        return generator.random(request.size).astype(request.dtype)
    limit = 2 if request.dtype.kind == "b" else _RANDOM_INTEGERS
    return generator.integers(limit, size=request.size).astype(request.dtype)


# Each with what follows TYPE:SHAPE, and how many such settings it takes.
_GENERATORS: dict[str, tuple[Callable[[_Request], NDArray[Any]], str, tuple[int, ...]]] = {
    "zeros": (lambda request: np.zeros(request.size, request.dtype), "", (0,)),
    "ones": (lambda request: np.ones(request.size, request.dtype), "", (0,)),
    "full": (_full, ":VALUE", (1,)),
    "range": (_range, "[:START[:STEP]]", (0, 1, 2)),
    "random": (_random, "[:SEED]", (0, 1)),
}


def _generate(kind: str, fields: list[str], position: int) -> NDArray[Any]:
    generate, usage, setting_counts = _GENERATORS[kind]
    if len(fields) - 2 not in setting_counts:
        raise UsageError(f"expected {kind}:TYPE:SHAPE{usage}")
    dtype, shape = parse_type(fields[0]), parse_extents(fields[1])
    if math.prod(extent or 1 for extent in shape) > 2**48:  # NumPy would raise something else
        raise MemoryError
    return generate(_Request(dtype, math.prod(shape), fields[2:], position)).reshape(shape)
