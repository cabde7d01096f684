"""The C sources that the table makes for the runtime. They are made at each build, and never committed."""

from __future__ import annotations

from collections.abc import Iterable

from ptxc.native.api.table import Call, Kind, Parameter, Signature, declarator, errors, hip_functions, runtime_calls

_STREAM = Parameter("cudaStream_t", "stream")


def generated_files() -> dict[str, str]:
    calls, hip = runtime_calls(), hip_functions()
    forwards = [_forward(call, hip[call.hip_name]) for call in calls if call.kind is Kind.FORWARD]
    with_implied_stream = [call for call in calls if "ptds" in call.marks]
    wrappers = [
        *(_with_stream(call, call.name, "0") for call in with_implied_stream),
        *(_with_stream(call, call.per_thread_name or "", "cudaStreamPerThread") for call in with_implied_stream),
        *(_per_thread(call) for call in calls if "ptsz" in call.marks),
    ]
    prototypes = (
        f"cudaError_t ptxc_{call.name}({_list((*call.parameters, _STREAM))});" for call in with_implied_stream
    )
    lines = {
        "hip_functions.inc": [f"HIP_FUNCTION({f.result}, {f.name}, ({_list(f.parameters)}))" for f in hip.values()],
        "errors.inc": _errors(),
        "default_stream.h": ["#pragma once", "#include <cuda_runtime_api.h>", *prototypes],
        "forwarded.c": ['#include "default_stream.h"', '#include "runtime.h"', *forwards, *wrappers],
    }
    return {name: "\n".join(text) + "\n" for name, text in lines.items()}


def _list(parameters: Iterable[Parameter]) -> str:
    return ", ".join(declarator(each.type, each.name) for each in parameters) or "void"


def _errors() -> list[str]:
    return [
        *(f'CUDA_ERROR({error.name}, "{error.text}", {int(error.is_sticky)})' for error in errors()),
        *(f"HIP_ERROR({name}, {error.name})" for error in errors() for name in error.hip_names),
    ]


def _define(call: Call, name: str, body: str) -> str:
    return f"__PTXC_API {declarator(call.result, name)}({_list(call.parameters)}) {{ {body} }}"


def _forward(call: Call, target: Signature) -> str:
    arguments = ", ".join(
        f"ptxc_stream({ours.name})" if ours.type == _STREAM.type else f"({theirs.type}){ours.name}"
        for ours, theirs in zip(call.parameters, target.parameters, strict=True)
    )
    status = f"ptxc_from_hip(ptxc_hip.{target.name}({arguments}))"
    if "waits" in call.marks:
        status = f"ptxc_waited_for(stream, {status})" if _STREAM in call.parameters else f"ptxc_waited({status})"
    return _define(call, call.name, f"ENTER(); return ptxc_leave({status});")


def _with_stream(call: Call, name: str, stream: str) -> str:
    return _define(
        call, name, f"return ptxc_{call.name}({', '.join(each.name for each in call.parameters)}, {stream});"
    )


def _per_thread(call: Call) -> str:
    arguments = ", ".join(
        f"{each.name} ? {each.name} : cudaStreamPerThread" if each.type == _STREAM.type else each.name
        for each in call.parameters
    )
    return _define(call, call.per_thread_name or "", f"return {call.name}({arguments});")
