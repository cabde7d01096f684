"""Reads and edits the registration of device code, in the LLVM text of the host pass."""

from __future__ import annotations

import re

_IMAGE = re.compile(r'^(@\S+ = private [\w ]*constant) .*, section "(?:\.nv_fatbin|__nv_relfatbin)"', re.MULTILINE)
_STRING = re.compile(r'^(@\d+) = private unnamed_addr constant \[\d+ x i8\] c"(.*)\\00"', re.MULTILINE)
_KERNEL = re.compile(r"^  \S+ = call i32 @__cudaRegisterFunction\(.*, ptr (@\d+), i32 -1,", re.MULTILINE)
_VARIABLE = re.compile(r"^  call void @__cudaRegisterVar\(.*, ptr (@\d+), i32 \d, i64", re.MULTILINE)
_LINKED_BINARY = re.compile(r"(@__cudaRegisterLinkedBinary|@__fatbinwrap)\w+")
_STUB_PREFIX = "__device_stub__"
_STUB_SYMBOL = rf"(?:_Z\w*?)?{_STUB_PREFIX}\w*"
_STUB = re.compile(rf"(?<=[@$]){_STUB_SYMBOL}")
_NAME_LENGTH = re.compile(r"N?L?(\d+)")
_MERGED_VARIABLE = re.compile(r"^(@\S+ = internal .*), comdat(?=,|$)", re.MULTILINE)
_MERGED_STUB = re.compile(
    rf"^define (?:linkonce|weak)_odr ((?:dso_local |hidden |protected )*)void @({_STUB_SYMBOL})(\(.*?) comdat\b",
    re.MULTILINE,
)
_ESCAPE = re.compile(rb"\\([0-9A-F]{2})")


def registered_kernels(llvm: str) -> list[str]:
    """Their symbols in device code."""
    return _names(_KERNEL, llvm)


def registered_symbols(llvm: str) -> list[str]:
    return [*_names(_KERNEL, llvm), *_names(_VARIABLE, llvm)]


def _names(registration: re.Pattern[str], llvm: str) -> list[str]:
    strings = dict(_STRING.findall(llvm))
    escaped = (strings[name].encode() for name in registration.findall(llvm))
    return [_ESCAPE.sub(lambda byte: bytes.fromhex(byte[1].decode()), name).decode() for name in escaped]


def with_image(llvm: str, image: bytes) -> str:
    """In a section of ptxc's own, which tools for NVIDIA's fat binaries pass by."""
    data = f'[{len(image)} x i8] c"\\' + image.hex("\\") + '"'
    return _IMAGE.sub(lambda found: f'{found[1]} {data}, section ".ptxc_image"', llvm, count=1)


def with_early_registration(llvm: str) -> str:
    """clang would register a file's kernels after its static objects are constructed, which may launch them."""
    return llvm.replace("{ i32 65535, ptr @__cuda_module_ctor,", "{ i32 101, ptr @__cuda_module_ctor,")


def with_own_runtime(llvm: str) -> str:
    """NVIDIA's runtime could not read the image, so it must not link."""
    return llvm.replace("@__cudaRegisterFatBinaryEnd(", "@ptxc_needs_its_own_cudart(")


def registration_function(unit: str) -> str:
    """What an object with relocatable device code calls, and the device link defines."""
    return f"__cudaRegisterLinkedBinary_{unit}"


def with_unit(llvm: str, unit: str) -> str:
    """clang names that function, and what it passes, after the file alone, which two folders may share."""
    return _LINKED_BINARY.sub(rf"\1_{unit}", llvm)


def with_own_variables(llvm: str) -> str:
    """clang makes a template's device variable private to its file, yet leaves it for the linker to merge."""
    return _MERGED_VARIABLE.sub(r"\1", llvm)


def with_own_stubs(llvm: str) -> str:
    """A file launches its own copy of a template's kernel, which sees that file's variables.

    The stub's symbol stays, for files that only declare the kernel.
    """
    merged = {stub: visibility for visibility, stub, _ in _MERGED_STUB.findall(llvm)}
    llvm = _MERGED_STUB.sub(r"define internal void @\2\3", llvm)
    llvm = re.sub(rf"@({_STUB_SYMBOL})", lambda found: f"{found[0]}.own" if found[1] in merged else found[0], llvm)
    return llvm + "".join(f"@{stub} = weak {merged[stub]}alias void (), ptr @{stub}.own\n" for stub in merged)


def with_nvccs_stub_names(llvm: str) -> str:
    """A kernel's launch stub takes the kernel's own symbol, by which a file that g++ compiled may refer to it."""
    return _STUB.sub(lambda found: _kernel_symbol(found[0]), llvm)


def _kernel_symbol(stub: str) -> str:
    if stub.startswith(_STUB_PREFIX):
        return stub.removeprefix(_STUB_PREFIX)
    position = len("_Z")
    while name := _NAME_LENGTH.match(stub, position):  # past each namespace
        length = int(name[1])
        if stub.startswith(_STUB_PREFIX, name.end()):
            return f"{stub[: name.start(1)]}{length - len(_STUB_PREFIX)}{stub[name.end() + len(_STUB_PREFIX) :]}"
        position = name.end() + length
    return stub
