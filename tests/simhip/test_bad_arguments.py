"""Every function answers careless arguments with a status, and the server lives on."""

import ctypes
import random

import numpy as np
from support.hip_kernels import Gpus
from support.simulated_hip import needs_provider

from ptxc.native.hip_abi import PROTOTYPES, ctype_of, parse_declaration

NUMBERS = (0, 0, 1, 1, 2, 3, 4, 64, 2**31, 2**63, -1)
CALLBACKS = ("hipHostFn_t", "hipStreamCallback_t")


def fresh_objects(gpu):
    graph = gpu.GraphCreate(..., 0)
    return {
        "hipStream_t": gpu.StreamCreate(...),
        "hipEvent_t": gpu.EventCreate(...),
        "hipFunction_t": gpu.kernel("trap"),
        "hipMemPool_t": gpu.DeviceGetDefaultMemPool(..., 0),
        "hipGraph_t": graph,
        "hipGraphNode_t": gpu.GraphAddEmptyNode(..., graph, 0, 0),
        "hipGraphExec_t": gpu.GraphInstantiateWithFlags(..., graph, 0),
        "void": gpu.Malloc(..., 4096),
    }


def argument(parameter, objects, scratch, choose):
    kind = ctype_of(parameter)
    if issubclass(kind, ctypes.Structure):
        words = [choose((objects["void"], *NUMBERS)) % 2**64 for _ in range(8)]
        return kind.from_buffer_copy(np.array(words, np.uint64))
    if parameter.base == "void" and parameter.stars == 1:
        return choose((0, 8, objects["void"], objects["void"] + 4095))
    if parameter.stars:
        return choose((0, 8, scratch, scratch, scratch, scratch))
    if parameter.base in objects:
        return choose((0, 8, *[objects[parameter.base]] * 6))
    return 0 if parameter.base in CALLBACKS else choose(NUMBERS)


@needs_provider
def test_no_call_ends_the_server(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    gpu, choose = Gpus("gfx1200", "gfx1200"), random.Random(1).choice
    scratch = np.ctypeslib.as_array((ctypes.c_uint8 * 2**16).from_address(gpu.HostMalloc(..., 2**16, 0)))
    for name, result, declarations in PROTOTYPES:
        if result != "hipError_t":
            continue
        objects, parameters = fresh_objects(gpu), list(map(parse_declaration, declarations))
        for _ in range(12):
            scratch[:2048] = 0
            arguments = [argument(parameter, objects, scratch, choose) for parameter in parameters]
            assert gpu.status(name[3:], *arguments) != "NotInitialized", (name, arguments, capfd.readouterr().err)
        gpu.SetDevice(0)
        gpu.DeviceReset()
