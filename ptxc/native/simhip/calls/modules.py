"""Modules, launches, and what HIP says about a kernel."""

from __future__ import annotations

import operator
import struct
from pathlib import Path
from typing import Any

from ptxc.errors import CodeObjectError, DeviceError
from ptxc.native.hip_abi import hip
from ptxc.native.simhip.allocations import Allocation, Kind
from ptxc.native.simhip.capture import capture, is_capturing
from ptxc.native.simhip.graphs import Operation
from ptxc.native.simhip.kernels import Function, KernelRun, Module
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer, Program
from ptxc.native.simhip.properties import MAX_GRID
from ptxc.native.simhip.status import HipError, present, require
from ptxc.objects import bundle, elf
from ptxc.sim.memory import Storage
from ptxc.targets import MAX_BLOCK_THREADS

_ELF_SECTIONS = struct.Struct("<40xQ10xHH2x")  # their table's offset, the size of an entry, and their count
_BUNDLE_COUNT, _BUNDLE_ENTRY = struct.Struct("<24xQ"), struct.Struct("<3Q")


def _read_image(program: Program, address: int) -> bytes:
    """HIP is given no length, and works it out from the image's own tables."""
    if program.read(address, len(elf.MAGIC)) == elf.MAGIC:
        offset, entry_size, count = _ELF_SECTIONS.unpack(program.read(address, _ELF_SECTIONS.size))
        return program.read(address, offset + entry_size * count)
    header = program.read(address, _BUNDLE_COUNT.size)
    require(header.startswith(bundle.MAGIC))
    end, entry = 0, address + len(header)
    for _ in range(*_BUNDLE_COUNT.unpack(header)):
        offset, size, name_size = _BUNDLE_ENTRY.unpack(program.read(entry, _BUNDLE_ENTRY.size))
        end, entry = max(end, offset + size), entry + _BUNDLE_ENTRY.size + name_size
    return program.read(address, end)


def _load(thread: Thread, handle: Pointer, image: bytes) -> None:
    device = thread.device
    features = set(device.properties.gcnArchName.decode().split(":"))
    try:
        fitting = (code for code in bundle.read_code_objects(image) if set(code.target_id.split(":")) <= features)
        handle.set(Module(device, present(next(fitting, None), hip.hipErrorNoBinaryForGpu)).handle)
    except (CodeObjectError, DeviceError):
        raise HipError(hip.hipErrorInvalidImage) from None


def hipModuleLoadData(thread: Thread, handle: Pointer, address: int) -> None:
    require(handle and address)
    try:
        image = _read_image(thread.program, address)
    except HipError:
        raise HipError(hip.hipErrorInvalidImage) from None
    _load(thread, handle, image)


def hipModuleLoad(thread: Thread, handle: Pointer, name: Pointer) -> None:
    try:
        image = Path(thread.program.path(name.address)).read_bytes()
    except OSError:
        raise HipError(hip.hipErrorFileNotFound) from None
    _load(thread, handle, image)


def hipModuleUnload(thread: Thread, module: Module) -> None:
    for owned in (module, *module.functions.values()):
        owned.destroy()
    for variable in module.variables.values():
        thread.allocations.release(variable)
    module.device.gpu.memory.free(module.image.base)


def _name(thread: Thread, name: Pointer) -> str:
    text = thread.program.text(name.address)
    require(text)
    return text


def hipModuleGetFunction(thread: Thread, handle: Pointer, module: Module, name: Pointer) -> None:
    symbol = _name(thread, name)
    if symbol not in module.functions:
        try:
            module.functions[symbol] = Function(module, symbol)
        except (CodeObjectError, DeviceError):
            raise HipError(hip.hipErrorNotFound) from None
    handle.set(module.functions[symbol].handle)


def hipModuleGetGlobal(thread: Thread, address: Pointer, size: Pointer, module: Module, name: Pointer) -> None:
    symbol = _name(thread, name)
    require(address or size)
    if symbol not in module.variables:
        require(symbol in module.image.symbols, hip.hipErrorNotFound)
        found = module.image.symbol(symbol)
        require(found.type == elf.SYMBOL_OBJECT and not found.is_local, hip.hipErrorNotFound)
        start = module.image.base + found.address
        storage = Storage(found.size, within=module.device.gpu.memory.view(start, found.size))
        module.variables[symbol] = Allocation(Kind.VARIABLE, module.device.index, start, storage)
        if found.size:
            thread.allocations.add(module.variables[symbol])
    address.set_if_given(module.variables[symbol].address)
    size.set_if_given(module.variables[symbol].size)


def hipFuncGetAttribute(thread: Thread, value: Pointer, attribute: int, function: Function) -> None:
    info, module = function.info, function.module
    properties = module.device.properties
    version = 10 * properties.major + properties.minor
    variable_bytes = sum(variable.size for variable in module.code.variables.values())
    answers = {
        hip.HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: info.max_block,
        hip.HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: info.shared_bytes,
        hip.HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: variable_bytes - 1,  # for the byte that hipcc adds to each module
        hip.HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: info.scratch_bytes,
        hip.HIP_FUNC_ATTRIBUTE_NUM_REGS: info.vector_registers,
        hip.HIP_FUNC_ATTRIBUTE_PTX_VERSION: version,
        hip.HIP_FUNC_ATTRIBUTE_BINARY_VERSION: version,
        hip.HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA: 0,
        hip.HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: properties.sharedMemPerBlock - info.shared_bytes,
        hip.HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: 0,
    }
    value.set(present(answers.get(attribute)))


def _run(function: Function, sizes: list[int], arguments: bytes, *, cooperative: bool) -> KernelRun:
    grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes = sizes
    grid, block = (grid_x, grid_y, grid_z), (block_x, block_y, block_z)
    return KernelRun(function, grid, block, shared_bytes, arguments, cooperative)


def hipModuleLaunchKernel(thread: Thread, function: Function, *rest: Any) -> None:
    *sizes, stream, pointers, extra = rest
    arguments = function.read_arguments(thread.program, pointers.address, extra.address)
    run = _run(function, sizes, arguments, cooperative=False)
    require(all(map(operator.le, run.grid, MAX_GRID)))
    run.check(stream.device)
    if is_capturing(stream):
        capture(stream, Operation(hip.hipGraphNodeTypeKernel, run, is_packed=bool(extra)))
    else:
        stream.enqueue(run)


def hipModuleLaunchCooperativeKernel(thread: Thread, function: Function, *rest: Any) -> None:
    """HIP does not capture it."""
    *sizes, stream, pointers = rest
    run = _run(function, sizes, function.read_arguments(thread.program, pointers.address, 0), cooperative=True)
    run.check(stream.device)
    stream.enqueue(run)


def hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    thread: Thread, blocks: Pointer, function: Function, block: int, shared_bytes: int, flags: int = 0
) -> None:
    require(block > 0 and flags <= 1)
    blocks.set(function.occupancy(block, shared_bytes).blocks_per_multiprocessor if block <= MAX_BLOCK_THREADS else 0)


def hipModuleOccupancyMaxPotentialBlockSize(
    thread: Thread, grid: Pointer, block: Pointer, function: Function, shared_bytes: int, limit: int, flags: int = 0
) -> None:
    require(flags <= 1)
    occupancy = function.occupancy(limit if 0 < limit <= MAX_BLOCK_THREADS else MAX_BLOCK_THREADS, shared_bytes)
    grid.set(occupancy.blocks_per_grid)
    block.set(occupancy.best_block)


hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
hipModuleOccupancyMaxPotentialBlockSizeWithFlags = hipModuleOccupancyMaxPotentialBlockSize
