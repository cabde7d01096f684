"""One CUDA source, through its device pass and its host pass."""

from __future__ import annotations

import hashlib
import os
import re
from concurrent.futures import ThreadPoolExecutor

from ptxc.cc import device_code, host_edits, host_managed, host_pass, openmp, relocatable
from ptxc.cc.host_compiler import HostCompiler
from ptxc.cc.host_flags import for_clang
from ptxc.cc.private_symbols import with_private_symbols
from ptxc.cc.request import Request
from ptxc.cuda.clang import frontend
from ptxc.cuda.nvidia import STAND_IN_MARK
from ptxc.diagnostics import Source, Span
from ptxc.diagnostics.catalog import programs
from ptxc.driver import nvcc_flags
from ptxc.errors import UsageError, refuse
from ptxc.job import Job
from ptxc.options import Options, Program, checked_options
from ptxc.support import processes
from ptxc.support.source_text import check_size, decode, encode, read_bytes

_PER_THREAD = "CUDA_API_PER_THREAD_DEFAULT_STREAM"
# Macros that configure the C++ library or CUDA's headers, and so must precede the precompiled prelude.
_CONFIGURES_HEADERS = re.compile(rf"_[A-Z_]|{_PER_THREAD}\b")
_DEVICE_CODE = re.compile(r"^(?:\.\w+ )?\.(?:entry|global|const)\b", re.MULTILINE)
_ENTRY = re.compile(r"^(?:\.\w+ )?\.entry ([\w$]+)\(", re.MULTILINE)


