"""Reads the name out of a symbol mangled by the Itanium C++ ABI (section 5.1), which nvcc and clang both follow.

It covers what kernels and device variables are named with. Anonymous namespaces are left out, as they are in source.
"""

from __future__ import annotations

import contextlib
import re

_BUILTIN = {
    "v": "void", "w": "wchar_t", "b": "bool", "c": "char", "a": "signed char", "h": "unsigned char", "s": "short",
    "t": "unsigned short", "i": "int", "j": "unsigned int", "l": "long", "m": "unsigned long", "x": "long long",
    "y": "unsigned long long", "n": "__int128", "o": "unsigned __int128", "f": "float", "d": "double",
    "e": "long double", "g": "__float128", "z": "...", "Dn": "std::nullptr_t", "Di": "char32_t", "Ds": "char16_t",
    "Du": "char8_t", "Dh": "half", "Da": "auto", "DF16_": "_Float16", "DF16b": "__bf16",
}  # fmt: skip
_STANDARD = {
    "a": "std::allocator", "b": "std::basic_string", "s": "std::string", "i": "std::istream", "o": "std::ostream",
    "d": "std::iostream",
}  # fmt: skip
_SUFFIXES = {"P": "*", "R": "&", "O": "&&", "C": " _Complex"}
_QUALIFIERS = {"K": " const", "V": " volatile", "r": " restrict"}
_INTEGERS = {_BUILTIN[code] for code in "cahstijlmxyno"}
_HIDDEN_SCOPES = ("_GLOBAL__N", "_INTERNAL_")
_BUILTIN_CODE = re.compile("|".join(_BUILTIN))
_QUALIFIER_RUN = re.compile("[rVK]+")
_NUMBER = re.compile(r"[0-9]{1,9}")
_INDEX = re.compile(r"([0-9A-Z]{0,6})_")
_LITERAL = re.compile(r"(n?)([0-9a-f]*)E")
_DISCRIMINATOR = re.compile(r"__[0-9]+_|_[0-9]")
_OPERATOR = re.compile(r"[a-z][a-zA-Z]|[CD][0-9]")
_LONGEST_NAME = 1 << 16  # substitutions can double a name's length at each step


class _Unreadable(Exception):
    pass


def read_name(symbol: str) -> str | None:
    """None where the symbol is malformed. Template arguments that cannot be read are shown as `<...>`."""
    reader = _Reader(symbol)
    try:
        return reader.name()
    except (_Unreadable, RecursionError):
        return reader.template and f"{reader.template}<...>"


def read_parameters(symbol: str) -> list[str]:
    """A function's parameter types, or none where they cannot be read."""
    reader, types = _Reader(symbol), []
    try:
        is_template = reader.name().endswith(">")
        template_arguments = reader.last_arguments
        while reader.position < len(symbol):
            reader.last_arguments = template_arguments
            if symbol.startswith("Dp", reader.position):  # a pack stands for any number of parameters
                return []
            types.append(reader.type())
    except (_Unreadable, RecursionError):
        return []
    types = types[1:] if is_template else types  # a template's symbol has its result too
    return [] if types == ["void"] else types


def read_linkage(symbol: str) -> tuple[bool, str]:
    """Whether the symbol is private to its file, and its spelling without the `L` that marks a `static` function."""
    reader = _Reader(symbol)
    with contextlib.suppress(_Unreadable, RecursionError):
        reader.name()
    mark = reader.static_mark
    is_private = reader.has_static_part or "_GLOBAL__N" in symbol
    return is_private, symbol if mark is None else symbol[:mark] + symbol[mark + 1 :]


