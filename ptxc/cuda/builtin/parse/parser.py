"""Feeds tokens to the LALR parser of cuda.lark, choosing each one's terminal from what its name means.

That knowledge is approximate: it follows braces, not C++'s scopes. But every name is looked up again when its node is
typed, so a wrong guess ends in a refusal and never in another meaning.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from ptxc.cuda.builtin.parse.automaton import Automaton, Tables
from ptxc.cuda.builtin.parse.outline import ATTRIBUTE_WORDS, CLOSERS
from ptxc.cuda.builtin.parse.tokens import KnownNames, Token, tokenize
from ptxc.cuda.builtin.refusal import Refusal, outside, undeclared
from ptxc.diagnostics.catalog import cuda_subset as codes
from ptxc.job import check_time

if TYPE_CHECKING:
    from ptxc.cuda.builtin.sema.scopes import Scope

_CLASSES = {
    "LITERAL": "true false nullptr",
    "TYPE_WORD": "void bool char short int long float double signed unsigned "
    "__int128 wchar_t char16_t char32_t _Float16",
    "QUALIFIER": "const volatile __restrict__",
    "MODIFIER": "typedef static extern inline constexpr register __device__ __global__ __host__ __shared__ "
    "__constant__ __managed__ __forceinline__ __noinline__ __inline_hint__ __grid_constant__",
    "ATTRIBUTE": " ".join(ATTRIBUTE_WORDS - {"__attribute__", "__attribute"}),
    "RECORD": "struct union",
    "CAST": "static_cast reinterpret_cast const_cast",
    "MEASURE": "sizeof alignof",
    "ASM": "asm",
    "BREAK_OR_CONTINUE": "break continue",
    "INFIX": "|| && | ^ == != < > <= >= << >> / %",
    "PREFIX": "! ~",
    "SIGN": "+ -",
    "STEP": "++ --",
    "COMPOUND_ASSIGNMENT": "+= -= *= /= %= &= |= ^= <<= >>=",
}
_SYNONYMS = {
    **{"__restrict": "__restrict__", "__volatile__": "volatile", "__volatile": "volatile", "__const": "const"},
    **{"__inline__": "inline", "__inline": "inline", "__asm__": "asm", "__asm": "asm", "__attribute": "__attribute__"},
    **{"__alignof__": "alignof", "__alignof": "alignof", "__signed__": "signed", "_Static_assert": "static_assert"},
    **{"and": "&&", "or": "||", "not": "!", "xor": "^", "bitand": "&", "bitor": "|", "compl": "~", "not_eq": "!="},
}
# What a token most likely starts, where the grammar has no place for it.
_FEATURES = {
    **dict.fromkeys(("class", "public", "private", "protected", "this", "virtual", "friend", "mutable"), "classes"),
    **dict.fromkeys(("try", "throw", "catch"), "exceptions"),
    **{
        word: f"`{word}`"
        for word in ("new", "delete", "dynamic_cast", "typeid", "thread_local", "__typeof__", "explicit")
    },
    **{"operator": "this operator function", "typename": "dependent types", "__cluster_dims__": "clusters"},
}
_MISPLACED = {
    **{
        "[": "lambdas, or named operands of `asm`",
        "...": "parameter packs or ranges of cases",
        "&&": "rvalue references",
        "<": "device launches",
    },
    **{"::": "members of class templates", "namespace": "this form of namespace", "template": "this kind of template"},
}
_SKIPPED_ATTRIBUTES = frozenset(
    ("maybe_unused", "fallthrough", "nodiscard", "likely", "unlikely", "noreturn", "deprecated")
)
_PRAGMA = re.compile(r"#\s*pragma\s+(\w*)(.*)", re.DOTALL)


@functools.cache
def _grammar() -> tuple[Tables, dict[str, str]]:
    """The tables, and the terminal of each keyword and symbol."""
    tables = Tables()
    return tables, tables.terminals | {text: name for name, texts in _CLASSES.items() for text in texts.split()}


def parse(tokens: list[Token], scope: Scope, *, is_head: bool = False) -> Any:
    """A declaration or a block, whose other names mean what they do in `scope`. A head is given its `;`."""
    return _Parse(tokens + [tokens[-1].respelled("symbol", ";")] * is_head, scope).run()


class _Parse:
    def __init__(self, tokens: list[Token], scope: Scope) -> None:
        tables, self._terminals = _grammar()
        self._automaton = Automaton(tables)
        self._scope = scope
        self._waiting = tokens[::-1]
        self._fed: list[Token] = []
        self._known: list[list[KnownNames]] = [[{}]]  # for each open brace: its own, then those of its `for`s
        self._brackets: list[str] = []  # with `<` of template arguments, and "struct" for a struct's brace
        self._tag_depth: int | None = None  # how many brackets deep the keyword is whose tag may follow
        self._record_depth: int | None = None  # the same for a struct whose brace may follow
        self._opens_angle = False
        self._suspects: list[tuple[Token, Refusal | None]] = []  # names with no known meaning

    def run(self) -> Any:
        waiting, fed, automaton = self._waiting, self._fed, self._automaton
        while waiting:
            check_time()
            if token := self._next():
                fed.append(token)
                if not automaton.feed(token.type, token):
                    raise self._explained(automaton.expected)
        if not automaton.finish():
            raise self._explained(automaton.expected)
        return automaton.result

    def _peek(self, ahead: int = 0) -> str:
        return self._waiting[-1 - ahead].text if ahead < len(self._waiting) else ""

    def _accepts(self, terminal: str) -> bool:
        return terminal in self._automaton.expected

    def _next(self) -> Token | None:
        """The next token with its terminal, or None for one that the grammar does not see."""
        token = self._waiting.pop()
        kind, text = token.kind, token.text
        if kind == "name":
            if text in _SYNONYMS:
                text = _SYNONYMS[text]
                self._waiting.append(token.respelled("name" if text.isidentifier() else "symbol", text))
                return None
            return self._keyword(token) if text in self._terminals or text in _FEATURES else self._name(token)
        if kind == "symbol":
            return self._symbol(token)
        if kind == "directive":
            self._directive(token)
            return None
        if kind not in ("number", "character", "string", "marker"):
            raise Refusal(codes.SYNTAX, f"stray `{text[:2]}` in the source", token)
        token.type = "STRING" if kind == "string" else text if kind == "marker" else "LITERAL"
        return token

    def _keyword(self, token: Token) -> Token:
        text, depth = token.text, len(self._brackets)
        if text == "operator" and self._waiting[-1].kind == "symbol" and self._peek() not in ("(", "[", "=", "->"):
            return self._name(token.respelled("name", text + self._waiting.pop().text))
        token = token.respelled("keyword", text)
        token.type = self._terminals.get(text, "?")
        if text in ("struct", "union", "enum", "class", "typename"):
            self._tag_depth = depth
            self._record_depth = depth if token.type == "RECORD" and self._last() != "enum" else None
        elif token.type == "TYPE_WORD" and self._starts_construction():
            token.type = "CONSTRUCTED"
        elif text == "for":
            self._known[-1][1:] = [*filter(None, self._known[-1][1:]), {}]
            token.known = self._known[-1][-1]
        self._opens_angle = token.type in ("CAST", "TEMPLATE")
        return token

    def _last(self) -> str:
        return self._fed[-1].text if self._fed else ""

    def _name(self, token: Token) -> Token:
        while self._peek() == "::" and len(self._waiting) > 1 and self._waiting[-2].kind == "name":
            path = (*token.path, token.text)
            self._waiting.pop()
            token = token.respelled("name", self._waiting.pop().text, path)
        token.known, token.type, last = self._known[-1][-1], "NAME", self._last()
        if self._tag_depth == len(self._brackets) or (last == "using" and self._peek() == "="):
            self._tag_depth, token.type = None, "TAG"
            is_mention = last in ("struct", "union", "enum") and self._peek() not in ("{", ";", ":")
            if not token.path and not (is_mention and self._meaning(token) == "value"):
                token.known[token.text] = "type"
        elif last not in (".", "->") or self._accepts("TYPE_WORD"):
            meaning = self._meaning(token)
            self._opens_angle = meaning == "template"
            # The scope of a `for` ends only once the next token has been seen. Two names in a row are a declaration.
            if meaning == "value" and last in (";", "}") and self._is_name_next():
                meaning = "type"
            if meaning == "type" and self._peek() != "=":
                token.type = "CONSTRUCTED" if self._starts_construction() else "TYPE_NAME"
        return token

    def _is_name_next(self) -> bool:
        text = self._peek()
        return text.isidentifier() and text not in self._terminals and text not in _SYNONYMS

    def _meaning(self, token: Token) -> str | None:
        if not token.path:
            for level in reversed(self._known):
                for known in reversed(level):
                    if token.text in known:
                        return known[token.text]
        try:
            meaning = self._scope.kind_of(token)
        except Refusal as refusal:  # no matter, if the name is being declared here
            self._suspects.append((token, refusal))
            return None
        if meaning is None:
            self._suspects.append((token, None))
        return meaning

    def _starts_construction(self) -> bool:
        """After a type: whether this is `T(a)` or `T{a}`, and not a declarator such as `T (*p)[4]`."""
        if self._peek() not in ("(", "{") or not self._accepts("CONSTRUCTED"):
            return False
        if self._peek() == "{" or self._peek(1) not in ("*", "&") or not self._accepts("TYPE_WORD"):
            return True
        ahead, depth = 0, 1
        while depth and (text := self._peek(ahead := ahead + 1)):
            depth += (text == "(") - (text == ")")
        return self._peek(ahead + 1) not in ("(", "[")

    def _symbol(self, token: Token) -> Token | None:
        text, brackets = token.text, self._brackets
        opens_angle, self._opens_angle = self._opens_angle, False
        token.type = self._terminals.get(text, "?")
        if text == "<" and opens_angle:
            brackets.append("<")
            token.type = "_OPEN_ANGLE"
        elif text in (">", ">>") and brackets[-1:] == ["<"]:
            self._waiting += [token.respelled("symbol", ">")] * (text == ">>")
            self._tag_depth, token.type = None, "_CLOSE_ANGLE"
            brackets.pop()
        elif text == "[" and self._peek() == "[":
            self._skip_attribute(token)
            return None
        elif text == "[" and self._last() == "auto":
            raise outside("structured bindings", token)
        elif text in CLOSERS:
            is_record = text == "{" and self._record_depth == len(brackets) and self._accepts("OPEN_BRACE")
            if text == "{" and not is_record and brackets[-1:] == ["struct"] and self._last() == ")":
                raise outside("member functions", token)
            brackets.append("struct" if is_record and self._fed[-1].type not in ("NAME", "EQUALS") else text)
            if text == "{":
                self._known.append([{}])
                self._tag_depth = self._record_depth = None
        elif text in (")", "]", "}") and brackets:
            if brackets.pop() in ("{", "struct"):
                self._known.pop()
        elif text == "::":
            return self._scope_operator(token)
        elif text == ":" and self._record_depth == len(brackets) and self._fed[-1].type == "TAG":
            raise outside("base classes", token)
        elif text == ":" and self._accepts("_BASE"):
            self._tag_depth, token.type = None, "_BASE"
        elif self._tag_depth == len(brackets):
            self._tag_depth = None
        return token

    def _scope_operator(self, token: Token) -> Token | None:
        if self._waiting[-1].kind == "name" and self._fed[-1:] and self._fed[-1].type == "_CLOSE_ANGLE":
            return token
        if self._waiting[-1].kind == "name":
            name = self._waiting.pop()
            return self._name(name.respelled("name", name.text, ("",)))
        self._waiting += [token.respelled("symbol", ":")] * 2  # in an `asm` statement
        return None

    def _skip_attribute(self, token: Token) -> None:
        if self._peek(1) not in _SKIPPED_ATTRIBUTES or (self._peek(2), self._peek(3)) != ("]", "]"):
            raise outside("this attribute", token)
        del self._waiting[-4:]

    def _directive(self, token: Token) -> None:
        """Of the pragmas that a function may hold, only `pack` changes a result."""
        pragma = _PRAGMA.match(token.text)
        if pragma is None or pragma[1] == "pack":
            raise outside("this directive inside a declaration", token)
        if pragma[1] in ("unroll", "nounroll") and self._peek() in ("for", "while", "do"):
            count = tokenize("1" if pragma[1] == "nounroll" else pragma[2])
            pieces = [("marker", "UNROLL"), *((part.kind, part.text) for part in count), ("marker", "_END_OF_PRAGMA")]
            self._waiting += [token.respelled(*piece) for piece in reversed(pieces)]

    def _explained(self, expected: Collection[str]) -> Refusal:
        token = self._fed[-1]
        if token.text in _FEATURES:
            return outside(_FEATURES[token.text], token)
        if refusal := self._unknown_name(wants_type="TYPE_WORD" in expected):
            return refusal
        if "struct" in self._brackets and self._in_member_function():
            return outside("member functions", token)
        if token.text in (")", "{") and self._in_range_loop():
            return outside("range-based `for`", token)
        if token.text == "{" and self._last_but_one() == "(":
            return outside("statement expressions", token)
        if token.text in _MISPLACED and (token.text != "<" or self._last_but_one() == "<<"):
            return outside(_MISPLACED[token.text], token)
        if self._fed[-2:-1] and self._fed[-2].type == "TAG" and token.text in ("<", "final"):
            return outside("classes", token)
        wanted = [text for text in (";", ")", "]") if self._terminals[text] in expected]
        closer = CLOSERS.get(self._brackets[-1]) if self._brackets and token.text not in CLOSERS else None
        text = closer if closer in wanted else ";" if ";" in wanted and token.kind != "symbol" else None
        if token.text == "}" and ";" in wanted:
            text = ";"
        message = f"expected `{text}` before `{token}`" if text else f"unexpected `{token}`"
        return Refusal(codes.SYNTAX, message, token, help="if this is valid C++, use `--frontend clang` or `auto`")

    def _last_but_one(self) -> str:
        return self._fed[-2].text if len(self._fed) > 1 else ""

    def _statement_start(self) -> int:
        start = len(self._fed) - 1
        while start and self._fed[start - 1].text not in (";", "{", "}"):
            start -= 1
        return start

    def _unknown_name(self, *, wants_type: bool) -> Refusal | None:
        """A name in the broken statement that may have been meant as a type."""
        statement = set(self._fed[self._statement_start() : None if wants_type else -1])
        for token, refusal in self._suspects:
            if token in statement and (token.path or token.text not in token.known):
                return refusal or undeclared(token)
        return None

    def _in_range_loop(self) -> bool:
        return {"for", ":"} <= {token.text for token in self._fed[self._statement_start() :]}

    def _in_member_function(self) -> bool:
        """Whether the member being read has parameters, or what only a function can have."""
        for token in reversed(self._fed):
            if token.text in ("(", "~", "template") or token.type == "CONSTRUCTED":
                return True
            if token.text in (";", "{") and token is not self._fed[-1]:
                break
        return False
