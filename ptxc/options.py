"""Everything, beside the source, that decides what a compilation produces, and the checks of what callers ask for."""

import math
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ptxc.errors import UsageError
from ptxc.targets import LARGEST_STACK, MAX_BLOCK_THREADS, find_target

FRONT_ENDS = ("auto", "builtin", "clang", "nvcc")
STANDARDS = ("c++11", "c++14", "c++17", "c++20")


class Program(NamedTuple):
    """What the device pass of a whole program must have in common with its host pass."""

    system_headers: tuple[str, ...] = ()  # the folders of the machine's C and C++ libraries; none for the bundled ones
    flags: tuple[str, ...] = ()  # clang's, in force before any header is read
    unit: str = ""  # tells this file's static kernels and variables from those of others that it is linked with


class Options(NamedTuple):
    """Made by `checked_options`; `api.CompileOptions` explains each field. All of it keys the cache."""

    arch: str
    frontend: str = "auto"
    kernels: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()  # "NAME" or "NAME=VALUE"
    undefines: tuple[str, ...] = ()
    forced_includes: tuple[str, ...] = ()  # absolute paths, or names to look for in the include folders
    opt_level: int | None = None  # None chooses by the size of the code
    fmad: bool = True
    fast_math: bool = False
    ftz: bool = False
    cuda_arch: int = 800
    std: str = "c++17"
    debug: bool = False
    keep_going: bool = False
    stack_size: int = 8192
    max_block: int | None = None
    block: tuple[int, int, int] | None = None
    device_memory_atomics: bool = False
    program: Program | None = None  # set by ptxc-nvcc alone

    @property
    def flushes_subnormals(self) -> bool:
        return self.ftz or self.fast_math


def checked_options(arch: str, given: Mapping[str, Any]) -> Options:
    """From keyword arguments, or else a UsageError that names the wrong one."""
    if unknown := given.keys() - _CHECKS.keys():
        raise UsageError(f"unknown option `{min(unknown)}`")
    chosen = {}
    for name, value in given.items():
        try:
            if value is not None:
                chosen[name] = checked_option(name, value)
        except (TypeError, ValueError) as error:
            raise UsageError(f"the option `{name}` cannot be {value!r}: {error}") from None
    return Options(find_target(arch).name, **chosen)


def checked_option(name: str, value: Any) -> Any:
    """As `Options` holds it. A ValueError or TypeError says what it may be."""
    return _CHECKS[name](value)


def _one_of(choices: tuple[str, ...]) -> Callable[[str], str]:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f"choose from {', '.join(choices)}")
        return value

    return check


def _between(least: int, most: int) -> Callable[[int], int]:
    def check(value: int) -> int:
        if isinstance(value, bool) or not least <= operator.index(value) <= most:
            raise ValueError(f"it is an integer from {least} to {most}")
        return operator.index(value)

    return check


def _flag(value: bool) -> bool:
    if value not in (True, False):
        raise ValueError("it is True or False")
    return bool(value)


def _texts(value: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> tuple[str, ...]:
    texts = tuple(map(os.fsdecode, [value] if isinstance(value, (str, bytes, os.PathLike)) else value))
    if any(character in text for text in texts for character in "\0\n\r"):
        raise ValueError("it holds a line break or a NUL")
    return texts


def _defines(value: Mapping[str, object] | Iterable[str]) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [name if body is None else f"{name}={_macro_text(body)}" for name, body in value.items()]
    defines = _texts(value)
    if not all(re.match(r"[A-Za-z_$][\w$]*(\(|=|$)", definition) for definition in defines):
        raise ValueError("a definition is NAME or NAME=VALUE")
    return defines


def _undefines(value: str | Iterable[str]) -> tuple[str, ...]:
    names = _texts(value)
    if not all(re.fullmatch(r"[A-Za-z_$][\w$]*", name) for name in names):
        raise ValueError("it is the name of a macro")
    return names


def _forced_includes(value: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> tuple[str, ...]:
    names = _texts(value)
    if any('"' in name or not name for name in names):
        raise ValueError("it is a name that `#include` can take")
    return tuple(os.path.join(os.getcwd(), name) if os.path.isfile(name) else name for name in names)


def _macro_text(body: object) -> object:
    return int(body) if isinstance(body, bool) else body


def _cuda_arch(value: int | str) -> int:
    """800, 80 and "sm_80" all mean the same."""
    digits = re.fullmatch(r"(?:sm_|compute_)?(\d{2,4})[af]?", str(value))
    number = int(digits[1]) if digits else 0
    number *= 10 if number < 200 else 1
    if not 500 <= number < 2000 or number % 10:
        raise ValueError("it is a compute capability from 5.0 on, such as 800 or sm_80")
    return number


def _block(value: int | Iterable[int]) -> tuple[int, int, int]:
    extents = [_between(1, MAX_BLOCK_THREADS)(extent) for extent in (value if isinstance(value, Iterable) else [value])]
    if not 1 <= len(extents) <= 3 or math.prod(extents) > MAX_BLOCK_THREADS:
        raise ValueError(f"a block has one to three extents, and at most {MAX_BLOCK_THREADS} threads")
    x, y, z = (*extents, 1, 1)[:3]
    return x, y, z


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "frontend": _one_of(FRONT_ENDS),
    "kernels": _texts,
    "include_dirs": _texts,
    "defines": _defines,
    "undefines": _undefines,
    "forced_includes": _forced_includes,
    "opt_level": _between(0, 3),
    "fmad": _flag,
    "fast_math": _flag,
    "ftz": _flag,
    "cuda_arch": _cuda_arch,
    "std": _one_of(STANDARDS),
    "debug": _flag,
    "keep_going": _flag,
    "stack_size": lambda size: -(-_between(0, LARGEST_STACK)(size) // 16) * 16,
    "max_block": _between(1, MAX_BLOCK_THREADS),
    "block": _block,
    "device_memory_atomics": _flag,
}