class _Reader:
    def __init__(self, symbol: str) -> None:
        self.text = symbol
        self.position = len("_Z")
        self.substitutions: list[str] = []
        self.last_arguments: list[str] = []
        self.template: str | None = None  # the first name seen to have arguments
        self.has_static_part = False
        self.static_mark: int | None = None  # where the `L` of the entity's own name is

    def take(self, prefix: str) -> bool:
        found = self.text.startswith(prefix, self.position)
        self.position += len(prefix) if found else 0
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def expect(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if found := self.match(pattern):
            return found
        raise _Unreadable

    def peek(self) -> str:
        if self.position >= len(self.text):
            raise _Unreadable
        return self.text[self.position]

    def remember(self, text: str) -> str:
        if len(text) > _LONGEST_NAME:
            raise _Unreadable
        self.substitutions.append(text)
        return text

    def name(self) -> str:
        if self.take("N"):
            return self.nested_name()
        if self.take("Z"):
            return self.local_name()
        if self.take("St"):
            name = "std::" + self.unqualified_name()
        elif self.take("S"):
            return self.with_arguments(self.substitution())
        else:
            name = self.unqualified_name()
        return self.with_arguments(self.remember(name)) if self.text.startswith("I", self.position) else name

    def nested_name(self) -> str:
        self.match(_QUALIFIER_RUN)
        name = ""
        while not self.take("E"):
            if self.take("St"):
                name = "std"
            elif self.take("S"):
                name = self.substitution()
            elif not self.take("M"):  # M only marks a lambda in a variable's initialiser
                name = self.longer_name(name)
                if self.peek() != "E":
                    self.remember(name)
        return name

    def longer_name(self, scope: str) -> str:
        if self.peek() == "I":
            return self.with_arguments(scope)
        part = self.template_parameter() if self.take("T") else self.unqualified_name()
        if part.startswith(_HIDDEN_SCOPES):
            return scope
        return f"{scope}::{part}" if scope else part

    def local_name(self) -> str:
        function = self.encoding()
        entity = "string literal" if self.take("s") else self.name()
        self.match(_DISCRIMINATOR)
        return f"{function}::{entity}"

    def encoding(self) -> str:
        """A function or variable inside another name, up to its `E`."""
        name = self.name()
        self.types()
        return name

    def unqualified_name(self) -> str:
        if self.take("L"):
            if not self.has_static_part and self.template is None:
                self.static_mark = self.position - 1
            self.has_static_part = True
        if self.take("Ul"):
            self.types()
            name = f"{{lambda#{self.index() + 1}}}"
        elif self.take("Ut"):
            name = f"{{unnamed#{self.index() + 1}}}"
        elif operator := self.match(_OPERATOR):
            name = "operator()" if operator[0] == "cl" else f"{{operator {operator[0]}}}"
        else:
            name = self.identifier()
        while self.take("B"):  # an ABI tag
            self.identifier()
        return name

    def identifier(self) -> str:
        length = int(self.expect(_NUMBER)[0])
        start, self.position = self.position, self.position + length
        if not length or self.position > len(self.text):
            raise _Unreadable
        return self.text[start : self.position]

    def index(self, base: int = 10) -> int:
        digits = self.expect(_INDEX)[1]
        if base == 10 and digits and not digits.isdigit():
            raise _Unreadable
        return int(digits, base) + 1 if digits else 0

    def substitution(self) -> str:
        if standard := _STANDARD.get(self.peek()):
            self.position += 1
            return standard
        index = self.index(36)
        if index >= len(self.substitutions):
            raise _Unreadable
        return self.substitutions[index]

    def template_parameter(self) -> str:
        index = self.index()
        return self.last_arguments[index] if index < len(self.last_arguments) else "auto"

    def with_arguments(self, template: str) -> str:
        if not self.take("I"):
            return template
        self.template = self.template or template
        self.last_arguments = self.arguments()
        return f"{template}<{', '.join(filter(None, self.last_arguments))}>"

    def arguments(self) -> list[str]:
        found = []
        while not self.take("E"):
            found.append(self.argument())
        return found

    def argument(self) -> str:
        if self.take("Tn"):  # the declared type of a value parameter, ahead of the value
            self.type()
        if self.take("J") or self.take("I"):
            return ", ".join(filter(None, self.arguments()))
        if self.take("Xad"):
            return "&" + "".join(self.arguments())
        if self.take("X"):
            return "".join(self.arguments())
        if self.take("L_Z"):
            return self.encoding()
        return self.literal() if self.take("L") else self.type()

    def literal(self) -> str:
        type_name = self.type()
        sign, digits = self.expect(_LITERAL).groups()
        value = f"-{digits}" if sign else digits
        if type_name == "bool":
            return "false" if value == "0" else "true"
        if type_name == "std::nullptr_t":
            return "nullptr"
        return value if type_name in _INTEGERS else f"({type_name}){value}"

    def types(self) -> list[str]:
        found = []
        while not self.take("E"):
            found.append(self.type())
        return found

    def type(self) -> str:
        if builtin := self.match(_BUILTIN_CODE):
            return _BUILTIN[builtin[0]]
        if not self.text.startswith("St", self.position) and self.take("S"):
            known = self.substitution()
            return self.remember(self.with_arguments(known)) if self.text.startswith("I", self.position) else known
        return self.remember(self.new_type())

    def new_type(self) -> str:
        if qualifiers := self.match(_QUALIFIER_RUN):
            return self.type() + "".join(_QUALIFIERS[code] for code in reversed(qualifiers[0]))
        if suffix := _SUFFIXES.get(self.peek()):
            self.position += 1
            return self.type() + suffix
        if self.take("T"):
            parameter = self.template_parameter()
            return self.with_arguments(self.remember(parameter)) if self.peek() == "I" else parameter
        if self.take("Dp"):
            return self.type()
        if self.take("A"):
            length = self.expect(_INDEX)[1]
            return f"{self.type()}[{length}]"
        if self.take("F"):
            result = self.type()
            return f"{result}({', '.join(name for name in self.types() if name != 'void')})"
        if self.take("M"):
            owner = self.type()
            return f"{self.type()} {owner}::*"
        if self.peek() not in "NZS0123456789":
            raise _Unreadable
        return self.name()
