"""Keeps optimised LLVM text clear of a fault in LLVM 22's StructurizeCFG. It runs in the worker.

Where an `else` block gives a phi a value that costs nothing to make, such as a cast, that pass hoists the value and
rewires the phi as if the block had one way in and one sibling. With a `switch`, or other paths that join there, some
lanes then get another value (llvm-project#183792). It looks only at the phis right after the block, so an empty block
goes between the two. The later passes leave that alone because its address is taken and it seems to have an effect.
"""

from __future__ import annotations

import re

_NAME = r'(?:[-\w.$]+|"[^"]*")'
_LABEL = re.compile(rf"^({_NAME}): +; preds = (.*)\n", re.MULTILINE)
_JUMP = re.compile(rf"^  br label %({_NAME}).*", re.MULTILINE)
_PHI = re.compile(rf"^  %{_NAME} = phi .*", re.MULTILINE)
# These are never free, and on scalars the code generator makes nothing free of them.
_COSTLY = re.compile(
    rf"^  (%{_NAME}) = (?:phi|f?add|f?sub|f?mul|fdiv|and|or|xor|shl|[al]shr|select|[if]cmp) [^<\n]*$", re.MULTILINE
)


def guard_merges(text: str) -> str:
    first, *functions = text.split("\ndefine ")
    return "\ndefine ".join([first, *map(_guarded, functions)])


def _guarded(function: str) -> str:
    entry, *rest = _LABEL.split(function)
    bodies = dict(zip(rest[::3], rest[2::3], strict=True))
    listed = dict(zip(rest[::3], rest[1::3], strict=True))
    preds = {label: re.findall(rf"%({_NAME})", names) for label, names in listed.items()}
    costly, tails = set(_COSTLY.findall(function)), 0
    for label in bodies:
        jump = _JUMP.search(bodies[label])
        if not jump or _is_plain(label, jump[1], preds, bodies, entry):
            continue
        given = re.compile(rf"\[ (%{_NAME}), %{re.escape(label)} \]")
        if costly.issuperset(value for phi in _PHI.findall(bodies[jump[1]]) for value in given.findall(phi)):
            continue
        tail, tails = f"ptxc.merge{tails}", tails + 1
        address = f"blockaddress({re.findall(rf'@{_NAME}', entry)[0]}, %{tail})"
        between = f"  br label %{tail}\n{tail}:\n  call void @llvm.sideeffect(), !ptxc.kept !{{ptr {address}}}\n"
        bodies[label] = bodies[label][: jump.start()] + between + bodies[label][jump.start() :]
        bodies[jump[1]] = bodies[jump[1]].replace(f", %{label} ]", f", %{tail} ]")
    if not tails:
        return function
    return entry + "".join(f"{label}: ; preds = {listed[label]}\n{body}" for label, body in bodies.items())


def _is_plain(label: str, merge: str, preds: dict[str, list[str]], bodies: dict[str, str], entry: str) -> bool:
    """Whether the block is an arm of an `if` whose other arm is one block or none, and nothing else joins them."""
    others = [other for other in preds[merge] if other != label]
    if len(preds[label]) != 1 or len(others) != 1 or "  switch " in bodies.get(preds[label][0], entry):
        return False
    return preds[label] == others or (preds[label] == preds.get(others[0]) and bool(_JUMP.search(bodies[others[0]])))