class CudaSource:
    def __init__(self, path: str, request: Request, compiler: HostCompiler) -> None:
        data = read_bytes(path)
        check_size(len(data), path)
        self._source, self._request = Source(path, decode(data, path) if data else ""), request
        self._flags = for_clang(request.host_flags)
        if self._flags.has_openmp and not compiler.program:
            raise UsageError("`-fopenmp` needs g++ and its libgomp, and no C++ compiler was found")
        self._unit = hashlib.sha256(repr((os.path.abspath(path), request.words)).encode()).hexdigest()[:16]
        options = _options(request, compiler.system_headers(request.host_flags), self._unit)
        if os.path.basename(path) == "CMakeCUDACompilerABI.cu":
            options = options._replace(forced_includes=(*options.forced_includes, "ptxc/host/cmake_probe.h"))
        self._host = _job(options, ["-fgpu-rdc"] if request.is_relocatable else [])
        self._device = _job(options, self._flags.device)

    @property
    def dependencies(self) -> list[str]:
        """The user's files that were read so far."""
        return list(dict.fromkeys([self._source.name, *self._device.dependencies, *self._host.dependencies]))

    def preprocessed(self) -> bytes:
        """As the device pass reads it, which is what nvcc shows."""
        return encode(frontend.preprocessed(self._source, self._device))

    def find_dependencies(self) -> None:
        self.preprocessed()
        host_pass.preprocess(self._source, self._host, self._flags)

    def compiled(self, phase: str) -> bytes:
        """What `-ptx`, `-cubin` or `-fatbin` asks for, or else an object."""
        if phase not in ("ptx", "cubin", "fatbin"):
            return self._object()
        ptx = with_private_symbols(self._ptx(), ())  # with no host code, they have the names that nvcc gives them
        if phase == "ptx":
            if not self._request.is_relocatable:
                device_code.check(self._units(ptx), self._device.options, self._request)
            return encode(f"{STAND_IN_MARK}\n{ptx}")
        return self._code_object(ptx) if phase == "cubin" else self._image(ptx)

    def _ptx(self) -> str:
        return frontend.compile_to_ptx(self._source, self._device, is_linked=self._request.is_relocatable)

    def _code_object(self, ptx: str) -> bytes:
        archs = device_code.targets(self._request)
        if len(archs) != 1:
            raise UsageError("`-cubin` makes a code object for one AMD GPU: name it, as in `--offload-arch=gfx1200`")
        options = self._device.options._replace(arch=archs[0])
        return device_code.code_object(self._units(ptx), options, self._request).hsaco

    def _image(self, ptx: str) -> bytes:
        archs = device_code.targets(self._request)
        return device_code.image(self._units(ptx), self._device.options, archs, self._request)

    def _object(self) -> bytes:
        with ThreadPoolExecutor(1) as pool:
            host = pool.submit(host_pass.host_llvm, self._source, self._host, self._flags)
            ptx = self._ptx()
            embedded = None if self._request.is_relocatable else self._whole_image(ptx)
            llvm = host.result()
        if embedded is None:
            ptx = with_private_symbols(ptx, host_edits.registered_symbols(llvm))
            embedded = self._record(ptx)
        self._check_kernels(host_edits.registered_kernels(llvm), ptx)
        llvm = host_managed.with_true_addresses(self._with_registration(llvm), self._source)
        with processes.scratch_folder() as scratch:
            further: list[str] = []
            if self._flags.has_openmp:
                llvm, further = openmp.over_libgomp(llvm, self._source, self._flags.host, scratch)
            llvm = host_edits.with_image(llvm, embedded)
            return host_pass.host_object(llvm, self._source, self._host, self._flags, further)

    def _with_registration(self, llvm: str) -> str:
        if not self._request.is_relocatable:
            llvm = host_edits.with_own_variables(llvm)
            if self._request.command.last("static-global-template-stub") != "false":
                llvm = host_edits.with_own_stubs(llvm)
        llvm = host_edits.with_unit(host_edits.with_nvccs_stub_names(llvm), self._unit)
        return host_edits.with_own_runtime(host_edits.with_early_registration(llvm))

    def _units(self, ptx: str) -> list[Source]:
        return [Source(self._source.name, ptx)]

    def _whole_image(self, ptx: str) -> bytes:
        return self._image(ptx) if _DEVICE_CODE.search(ptx) else b"\0"  # which is then not registered

    def _record(self, ptx: str) -> bytes:
        path, options = os.path.abspath(self._source.name), self._device.options
        ptx = ptx.replace(f' "{self._source.name}"\n', f' "{path}"\n')  # the device link may run in another folder
        archs = device_code.named_targets(self._request)
        return relocatable.unit_record(
            relocatable.Unit(self._unit, path, ptx, options.fmad, options.fast_math, options.cuda_arch, archs)
        )

    def _check_kernels(self, registered: list[str], ptx: str) -> None:
        compiled = set(_ENTRY.findall(ptx))
        if missing := next((symbol for symbol in registered if symbol not in compiled), None):
            from ptxc.symbols.demangle import source_name

            message = f"host code has the kernel `{source_name(missing)}`, and device code does not"
            advice = "define and launch it, and the lambdas that it takes, whether or not __CUDA_ARCH__ is defined"
            raise refuse(programs.PASSES_DISAGREE, message, Span(self._source, 1, 1), help=advice)


def _job(options: Options, own_flags: list[str]) -> Job:
    assert options.program
    program = options.program._replace(flags=(*options.program.flags, *own_flags))
    return Job(options._replace(program=program), use_cache=True)


def _options(request: Request, system_headers: tuple[str, ...], unit: str) -> Options:
    # Line tables let the simulator name the source line of a fault.
    given = nvcc_flags.compile_options(request.command) | {"debug": True}
    standard = nvcc_flags.parse(flag for flag in request.host_flags if flag.startswith("-std="))
    options = checked_options(device_code.JUDGE, nvcc_flags.compile_options(standard) | given)
    early = [definition for definition in options.defines if _CONFIGURES_HEADERS.match(definition)]
    flags = [f"-D{definition}" for definition in early]
    if request.command.last("default-stream") == "per-thread" or any(one.startswith(_PER_THREAD) for one in early):
        flags += [f"-D{_PER_THREAD}", "-fgpu-default-stream=per-thread"]
    if request.is_relocatable:
        flags.append("-D__CUDACC_RDC__")
    if request.has("extended-lambda", "expt-extended-lambda"):
        flags.append("-D__CUDACC_EXTENDED_LAMBDA__")
    if request.has("expt-relaxed-constexpr"):
        flags.append("-D__CUDACC_RELAXED_CONSTEXPR__")
    defines = tuple(definition for definition in options.defines if definition not in early)
    return options._replace(defines=defines, program=Program(system_headers, tuple(flags), unit))
