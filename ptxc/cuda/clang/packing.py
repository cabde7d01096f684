"""Makes clang lay out packed structs as nvcc does, by editing the preprocessed source.

The rules are those of `builtin/sema/layout.py`. The edits rest on this: clang aligns a bit-field of width 0 as it
asks, and a struct too, whatever the packing.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_PACKS = re.compile(r"\bpack\s*\(|\b_*packed_*\b")
_DIFFERS = re.compile(r"align|:\s*[\w(]")
_NAMED_LIMIT = re.compile(r"\bpack\s*\((?:[^()]*,)?\s*(?!push\b|pop\b)[A-Za-z_]")
_TOKEN = re.compile(
    r'^\s*#.*|R"(\w*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\\n])*"|\d[\w\']*|\'(?:\\.|[^\'\\\n])*\'|\w+|::|\S', re.M
)
_PRAGMA = re.compile(r"\s*#\s*pragma\s+pack\s*\((.*)\)")
_LIMIT = re.compile(r"(?:0[xX])?(\d+)[uUlL]*")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ATTRIBUTES = ("__attribute__", "alignas", "_Alignas")
_INTEGER_WORDS = ("char", "short", "int", "long", "signed", "unsigned", "bool")
_QUALIFIERS = ("const", "volatile", "mutable")
_CLASS_KEYS = ("struct", "class", "union")
_NOT_DATA = ("typedef", "using", "static", "friend", "template", "static_assert")


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    inside: list[_Token]  # of a bracket, which is one token up to its end
    pack: int  # the limit of `#pragma pack` here, or 0


def may_differ(text: str) -> bool:
    """A quick test of all the user's text, to spare other programs the preprocessor's run."""
    return bool(_PACKS.search(text) and (_DIFFERS.search(text) or _NAMED_LIMIT.search(text)))


def with_nvccs_packing(text: str) -> str:
    editor = _Editor(text)
    editor.search(_tokens(text))
    # To nvcc a macro's name is a label. It is one to clang too once it reads this text, where no macro is defined.
    editor.edits += [
        (found.end() - 1, found.end() - 1, " ") for found in _NAMED_LIMIT.finditer(text) if _in_pragma(found)
    ]
    for start, end, new in sorted(editor.edits, reverse=True):
        text = text[:start] + new + "\n" * text.count("\n", start, end) + text[end:]
    return text


def _in_pragma(found: re.Match[str]) -> bool:
    return bool(_PRAGMA.match(found.string, found.string.rfind("\n", 0, found.start()) + 1))


def _limit_after(arguments: list[str], pack: int, pushed: list[tuple[list[str], int]]) -> int:
    limits = [
        int(found[1], 16 if "x" in found[0].lower() else 10) for found in map(_LIMIT.fullmatch, arguments) if found
    ]
    label = [word for word in arguments[1:] if word.isidentifier()]
    if arguments[:1] == ["push"]:
        pushed.append((label, pack))
    elif arguments[:1] == ["pop"] and (places := [i for i, (name, _) in enumerate(pushed) if label in ([], name)]):
        pack = pushed[places[-1]][1]
        del pushed[places[-1] :]
    return limits[0] if limits else pack if arguments else 0


def _tokens(text: str) -> list[_Token]:
    levels: list[list[_Token]] = [[]]
    pack, pushed = 0, list[tuple[list[str], int]]()
    for found in _TOKEN.finditer(text):
        word = found[0]
        if pragma := _PRAGMA.match(word):
            pack = _limit_after(pragma[1].replace(",", " ").split(), pack, pushed)
        elif len(levels) > 1 and word == _CLOSING[levels[-2][-1].text]:
            levels.pop()
            levels[-1][-1] = levels[-1][-1]._replace(end=found.end())
        elif not word.lstrip().startswith("#"):
            levels[-1].append(_Token(word, found.start(), found.end(), [], pack))
            if word in _CLOSING:
                levels.append(levels[-1][-1].inside)
    return levels[0]


@dataclass
class _Editor:
    text: str
    edits: list[tuple[int, int, str]] = field(default_factory=list)

    def search(self, tokens: list[_Token]) -> None:
        pending = [tokens]
        while pending:
            tokens, key = pending.pop(), None
            for index, token in enumerate(tokens):
                if token.text in _CLASS_KEYS and (not index or tokens[index - 1].text != "enum"):
                    key = index
                elif token.text == "{" and key is not None:
                    self._record(tokens[key], token, [*tokens[key:index], *_leading_attributes(tokens[index + 1 :])])
                if key is not None and _ends_head(tokens[key:index], token):
                    key = None
                pending += [token.inside] if token.inside else []

    def _record(self, key: _Token, body: _Token, around: list[_Token]) -> None:
        is_packed = any(word.text.strip("_") == "packed" for word in _attribute_words(around))
        if not body.pack and not is_packed:
            return
        is_capped = is_packed and any(self._alignments(around))
        for member in _members(body.inside):
            plain = _without_attributes(member)
            if not plain or plain[0].text in _NOT_DATA:
                continue
            self._unnamed_bit_fields(key, plain, body.pack, is_packed)
            member_is_packed = is_packed or any(word.text.strip("_") == "packed" for word in _attribute_words(member))
            if body.pack or is_capped:
                self._aligned_member(None if is_capped else key, member, plain, member_is_packed)

    def _unnamed_bit_fields(self, key: _Token, member: list[_Token], pack: int, is_packed: bool) -> None:
        """Packing limits how far one of width 0 moves the next member. Under the pragma, others align the struct."""
        declarators = list(_split(member, ","))
        head = _until(declarators[0], ":")
        if not any(token.text == ":" for token in member) or any(token.text in ("(", "{", "=", "?") for token in head):
            return
        if any(token.text in ("enum", *_CLASS_KEYS) for token in head) and any(token.text == "{" for token in member):
            return  # the colon starts a base
        head = [token for token in head if token.text not in _QUALIFIERS]
        is_named = len(head) > 1 and head[-1].text not in _INTEGER_WORDS and head[-2].text != "::"
        type = self._spelled(head[:-1] if is_named else head)
        limit = "1" if pack == 1 else f"sizeof({type}) < {pack} ? sizeof({type}) : {pack}"
        limited = f"__attribute__((aligned({limit})))"
        width = member[len(_until(member, ":")) + 1 :]
        if not is_named and len(declarators) == 1 and (len(width) != 1 or not width[0].text[0].isdecimal()):
            self._computed_width(key, member, type, self._spelled(width), limit if pack else "1", is_packed)
            return
        empty = [len(one) > 1 and one[-2].text == ":" and re.fullmatch("0[uUlL]*", one[-1].text) for one in declarators]
        unnamed = [not is_named, *(one[0].text == ":" for one in declarators[1:])]
        if pack and any(lacks_name and not is_empty for lacks_name, is_empty in zip(unnamed, empty, strict=True)):
            self.edits.append((key.end, key.end, f" {limited} "))
        for index, declarator in enumerate(declarators if any(empty) else ()):
            if index:
                comma = self.text.rindex(",", declarators[index - 1][-1].end, declarator[0].start)
                self.edits.append((comma, comma + 1, ";" if empty[index] else f"; {type} "))
            if empty[index]:
                replacement = _aligner("" if is_packed else limited) if pack else ""
                self.edits.append((declarator[0].start, declarator[-1].end, replacement))

    def _computed_width(
        self, key: _Token, member: list[_Token], type: str, width: str, limit: str, is_packed: bool
    ) -> None:
        """Where it turns out to be 0, the bit-field takes a type that is as small as the packing."""
        chosen = f"typename ::__ptxc_bit_field<{type}, ({width}) ? 0 : {1 if is_packed else limit}>::type"
        self.edits.append((member[0].start, member[-1].end, f"{chosen} : {width}"))
        if limit != "1":
            self.edits.append((key.end, key.end, f" __attribute__((aligned(({width}) ? {limit} : 1))) "))

    def _aligned_member(self, key: _Token | None, member: list[_Token], plain: list[_Token], is_packed: bool) -> None:
        """`#pragma pack` leaves alone a member that asks for an alignment. It aligns the struct of `key` too."""
        outside = _outside_definition(member)
        requests = list(self._alignments(outside))
        declared = _until(_until(_without_attributes(outside), "="), "{")
        bracket = next((token for token in declared if token.text == "("), None)
        is_pointer = bool(bracket and bracket.inside and bracket.inside[0].text == "*")
        if not requests or not declared or (bracket and not is_pointer) or any(token.text == ":" for token in declared):
            return
        start = member[0].start
        if len(_split_declarators(plain)) > 1 or outside != member:
            problem = "in a packed struct, declare each member that asks for an alignment by itself, after its type"
            self.edits.append((start, start, f'static_assert(false, "ptxc does not support this: {problem}"); '))
            return
        asked = [bytes for bytes, _, _ in requests]
        if not is_packed and member[0].text != "alignas":
            asked.append(f"alignof({'void *' if is_pointer else self._spelled(_until(declared, '[')[:-1])})")
        attribute = "__attribute__((" + ", ".join(f"aligned({one})" for one in asked) + "))"
        self.edits.append((start, start, f"{_aligner(attribute)}; "))
        if key:
            self.edits.append((key.end, key.end, f" {attribute} "))
        else:
            self.edits += [(start, end, "") for _, start, end in requests]

    def _alignments(self, tokens: list[_Token]) -> Iterator[tuple[str, int, int]]:
        """Each that is asked for: its bytes as an expression, and where the request starts and ends."""
        for word, after in itertools.pairwise(tokens):
            if word.text in _ATTRIBUTES[1:]:
                yield f"::__ptxc_alignment<{self._spelled(after.inside)}>()", word.start, after.end
        words = _attribute_words(tokens)
        for word, following in itertools.zip_longest(words, words[1:]):
            if word.text.strip("_") == "aligned":
                if following and following.text == "(":
                    yield self._spelled(following.inside), word.start, following.end
                else:
                    yield "16", word.start, word.end

    def _spelled(self, tokens: list[_Token]) -> str:
        return " ".join(re.sub(r"\n(?:#.*)?", " ", self.text[token.start : token.end]) for token in tokens)


def _aligner(attribute: str) -> str:
    return f"char : 0 {attribute}"


def _ends_head(head: list[_Token], token: _Token) -> bool:
    """Whether the head of a class is over, or turns out to be none. Its bases and arguments may hold round brackets."""
    if token.text != "(":
        return token.text in (";", "{", "=")
    words = [one.text for one in head]
    return words[-1] not in _ATTRIBUTES and ":" not in words and words.count("<") <= words.count(">")


def _outside_definition(member: list[_Token]) -> list[_Token]:
    """Without a type that it defines, and that type's own attributes."""
    words = [token.text for token in member]
    key = next((index for index, word in enumerate(words) if word in ("enum", *_CLASS_KEYS)), None)
    if key is None or "{" not in words[key:]:
        return member
    after = member[words.index("{", key) + 1 :]
    return member[:key] + after[len(_leading_attributes(after)) :]


