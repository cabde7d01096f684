"""AMD's compilers, given the same CUDA source as HIP: hipRTC in this process, and clang as a command.

ROCM_PATH names a ROCm installation, of which only hipRTC and the device libraries are used. PEER_CLANG names the
clang, which should have the same LLVM as ptxc; the default is `clang-22` on PATH.
"""

from __future__ import annotations

import ctypes
import functools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from ptxc.conformance.trial import Program
from ptxc.targets import find_target

# What a port to HIP changes. hipRTC's own header declares everything else that these includes would. Warp functions
# become HIP's plain ones, which are cheaper than its `_sync` ones, at CUDA's width.
_BUILT_IN_INCLUDE = re.compile(
    r"^#include <(?:c?math(?:\.h)?|c?stdint(?:\.h)?|cuda_(?:fp16|runtime)\.h|cooperative_groups\.h)>", re.MULTILINE
)
_PORT = """
#define INFINITY __builtin_inff()
#define M_SQRT1_2 0.70710678118654752440
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#define PORT_SHUFFLE(name) template <class T> __device__ T name##_sync(unsigned, T value, int lane, int width = 32) \\
    { return name(value, lane, width); }
PORT_SHUFFLE(__shfl) PORT_SHUFFLE(__shfl_up) PORT_SHUFFLE(__shfl_down) PORT_SHUFFLE(__shfl_xor)
__device__ inline unsigned __ballot_sync(unsigned, int vote) {
    return __ballot(vote) >> (warpSize == 64 ? __lane_id() & 32 : 0);
}
__device__ inline __half2 __hmax2(__half2 a, __half2 b) { return __half2(__hmax(a.x, b.x), __hmax(a.y, b.y)); }
__device__ inline void __syncwarp(unsigned = 0) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#undef warpSize
#define warpSize 32
#line 1
"""


class PeerMissing(Exception):
    """The peer is not installed."""


class PeerRefused(Exception):
    """The peer does not compile this source. The message is its first error."""


def as_hip(program: Program) -> str:
    return _PORT + _BUILT_IN_INCLUDE.sub("", program.text)


def _arguments(program: Program) -> list[str]:
    defines = program.options.get("defines", ())
    if isinstance(defines, dict):
        defines = [name if value is None else f"{name}={value}" for name, value in defines.items()]
    folders = [Path(program.path).parent, *program.options.get("include_dirs", ())]
    return [
        *("-O3", "-w", f"-std={program.options.get('std', 'c++17')}"),
        *(f"-D{define}" for define in defines),
        *(f"-I{folder}" for folder in folders),
        *(["-ffast-math"] if program.options.get("fast_math") else []),
        *([] if program.options.get("fmad", True) else ["-ffp-contract=off"]),
    ]


def _refusal(log: str) -> PeerRefused:
    first = re.search(r"error: (.*)", log)
    return PeerRefused(first[1] if first else log.strip())


def _rocm() -> Path:
    return Path(os.environ.get("ROCM_PATH", "/opt/rocm"))


def _library(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(_rocm() / "lib" / name))
    except OSError as error:
        raise PeerMissing(f"{error}; set ROCM_PATH to a ROCm installation that has hipRTC") from None


class HipRtc:
    def __init__(self) -> None:
        os.environ["AMD_COMGR_CACHE"] = "0"
        self._api = _library("libhiprtc.so")
        release = re.search(r"\.so\.(\d+\.\d+)", (_rocm() / "lib" / "libhiprtc.so").resolve().name)
        self.name = f"hipRTC {release[1]}" if release else "hipRTC"

    def compile(self, program: Program, arch: str) -> bytes:
        """A code object."""
        api, handle = self._api, ctypes.c_void_p()
        if status := api.hiprtcCreateProgram(ctypes.byref(handle), as_hip(program).encode(), b"k.hip", 0, None, None):
            raise PeerMissing(f"hiprtcCreateProgram gave error {status}")
        try:
            words = [word.encode() for word in (f"--offload-arch={arch}", *_arguments(program))]
            if api.hiprtcCompileProgram(handle, len(words), (ctypes.c_char_p * len(words))(*words)):
                raise _refusal(self._fetch(handle, "hiprtcGetProgramLog").decode(errors="replace"))
            return self._fetch(handle, "hiprtcGetCode")
        finally:
            api.hiprtcDestroyProgram(ctypes.byref(handle))

    def _fetch(self, handle: ctypes.c_void_p, getter: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(self._api, f"{getter}Size")(handle, ctypes.byref(size))
        data = ctypes.create_string_buffer(size.value)
        getattr(self._api, getter)(handle, data)
        return data.raw


class Clang:
    def __init__(self) -> None:
        wanted = os.environ.get("PEER_CLANG", "clang-22")
        if not (program := shutil.which(wanted)):
            raise PeerMissing(f"there is no `{wanted}`; set PEER_CLANG to a clang with the AMDGPU target")
        bitcode = next(_rocm().glob("**/amdgcn/bitcode/ocml.bc"), None)
        if bitcode is None:
            raise PeerMissing(f"{_rocm()} has no device libraries; set ROCM_PATH to a ROCm installation")
        self._program, self._bitcode = program, bitcode.parent
        self._scratch = tempfile.TemporaryDirectory(prefix="ptxc-benchmark-")
        self._folder = Path(self._scratch.name)
        (self._folder / "hip.h").write_bytes(_hip_declarations())

    @functools.cached_property
    def name(self) -> str:
        return "clang " + subprocess.check_output([self._program, "-dumpversion"], text=True).strip()

    def command(self, program: Program, arch: str, output: Path) -> list[str]:
        """Valid until the next call, which writes another source in its place."""
        source = self._folder / "k.hip"
        source.write_text(as_hip(program))
        return [
            *(self._program, "-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output", f"--offload-arch={arch}"),
            *("-nogpuinc", "-D__HIPCC_RTC__", f"-D__AMDGCN_WAVEFRONT_SIZE={find_target(arch).wave_size}"),
            *(f"--rocm-device-lib-path={self._bitcode}", "-mcode-object-version=5"),
            *("-include", str(self._folder / "hip.h"), *_arguments(program), str(source), "-o", str(output)),
        ]

    def compile(self, program: Program, arch: str) -> bytes:
        """A code object."""
        output = self._folder / "k.hsaco"
        finished = subprocess.run(self.command(program, arch, output), capture_output=True, text=True)
        if finished.returncode:
            raise _refusal(finished.stderr)
        return output.read_bytes()


def _hip_declarations() -> bytes:
    library = _library("libhiprtc-builtins.so")
    start = ctypes.addressof(ctypes.c_char.in_dll(library, "__hipRTC_header"))
    return ctypes.string_at(start, ctypes.c_uint.in_dll(library, "__hipRTC_header_size").value).rstrip(b"\0")
