"""The other end of stand_in_hip.c: HIP's behaviour, on the simulator.

It is as lazy as HIP may be. Work sits in its stream until something waits for it, and the newest stream runs first,
so a launcher that forgets a wait reads stale results here as it could on a GPU. Unlike HIP, it survives a fault.
STAND_IN_ARCH lists the architectures of its GPUs, with commas between them.
"""

import collections
import inspect
import itertools
import math
import os
import struct
import sys
import time

from ptxc.errors import CodeObjectError, DeviceError
from ptxc.objects.bundle import read_code_objects
from ptxc.runtime.simulated import SimBackend
from ptxc.targets import TARGETS

REQUEST = struct.Struct("<48sQQ11Q")
REPLY = struct.Struct("<4Q")
INVALID_VALUE, OUT_OF_MEMORY, NO_DEVICE, INVALID_DEVICE, INVALID_IMAGE, NO_BINARY = 1, 2, 100, 101, 200, 209
INVALID_HANDLE, NOT_FOUND, NOT_READY, LAUNCH_FAILURE = 400, 500, 600, 719
MEMORY_BYTES = 2**30
NON_BLOCKING = 1
handles = itertools.count(0x1000, 0x10)


class HipError(Exception):
    pass


def require(condition, status):
    if not condition:
        raise HipError(status)


class Table(dict):
    def add(self, value):
        self[handle := next(handles)] = value
        return handle

    def __missing__(self, handle):
        raise HipError(INVALID_HANDLE)


class Stream:
    def __init__(self, blocking):
        self.blocking = blocking
        self.work = collections.deque()

    def finish(self, until=None):
        while self.work and not (until and until.time):
            self.work.popleft()()


class Moment:
    def __init__(self, stream):
        self.stream, self.time = stream, None
        stream.work.append(self.happen)

    def happen(self):
        self.time = time.perf_counter()

    def wait(self):
        self.stream.finish(until=self)


class Gpu:
    """A method for each function that concerns one GPU. `data` is what the call sent; bytes returned are sent back."""

    def __init__(self, arch):
        self.backend = SimBackend(arch if arch in TARGETS else "gfx906")
        self.backend.info = self.backend.info._replace(arch=arch)  # one that ptxc does not know is only listed
        self.allocations, self.modules, self.kernels, self.events = {}, Table(), Table(), Table()
        self.streams = Table({0: Stream(blocking=True)})
        self.faulted = False

    def hipMalloc(self, size):
        require(size + sum(self.allocations.values()) <= MEMORY_BYTES, OUT_OF_MEMORY)
        self.allocations[address := self.backend.allocate(size)] = size
        return address

    def hipFree(self, address):
        require(self.allocations.pop(address, None), INVALID_VALUE)
        self.finish(self.streams.values())
        self.backend.free(address)

    def hipMemcpyHtoD(self, address, *, data):
        self.hipStreamSynchronize(0)
        self.backend.write(address, memoryview(data))

    def hipMemcpyDtoH(self, address, size):
        self.hipStreamSynchronize(0)
        self.backend.read(address, memoryview(data := bytearray(size)))
        return data

    def hipModuleLoadData(self, *, data):
        try:
            matching = [code for code in read_code_objects(data) if code.arch == self.backend.info.arch]
        except CodeObjectError:
            raise HipError(INVALID_IMAGE) from None
        require(matching, NO_BINARY)
        return self.modules.add((matching[0], self.backend.load(matching[0].hsaco)))

    def hipModuleUnload(self, module):
        self.backend.unload(self.modules[module][1])
        del self.modules[module]

    def hipModuleGetFunction(self, module, *, data):
        code, loaded = self.modules[module]
        require(data.decode() in list(code.kernels), NOT_FOUND)
        return self.kernels.add((module, code.kernels[data.decode()], self.backend.find_kernel(loaded, data.decode())))

    def hipModuleGetGlobal(self, module, *, data):
        code, loaded = self.modules[module]
        require(data.decode() in list(code.variables), NOT_FOUND)
        return self.backend.find_variable(loaded, data.decode())

    def parameterLayout(self, kernel):
        parameters = self.kernels[kernel][1].parameters
        return len(parameters), b"".join(struct.pack("<QQ", one.offset, one.size) for one in parameters)

    def hipModuleLaunchKernel(self, kernel, gx, gy, gz, bx, by, bz, shared_bytes, stream, *, data):
        module, info, found = self.kernels[kernel]
        require(bool(data) == bool(info.parameters) and math.prod((gx, gy, gz, bx, by, bz)), INVALID_VALUE)
        require(bx * by * bz <= info.max_block, LAUNCH_FAILURE)

        def run():
            try:
                if module not in self.modules:
                    raise DeviceError("a module was unloaded before its kernel ran")
                self.backend.launch(found, (gx, gy, gz), (bx, by, bz), shared_bytes, data, 0)
            except DeviceError as error:
                print(f"stand-in: {error}", file=sys.stderr)
                self.faulted = True

        self.ordered(stream).work.append(run)

    def hipDeviceSynchronize(self):
        self.finish(self.streams.values())
        self.report_fault()

    def hipStreamCreateWithFlags(self, flags):
        return self.streams.add(Stream(blocking=flags != NON_BLOCKING))

    def hipStreamDestroy(self, stream):
        self.streams[stream].finish()
        del self.streams[stream]

    def hipStreamSynchronize(self, stream):
        self.ordered(stream).finish()
        self.report_fault()

    def hipStreamWaitEvent(self, stream, event):
        self.ordered(stream).work.append(self.events[event].wait)

    def hipEventCreateWithFlags(self):
        return self.events.add(None)

    def hipEventRecord(self, event, stream):
        require(event in self.events, INVALID_HANDLE)
        self.events[event] = Moment(self.ordered(stream))

    def hipEventDestroy(self, event):
        require(event in self.events, INVALID_HANDLE)
        del self.events[event]

    def hipEventSynchronize(self, event):
        self.events[event].wait()
        self.report_fault()

    def hipEventElapsedTime(self, start, end):
        require(self.events[start].time and self.events[end].time, NOT_READY)
        return struct.pack("<f", (self.events[end].time - self.events[start].time) * 1000)

    def ordered(self, handle):
        """The stream, after the rule that the default stream and the blocking ones wait for each other."""
        stream, default = self.streams[handle], self.streams[0]
        for other in self.streams.values():
            if other is not stream and other.work and other.blocking and stream.blocking and default in (other, stream):
                stream.work.append(Moment(other).wait)
        return stream

    def finish(self, streams):
        for stream in reversed(list(streams)):
            stream.finish()

    def report_fault(self):
        faulted, self.faulted = self.faulted, False
        require(not faulted, LAUNCH_FAILURE)