def _members(body: list[_Token]) -> Iterator[list[_Token]]:
    """Declarations, without the labels of access and the bodies of functions that come before them."""
    for member in _split(body, ";"):
        start = 0
        for index, token in enumerate(member):
            is_label = token.text == ":" and member[index - 1].text in ("public", "private", "protected")
            start = index + 1 if is_label or (token.text == "{" and _precedes_body(member[start:index])) else start
        yield member[start:]


def _precedes_body(tokens: list[_Token]) -> bool:
    """Whether a brace after these starts a function, as opposed to a type or a member's value."""
    words = [token.text for token in _without_attributes(tokens)]
    if "(" not in words or ":" in words[: words.index("(")]:
        return False
    return ":" not in words or words[-1] in ("(", "{", ".")


def _split(tokens: list[_Token], separator: str) -> Iterator[list[_Token]]:
    ends = [index for index, token in enumerate(tokens) if token.text == separator]
    return (tokens[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(tokens)], strict=True))


def _split_declarators(tokens: list[_Token]) -> list[list[_Token]]:
    """A comma between a template's arguments parts nothing."""
    parts: list[list[_Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "<") - (token.text == ">")
        if token.text == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _until(tokens: list[_Token], text: str) -> list[_Token]:
    return next(_split(tokens, text))


def _leading_attributes(tokens: list[_Token]) -> list[_Token]:
    count = 0
    while count < len(tokens) and tokens[count].text == "__attribute__":
        count += 2
    return tokens[:count]


def _without_attributes(tokens: list[_Token]) -> list[_Token]:
    before = ["", *(token.text for token in tokens)]
    return [one for one, last in zip(tokens, before, strict=False) if not {one.text, last} & set(_ATTRIBUTES)]


def _attribute_words(tokens: list[_Token]) -> list[_Token]:
    """What stands in `__attribute__((...))` and in `[[...]]`."""
    brackets = (
        token for last, token in itertools.pairwise(tokens) if last.text == "__attribute__" or token.text == "["
    )
    return [word for outer in brackets for inner in outer.inside for word in inner.inside]
