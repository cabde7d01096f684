"""The half-precision and fp8 functions that Numba's PTX calls, and that Numba would link in only when it launches.

Each is a CUDA function under another name and calling convention: the result goes through the first parameter, and a
status of 0 is returned. numba-cuda names one after the C++ symbol, and passes its arguments by address.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ptxc.diagnostics import Source
from ptxc.symbols.demangle import parameter_types, source_name

_DECLARATION = re.compile(r"\.(extern|visible|weak)\s+\.func\s*\([^()]*\)\s*(\w+)\s*\(([^()]*)\)")
_SHIM = re.compile(r"(?=.*(?:half|bfloat16|fp8|e8m0))(?:____\w+?_)?(_Z\w+)_(?:nbst|1)")
_CONVERSION = re.compile(r"_ZNV?K(\d+\w+?)cv(\w+)Ev")
_BY_VALUE = "__numba_wrapper_"  # Numba's own, from before numba-cuda
_OPERATORS = {
    **{"pl": "+", "mi": "-", "ml": "*", "dv": "/", "pL": "+=", "mI": "-=", "mL": "*=", "dV": "/=", "ps": "+"},
    **{"ng": "-", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
}
_START = """#include <cuda_fp16.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
template <class T> __device__ __forceinline__ void give(void *result, T value) { *(T *)result = value; }
"""


def numba_shims(ptx: Sequence[Source], cuda: Sequence[Source]) -> list[Source]:
    """A CUDA source that defines those that the inputs call and leave undefined, or nothing."""
    declared = [
        found
        for source in ptx
        if "_nbst" in source.text or _BY_VALUE in source.text
        for found in _DECLARATION.findall(source.text)
    ]
    defined = {name for linkage, name, _ in declared if linkage != "extern"}
    counts = {name: parameters.count(".param") for _, name, parameters in declared if name not in defined}
    shims = [
        shim
        for name, count in counts.items()
        if not any(name in source.text for source in cuda) and (shim := _shim(name, count))
    ]
    return [Source("<Numba's half-precision functions>", _START + "".join(shims))] if shims else []


def _shim(name: str, count: int) -> str | None:
    if name.startswith(f"{_BY_VALUE}h"):
        function = name.removeprefix(_BY_VALUE).replace("hdiv", "__hdiv")
        arguments = ", ".join(f"__short_as_half(p{index})" for index in range(1, count))
        type, body = "short", f"give(p0, {function}({arguments}));"
    elif (found := _SHIM.fullmatch(name)) and (statement := _call(found[1], count)):
        type, body = "void *", statement
    else:
        return None
    parameters = ", ".join(["void *p0", *(f"{type} p{index}" for index in range(1, count))])
    return f'extern "C" __device__ int {name}({parameters}) {{ {body} return 0; }}\n'


def _call(symbol: str, count: int) -> str | None:
    if conversion := _CONVERSION.fullmatch(symbol):
        types = parameter_types(f"_Z1f{conversion[1]}{conversion[2]}")
        return f"give(p0, ({types[1]})*({types[0]} *)p1);" if len(types) == count == 2 else None
    function, types = source_name(symbol), parameter_types(symbol)
    first = count - len(types)
    if function == symbol or first < 1:
        return None
    arguments = [f"*({type.rstrip('&')} *)p{index}" for index, type in enumerate(types, first)]
    if function.endswith("::{operator C1}"):
        return f"give(p{first - 1}, {function.rpartition('::')[0]}({', '.join(arguments)}));"
    if operator := _OPERATORS.get(function.removeprefix("{operator ").removesuffix("}")):
        return f"give(p0, {' '.join([*arguments[:-1], operator, *arguments[-1:]])});"
    call = f"{function}({', '.join(arguments)})"
    return f"{call};" if function.startswith("__st") else f"give(p0, {call});"
