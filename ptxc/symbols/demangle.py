"""Between linker symbols and the names that people write: `_Z4scanIfLi256EEvPT_` is `scan<float, 256>`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

_TOKEN = re.compile(r"\w+|::|\S")
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]{1,32}|0|[1-9][0-9]{0,39})[uUlL]*")
_ENUM_CAST = re.compile(r"\([\w:\s]+\)\s*(?=-?\d)")
_SYNONYMS = {
    "true": "1",
    "false": "0",
    "half": "__half",
    "half2": "__half2",
    "nv_bfloat16": "__nv_bfloat16",
    "nv_bfloat162": "__nv_bfloat162",
    "size_t": "unsigned long",
    "uint": "unsigned",
    "int8_t": "signed char",
    "int16_t": "short",
    "int32_t": "int",
    "int64_t": "long",
    "uint8_t": "unsigned char",
    "uint16_t": "unsigned short",
    "uint32_t": "unsigned",
    "uint64_t": "unsigned long",
}


def source_name(symbol: str) -> str:
    """The qualified name with its template arguments, but no return or parameter types. Else the symbol itself."""
    if not symbol.startswith("_Z"):
        return symbol
    from ptxc.symbols.itanium import read_name

    return read_name(symbol) or symbol


def parameter_types(symbol: str) -> list[str]:
    """A C++ function's parameter types, such as `float const*`. Empty where the symbol does not give them."""
    from ptxc.symbols.itanium import read_parameters

    return read_parameters(symbol) if symbol.startswith("_Z") else []


def find_symbol(wanted: str, names: Mapping[str, str]) -> list[str]:
    """The symbols that `wanted` names, given each symbol's source name. Only the closest kind of match is returned."""
    if wanted in names:
        return [wanted]
    spelling = _canonical(wanted)
    spellings = {symbol: _canonical(name) for symbol, name in names.items()}
    for matches in _MATCHES:
        if found := [symbol for symbol, name in spellings.items() if matches(spelling, name)]:
            return found
    return []


def _is_template_of(wanted: str, name: str) -> bool:
    """`scan` and `scan<float>` both name `scan<float, 256>`."""
    return name.startswith(wanted + "<") or (wanted.endswith(">") and name.startswith(wanted[:-1] + ","))


def _without_scopes(name: str) -> list[str]:
    outside_arguments = name.partition("<")[0]
    return [name[found.end() :] for found in re.finditer("::", outside_arguments)]


_MATCHES: tuple[Callable[[str, str], bool], ...] = (
    lambda wanted, name: wanted == name,
    _is_template_of,
    lambda wanted, name: wanted in _without_scopes(name),
    lambda wanted, name: any(_is_template_of(wanted, tail) for tail in _without_scopes(name)),
)


def _canonical(name: str) -> str:
    """One spelling for all that differ in spacing, literal suffixes, and the order or synonyms of a type's words."""
    parts: list[str] = []
    words: list[str] = []
    for token in _TOKEN.findall(_ENUM_CAST.sub("", name).strip().removeprefix("::")):
        if integer := _INTEGER.fullmatch(token):
            words.append(str(int(integer[1], 0)))
        elif token[0].isalnum() or token[0] == "_":
            words += _SYNONYMS.get(token, token).split()
        else:
            parts += [_canonical_words(words), token]
            words = []
    return "".join([*parts, _canonical_words(words)])


def _canonical_words(words: list[str]) -> str:
    implied = {"int"} if {"unsigned", "short", "long"} & set(words) else set()
    return " ".join(sorted(word for word in words if word not in implied))
