"""Reads a code object's two descriptions of itself: AMD's MessagePack note, and ours where it has one.

The keys are those of "Code Object V3 and Above Metadata" in LLVM's AMDGPU usage guide. An object linked from several
parts has several notes of each kind.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgpack

from ptxc.errors import CodeObjectError
from ptxc.objects import elf, note
from ptxc.objects.contents import Contents, KernelInfo, Names, Parameter, VariableInfo, guess_source_name, untyped
from ptxc.objects.occupancy import waves_per_simd
from ptxc.targets import TARGETS

_MACHINE_AMDGPU, _MACHINE_CUDA = 224, 190
_MACHINE_FIELD = slice(18, 20)
_OS_ABI_HSA = 64
_VERSIONS = range(4, 7)  # the ELF ABI version is two less
_AMD_NOTE = ("AMDGPU", 32)
_TARGET = re.compile(r"amdgcn-amd-amdhsa-\w*-(gfx[\w:+-]+)", re.ASCII)
_PARAMETER_TYPE = re.compile(r"(?:[usbf]|[bt]f|u?e\dm)\d+(?:x\d)?|pred|bool|pointer|bytes")
_PLUMBING = ("__hip_cuid_", note.POINTER_PREFIX)
_MAX_ARGUMENT_BYTES = 2**20  # far more than any runtime takes: only damage gives more


class Metadata(NamedTuple):
    target_id: str  # the architecture with any feature suffixes: "gfx90a:xnack-"
    version: int
    producer: str | None
    contents: Contents


def read_metadata(data: bytes) -> Metadata:
    file = elf.Elf(data)
    version = _check_header(file)
    notes = list(file.notes())
    ours = [note.decode_note(found.payload) for found in notes if found[:2] == (note.OWNER, note.TYPE)]
    try:
        theirs = [msgpack.unpackb(found.payload) for found in notes if found[:2] == _AMD_NOTE]
        if not theirs:
            raise elf.damaged("it has no AMDGPU metadata note")
        if not (target := _TARGET.fullmatch(_text(theirs[0]["amdhsa.target"]))):
            raise elf.damaged("its metadata names no AMD GPU")
        target_id = target[1]
        described = _merged(ours, "kernels")
        compiled_as = {_text(name): symbol for symbol, one in described.items() for name in one.get("compiled_as", ())}
        kernels = Names("kernel", _kernels(theirs, described, target_id.partition(":")[0]), compiled_as)
        if missing := described.keys() - set(kernels):
            raise elf.damaged(f"its metadata lacks the kernel `{min(missing)}`")
        variables = Names("variable", _variables(file, _merged(ours, "variables")))
        producer = _text(ours[0]["producer"]) if ours else None
    except CodeObjectError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, ZeroDivisionError, msgpack.UnpackException) as error:
        raise elf.damaged(f"its metadata cannot be read ({type(error).__name__}: {error})") from None
    return Metadata(target_id, version, producer, Contents(kernels, variables))


def is_for_amd_gpu(data: bytes) -> bool:
    """From the header alone, so that a damaged code object is still called one."""
    return data.startswith(elf.MAGIC) and int.from_bytes(data[_MACHINE_FIELD], "little") == _MACHINE_AMDGPU


def _check_header(file: elf.Elf) -> int:
    if file.machine == _MACHINE_CUDA:
        raise CodeObjectError("this is an NVIDIA cubin, not an AMD code object: compile its PTX or CUDA source")
    if file.machine != _MACHINE_AMDGPU or file.os_abi != _OS_ABI_HSA:
        raise CodeObjectError("this is an ELF file, but not a code object for AMD's HSA runtime")
    if file.type != elf.SHARED_OBJECT:
        raise CodeObjectError("this AMDGPU object has not been linked: `ld.lld -shared` makes a code object of it")
    version: int = file.abi_version + 2
    if version not in _VERSIONS:
        raise CodeObjectError(f"this is a version {version} code object; ptxc reads {_VERSIONS[0]} to {_VERSIONS[-1]}")
    return version


def _merged(notes: list[dict[str, Any]], key: str) -> dict[str, Any]:
    return {symbol: entry for content in notes for symbol, entry in content[key].items()}


def _kernels(theirs: list[dict[str, Any]], ours: Mapping[str, Any], arch: str) -> Iterator[KernelInfo]:
    target = TARGETS.get(arch)
    for content in theirs:
        for entry in content.get("amdhsa.kernels", ()):
            kernel = _kernel(entry, ours.get(entry[".name"], {}))
            yield kernel._replace(occupancy=waves_per_simd(kernel, target)) if target else kernel


def _kernel(theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> KernelInfo:
    symbol = _text(theirs[".name"])
    _text(theirs[".symbol"])  # a loader finds the kernel by it
    required = ours.get("required_block") or theirs.get(".reqd_workgroup_size")
    if required:
        x, y, z = map(_count, required)
    return KernelInfo(
        symbol=symbol,
        source_name=_text(ours.get("source_name") or guess_source_name(symbol)),
        parameters=_parameters(theirs, ours),
        max_block=_count(theirs[".max_flat_workgroup_size"]),
        required_block=(x, y, z) if required else None,
        shared_bytes=_count(theirs[".group_segment_fixed_size"]),
        scratch_bytes=_count(theirs[".private_segment_fixed_size"]),
        dynamic_stack=bool(theirs.get(".uses_dynamic_stack")),
        vector_registers=_count(theirs[".vgpr_count"]),
        scalar_registers=_count(theirs[".sgpr_count"]),
        vector_spills=_count(theirs.get(".vgpr_spill_count", 0)),
        scalar_spills=_count(theirs.get(".sgpr_spill_count", 0)),
        wave_size=_count(theirs[".wavefront_size"]),
        reports=bool(ours.get("reports")),
    )


def _parameters(theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> tuple[Parameter, ...]:
    if "parameters" in ours:
        found = [
            Parameter(_text(entry["name"]), _text(entry["type"]), _count(entry["offset"]), _count(entry["size"]))
            for entry in ours["parameters"]
        ]
    else:
        explicit = [entry for entry in theirs.get(".args", ()) if not entry[".value_kind"].startswith("hidden_")]
        found = [_foreign_parameter(entry, index) for index, entry in enumerate(explicit)]
    limit = min(_count(theirs[".kernarg_segment_size"]), _MAX_ARGUMENT_BYTES)
    if not all(_PARAMETER_TYPE.fullmatch(parameter.type) for parameter in found):
        raise elf.damaged(f"a parameter of `{theirs['.name']}` has no known type")
    every = [_foreign_parameter(entry, index) for index, entry in enumerate(theirs.get(".args", ()))]  # hidden ones too
    if any(parameter.offset + parameter.size > limit for parameter in (*found, *every)):
        raise elf.damaged(f"a parameter of `{theirs['.name']}` lies outside its argument buffer")
    return tuple(found)


def _foreign_parameter(entry: Mapping[str, Any], index: int) -> Parameter:
    size = _count(entry[".size"])
    kind = "pointer" if _text(entry[".value_kind"]) == "global_buffer" else untyped(size)
    return Parameter(_text(entry.get(".name", f"param_{index}")), kind, _count(entry[".offset"]), size)


def _variables(file: elf.Elf, ours: Mapping[str, Any]) -> Iterator[VariableInfo]:
    for symbol in file.symbols():
        is_exported_data = symbol.type == elf.SYMBOL_OBJECT and symbol.section and not symbol.is_local
        if is_exported_data and not symbol.name.endswith(".kd") and not symbol.name.startswith(_PLUMBING):
            entry = ours.get(symbol.name, {})
            source_name = _text(entry.get("source_name") or guess_source_name(symbol.name))
            space, managed = _text(entry.get("space", "global")), bool(entry.get("managed"))
            addresses = tuple(
                (_text(holder), _count(at), int(added)) for holder, at, added in entry.get("addresses", ())
            )
            yield VariableInfo(symbol.name, source_name, symbol.size, space, managed, addresses)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not text")
    return value


def _count(value: object) -> int:
    if not isinstance(value, int) or value < 0:
        raise TypeError(f"{value!r} is not a count")
    return value
