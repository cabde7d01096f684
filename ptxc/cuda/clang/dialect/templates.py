"""Templates that nvcc tolerates. It reads a template's body only for an instance, and so knows more by then."""

from __future__ import annotations

import re
from collections import defaultdict

from ptxc.cuda.clang.dialect.declarations import Declaration, after_angles, parameters_of
from ptxc.cuda.clang.dialect.faults import Fault, Round
from ptxc.cuda.clang.dialect.text import Text
from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import cuda

DELAYED_PARSING = "-fdelayed-template-parsing"
_KEYWORD = re.compile(r"(?:missing|use) '(template|typename)' (?:keyword )?(?:prior to|to treat)")
_INCOMPLETE = re.compile(r".*\b(?:incomplete|undefined template|has not been defined)\b")
_INCOMPLETE_TYPE = re.compile(r"(?:incomplete type|undefined template) '(?:const )?(?:\w+::)*(\w+)")
_OWN_PARAMETER = re.compile(r"default argument references parameter '(\w+)'")


def add_keyword(round: Round, fault: Fault) -> None:
    if fault.token is not None and (missing := _KEYWORD.match(fault.words)):
        text, token = round.text, fault.token
        if missing[1] == "template":  # clang may point at the start of a qualified name
            names = (one for one in range(token, text.count) if text.words[one + 1] == "<" and text.is_qualified(one))
            token = next((one for one in names if f"{text.words[one]}'" in fault.words), token)
        text.insert(token, missing[1])


def drop_repeated_arguments(round: Round, fault: Fault) -> None:
    """As in `template <class T> void S::f<T>(T) {}`."""
    text, function = round.text, round.outline.at(fault.token)
    if not fault.words.startswith("function template partial specialization") or not function or not function.headings:
        return
    opening, heading = function.names[0] + 1, function.headings[-1]
    parts = text.split(",", heading.start, heading.stop)
    own = [text.words[part[-1]] + "..." * ("..." in text.words[part.start : part.stop]) for part in parts if part]
    if (end := after_angles(text, opening, function.end)) and "".join(text.words[opening + 1 : end - 1]) == ",".join(
        own
    ):
        text.replace(opening, end, "")


def rename_parameter(round: Round, fault: Fault) -> None:
    """In `f(int n = n)`, nvcc takes the second `n` for the one outside."""
    text, function = round.text, round.outline.at(fault.token)
    if not (own := _OWN_PARAMETER.match(fault.words)) or not function or function.parameters is None:
        return
    for parameter in parameters_of(text, function):
        if fault.token in range(parameter.start, parameter.end) and [text.words[one] for one in parameter.names] == [
            own[1]
        ]:
            in_initialisers = range(function.body.start, text.find("{", function.body.start, function.end) or 0)
            members = set(text.level(in_initialisers.start, in_initialisers.stop))
            for token in (*parameter.names, *function.body):
                if text.words[token] == own[1] and not text.is_qualified(token) and token not in members:
                    text.replace(token, token + 1, f"__ptxc_{own[1]}")


def delay_parsing(round: Round, fault: Fault) -> None:
    """For a type that is complete only after the template that uses it."""
    function = round.outline.at(fault.token)
    if not _INCOMPLETE.match(fault.words) or fault.requests or DELAYED_PARSING in round.flags:
        return
    if function and function.is_template and fault.token in function.body and not _would_see_more(round):
        round.flags.append(DELAYED_PARSING)


def excused(round: Round, fault: Fault, error: Diagnostic) -> Diagnostic:
    """For a use of a type that is completed later, where `delay_parsing` would not be safe."""
    function, incomplete = round.outline.at(fault.token), _INCOMPLETE_TYPE.search(fault.words)
    if not incomplete or not function or not function.is_template or fault.token not in function.body:
        return error
    later = (one for one in round.outline.all if one.braces is not None and one.start > function.start)
    if fault.requests or all(round.text.words[name] != incomplete[1] for one in later for name in one.names):
        return error
    message = f"{error.message}: nvcc allows this in a template, and ptxc does not here"
    help = f"move this function's body below the definition of `{incomplete[1]}`"
    return error._replace(code=cuda.UNSUPPORTED_FEATURE.id, message=message, help=help, unsupported=True)


def _would_see_more(round: Round) -> bool:
    """Read late, a template would also find what is declared after it. Under nvcc it does not."""
    text = round.text
    libraries = "".join(text.content[one.start : one.end] for one in text.regions if one.is_library)
    declared: dict[str, list[Declaration]] = defaultdict(list)
    for one in round.outline.all:
        if {"using", "namespace"} <= one.words:
            declared[""] += [one, one]
        elif (not one.parent or "friend" in one.words) and (one.braces or not one.words <= _forward_words(text, one)):
            for name in one.names:
                declared[text.words[name]] += [one] if "using" in one.words or not text.is_qualified(name) else []

    def has_rival(name: str, later: Declaration) -> bool:
        is_global = next(text.enclosing(later.start), None) is None
        return len(declared[name]) > 1 or bool(re.search(rf"\b{name}\b{'[ (]*[(]' * is_global}", libraries))

    templates = (one for one in round.outline.all if one.is_template and one.body)
    return any(
        declared.get(name)
        and declared[name][-1].start >= one.end
        and (name == "operator" or has_rival(name, declared[name][-1]))
        for one in templates
        for name in {
            "",
            "operator",
            *(text.words[token] for token in one.body if text.words[token - 1] not in (".", "->")),
        }
    )


def _forward_words(text: Text, found: Declaration) -> set[str]:
    """All that `struct Later;` consists of."""
    return {"struct", "class", "union", *(text.words[name] for name in found.names[:1])}
