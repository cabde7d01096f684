"""Kernels and shorthands for the tests of the simulator's provider of HIP."""

import ctypes
import functools
from pathlib import Path

import numpy as np
from support.simulated_hip import NEVER, Hip, address_of

import ptxc
from ptxc.native.hip_abi import hip as abi

SOURCE = Path(__file__).parents[1] / "simhip" / "kernels.cu"
HostFunction = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


@functools.cache
def code_object(arch):
    return ptxc.compile_file(SOURCE, arch=arch, debug=True).hsaco


def pointers_to(*arguments):
    """The array that a launch takes. Eight bytes serve for a narrower argument too."""
    values = np.array([address_of(argument) for argument in arguments], np.uint64)
    pointers = (ctypes.c_uint64 * len(values))(*(values.ctypes.data + 8 * index for index in range(len(values))))
    pointers.values = values
    return pointers


def array_at(address, count):
    return np.ctypeslib.as_array((ctypes.c_int32 * count).from_address(address))


def handles(*given):
    return (ctypes.c_uint64 * len(given))(*given)


class Gpus(Hip):
    def __init__(self, *architectures, **settings):
        super().__init__(**{"GPUS": ",".join(architectures), "PATIENCE": NEVER, **settings})
        self._architectures, self._modules = architectures, {}

    def module(self):
        device = self.GetDevice(...)
        if device not in self._modules:
            self._modules[device] = self.ModuleLoadData(..., code_object(self._architectures[device]))
        return self._modules[device]

    def kernel(self, name):
        return self.ModuleGetFunction(..., self.module(), name.encode())

    def try_launch(self, name, *arguments, stream=0, grid=1, block=1, shared=0):
        sizes = (grid, 1, 1, block, 1, 1, shared)
        return self.status("ModuleLaunchKernel", self.kernel(name), *sizes, stream, pointers_to(*arguments), 0)

    def launch(self, name, *arguments, **keywords):
        assert self.try_launch(name, *arguments, **keywords) == "Success"

    def pinned(self, *values):
        array = array_at(self.HostMalloc(..., 4 * len(values), 0), len(values))
        array[:] = values
        return array

    def on_device(self, *values):
        address = self.Malloc(..., 4 * len(values))
        self.Memcpy(address, np.array(values, np.int32), 4 * len(values), abi.hipMemcpyHostToDevice)
        return address

    def fetch(self, address, count=1):
        self.Memcpy(values := np.empty(count, np.int32), address, 4 * count, abi.hipMemcpyDeviceToHost)
        return values.tolist()

    def streams(self, count, flags=abi.hipStreamNonBlocking):
        return [self.StreamCreateWithFlags(..., flags) for _ in range(count)]
