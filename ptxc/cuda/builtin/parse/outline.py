"""Cuts a file into its namespace-scope declarations by matching brackets, without parsing them.

That is how host code is skipped, whatever C++ it is written in. It also tells which names a declaration may declare, so
that one which is not understood can still hide or block those names.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, outside
from ptxc.diagnostics.catalog import cuda_subset as codes

CLOSERS = {"(": ")", "[": "]", "{": "}"}
# The parentheses after these words are not a function's parameters.
ATTRIBUTE_WORDS = frozenset(
    {"__attribute__", "__attribute", "__align__", "__builtin_align__", "alignas", "__launch_bounds__", "__maxnreg__"}
)
_TAKE_PARENTHESES = ATTRIBUTE_WORDS | {
    "decltype",
    "__typeof__",
    "typeof",
    "__declspec",
    "__cluster_dims__",
    "sizeof",
    "static_assert",
}
_ANGLE_DEPTHS = {"<": 1, ">": -1, ">>": -2}
_PACK = re.compile(r"#\s*pragma\s+pack\s*\((.*)\)")


class Piece(NamedTuple):
    """One declaration."""

    head: list[Token]  # with neither the body nor the final `;`
    body: list[Token] | None  # of a function, with its braces
    outer: list[Token]  # the head, without what stands inside brackets
    namespaces: tuple[str, ...]  # "" is an unnamed one; an inline one starts with "inline "
    has_c_linkage: bool
    pack: int | None  # the limit that `#pragma pack` has put on alignment

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint([token.text for token in self.outer])


def outline(tokens: list[Token]) -> Iterator[Piece]:
    closer_of = _match_brackets(tokens)
    enclosing: list[tuple[tuple[str, ...], bool]] = [((), False)]
    packs: list[int | None] = [None]
    index = 0
    while index < len(tokens):
        token = tokens[index]
        namespaces, has_c_linkage = enclosing[-1]
        end = index + 1
        if token.kind == "directive":
            _follow_pack(token, packs)
        elif token.text == "}":
            enclosing.pop()
        elif opened := _opened_namespaces(tokens, index):
            enclosing.append((namespaces + opened[0], has_c_linkage))
            end = opened[1]
        elif token.text == "extern" and _texts(tokens, index + 2, 1) == ["{"] and tokens[index + 1].kind == "string":
            enclosing.append((namespaces, tokens[index + 1].text == '"C"'))
            end = index + 3
        elif token.text != ";":
            outer, head_end, end = _extent(tokens, index, closer_of)
            body = tokens[head_end:end] if tokens[head_end].text == "{" else None
            yield Piece(tokens[index:head_end], body, outer, namespaces, has_c_linkage, packs[-1])
            for directive in [inner for inner in tokens[index:end] if inner.kind == "directive"]:
                _follow_pack(directive, packs)
        index = end


def _texts(tokens: list[Token], start: int, count: int) -> list[str]:
    return [token.text for token in tokens[start : start + count]]


def _match_brackets(tokens: list[Token]) -> dict[int, int]:
    closer_of, open_brackets = {}, []
    for index, token in enumerate(tokens):
        text = token.text
        if text in CLOSERS:
            open_brackets.append(index)
        elif text in (")", "]", "}"):
            if not open_brackets:
                raise Refusal(codes.SYNTAX, f"this `{text}` closes nothing", token)
            opener = tokens[open_brackets[-1]]
            if CLOSERS[opener.text] != text:
                notes = (f"the `{opener.text}` is at {opener.span}",)
                raise Refusal(codes.SYNTAX, f"expected `{CLOSERS[opener.text]}` before `{text}`", token, notes=notes)
            closer_of[open_brackets.pop()] = index
    if open_brackets:
        opener = tokens[open_brackets[-1]]
        raise Refusal(codes.SYNTAX, f"this `{opener.text}` is never closed", opener)
    return closer_of


def _follow_pack(directive: Token, packs: list[int | None]) -> None:
    """The last of `packs` is the one in force."""
    found = _PACK.match(directive.text)
    if not found:
        return
    words = [word.strip() for word in found[1].split(",")]
    if words[0] == "push":
        packs.append(packs[-1])
    elif words[0] == "pop" and len(packs) > 1:
        packs.pop()
    if words[-1] not in ("push", "pop", "show"):
        packs[-1] = int(words[-1]) if words[-1] in ("1", "2", "4", "8", "16") else 0 if words[-1] else None


def _opened_namespaces(tokens: list[Token], index: int) -> tuple[tuple[str, ...], int] | None:
    """For `namespace a::b {`: the names, and where the body starts."""
    is_inline = tokens[index].text == "inline"
    if _texts(tokens, index + is_inline, 1) != ["namespace"]:
        return None
    start = end = index + is_inline + 1
    while end < len(tokens) and (tokens[end].kind == "name" or tokens[end].text == "::"):
        end += 1
    if _texts(tokens, end, 1) == ["="]:
        return None
    if _texts(tokens, end, 1) != ["{"]:
        raise outside("this form of namespace", tokens[index])
    names = ["inline " * is_inline + token.text for token in tokens[start:end:2]]
    return tuple(names or [""]), end + 1


def _extent(tokens: list[Token], start: int, closer_of: dict[int, int]) -> tuple[list[Token], int, int]:
    """The outer tokens of the declaration at `start`, the end of its head, and its end."""
    outer: list[Token] = []
    index = start
    while index < len(tokens) and (text := tokens[index].text) != "}":
        if text == ";":
            return outer, index, index + 1
        after = closer_of.get(index, index) + 1
        # Braces that go on with `,` or `{` are in a constructor's list of initialisers.
        if text == "{" and _texts(tokens, after, 1) not in ([","], ["{"]) and function_name(outer):
            return outer, index, after
        if text == "{" and tokens[start].text == "template" and _has_open_angle(outer):
            raise outside("a `<` comparison in a template's heading, unless it is in parentheses", tokens[start])
        if text == "(" and (inner := _nested_declarator(tokens, index, after, outer)):
            outer += inner
        elif tokens[index].kind != "directive":
            outer.append(tokens[index])
        index = after
    raise Refusal(codes.SYNTAX, "expected `;` after this", tokens[index - 1])


def _has_open_angle(outer: list[Token]) -> bool:
    """Then it is not known whether this is a function, and so where it ends."""
    return sum(_ANGLE_DEPTHS.get(token.text, 0) for token in outer) > 0 and not function_name(outer)


def _nested_declarator(tokens: list[Token], start: int, after: int, outer: list[Token]) -> list[Token]:
    """What stands for the parentheses of `(*name)[4]`, `(*name(int))(int)` or `(name)(int)` among the outer tokens."""
    if tokens[start + 1].text in ("*", "&"):
        end = next(index for index in range(start + 1, after) if tokens[index].text in ("(", "[", ")"))
        name = [token for token in tokens[start + 1 : end] if token.kind == "name"][-1:]
        return [*name, tokens[end if tokens[end].text == "(" else after - 1]]
    is_bare_name = after == start + 3 and tokens[start + 1].kind == "name" and _texts(tokens, after, 1) == ["("]
    return [tokens[start + 1]] if is_bare_name and outer and outer[-1].text not in _TAKE_PARENTHESES else []


def function_name(outer: list[Token]) -> Token | None:
    """The name, with its qualifiers, if the declaration has the shape of a function's."""
    words = _without_template_arguments(outer)
    for index, token in enumerate(words):
        if token.text == "operator" and index + 1 < len(words):
            return token.respelled("name", "operator" + words[index + 1].text, _qualifiers(words, index))
        if token.text == "=" or token.text == "typedef":
            return None
        if token.text == "(" and index and (name := words[index - 1]).text not in _TAKE_PARENTHESES:
            return name.respelled("name", name.text, _qualifiers(words, index - 1)) if name.kind == "name" else None
    return None


