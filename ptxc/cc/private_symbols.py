"""Keeps apart the static kernels and variables of files whose device code is linked."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ptxc.cuda.clang import frontend
from ptxc.symbols.itanium import read_linkage

_SUFFIXED = re.compile(r"(.+)__(?:static|intern)__[0-9a-f]+")
_MANGLED = re.compile(r"\b_Z[\w$]+")


def with_private_symbols(ptx: str, registered: Iterable[str]) -> str:
    """Static kernels and variables take the names by which the host registers them, with a suffix for this file.

    The device pass could add that itself, but leaves it off wherever it meets a use before the first one in host code.
    """
    names: dict[str, str] = {}
    for found in filter(None, map(_SUFFIXED.fullmatch, registered)):
        names[found[1]] = names[read_linkage(found[1])[1]] = found[0]
    return _MANGLED.sub(lambda symbol: names.get(symbol[0], symbol[0]), frontend.with_true_linkage(ptx))
