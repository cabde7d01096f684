"""NVRTC behind nvcc's command line: `python nvrtc.py LIBRARY ARGUMENT... SOURCE`.

It runs as a process of its own, which a time limit can end, and so it imports nothing from ptxc.
"""

from __future__ import annotations

import argparse
import ctypes
import glob
import os
import re
import sys
from collections.abc import Sequence

_PATTERNS = ("lib*/libnvrtc.so*", "bin/nvrtc64_*_0.dll", "bin/*/nvrtc64_*_0.dll")
_INCLUDE = re.compile(r'^\s*#\s*(?:include|define\s+\w+)\s*[<"]([^>"\n]+)', re.MULTILINE)
_INTEGERS = "".join(
    f"typedef signed {type} int{bits}_t; typedef unsigned {type} uint{bits}_t;\n"
    for type, bits in (("char", 8), ("short", 16), ("int", 32), ("long", 64))
)
# NVRTC has no C library, but declares by itself what kernels use of these headers.
_C_HEADERS = {
    "stdint.h": f"#pragma once\n{_INTEGERS}typedef long intptr_t; typedef unsigned long uintptr_t;\n",
    "cstdint": "#include <stdint.h>\n",
    **dict.fromkeys(("assert.h", "math.h", "stddef.h", "stdio.h", "stdlib.h", "string.h"), ""),
    **dict.fromkeys(("cassert", "cmath", "cstddef", "cstdio", "cstdlib", "cstring", "cuda.h", "cuda_runtime.h"), ""),
}


def find_library(toolkits: Sequence[str]) -> str | None:
    """In NVIDIA's wheels, or else in a toolkit."""
    wheels = [found for folder in sys.path for found in glob.glob(os.path.join(glob.escape(folder), "nvidia", "*"))]
    for folder in (*sorted(wheels), *toolkits):
        for pattern in _PATTERNS:
            if found := sorted(glob.glob(os.path.join(glob.escape(folder), pattern))):
                return found[0]
    return None


def _strings(texts: Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(texts))(*map(os.fsencode, texts))


def _result(library: ctypes.CDLL, program: ctypes.c_void_p, what: str) -> bytes:
    size = ctypes.c_size_t()
    library[f"nvrtcGet{what}Size"](program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value + 1)
    library[f"nvrtcGet{what}"](program, buffer)
    return buffer.value


def _load(path: str) -> ctypes.CDLL:
    # NVRTC opens its companion by bare name, which works from a wheel only once it is loaded.
    for companion in glob.glob(os.path.join(glob.escape(os.path.dirname(path)), "*nvrtc-builtins*")):
        if ".alt" not in companion and not companion.endswith(".a"):
            ctypes.CDLL(companion)
    return ctypes.CDLL(path)


def _parse(arguments: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
    """The files, and the options that NVRTC shares with nvcc."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for nvcc_only in ("-ptx", "-MD", "--expt-relaxed-constexpr", "--extended-lambda"):
        parser.add_argument(nvcc_only, action="store_true")
    for with_file in ("-MF", "-o", "-include"):
        parser.add_argument(with_file)
    return parser.parse_known_args(arguments)


def _included(source: str, definitions: str, folders: Sequence[str]) -> list[str]:
    """Every file that an #include could reach, whatever its conditions: NVRTC does not say what it read."""
    found, visited = [source, definitions], set()
    for path in found:  # it grows
        if (place := (os.path.realpath(os.path.dirname(path)), os.path.basename(path))) in visited:
            continue
        visited.add(place)
        with open(path, errors="surrogateescape") as file:
            names = _INCLUDE.findall(file.read())
        candidates = (os.path.join(folder, name) for name in names for folder in (os.path.dirname(path), *folders))
        found += [path for path in dict.fromkeys(filter(os.path.isfile, candidates)) if path not in found]
    return found


def main(arguments: Sequence[str]) -> int:
    path, source = arguments[0], arguments[-1]
    files, options = _parse(arguments[1:-1])
    folders = [option.removeprefix("-I") for option in options if option.startswith("-I")]
    headers = os.path.join(os.path.dirname(os.path.dirname(path)), "include")
    options += [f"--pre-include={files.include}", f"-I{headers}", f"-I{os.path.join(headers, 'cccl')}"]
    with open(files.MF, "w", errors="surrogateescape") as rule:
        read = _included(source, files.include, folders)
        rule.write("output: " + " ".join(name.replace(" ", "\\ ") for name in read))
    library, program = _load(path), ctypes.c_void_p()
    with open(source, "rb") as file:
        names, texts = _strings(list(_C_HEADERS)), _strings(list(_C_HEADERS.values()))
        status = library.nvrtcCreateProgram(ctypes.byref(program), file.read(), b"source.cu", len(names), texts, names)
    if status or library.nvrtcCompileProgram(program, len(options), _strings(options)):
        sys.stdout.buffer.write(_result(library, program, "ProgramLog"))
        return 1
    with open(files.o, "wb") as output:
        output.write(_result(library, program, "PTX"))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