def _qualifiers(words: list[Token], index: int) -> tuple[str, ...]:
    path: tuple[str, ...] = ()
    while index >= 2 and words[index - 1].text == "::":
        index -= 2
        path = (words[index].text, *path)
    return path


def _without_template_arguments(outer: list[Token]) -> list[Token]:
    """Also without initialisers, in which `<` may be a comparison."""
    words: list[Token] = []
    depth, in_initializer = 0, False
    for token in outer:
        text = token.text
        if words and words[-1].text == "operator":
            words.append(token)
        elif in_initializer:
            in_initializer = text != ","
            words += [] if in_initializer else [token]
        elif text in _ANGLE_DEPTHS:
            depth = max(depth + _ANGLE_DEPTHS[text], 0)
        elif depth == 0:
            words.append(token)
            in_initializer = text == "="
    return words


def declared_names(piece: Piece) -> list[Token]:
    """Every name that the piece may declare, and seldom any other."""
    if name := function_name(piece.outer):
        return [name]
    words = _without_template_arguments(piece.outer)
    names, in_bases = [], False
    for index, (token, following) in enumerate(zip(words, [*(word.text for word in words[1:]), ";"], strict=False)):
        in_bases = token.text == ":" or (in_bases and token.text != "{")
        ends_a_name = following in (";", ",", "=", "[", "{", ")", ":", "final") or following in ATTRIBUTE_WORDS
        ends_a_name |= words[index - 1].text in ("struct", "union")
        if token.kind == "name" and ends_a_name and not in_bases:
            is_imported = words[0].text == "using"
            names.append(token.respelled("name", token.text, () if is_imported else _qualifiers(words, index)))
    if any(word.text == "enum" for word in words):
        pairs = zip(piece.head, piece.head[1:], strict=False)
        names += [token for before, token in pairs if before.text in ("{", ",") and token.kind == "name"]
    return names
