"""Bounds on what a short source can expand into.

Passing one ends the whole translation, where a `Refusal` would end only one function's. clang's bounds are wider, so
`auto` still turns to it.
"""

from __future__ import annotations

from ptxc.cuda.builtin.tokens import Token
from ptxc.cuda.builtin.types import Array, FunctionType, Pointer, Reference, Type
from ptxc.diagnostics import Span
from ptxc.diagnostics.catalog import inputs
from ptxc.errors import CompileError, refuse

MOST_INSTANCES = 4096
MOST_REPEATS = 50_000
MOST_TYPE_PARTS = 2000
EXPANDED_CHARACTERS = 1 << 20  # what macros may add to one line


def exceeded(message: str, span: Span | None) -> CompileError:
    advice = "look for a recursion that doubles at each step, or use `--frontend clang`"
    return refuse(inputs.TOO_LARGE, message, span, help=advice)


def check_size(type: FunctionType, token: Token) -> None:
    """Only a function's type can hold another type twice, and so double in size with each declaration."""
    parts: list[Type] = [type]
    for part in parts:
        if len(parts) > MOST_TYPE_PARTS:
            raise exceeded(f"this type has more than {MOST_TYPE_PARTS:,} parts", token.span)
        if isinstance(part, FunctionType):
            parts += (part.result, *part.parameters)
        elif isinstance(part, Pointer | Reference | Array):
            parts.append(part.element if isinstance(part, Array) else part.to)
