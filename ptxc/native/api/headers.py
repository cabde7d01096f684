"""The headers that the table makes. They are committed, and `tools/runtime_api.py` writes them."""

from __future__ import annotations

from collections.abc import Iterable

from ptxc.native.api.table import RUNTIME_FAMILIES, Call, Family, Kind, declarator, errors, family, runtime_calls

_START = "// Written by tools/runtime_api.py from the table in ptxc/native/api.\n#pragma once\n"


def generated_headers() -> dict[str, str]:
    """By their paths in the folder of headers."""
    per_thread = [f"#define {call.name} {call.per_thread_name}" for call in runtime_calls() if call.per_thread_name]
    renaming = "\n".join(["", "#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM", *per_thread, "#endif", ""])
    enumerators = ",\n".join(f"    {error.name} = {error.number}" for error in errors())
    return {
        "ptxc/host/calls/runtime.h": _START + renaming + _declarations(map(family, RUNTIME_FAMILIES)),
        "ptxc/host/calls/driver.h": _START + _declarations([family("driver")]),
        "ptxc/host/types/errors.h": f"{_START}\nenum cudaError {{\n{enumerators}\n}};\n",
    }


def _declarations(families: Iterable[Family]) -> str:
    lines = ["", "__PTXC_BEGIN_C"]
    for each in families:
        lines += ["", f"// {each.title}", *map(_declaration, each.calls)]
    return "\n".join([*lines, "", "__PTXC_END_C", ""])


def _declaration(call: Call) -> str:
    parameters = ", ".join(
        declarator(each.type, each.name) + (f" __PTXC_DEFAULT({each.default})" if each.default else "")
        for each in call.parameters
    )
    mark = f"__PTXC_LACKING({call.name})" if call.kind is Kind.LACKING else "__PTXC_API"
    return f"{mark} {declarator(call.result, call.name)}({parameters or 'void'});"
