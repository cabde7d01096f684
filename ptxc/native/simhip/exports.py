"""Writes the C functions that the provider exports, from their prototypes."""

from __future__ import annotations

import re

from ptxc.native.hip_abi import ENUMS, PROTOTYPES, Prototype, parse_declaration

_START = """\
#pragma GCC visibility push(default)
#include "hip_functions.h"
#pragma GCC visibility pop

hipError_t simhip_call(const char *function, const void *arguments, size_t size);
"""


def generated_files() -> dict[str, str]:
    names = {name: name for name in ENUMS["hipError_t"]}
    meanings = {name: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removeprefix("hipError")).lower() for name in names}
    functions = [
        _describer("hipGetErrorName", names),
        _describer("hipGetErrorString", meanings | {"hipSuccess": "no error"}),
        *(_forwarder(prototype) for prototype in PROTOTYPES if prototype.result == "hipError_t"),
    ]
    return {"simhip_exports.c": "\n".join((_START, *functions))}


def _describer(function: str, texts: dict[str, str]) -> str:
    cases = "".join(f'    case {name}: return "{text}";\n' for name, text in texts.items())
    unknown = texts["hipErrorUnknown"]
    body = f'    switch (error) {{\n{cases}    }}\n    return "{unknown}";\n'
    return f"const char *{function}(hipError_t error) {{\n{body}}}\n"


def _forwarder(prototype: Prototype) -> str:
    name, _, parameters = prototype
    if not parameters:
        return f"hipError_t {name}(void) {{ return simhip_call(__func__, NULL, 0); }}\n"
    values = ", ".join(parse_declaration(parameter).name for parameter in parameters)
    return (
        f"hipError_t {name}({', '.join(parameters)}) {{\n"
        f"    struct {{ {'; '.join(parameters)}; }} arguments = {{{values}}};\n"
        "    return simhip_call(__func__, &arguments, sizeof arguments);\n}\n"
    )