class Machine:
    def __init__(self, architectures):
        self.gpus = [Gpu(arch) for arch in architectures]

    def hipInit(self):
        pass

    def hipGetDeviceCount(self):
        return struct.pack("<i", len(self.gpus))

    def hipSetDevice(self, index):
        require(index < len(self.gpus), INVALID_DEVICE)

    def hipGetDevicePropertiesR0600(self, index):
        self.hipSetDevice(index)
        info = self.gpus[index].backend.info
        properties = bytearray(1472)  # hip-python reads this with the real header's layout, which checks the offsets
        struct.pack_into("256s", properties, 0, b"Stand-in for HIP (simulated)")
        struct.pack_into("<QQ", properties, 288, MEMORY_BYTES, info.shared_bytes)
        features = ":sramecc+:xnack-" if info.arch.startswith("gfx9") else ""
        struct.pack_into("256s", properties, 1160, (info.arch + features).encode())
        return properties

    def answer(self, function, device, numbers, data):
        require(self.gpus, NO_DEVICE)
        method = getattr(self, function, None) or getattr(self.gpus[device], function)
        parameters = inspect.signature(method).parameters
        extra = {"data": data} if "data" in parameters else {}
        try:
            results = method(*numbers[: len(parameters) - len(extra)], **extra)
        except DeviceError:
            raise HipError(INVALID_VALUE) from None
        return () if results is None else results if isinstance(results, tuple) else (results,)


def serve(requests, replies):
    machine = Machine(filter(None, os.environ.get("STAND_IN_ARCH", "gfx1200").split(",")))
    while header := requests.read(REQUEST.size):
        function, device, size, *numbers = REQUEST.unpack(header)
        try:
            status, results = 0, machine.answer(function.rstrip(b"\0").decode(), device, numbers, requests.read(size))
        except HipError as error:
            status, results = error.args[0], ()
        first, second, *_ = [result for result in results if isinstance(result, int)] + [0, 0]
        data = b"".join(result for result in results if not isinstance(result, int))
        replies.write(REPLY.pack(status, first, second, len(data)) + data)
        replies.flush()


if __name__ == "__main__":
    serve(sys.stdin.buffer, sys.stdout.buffer)
