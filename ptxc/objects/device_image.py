"""The bytes that a program carries for one module: its code object for each GPU, and the PTX for any other.

All that the C runtime needs of a code object's notes is laid out here, so that it parses neither JSON nor MessagePack.
docs/runtime-internals.md has the format, and `native/cudart/image.h` the same records in C.
"""

from __future__ import annotations

import json
import struct
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ptxc.errors import CodeObjectError
from ptxc.objects.code_object import CodeObject
from ptxc.objects.contents import KernelInfo, VariableInfo
from ptxc.options import Options
from ptxc.targets import LARGEST_DYNAMIC_STACK

MAGIC = b"PTXCIMG\0"
VERSION = 1
# A table is the offset of its first record and their number, and a name the offset of a terminated string.
_HEADER = struct.Struct("<8sIIII2I2I")  # magic, version, size, __CUDA_ARCH__, stack size; codes; source bytes
_CODE = struct.Struct("<I2I2I2I")  # architecture; code object's bytes; kernels; variables
_KERNEL = struct.Struct("<III3IIII2I")  # name, flags, most threads, block, shared, scratch, registers; parameters
_PARAMETER = struct.Struct("<II")  # offset, size
_VARIABLE = struct.Struct("<IIQ2I")  # name, flags, size; the places that hold its address
_ADDRESS = struct.Struct("<IIQq")  # holder's name, 0, offset in it, addend
_REPORTS, _RECURSIVE = 1, 2
_CONSTANT, _MANAGED, _LITERAL = 1, 2, 4
_LITERALS = ("_$_", "$str", "__unnamed_", "__const_$_", "__PRETTY_FUNCTION__", "__func__")  # compilers' own constants
_ALIGNMENT = 8


class Source(NamedTuple):
    """What an image's code was compiled from."""

    ptx: Sequence[tuple[str, str]]  # the name and the text of each file that is linked
    options: Mapping[str, Any]  # keywords of `ptxc.compile`


def pack(codes: Iterable[CodeObject], ptx: Sequence[tuple[str, str]], options: Options) -> bytes:
    """`codes` are what `ptx`, a name and a text for each linked file, gave with these options."""
    image = _Writer(_HEADER.size)
    table = image.table([_code(image, code) for code in codes])
    kept = {name: value for name, value in options._asdict().items() if isinstance(value, int)}  # the rest are CUDA's
    source = image.add(zlib.compress(json.dumps({"ptx": ptx, "options": kept}).encode(), 1))
    if len(image.data) >= 2**32:
        raise CodeObjectError("the device code of one module takes more than 4 GiB")
    fields = MAGIC, VERSION, len(image.data), options.cuda_arch, options.stack_size
    _HEADER.pack_into(image.data, 0, *fields, *table, *source)
    return bytes(image.data)


def source_of(image: bytes) -> Source:
    try:
        magic, version, *_, offset, size = _HEADER.unpack_from(image)
        if magic != MAGIC:
            raise CodeObjectError("this is not a device image of ptxc's")
        if version > VERSION:
            raise CodeObjectError(f"the device image has version {version}, and this ptxc reads {VERSION}: upgrade it")
        content = json.loads(zlib.decompress(image[offset : offset + size]))
        return Source([(name, text) for name, text in content["ptx"]], dict(content["options"]))
    except CodeObjectError:
        raise
    except (struct.error, zlib.error, ValueError, KeyError, TypeError):
        raise CodeObjectError("the device image is damaged") from None


class _Writer:
    def __init__(self, reserved: int) -> None:
        self.data = bytearray(reserved)

    def add(self, data: bytes) -> tuple[int, int]:
        self.data += bytes(-len(self.data) % _ALIGNMENT) + data
        return len(self.data) - len(data), len(data)

    def name(self, text: str) -> int:
        return self.add(text.encode() + b"\0")[0]

    def table(self, records: Sequence[bytes]) -> tuple[int, int]:
        return self.add(b"".join(records))[0], len(records)


def _code(image: _Writer, code: CodeObject) -> bytes:
    """The tables are sorted by name, for a binary search."""
    kernels = image.table([_kernel(image, code.kernels[name]) for name in sorted(code.kernels)])
    variables = image.table([_variable(image, code.variables[name]) for name in sorted(code.variables)])
    return _CODE.pack(image.name(code.arch), *image.add(code.hsaco), *kernels, *variables)


def _kernel(image: _Writer, kernel: KernelInfo) -> bytes:
    is_recursive = kernel.dynamic_stack or kernel.scratch_bytes > LARGEST_DYNAMIC_STACK  # a large stack is a fixed one
    return _KERNEL.pack(
        image.name(kernel.symbol),
        _REPORTS * kernel.reports | _RECURSIVE * is_recursive,
        kernel.max_block,
        *(kernel.required_block or (0, 0, 0)),
        kernel.shared_bytes,
        kernel.scratch_bytes,
        kernel.vector_registers,
        *image.table([_PARAMETER.pack(parameter.offset, parameter.size) for parameter in kernel.parameters]),
    )


def _variable(image: _Writer, variable: VariableInfo) -> bytes:
    places = [_ADDRESS.pack(image.name(holder), 0, offset, addend) for holder, offset, addend in variable.addresses]
    flags = _CONSTANT * (variable.space == "const") | _MANAGED * variable.managed
    flags |= _LITERAL * variable.symbol.startswith(_LITERALS)
    return _VARIABLE.pack(image.name(variable.symbol), flags, variable.size, *image.table(places))
