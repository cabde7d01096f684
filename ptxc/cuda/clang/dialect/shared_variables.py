"""`__shared__` variables that clang refuses. nvcc runs no constructor for one, and lets any type be `extern`.

The declaration becomes a typedef, and the name a constant reference to storage that clang takes. A lambda does not
capture such a reference, just as it does not capture a `__shared__` variable.
"""

from __future__ import annotations

import re

from ptxc.cuda.clang.dialect.declarations import Declaration, read_declaration
from ptxc.cuda.clang.dialect.faults import Fault, Round
from ptxc.cuda.clang.dialect.statements import statement_around

_CONSTRUCTED = re.compile(
    r"initialization is not supported for __shared__|no matching constructor|reference to __host__"
)
_SIZED_EXTERN = re.compile(r"__shared__ variable .* cannot be 'extern'")
_RETYPED = re.compile(r"redeclaration of .* with a different type")


def mend_shared(round: Round, fault: Fault) -> None:
    found = _declaration(round, fault.token)
    if not found or not found.names or {"=", "{", "("} & _after_names(round, found):
        return
    if round.text.words[found.names[0]].startswith("__ptxc_"):  # an earlier mend's
        return
    if _SIZED_EXTERN.match(fault.words) and not round.is_linked:  # nvcc makes it a definition, unless files are linked
        extern = next(token for token in found.outer if round.text.words[token] == "extern")
        round.text.replace(extern, extern + 1, "static")
    elif _SIZED_EXTERN.match(fault.words) or ("extern" in found.words and _RETYPED.match(fault.words)):
        _through_reference(round, found, is_dynamic=True)
    elif _CONSTRUCTED.match(fault.words) and fault.token in found.names:
        _through_reference(round, found, is_dynamic=False)


def _declaration(round: Round, token: int | None) -> Declaration | None:
    found = round.outline.at(token)
    if found and token is not None and token in found.body:
        tokens = statement_around(round.text, token)
        found = read_declaration(round.text, tokens.start, tokens.stop)
    return found if found and "shared" in found.attribute_words and not found.headings else None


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
