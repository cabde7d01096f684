"""Cuts a function's body into statements, by their shape alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ptxc.cuda.clang.dialect.declarations import Declaration, all_names, read_declaration
from ptxc.cuda.clang.dialect.text import Text

_CONTROLS = ("if", "for", "while", "switch", "catch")
_NO_DECLARATION = ("return", "delete", "throw", "goto", "case", "new", "co_return")


class Statement(NamedTuple):
    tokens: range
    parts: list[Statement]  # the clauses and statements of one that is not simple
    is_simple: bool = True
    is_clause: bool = False  # it stands in the brackets of an `if` or its kin

    def simple_ones(self) -> Iterator[Statement]:
        if self.is_simple:
            yield self
        for part in self.parts:
            yield from part.simple_ones()


def read_statement(text: Text, start: int, end: int) -> Statement:
    words, word, token = text.words, text.words[start], start + 1
    parts: list[Statement] = []
    if word == "{":
        while token < text.partner[start]:
            parts.append(read_statement(text, token, text.partner[start]))
            token = parts[-1].tokens.stop
        return Statement(range(start, text.after(start)), parts, False)
    if word not in (*_CONTROLS, "do", "try"):
        is_label = word == "case" or (text.is_name(start) and words[token] == ":")
        last = text.find(":" if is_label else ";", start, end)
        return Statement(range(start, end if last is None else last + 1), parts)
    chooses_code = words[token] == "constexpr"  # its condition decides what exists, and so is no part by itself
    token += chooses_code
    if word in _CONTROLS and words[token] == "(":
        clauses = text.split(";", token + 1, text.partner[token])
        parts += [Statement(clause, [], is_clause=True) for clause in clauses if clause and not chooses_code]
        token = text.after(token)
    continuation = {"if": "else", "do": "while", "try": "catch", "catch": "catch"}.get(word)
    for is_first in (True, False):
        if token < end and (is_first or words[token] == continuation):
            parts.append(read_statement(text, token + (not is_first and word == "if"), end))
            token = parts[-1].tokens.stop
    return Statement(range(start, token), parts, False)


def declared_by(text: Text, tokens: range) -> Declaration | None:
    """If these may be a declaration, as `a * b;` may."""
    found = read_declaration(text, tokens.start, tokens.stop)
    words = [text.words[token] for token in found.outer]
    if not words or words[0] in _NO_DECLARATION or not (text.is_name(found.outer[0]) or words[0] == "::"):
        return None
    is_alias = words[0] == "using"
    found.names = [
        one for one in all_names(text, found) if one > found.outer[0] and (is_alias or not text.is_qualified(one))
    ]
    type = words[: found.outer.index(found.names[0])] if found.names and found.names[0] in found.outer else words[:1]
    is_type = all(word in ("::", "*", "&", "{", ":") or word.isidentifier() for word in type)
    return found if found.names and is_type else None


def statement_around(text: Text, token: int) -> range:
    """The simple statement or the declaration that has this token outside any braces of its own."""
    brace = next((one for one in text.enclosing(token) if text.words[one] == "{"), None)
    if brace is None:  # among a constructor's initialisers
        return range(token, token + 1)
    simple = read_statement(text, brace, text.count).simple_ones()
    return next((one.tokens for one in simple if token in one.tokens), range(token, token + 1))
