"""Which code may decide what instances of the user's kernel templates exist.

An instance comes from naming its template, or from using another template that does. A function that is no template
is compiled whether or not it is called, so its callers decide nothing. Names are compared without their scopes, which
errs on the safe side.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ptxc.cuda.clang.dialect.declarations import Declaration, Outline, after_angles, all_names
from ptxc.cuda.clang.dialect.text import Text


class Launches:
    def __init__(self, text: Text, outline: Outline, kernels: Iterable[str]) -> None:
        self._text = text
        self._by_name = {name: {name} for name in kernels}  # the kernels that each name leads to
        # Types and objects that launch without a name being said: by an operator, a constructor or a generic lambda.
        self._silently: dict[str, set[str]] = {}
        while self._by_name and sum(map(self._learn, outline.all)):
            pass

    def decided_by(self, tokens: Sequence[int], around: Declaration) -> set[str]:
        """The kernels whose instances may change if these tokens of a declaration go."""
        kernels = self._mentioned(self._by_name, tokens) | self._mentioned(self._silently, self._own_tokens(around))
        if around.parent:
            kernels |= self._mentioned(self._silently, around.parent.names)
        if self._has_generic_lambda(around):
            kernels |= self._mentioned(self._by_name, around.body)
        return kernels.union(*self._silently.values()) if self._is_lazy(around) else kernels

    def _learn(self, found: Declaration) -> bool:
        if "global" in found.sides:
            return False
        is_eager = found.body and not self._is_lazy(found) and not found.body_decides_use
        tokens = range(found.start, found.body.start) if is_eager else self._own_tokens(found)
        named, silent = self._mentioned(self._by_name, tokens), self._mentioned(self._silently, tokens)
        names = [self._text.words[token] for token in all_names(self._text, found)]
        if self._is_called_silently(found) or (self._has_generic_lambda(found) and not is_eager):
            silent |= named
        if found.parent and silent:
            names += [self._text.words[token] for token in found.parent.names]
        may_instantiate = self._is_lazy(found) or found.parameters is None or not found.body
        return _add(self._by_name, names, named if may_instantiate else set()) | _add(self._silently, names, silent)

    def _own_tokens(self, found: Declaration) -> Sequence[int]:
        if not found.members:
            return range(found.start, found.end)
        return [*range(found.start, found.members[0].start), *range(found.members[-1].end, found.end)]

    def _is_lazy(self, found: Declaration) -> bool:
        """Compiled only once it is used."""
        if found.parameters is None or found.is_template:
            return found.is_template
        return "auto" in self._text.words[found.parameters : self._text.partner[found.parameters]]

    def _has_generic_lambda(self, found: Declaration) -> bool:
        words, partner = self._text.words, self._text.partner
        return any(
            words[token + 1] == "<" or (words[token + 1] == "(" and "auto" in words[token + 1 : partner[token + 1]])
            for token in self._own_tokens(found)
            if words[token] == "]" and _starts_lambda(self._text, partner[token])
        )

    def _is_called_silently(self, found: Declaration) -> bool:
        """A member's initialiser runs in a constructor, and a virtual function exists as soon as an object does."""
        words = self._text.words
        if found.parameters is None:
            return bool(found.parent or found.braces) and "static" not in found.words
        name = found.names[0]
        owners = [words[token] for token in (found.parent.names if found.parent else found.outer) if token != name]
        is_special = words[name] in ("operator", "begin", "end", *owners)
        return is_special or bool({"virtual", "override", "final"} & found.words)

    def _mentioned(self, known: dict[str, set[str]], tokens: Iterable[int]) -> set[str]:
        words = self._text.words
        return {kernel for token in (tokens if known else ()) for kernel in known.get(words[token], ())}


def written_instance(text: Text, outline: Outline, name: int) -> range | None:
    """The tokens of `space::kernel<T, 4>`, if they leave nothing to deduce."""
    words = text.words
    kernels = [one for one in outline.all if one.names and words[one.names[0]] == words[name]]
    end = after_angles(text, name + 1, text.count) if words[name + 1] == "<" else None
    if not end or len(kernels) != 1 or not kernels[0].headings or "global" not in kernels[0].sides:
        return None
    heading = kernels[0].headings[0]
    if {"<", "..."} & {*words[heading.start : heading.stop], *words[name + 2 : end]}:
        return None
    if len(text.split(",", heading.start, heading.stop)) != len(text.split(",", name + 2, end - 1)):
        return None
    start = name
    while words[start - 1] == "::":
        start -= 1 + text.is_name(start - 2)
    return range(start, end)


def _starts_lambda(text: Text, bracket: int) -> bool:
    before = text.words[bracket - 1]
    return before == "return" or not (text.is_name(bracket - 1) or before == "]")


def _add(known: dict[str, set[str]], names: Sequence[str], kernels: set[str]) -> bool:
    grown = [name for name in names if not kernels <= known.get(name, set())]
    for name in grown:
        known.setdefault(name, set()).update(kernels)
    return bool(grown)
