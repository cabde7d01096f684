"""To clang, `__host__` and `__device__` tell overloads apart. To nvcc, a function has those of all its declarations."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ptxc.cuda.clang.dialect.declarations import Declaration
from ptxc.cuda.clang.dialect.faults import Fault, Round
from ptxc.cuda.clang.messages import OVERLOADED_BY_SIDE

_CONFLICT = re.compile(r"__\w+__.* function .* cannot overload ")
_WRONG_SIDE = re.compile(r"call to __(?:device|host)__ function from")


def unite_declarations(round: Round, fault: Fault) -> None:
    if not (_CONFLICT.match(fault.words) or fault.words.startswith(OVERLOADED_BY_SIDE)):
        return
    later = _function_at(round, fault.token)
    earlier = _function_at(round, next(iter(fault.noted("previous")), None))
    if not later or not earlier or (later.body and earlier.body):  # clang's own overloads, or an error
        return
    if not fault.message.is_error and _is_defined_for_each_side(round, later, earlier):
        return
    sides = later.sides | earlier.sides
    if "global" not in sides:
        _give(round, later, ("host", "device"))
        _give(round, earlier, ("host", "device"))
    elif len(sides) == 1:
        _give(round, later, sides)
        _give(round, earlier, sides)


def follow_destructor(round: Round, fault: Fault) -> None:
    """Where a destructor's definition is for another side than its declaration, clang blames only its uses."""
    text, later = round.text, _function_at(round, next(iter(fault.noted("declared here")), None))
    if not fault.words.startswith("reference to __") or not later or text.words[later.names[0] - 1] != "~":
        return
    for earlier in round.outline.all:
        name = text.words[earlier.parameters - 2 : earlier.parameters] if earlier.parameters else []
        if name == ["~", text.words[later.names[0]]] and not earlier.body and earlier.sides != later.sides:
            _give(round, later, ("host", "device"))
            _give(round, earlier, ("host", "device"))


def follow_template(round: Round, fault: Fault) -> None:
    """An explicit instantiation or specialisation need not repeat its template's words."""
    instance = _function_at(round, fault.token)
    templates = [_function_at(round, token) for token in fault.noted("target attributes do not match")]
    if instance and templates and (template := templates[0]):
        for attribute in instance.attributes:
            if round.text.words[attribute.start + 3] in instance.sides - template.sides:
                round.text.replace(attribute.start, attribute.stop, "")
        _give(round, instance, template.sides)


def follow_member(round: Round, fault: Fault) -> None:
    """As in `template <> int S<float>::f() {}`."""
    later = _function_at(round, fault.token)
    if not fault.words.startswith("out-of-line definition of") or not later or not later.headings:
        return
    members = [_function_at(round, token) for token in fault.noted("nearly matches")]
    if len(members) == 1 and (member := members[0]) and member.sides != later.sides:
        _give(round, later, ("host", "device"))
        _give(round, member, ("host", "device"))


def share_function(round: Round, fault: Fault) -> None:
    """Either side may call a defaulted function or, as under `--expt-relaxed-constexpr`, a `constexpr` one."""
    is_reference = fault.words.startswith("reference to __")
    for note, token in fault.notes:
        if _WRONG_SIDE.search(note) or (is_reference and note.endswith("declared here")):
            function = _function_at(round, token)
            if function and ("constexpr" in function.words or round.text.words[function.end - 2] == "default"):
                _give(round, function, ("host", "device"))


def _is_defined_for_each_side(round: Round, *declarations: Declaration) -> bool:
    def signature(one: Declaration) -> str:
        assert one.parameters is not None
        start = one.names[0] - 2 * round.text.is_qualified(one.names[0])
        owner = [f"{round.text.words[name]}::" for name in one.parent.names[:1]] if one.parent else []
        return "".join((*owner, *round.text.words[start : round.text.after(one.parameters)]))

    signatures = set(map(signature, declarations))
    sides = [one.sides for one in round.outline.all if one.body and signature(one) in signatures]
    return {"device"} in sides and any("device" not in one for one in sides)


def _function_at(round: Round, token: int | None) -> Declaration | None:
    found = round.outline.at(token)
    return found if found and found.parameters is not None and token not in found.body else None


def _give(round: Round, function: Declaration, sides: Iterable[str]) -> None:
    for side in sides:
        if side not in function.sides:
            standard = [span.stop for span in function.attributes if round.text.words[span.start] == "["]
            place = standard[0] if standard and function.attributes[0].start == function.specifiers else None
            round.text.insert(place or function.specifiers, f"__attribute__(({side}))")
