"""`__shared__` variables that clang refuses. nvcc runs no constructor for one, and lets any type be `extern`.

The declaration becomes a typedef, and the name a constant reference to storage that clang takes. A lambda does not
capture such a reference, just as it does not capture a `__shared__` variable.
"""

from __future__ import annotations

import re

from ptxc.cuda.clang.dialect.declarations import Declaration, parameters_of
from ptxc.cuda.clang.dialect.faults import Fault, Round

_CONSTRUCTED = re.compile(
    r"initialization is not supported for __shared__|no matching constructor|reference to __host__"
)
_SIZED_EXTERN = re.compile(r"__shared__ variable .* cannot be 'extern'")
_NOT_STATIC = re.compile(r"__constant__, __device__, and __managed__ are not allowed on non-static local")
_RETYPED = re.compile(r"redeclaration of .* with a different type")


def mend_shared(round: Round, fault: Fault) -> None:
    found = _declaration(round, fault.token)
    if not found or not found.names or {"=", "{", "("} & _after_names(round, found):
        return
    if round.text.words[found.names[0]].startswith("__ptxc_"):  # an earlier mend's
        return
    if _SIZED_EXTERN.match(fault.words) and not round.is_linked:  # nvcc makes it a definition, unless files are linked
        _define(round, found)
    elif _SIZED_EXTERN.match(fault.words) or ("extern" in found.words and _RETYPED.match(fault.words)):
        _through_reference(round, found, is_dynamic=True)
    elif _CONSTRUCTED.match(fault.words) and fault.token in found.names:
        _through_reference(round, found, is_dynamic=False)


def mend_local_space(round: Round, fault: Fault) -> None:
    """In a function, `__device__ __shared__` needs no `static`. A parameter's space is ignored."""
    text, found = round.text, round.declaration_at(fault.token) if _NOT_STATIC.match(fault.words) else None
    if found and found.parameters is not None and fault.token not in found.names:
        spans = [span for one in parameters_of(text, found) for span in one.attributes]
    else:
        spans = found.attributes if found and "shared" in found.attribute_words else []
    for span in spans:
        if text.words[span.start + 3] in ("device", "constant"):
            text.replace(span.start, span.stop, "")


def _declaration(round: Round, token: int | None) -> Declaration | None:
    found = round.declaration_at(token)
    return found if found and "shared" in found.attribute_words and not found.headings else None


def _define(round: Round, found: Declaration) -> None:
    """Declarations outside functions share one variable, which those inside functions name too."""
    text, name = round.text, round.text.words[found.names[0]]
    scopes = {None, *text.enclosing(found.start)}
    outside = [
        one
        for one in round.outline.top
        if "shared" in one.attribute_words and [text.words[token] for token in one.names] == [name]
        if next(text.enclosing(one.start), None) in scopes
    ]
    if found not in round.outline.top:
        outside = [one for one in outside if one.start < found.start]
    else:
        scope = next(text.enclosing(found.start), None)
        outside = [one for one in outside if next(text.enclosing(one.start), None) == scope]
    if len(found.names) > 1 or not outside or outside[0] is found:
        extern = next(token for token in found.outer if text.words[token] == "extern")
        text.replace(extern, extern + 1, "static")
        repeated = outside[1:] if len(found.names) == 1 else []
    else:
        repeated = [found]
    for one in repeated:
        text.replace(one.start, one.end, ";")


def _after_names(round: Round, found: Declaration) -> set[str]:
    return {round.text.words[token] for token in found.outer if token > (found.braces or found.names[0])}


def _through_reference(round: Round, found: Declaration, *, is_dynamic: bool) -> None:
    text, tag = round.text, f"{len(round.text.content)}_{found.start}"
    alignments = [span for span in found.attributes if {"aligned", "alignas"} & {text.words[one] for one in span}]
    text.insert(found.start, "typedef")
    for span in found.attributes:
        text.replace(span.start, span.stop, "")
    for token in found.outer:
        if text.words[token] in ("static", "extern"):
            text.replace(token, token + 1, "")
    aligned = " ".join(text.spelled(span.start, span.stop) for span in alignments)
    added = [f"struct {aligned} __ptxc_aligned_{tag} {{}};"]
    for token in (one for one in found.names if one > (found.braces or 0)):
        name, type = text.words[token], f"__ptxc_type_{tag}_{token}"
        text.replace(token, token + 1, type)
        if is_dynamic:
            arguments = f"<{type}, alignof(__ptxc_aligned_{tag})>"
            is_unbounded = text.words[token + 1 : token + 3] == ["[", "]"]
            arguments = arguments.replace(type, f"__remove_extent({type})") if is_unbounded else arguments
            storage = f"::__ptxc_dynamic_shared{arguments}{'' if is_unbounded else '[0]'}"
        else:
            union, both = f"__ptxc_union_{tag}_{token}", "__attribute__((host, device))"  # it constructs no member
            members = f"{type} value; __ptxc_aligned_{tag} aligned; {both} {union}() {{}} {both} ~{union}() {{}}"
            added.append(f"union {union} {{ {members} }}; static __attribute__((shared)) {union} __ptxc_{name};")
            storage = f"__ptxc_{name}.value"
        added.append(f"static constexpr {type} &{name} = {storage};")
        scope_end = next((text.partner[one] for one in text.enclosing(found.start)), text.count)
        for use in range(found.end, scope_end):
            if text.words[use - 2 : use + 2] == ["decltype", "(", name, ")"]:
                text.replace(use - 2, use + 2, f"__remove_reference_t(decltype({name}))")
    text.append(found.end - 1, " ".join(added))
