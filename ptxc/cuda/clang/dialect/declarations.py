"""Cuts the user's tokens into declarations, by their shape alone: the text may be full of names that nobody knows."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from ptxc.cuda.clang.dialect.text import Text

SIDES = ("host", "device", "global")
_CLASS_KEYS = ("struct", "class", "union")
_ATTRIBUTES = ("__attribute__", "__attribute", "alignas", "_Alignas", "__declspec")
_OPERATORS = ("decltype", "__typeof__", "__typeof", "typeof", "noexcept", "throw", "explicit", "asm", "__asm__")
_QUALIFIERS = ("const", "volatile", "__restrict__", "__restrict", "final")
_TYPE_WORDS = ("void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto")
_SPECIFIERS = ("inline", "__inline__", "__inline", "extern", "friend", "virtual", "explicit")
_TRAILING = (*_QUALIFIERS, *_OPERATORS, "override")
_NO_NAMES = (*_TYPE_WORDS, *_QUALIFIERS, *_CLASS_KEYS, "enum", "static_assert", "typename", "typedef", "static")


@dataclass(eq=False)
class Declaration:
    """Its numbers are tokens."""

    start: int
    parent: Declaration | None = None  # its class
    end: int = 0
    specifiers: int = 0  # after `template <...>` and `extern "C"`: where an attribute may go
    headings: list[range] = field(default_factory=list)  # the parameters of each `template <...>`
    outer: list[int] = field(default_factory=list)  # outside brackets, template arguments and initialisers
    attributes: list[range] = field(default_factory=list)
    names: list[int] = field(default_factory=list)  # what it declares
    parameters: int | None = None  # a function's `(`
    body: range = range(0)  # a function's, from a constructor's `:` on
    braces: int | None = None  # the `{` of a class or an enumeration
    members: list[Declaration] = field(default_factory=list)
    words: set[str] = field(default_factory=set)  # of `outer`
    attribute_words: set[str] = field(default_factory=set)

    @property
    def sides(self) -> set[str]:
        return self.attribute_words.intersection(SIDES)

    @property
    def is_template(self) -> bool:
        """Or a member of one."""
        return any(self.headings) or bool(self.parent and self.parent.is_template)

    @property
    def body_decides_use(self) -> bool:
        """Its callers' types or constants depend on its body."""
        return bool({"constexpr", "consteval"} & self.words or ("auto" in self.words and "->" not in self.words))

    def and_members(self) -> Iterator[Declaration]:
        yield self
        for member in self.members:
            yield from member.and_members()


class Outline:
    def __init__(self, text: Text) -> None:
        self.top = list(_sequence(text, 0, text.count, None))
        self.all = [one for top in self.top for one in top.and_members()]

    def at(self, token: int | None) -> Declaration | None:
        """The innermost, outside functions."""
        found, candidates = None, self.top
        while token is not None and (inner := next((one for one in candidates if one.start <= token < one.end), None)):
            found, candidates = inner, inner.members
        return found


def _sequence(text: Text, token: int, end: int, parent: Declaration | None) -> Iterator[Declaration]:
    """The braces of namespaces are passed over."""
    words = text.words
    while token < end:
        if words[token] in (";", "}"):
            token += 1
        elif words[token] in ("public", "protected", "private") and words[token + 1] == ":":
            token += 2
        elif brace := _opened_scope(text, token, end):
            token = brace + 1
        else:
            yield (declaration := read_declaration(text, token, end, parent))
            token = declaration.end


def _opened_scope(text: Text, token: int, end: int) -> int | None:
    words = text.words
    if words[token] == "extern" and words[token + 1].startswith('"') and words[token + 2] == "{":
        return token + 2
    if words[token + (words[token] == "inline")] != "namespace":
        return None
    stop = next((one for one in text.level(token, end) if words[one] in ("{", "=", ";")), token)
    return stop if words[stop] == "{" else None


def after_angles(text: Text, token: int, end: int) -> int | None:
    """What follows the `>` that closes this `<`, if one does."""
    depth = 0
    for one in text.level(token, end):
        word = text.words[one]
        depth += (word == "<" and text.is_name(one - 1)) - (word == ">")
        if word == ";":
            break
        if depth <= 0:
            return one + 1
    return None


def read_declaration(text: Text, start: int, end: int, parent: Declaration | None = None) -> Declaration:
    words, found, token = text.words, Declaration(start, parent), start
    while words[token] == "template" or (words[token] == "extern" and words[token + 1].startswith(('"', "template"))):
        if words[token + 1] == "<" and (after := after_angles(text, token + 1, end)):
            found.headings.append(range(token + 2, after - 1))
            token = after
        else:
            token += 1 + words[token + 1].startswith('"')
    found.specifiers = token
    while token < end and words[token] not in (";", "}") and not found.body:
        token = _step(text, found, token, end)
    found.end = min(token + (words[token] == ";" and not found.body), end)
    found.words = {words[one] for one in found.outer}
    found.attribute_words = {words[one].strip("_") for span in found.attributes for one in span}
    found.names = found.names or _declared_names(text, found)
    return found


