"""Why a spelling is not in the form table: it is refused by name, it is PTX that we lack, or it is not PTX."""

from __future__ import annotations

import difflib
import re

from ptxc.diagnostics import Span
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, refuse
from ptxc.ptx.forms.table import FORMS, Form

REFUSED_BY_NAME = (
    (r"(tex|tld4|txq|istypep|suld|sust|sured|suq)\b.*", codes.TEXTURES, "textures and surfaces are"),
    (r"(wgmma|tcgen05|setmaxnreg)\b.*", codes.WARPGROUP_MMA, "warpgroup matrix instructions are"),
    (r"(cp(\.reduce)?\.async\.bulk|tensormap|st\.bulk)\b.*", codes.BULK_COPY, "bulk copies (TMA) are"),
    (
        r"(barrier\.cluster|mapa|getctarank|clusterlaunchcontrol|(st|red)\.async)\b.*|.*shared::cluster.*",
        codes.CLUSTERS,
        "thread block clusters are",
    ),
)
# Instructions of the PTX manual, so that one that is not in the table is not called a typing mistake.
_OTHER_OPCODES = ("cp", "fabric", "ldmatrix", "mma", "movmatrix", "multimem", "stmatrix", "wmma")
_OTHER_MODIFIERS = re.compile(
    r"sp(::\w+)?|kind::\w+|block_scale|scale\w+(::\w+)?|m\d+n\d+(k\d+)?|[su]4|b1|e\dm\d(x\d)?|ue\dm\d(x\d)?|b\dx\d+\w*"
    r"|rs|mmio|b128|v8|oob|s2f6x2|async(::\w+)?|tensormap(::\w+)?|sync_restrict\S*|op_restrict|const\[\d+\]"
)


def explain_unknown(spelling: str, span: Span | None) -> CompileError:
    opcode, *words = spelling.split(".")
    for pattern, code, subject in REFUSED_BY_NAME:
        if re.fullmatch(pattern, spelling):
            return refuse(code, f"`{opcode}`: {subject} not supported", span)
    forms = FORMS.get(opcode, [])
    if opcode in _OTHER_OPCODES or (forms and any(map(_OTHER_MODIFIERS.fullmatch, words))):
        return refuse(codes.UNSUPPORTED_INSTRUCTION, f"`{spelling}` is not supported", span)
    if not forms:
        similar = difflib.get_close_matches(opcode, [*FORMS, *_OTHER_OPCODES], n=1)
        help = f"did you mean `{similar[0]}`?" if similar else None
        return refuse(codes.UNKNOWN_INSTRUCTION, f"unknown instruction `{opcode}`", span, help=help)
    closest = max(forms, key=lambda form: sum(word in _modifiers(form) for word in words))
    known = {word for form in forms for word in _modifiers(form)}
    for index, word in enumerate(words):
        if word not in known:
            before = len(".".join((opcode, *words[:index])))
            exact = span and (span.source.line(span.line) or "").startswith(spelling, span.column - 1)
            place = span._replace(column=span.column + before, length=len(word) + 1) if span and exact else span
            help = f"choose from {', '.join(f'.{choice}' for choice in _modifiers(closest))}"
            return refuse(codes.BAD_MODIFIERS, f"`{opcode}` has no `.{word}` modifier", place, help=help)
    return refuse(codes.BAD_MODIFIERS, f"`{spelling}` is not a form of `{opcode}`", span, help=_usage(closest))


def _modifiers(form: Form) -> dict[str, None]:
    return {choice: None for slot in form.slots for choice in slot.choices}


def _usage(form: Form) -> str:
    choices = "".join(f"; {name} is one of {words.replace(' ', ', ')}" for name, words in form.choices.items())
    return f"the nearest form is `{form.mnemonic}`{choices}"
