"""Machine code to text, by LLVM's disassembler.

Where AMD's `rocm-llvm-python` wheel exists (Linux x86-64), its C library is called through ctypes, which loads far
sooner than the wheel's own bindings. Elsewhere, or when PTXC_OBJDUMP names one, `llvm-objdump` does the same job.
"""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptxc.errors import ToolchainError
from ptxc.objects import elf
from ptxc.objects.code_object import CodeObject
from ptxc.support import forks, processes
from ptxc.targets import Target, find_target

LONGEST_INSTRUCTION = 20
_EXECUTABLE = 4  # the section flag
_OBJDUMP_NAMES = ("llvm-objdump-22", "llvm-objdump")
_OBJDUMP_SECONDS = 600
_OBJDUMP_LINE = re.compile(r"^\t(\w.*?)\s*// ([0-9A-F]+):((?: [0-9A-F]{8})+)", re.MULTILINE)
_lock = forks.new_lock()  # an LLVM context serves one call at a time


class Decoded(NamedTuple):
    text: str
    encoding: bytes


class Disassembler:
    """Decodes the instructions of one code object, by address."""

    def __init__(self, file: elf.Elf, target: Target, wave_size: int | None = None) -> None:
        self._file = file
        self._arch = target.name
        self._code = [section for section in file.sections if section.flags & _EXECUTABLE]
        features = [f"+wavefrontsize{wave_size or target.wave_size}"]
        if target.generation >= 11:
            features.append("+real-true16")  # the hardware always reads a 16-bit operand's top bit as "high half"
        self._features = ",".join(features)
        self._in_process = not os.environ.get("PTXC_OBJDUMP") and _library() is not None

    def decode(self, address: int) -> Decoded | None:
        """The instruction at this address, or None where there is none."""
        for section in self._code:
            if 0 <= address - section.address < section.size:
                if not self._in_process:
                    return self._listing.get(address)
                start = section.offset + address - section.address
                end = min(start + LONGEST_INSTRUCTION, section.offset + section.size)
                return _decode_in_process(self._file.data[start:end], self._arch, self._features)
        return None

    def instructions(self, start: int, end: int) -> Iterator[tuple[int, Decoded]]:
        while start < end:
            decoded = self.decode(start) or Decoded("<not an instruction>", bytes(4))
            yield start, decoded
            start += len(decoded.encoding)

    @functools.cached_property
    def _listing(self) -> dict[int, Decoded]:
        text = _run_objdump(self._file.data, self._arch, self._features)
        return {
            int(address, 16): Decoded(instruction, b"".join(bytes.fromhex(word)[::-1] for word in words.split()))
            for instruction, address, words in _OBJDUMP_LINE.findall(text)
        }


def disassemble_text(hsaco: bytes, symbols: Sequence[str] | None = None) -> str:
    """A listing of the named functions, or of all."""
    file = elf.Elf(hsaco)
    disassembler = Disassembler(file, find_target(CodeObject(hsaco).arch))
    functions = [symbol for symbol in file.symbols() if symbol.type == elf.SYMBOL_FUNCTION and symbol.section]
    listings = []
    for function in sorted(functions, key=lambda symbol: symbol.address):
        if symbols is None or function.name in symbols:
            if function.size > len(hsaco):
                raise elf.damaged(f"the function `{function.name}` is larger than the file")
            body = disassembler.instructions(function.address, function.address + function.size)
            lines = [f"  {address:6x}  {_with_target(decoded.text, address)}\n" for address, decoded in body]
            listings.append(f"{function.name}:\n{''.join(lines)}")
    return "\n".join(listings)


def describe_disassembler() -> str:
    """The path of the library or program that will be used."""
    path = _library_path()
    return path if path and not os.environ.get("PTXC_OBJDUMP") else _find_objdump()


def _with_target(text: str, address: int) -> str:
    if branch := re.fullmatch(r"s_c?branch\w* (\d+)", text):
        words = (int(branch[1]) ^ 0x8000) - 0x8000
        return f"{text}  ; to {address + 4 + 4 * words:x}"
    return text


def _library_path() -> str | None:
    package = importlib.util.find_spec("rocm")
    folders = package.submodule_search_locations if package else None
    paths = (os.path.join(folder, "llvm", "librocmllvm.so") for folder in folders or ())
    return next(filter(os.path.isfile, paths), None)


@functools.cache
def _library() -> ctypes.CDLL | None:
    path = _library_path()
    if path is None:
        return None
    try:
        library = ctypes.CDLL(path)
    except OSError as error:
        raise ToolchainError(f"LLVM's disassembler does not load: {error}") from error
    for part in ("TargetInfo", "TargetMC", "Disassembler"):
        library[f"LLVMInitializeAMDGPU{part}"]()
    text, pointer, number = ctypes.c_char_p, ctypes.c_void_p, ctypes.c_uint64
    library.LLVMCreateDisasmCPUFeatures.argtypes = [text, text, text, pointer, ctypes.c_int, pointer, pointer]
    library.LLVMCreateDisasmCPUFeatures.restype = pointer
    library.LLVMDisasmInstruction.argtypes = [pointer, text, number, number, text, ctypes.c_size_t]
    library.LLVMDisasmInstruction.restype = ctypes.c_size_t
    return library


@functools.cache
def _context(library: ctypes.CDLL, arch: str, features: str) -> int:
    context: int | None = library.LLVMCreateDisasmCPUFeatures(
        b"amdgcn-amd-amdhsa", arch.encode(), features.encode(), None, 0, None, None
    )
    if not context:
        raise ToolchainError(f"LLVM's disassembler does not know {arch}")
    return context


def _decode_in_process(code: bytes, arch: str, features: str) -> Decoded | None:
    text = ctypes.create_string_buffer(256)
    with _lock:
        library = _library()
        assert library is not None
        size = library.LLVMDisasmInstruction(_context(library, arch, features), code, len(code), 0, text, len(text))
    return Decoded(text.value.decode().strip(), code[:size]) if size else None


def _find_objdump() -> str:
    chosen = os.environ.get("PTXC_OBJDUMP")
    for name in (chosen,) if chosen else _OBJDUMP_NAMES:
        if path := shutil.which(name):
            return path
    if chosen:
        raise ToolchainError(f"PTXC_OBJDUMP names `{chosen}`, which is not a program")
    raise ToolchainError(
        "simulating and disassembling need `llvm-objdump` (LLVM 22 or newer) on this platform: "
        "put it on PATH, or name it in PTXC_OBJDUMP"
    )


def _run_objdump(image: bytes, arch: str, features: str) -> str:
    program = _find_objdump()
    with processes.scratch_folder() as folder:
        path = os.path.join(folder, "code.hsaco")
        with open(path, "wb") as file:
            file.write(image)
        command = [program, "--disassemble", "--disassemble-zeroes", f"--mcpu={arch}", f"--mattr={features}", path]
        try:
            finished = processes.run(command, timeout=_OBJDUMP_SECONDS)
        except TimeoutError as error:
            raise ToolchainError(f"{program} failed: {error}") from None
    if finished.status:
        raise ToolchainError(f"{program} failed: {finished.messages.strip()}")
    return finished.output.decode(errors="replace")
