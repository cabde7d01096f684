"""The list of calls in docs/runtime-api.md."""

from __future__ import annotations

from collections.abc import Callable

from ptxc.native.api.table import RUNTIME_FAMILIES, Call, Kind, family

_GROUPS: dict[str, Callable[[Call], bool]] = {
    "Passed to HIP": lambda call: call.kind is Kind.FORWARD,
    "Adapted": lambda call: call.kind is Kind.OWN,
    "Unsupported": lambda call: call.kind is Kind.LACKING,
}


def listing() -> str:
    sections = []
    for each in map(family, (*RUNTIME_FAMILIES, "driver")):
        groups = {label: [f"`{call.name}`" for call in each.calls if fits(call)] for label, fits in _GROUPS.items()}
        items = [f"- **{label}:** {', '.join(names)}\n" for label, names in groups.items() if names]
        sections.append(f"\n### {each.title}\n\n{''.join(items)}")
    return "".join(sections)
