"""PTX's instructions, one file a family. `table.py` explains the patterns."""

from __future__ import annotations

import functools
import importlib
from typing import NamedTuple

from ptxc.ptx.forms.table import FORMS, Form, Modifiers, OperandSpec

FAMILIES = (
    "integer",
    "carry",
    "logic",
    "bit_fields",
    "compare",
    "floating",
    "half",
    "approximate",
    "conversions",
    "narrow_floats",
    "video",
    "control",
    "stack",
    "movement",
    "memory",
    "atomics",
    "warp",
    "barriers",
    "mbarrier",
    "async_copy",
    "matrix_moves",
    "mma",
    "wmma",
)
for _family in FAMILIES:
    importlib.import_module(f"{__name__}.{_family}")


class Match(NamedTuple):
    """A form, as one spelling uses it. A raw form has no operand specs."""

    form: Form
    modifiers: Modifiers
    results: list[OperandSpec]
    sources: list[OperandSpec]
    counts: range  # how many operands it takes


def all_forms() -> list[Form]:
    return sorted((form for forms in FORMS.values() for form in forms), key=lambda form: FAMILIES.index(form.family))


@functools.lru_cache(maxsize=4096)
def forms_matching(spelling: str) -> tuple[Match, ...]:
    """Usually one. Forms that share a spelling differ in their number of operands."""
    opcode, *words = spelling.split(".")
    return tuple(_match(form, modifiers) for form in FORMS.get(opcode, ()) if (modifiers := form.match(words)))


def _match(form: Form, modifiers: Modifiers) -> Match:
    if form.raw:
        return Match(form, modifiers, [], [], range(1 << 16))
    results, sources = form.operand_specs(modifiers)
    most = len(results) + len(sources)
    return Match(form, modifiers, results, sources, range(most - sum(spec.optional for spec in sources), most + 1))
