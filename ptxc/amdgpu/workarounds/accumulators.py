"""An MFMA can read its accumulator before an MFMA of another kind has written it (llvm-project#218363).

The hardware forwards sums only along a chain of one kind, and LLVM leaves out the wait states for any chain. So between
two kinds the sums go through a move, before and after which LLVM does wait.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .values import TYPE, VALUE, Instruction, Values

if TYPE_CHECKING:
    from ptxc.targets import Target

_PRODUCT = re.compile(
    rf"^  (?P<name>{VALUE}) = .*@llvm\.amdgcn\.mfma\.(?P<kind>[\w.]+)\(.*?"
    rf"(?:, (?P<type>{TYPE}) (?P<sums>{VALUE}))?(?:, i32 \d+){{3}}\)",
    re.MULTILINE,
)
_COPIES = frozenset(("phi", "select", "freeze", "bitcast", "extractelement", "insertelement", "shufflevector"))
_COPYING_CALL = re.compile(r"@llvm\.amdgcn\.(?:strict\.wwm|set\.inactive|softwqm)\b|\basm ")
_OWN_LANE = "i32 228, i32 15, i32 15, i1 true"  # quad_perm:[0,1,2,3]


def separate_kinds(function: str, target: Target) -> str:
    if "@llvm.amdgcn.mfma." not in function:
        return function
    results: dict[str, list[str]] = {}
    for product in _PRODUCT.finditer(function):
        results.setdefault(product["kind"], []).append(product["name"])
    if len(results) < 2:
        return function
    values = Values(function, "sums")
    holders = {kind: values.derived_from(names, _is_copy) for kind, names in results.items()}

    def edit(product: re.Match[str]) -> str:
        type, sums = product.group("type", "sums")
        if not any(sums in names for kind, names in holders.items() if kind != product["kind"]):
            return product[0]
        moved, (start, end) = values.new_name(), product.span("sums")
        return (
            f"  {moved} = call {type} @llvm.amdgcn.update.dpp({type} poison, {type} {sums}, {_OWN_LANE})\n"
            f"{function[product.start() : start]}{moved}{function[end : product.end()]}"
        )

    return _PRODUCT.sub(edit, function)


def _is_copy(user: Instruction) -> bool:
    return user.opcode in _COPIES or bool(_COPYING_CALL.search(user.rest))