def _step(text: Text, found: Declaration, token: int, end: int) -> int:
    """Takes one part of a declaration, and returns where the next starts."""
    words, outer = text.words, found.outer
    word, after = words[token], text.after(token)
    if word in _ATTRIBUTES or words[token : token + 2] == ["[", "["]:
        found.attributes.append(range(token, after := text.after(token + (word != "["))))
        return after
    if word == "<" and text.is_name(token - 1):
        return after_angles(text, token, end) or after
    if found.parameters is not None and word in ("{", ":", "try"):
        found.body = range(token, _end_of_body(text, token, end))
        return found.body.stop
    if word in _OPERATORS and words[after] == "(":
        after = text.after(after)
    elif word == "operator" and found.parameters is None and (bracket := text.find("(", token + 2, end)):
        found.names, found.parameters, after = [token], bracket, text.after(bracket)
    elif word == "=":
        after = _end_of_initialiser(text, after, end)
    elif word == "(" and found.parameters is None and not found.names and "=" not in (words[one] for one in outer):
        _bracket(text, found, token)
    elif word == "{" and found.braces is None and any(words[one] in (*_CLASS_KEYS, "enum") for one in outer):
        found.braces = token
        if all(words[one] != "enum" for one in outer):
            found.members = list(_sequence(text, token + 1, after - 1, found))
    outer.append(token)
    return after


def _bracket(text: Text, found: Declaration, token: int) -> None:
    """The first `(`, which starts a function's parameters or a declarator such as `(*name)[4]`."""
    words = text.words
    inside = [one for one in text.level(token + 1, text.partner[token]) if words[one] not in _QUALIFIERS]
    if inside and words[inside[0]] in ("*", "&") and words[text.after(token)] in ("(", "["):
        found.names = [one for one in inside if text.is_name(one)][:1]
        found.parameters = next((one for one in inside if words[one] == "("), None)
    elif len(inside) == 1 and text.is_name(inside[0]) and words[text.after(token)] == "(":
        found.names, found.parameters = inside, text.after(token)
    elif found.outer and text.is_name(name := found.outer[-1]) and words[name] not in (*_NO_NAMES, *_OPERATORS):
        found.names, found.parameters = [name], token


def _end_of_body(text: Text, token: int, end: int) -> int:
    words = text.words
    for one in text.level(token, end):
        after = text.after(one)
        if words[one] == ";" or (words[one] == "{" and words[after] not in (",", "{", "...", "catch")):
            return after
    return end


def _end_of_initialiser(text: Text, token: int, end: int) -> int:
    while token < end and text.words[token] not in (",", ";", "}"):
        opens = text.words[token] == "<" and text.is_name(token - 1)
        token = (after_angles(text, token, end) if opens else None) or text.after(token)
    return token


def _declared_names(text: Text, found: Declaration) -> list[int]:
    words, names = text.words, []
    outer = [token for token in found.outer if words[token] not in _QUALIFIERS]
    in_bases = False
    for token, following in zip(outer, [*(words[one] for one in outer[1:]), ";"], strict=False):
        ends = following in (";", ",", "=", "[", "{", ":")
        if ends and not in_bases and text.is_name(token) and words[token] not in _NO_NAMES:
            names.append(token)
        in_bases = token < (found.braces or 0) and (in_bases or words[token] == ":")
        if words[token] == "[" and words[token - 1] in ("auto", "&"):  # a structured binding
            names += filter(text.is_name, range(token, text.partner[token]))
    if found.braces is not None and "enum" in found.words and found.words.isdisjoint(_CLASS_KEYS):
        names += [part.start for part in text.split(",", found.braces + 1, text.partner[found.braces]) if part]
    return names


def opens_scope(text: Text, found: Declaration) -> bool:
    """An unknown macro with no `;` after it runs into what follows, which may be a whole namespace."""
    return any(_opened_scope(text, token, found.end) for token in found.outer)


def after_macro(text: Text, found: Declaration) -> Declaration | None:
    """What `MACRO(x) int f() {}` declares, which has the shape of a function `MACRO`."""
    if found.parameters is None or not text.is_name(start := text.after(found.parameters)):
        return None
    ending = itertools.takewhile(lambda token: text.words[token] != "->", found.outer)
    is_plain = all(token < start or not text.is_name(token) or text.words[token] in _TRAILING for token in ending)
    return None if is_plain else read_declaration(text, start, found.end, found.parent)


def is_constructor(text: Text, function: Declaration) -> bool:
    name = function.names[0]
    owners = [*(function.parent.names if function.parent else ()), *(one for one in function.outer if one < name)]
    return text.words[name] in (text.words[one] for one in owners)


def is_host_function(text: Text, found: Declaration) -> bool:
    """Beyond doubt: none of its words can be an unknown macro for `__device__` or `constexpr`."""
    if found.parameters is None or not found.names or found.sides - {"host"} or found.body_decides_use:
        return False
    before = [one for one in found.outer if one < found.names[0] and text.is_name(one)]
    following = dict(itertools.pairwise(found.outer))
    words = [text.words[one] for one in before if text.words[following.get(one, one + 1)] != "::"]
    types = sum(word not in (*_NO_NAMES, *_SPECIFIERS) for word in words) + any(word in _TYPE_WORDS for word in words)
    is_conversion = text.words[found.names[0]] == "operator" and text.is_name(found.names[0] + 1)
    return types <= (not is_conversion and not is_constructor(text, found)) and not after_macro(text, found)


def all_names(text: Text, found: Declaration) -> list[int]:
    """`int a(1), b(2);` has the shape of a function, yet declares both."""
    if following := after_macro(text, found):
        return [*found.names, *all_names(text, following)]
    if found.parameters is None or found.body or "," not in found.words:
        return found.names
    pairs = itertools.pairwise(found.outer)
    called = [name for name, after in pairs if text.words[after] == "(" and text.is_name(name)]
    return sorted({*called, *_declared_names(text, found)})


def parameters_of(text: Text, function: Declaration) -> list[Declaration]:
    assert function.parameters is not None
    token, end, found = function.parameters + 1, text.partner[function.parameters], []
    while token < end:
        stop = _end_of_initialiser(text, token, end)
        found.append(read_declaration(text, token, max(stop, token + 1)))
        token = stop + 1
    return found
