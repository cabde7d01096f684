"""Rewrites the last section of docs/ptx.md from the table of forms: `python tools/ptx_forms.py`."""

from __future__ import annotations

import itertools
from pathlib import Path

from ptxc.ptx.forms import all_forms
from ptxc.ptx.forms.table import Form, Slot
from ptxc.ptx.special_registers import SUPPORTED
from ptxc.support.files import write_atomically

PAGE = Path(__file__).parent.parent / "docs" / "ptx.md"
MARK = "<!-- The rest is written by tools/ptx_forms.py. -->\n"
TITLES = {
    "integer": "Integer arithmetic",
    "carry": "Carry chains",
    "logic": "Logic and shifts",
    "bit_fields": "Bit fields",
    "compare": "Comparison and selection",
    "floating": "Floating point",
    "approximate": "Approximate functions",
    "half": "f16 and bf16",
    "conversions": "Conversions",
    "narrow_floats": "Pairs, tf32 and small floats",
    "video": "Video",
    "movement": "Moves and addresses",
    "memory": "Loads, stores, fences and hints",
    "atomics": "Atomics",
    "warp": "Warps",
    "barriers": "Barriers",
    "mbarrier": "mbarrier",
    "control": "Control flow",
    "stack": "The stack",
    "async_copy": "Asynchronous copies",
    "matrix_moves": "Matrix moves",
    "mma": "mma",
    "wmma": "wmma",
}


def _slot(slot: Slot) -> str:
    choices = "|".join(slot.choices)
    if slot.optional:
        return f"[.{choices}]"
    return f".({choices})" if len(slot.choices) > 1 else f".{choices}"


def _lines(forms: list[Form]) -> list[str]:
    """Opcodes that take the same modifiers share a line."""
    opcodes: dict[str, dict[str, None]] = {}
    for form in forms:
        opcodes.setdefault("".join(map(_slot, form.slots)), {})[form.opcode] = None
    names = {rest: "|".join(sorted(found)) for rest, found in opcodes.items()}
    lines = (f"({name}){rest}" if "|" in name else name + rest for rest, name in names.items())
    return sorted(lines, key=lambda line: line.lstrip("("))


def section() -> str:
    forms = sorted(all_forms(), key=lambda form: list(TITLES).index(form.family))
    parts = [f"\n### Special registers\n\n{', '.join(f'`{name}`' for name in SUPPORTED)}\n"]
    for family, members in itertools.groupby(forms, lambda form: form.family):
        parts.append("\n".join((f"\n### {TITLES[family]}\n", "```text", *_lines(list(members)), "```\n")))
    return "".join(parts)


def page() -> str:
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + section()


if __name__ == "__main__":
    write_atomically(PAGE, page().encode())
