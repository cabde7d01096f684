"""hip_abi.h and hip_functions.h as Python data: constants, ctypes structures and prototypes."""

from __future__ import annotations

import ctypes
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

CType = Any  # a class of ctypes
Struct = Any  # an instance of one of HIP's structures
ADDRESS = ctypes.c_uint64  # for every pointer and handle, which then read as plain integers


class Declaration(NamedTuple):
    """A parameter or a field."""

    name: str
    base: str  # its type, without `const` and stars
    stars: int
    length: int | None  # of an array


class Prototype(NamedTuple):
    name: str
    result: str
    parameters: list[str]  # as C writes them


def parse_declaration(text: str) -> Declaration:
    match = re.fullmatch(r"(?:const )?(.+?) (\**)(\w+)(?:\[(\d+)\])?", text.strip())
    assert match, text
    return Declaration(match[3], match[1], len(match[2]), int(match[4]) if match[4] else None)


def ctype_of(declaration: Declaration) -> CType:
    element: CType = ADDRESS if declaration.stars else TYPES[declaration.base]
    return element * declaration.length if declaration.length else element


def structure(name: str, fields: list[str], base: CType = ctypes.Structure) -> CType:
    declarations = map(parse_declaration, fields)
    return type(name, (base,), {"_fields_": [(field.name, ctype_of(field)) for field in declarations]})


def _code(file: str) -> str:
    return re.sub(r"/\*.*?\*/", "", Path(__file__).with_name(file).read_text(encoding="utf-8"), flags=re.DOTALL)


def _items(text: str, separator: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(separator) if item.strip() not in ("", "void")]


def _enumerators(body: str) -> dict[str, int]:
    values, value = {}, -1
    for item in _items(body, ","):
        name, _, given = item.partition(" = ")
        values[name] = value = int(given, 0) if given else value + 1
    return values


_HEADER = _code("hip_abi.h")
ENUMS = {name: _enumerators(body) for body, name in re.findall(r"typedef enum \{(.*?)\} (\w+);", _HEADER, re.DOTALL)}
CONSTANTS = {
    **{name: int(value, 0) for name, value in re.findall(r"#define (\w+) \(?(?:\(.+?\))?(-?\d\w*)", _HEADER)},
    **{name: value for values in ENUMS.values() for name, value in values.items()},
}
TYPES: dict[str, CType] = {
    "char": ctypes.c_char,
    "unsigned char": ctypes.c_uint8,
    "unsigned short": ctypes.c_uint16,
    "int": ctypes.c_int32,
    "float": ctypes.c_float,
    "long long": ctypes.c_int64,
    **dict.fromkeys(("unsigned", "uint32_t"), ctypes.c_uint32),
    **dict.fromkeys(("size_t", "unsigned long long", "uint64_t"), ctypes.c_uint64),
    **dict.fromkeys(ENUMS, ctypes.c_int32),
    **dict.fromkeys(re.findall(r"typedef (?:struct \w+ |void \()\*(\w+)", _HEADER), ADDRESS),
}
for _kind, _body, _name in re.findall(r"typedef (struct|union) \{(.*?)\} (\w+);", _HEADER, re.DOTALL):
    TYPES[_name] = structure(_name, _items(_body, ";"), ctypes.Union if _kind == "union" else ctypes.Structure)
PROTOTYPES = [
    Prototype(name, result.strip(), _items(parameters, ","))
    for result, name, parameters in re.findall(r"^(\w.*?)(hip\w+)\(([^)]*)\);", _code("hip_functions.h"), re.MULTILINE)
]
hip = SimpleNamespace(**CONSTANTS, **{name: found for name, found in TYPES.items() if name.startswith("hip")})
