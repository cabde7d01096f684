"""Overload resolution, by C++17's [over.match.best]."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, outside
from ptxc.cuda.builtin.sema import conversions, functions, templates
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import Function, Template
from ptxc.cuda.builtin.sema.types import VOID, TemplateArgument, spelled, tagged_in
from ptxc.diagnostics.catalog import cuda_subset as codes

_CANDIDATES_SHOWN = 6


class Candidate(NamedTuple):
    function: Function
    conversions: list[conversions.Conversion]


def takes(function: Function, count: int) -> bool:
    wanted = len(function.type.parameters)
    if count >= wanted:
        return count == wanted or function.type.is_variadic
    return all(functions.default_argument(function, index) for index in range(count, wanted))


def viable(
    cx: Context,
    overloads: Sequence[Function | Template],
    explicit: tuple[TemplateArgument, ...] | None,
    operands: Sequence[Operand],
) -> list[Candidate]:
    found = []
    for overload in overloads:
        if isinstance(overload, Template):
            function = templates.for_call(cx, overload, explicit or (), operands)
        else:
            function = overload if explicit is None else None
        if function and takes(function, len(operands)) and (candidate := _candidate(function, operands)):
            found.append(candidate)
    return found


def _candidate(function: Function, operands: Sequence[Operand]) -> Candidate | None:
    ways = []
    for operand, parameter in zip(operands, function.type.parameters, strict=False):
        way = conversions.conversion(operand, parameter)
        if way is None:
            return None
        ways.append(way)
    return Candidate(
        function, ways + [conversions.Conversion(conversions.Rank.ELLIPSIS, VOID)] * (len(operands) - len(ways))
    )


def _is_better(one: Candidate, other: Candidate) -> bool:
    pairs = list(zip(one.conversions, other.conversions, strict=True))
    if any(theirs.is_better_than(ours) for ours, theirs in pairs):
        return False
    if any(ours.is_better_than(theirs) for ours, theirs in pairs):
        return True
    ours, theirs = one.function, other.function
    if ours.template and theirs.template and templates.is_more_specialised(ours.template, theirs.template, len(pairs)):
        return True
    if bool(ours.template) != bool(theirs.template):
        return bool(theirs.template)
    # The user may define what our library has and NVIDIA's does not.
    is_replacement = theirs.namespace.unit.is_library and not ours.namespace.unit.is_library
    return is_replacement and ours.type.parameters == theirs.type.parameters


def _winner(candidates: Sequence[Candidate]) -> Candidate | None:
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    leader = candidates[0]
    for candidate in candidates[1:]:
        leader = candidate if _is_better(candidate, leader) else leader
    return leader if all(other is leader or _is_better(leader, other) for other in candidates) else None


def _check_not_too_late(cx: Context, winner: Function, name: Token, operands: Sequence[Operand]) -> None:
    """A template sees an overload that follows it only in a call that depends on its parameters.

    Dependence is not tracked. It is taken as certain where an operand's struct is among the template's arguments.
    """
    if not cx.function or not cx.function.template or winner.namespace.unit is not cx.scope.namespace.unit:
        return
    given = {tagged_in(argument.type) for argument in cx.function.arguments} - {None}
    is_later = (winner.template or winner).headings[0].scope.position > cx.scope.position
    if is_later and given.isdisjoint(tagged_in(operand.type) for operand in operands):
        raise outside(f"a choice of `{name}` that turns on an overload declared after the template")


def best(cx: Context, candidates: Sequence[Candidate], name: Token, operands: Sequence[Operand]) -> Candidate:
    if winner := _winner(candidates):
        if len(candidates) > 1:
            _check_not_too_late(cx, winner.function, name, operands)
        return winner
    tied = [one.function for one in candidates if not any(_is_better(other, one) for other in candidates)]
    raise Refusal(codes.NO_OVERLOAD, f"the call `{_as_called(name, operands)}` is ambiguous", name, notes=_listed(tied))


def no_match(overloads: Sequence[Function | Template], name: Token, operands: Sequence[Operand]) -> Refusal:
    return Refusal(
        codes.NO_OVERLOAD, f"nothing fits the call `{_as_called(name, operands)}`", name, notes=_listed(overloads)
    )


def best_converter(converters: Sequence[Function], operand: Operand) -> Function | None:
    ways = [(function, conversions.conversion(operand, function.type.parameters[1])) for function in converters]
    winner = _winner([Candidate(function, [way]) for function, way in ways if way])
    return winner.function if winner else None


def _as_called(name: Token, operands: Sequence[Operand]) -> str:
    return f"{name}({', '.join(spelled(operand.type, operand.cv) for operand in operands)})"


def _listed(overloads: Sequence[Function | Template]) -> tuple[str, ...]:
    shown = [f"there is `{one.name.text}({', '.join(map(spelled, one.type.parameters))})`" for one in overloads]
    hidden = len(shown) - _CANDIDATES_SHOWN
    return (*shown[:_CANDIDATES_SHOWN], *([f"and {hidden} more"] if hidden > 0 else []))
