"""One instruction, through the form table, to IR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ptx.forms import Match, forms_matching
from ptxc.ptx.forms.table import OperandSpec
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.syntax import Operand, Pair


def lower_instruction(b: PtxBuilder, spelling: str, operands: Sequence[Operand]) -> None:
    matches = forms_matching(spelling)
    for match in matches:
        if len(operands) in match.counts:
            break
    else:
        raise _no_form(b, spelling, matches, len(operands))
    form, modifiers, results, sources, counts = match
    if form.raw:
        form.lower(b, modifiers, *operands)
        return
    given: Sequence[Operand | None] = operands[len(results) :]
    if len(given) < len(sources):
        given = _with_gaps(operands[len(results) :], sources, len(operands) - counts.start)
    outcome = form.lower(b, modifiers, *[_source(b, node, spec) for node, spec in zip(given, sources, strict=True)])
    if results:
        _assign_results(b, operands, results, outcome)


def _no_form(b: PtxBuilder, spelling: str, matches: Sequence[Match], found: int) -> Exception:
    if not matches:
        if not b.header.has_address_size and spelling.startswith("cvta.") and spelling.endswith(".u32"):
            return b.narrow_address(f"`{spelling}` makes an address of 32 bits")
        from ptxc.ptx.unknown_forms import explain_unknown

        return explain_unknown(spelling, b.span)
    counts = " or ".join(map(str, sorted({count for match in matches for count in match.counts})))
    return b.error(codes.OPERAND_COUNT, f"`{spelling}` takes {counts} operands, not {found}")


def _with_gaps(given: Sequence[Operand], specs: Sequence[OperandSpec], optional_given: int) -> list[Operand | None]:
    """The optional operands that are present are the first ones."""
    absent = [index for index, spec in enumerate(specs) if spec.optional][optional_given:]
    remaining = iter(given)
    return [None if index in absent else next(remaining) for index in range(len(specs))]


def _source(b: PtxBuilder, node: Operand | None, spec: OperandSpec) -> Any:
    if node is None:
        return None
    if spec.kind == "address":
        return b.address(node, spec.space)
    if spec.kind == "literal":
        return b.literal(node)
    if spec.elements is not None:
        return (b.values_or_sinks if spec.has_sinks else b.values)(node, spec.type, spec.elements, spec.wider)
    return b.value(node, spec.type, spec.wider)


def _assign_results(b: PtxBuilder, operands: Sequence[Operand], specs: Sequence[OperandSpec], outcome: Any) -> None:
    values = iter(outcome if isinstance(outcome, tuple) else (outcome,))
    for node, spec in zip(operands, specs, strict=False):
        value = next(values)
        if spec.second:
            second = next(values)
            if isinstance(node, Pair):
                b.assign(node.second, second() if callable(second) else second, spec.second)
                node = node.first
        if spec.elements is None:
            b.assign(node, value, spec.type, spec.wider)
        else:
            b.assign_all(node, value, spec.type, spec.wider)
