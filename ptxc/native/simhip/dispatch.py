"""Turns a call's raw arguments into those of its handler, by the function's prototype."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ptxc.native.hip_abi import ADDRESS, PROTOTYPES, TYPES, Declaration, hip, parse_declaration, structure
from ptxc.native.simhip.calls import HANDLERS
from ptxc.native.simhip.graphs import Executable, Graph, Node, UserObject
from ptxc.native.simhip.handles import Handled
from ptxc.native.simhip.kernels import Function, Module
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.pools import Pool
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.status import HipError, require
from ptxc.native.simhip.streams import Event

Converter = Callable[[Thread, Any], object]
_PARAMETERS = {prototype.name: prototype.parameters for prototype in PROTOTYPES}
_HANDLES: dict[str, type[Handled]] = {
    "hipEvent_t": Event,
    "hipModule_t": Module,
    "hipFunction_t": Function,
    "hipMemPool_t": Pool,
    "hipGraph_t": Graph,
    "hipGraphNode_t": Node,
    "hipGraphExec_t": Executable,
    "hipUserObject_t": UserObject,
}
# Where HIP does not answer a stream that does not exist with hipErrorContextIsDestroyed.
_BAD_STREAM = {
    **dict.fromkeys(("hipModuleLaunchKernel", "hipModuleLaunchCooperativeKernel"), hip.hipErrorInvalidValue),
    **dict.fromkeys(("hipMallocAsync", "hipMallocFromPoolAsync", "hipFreeAsync"), hip.hipErrorInvalidHandle),
    "hipStreamWaitEvent": hip.hipErrorInvalidHandle,
    "hipMemcpy2DAsync": hip.hipErrorInvalidValue,
}
_WITHOUT_GPU = {"hipGetLastError", "hipPeekAtLastError", "hipRuntimeGetVersion", "hipDriverGetVersion"}
_DESPITE_FAULT = {*_WITHOUT_GPU, "hipGetDevice", "hipSetDevice", "hipDeviceReset"}


def call(thread: Thread, function: str, raw: bytes) -> int:
    """HIP's status. The thread may then still have to wait."""
    try:
        require(function in HANDLERS, hip.hipErrorNotSupported)  # sharing between processes
        if function not in _WITHOUT_GPU and function != "hipGetDeviceCount":
            require(thread.machine.devices, hip.hipErrorNoDevice)
        fault = thread.machine.executor.fault
        require(not fault or function in _DESPITE_FAULT, fault)
        layout, converters = _signature(function)
        arguments = layout.from_buffer_copy(raw)
        HANDLERS[function](thread, *[convert(thread, getattr(arguments, name)) for name, convert in converters])
        status: int = hip.hipSuccess
    except HipError as error:
        status = error.status
    except MemoryError:
        status = hip.hipErrorOutOfMemory
    # ROCm 6 remembers the last call's status, not the last error.
    thread.last_error = hip.hipSuccess if function == "hipGetLastError" else status
    return status


@functools.cache
def _signature(function: str) -> tuple[Any, list[tuple[str, Converter]]]:
    parameters = _PARAMETERS[function]
    converters = [(found.name, _converter(function, found)) for found in map(parse_declaration, parameters)]
    return structure(function, parameters), converters


def _converter(function: str, parameter: Declaration) -> Converter:
    """A `void *` stays an address."""
    if parameter.stars > (parameter.base == "void"):
        target = ADDRESS if parameter.stars > 1 else TYPES[parameter.base]
        return lambda thread, address: Pointer(thread.program, address, target)
    if parameter.base == "hipStream_t":
        return functools.partial(_stream, status=_BAD_STREAM.get(function, hip.hipErrorContextIsDestroyed))
    if kind := _HANDLES.get(parameter.base):
        return lambda _, handle: kind.find(handle)
    return lambda _, value: value


def _stream(thread: Thread, handle: int, status: int) -> object:
    try:
        return thread.stream(handle)
    except HipError:
        raise HipError(status) from None
