"""Takes each input as far as the command line asks, and writes what comes out."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ptxc.cc import link, toolkit
from ptxc.cc.host_compiler import HostCompiler, find_host_compiler
from ptxc.cc.request import Input, Request
from ptxc.cc.tools import run_tool
from ptxc.driver import nvcc_flags
from ptxc.errors import UsageError
from ptxc.options import Options
from ptxc.support import processes
from ptxc.support.outputs import STANDARD_STREAM, Kind, Outputs, write_output
from ptxc.version import CUDA_RELEASE

_HELP = """\
Usage: ptxc-nvcc [FLAG]... FILE...

Builds a CUDA program for AMD GPUs. It takes nvcc's flags, and one more:

  --offload-arch=ARCH   An AMD GPU to compile for, such as gfx1200; may be repeated.
                        By default PTXC_ARCH, then PTXC_DEVICE, then the GPU present.

docs/programs.md lists the flags.
"""
_CAPABILITIES = (50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90)
_ANSWERS = {
    "version": toolkit.VERSION_TEXT,
    "help": _HELP,
    "list-gpu-arch": "".join(f"compute_{number}\n" for number in _CAPABILITIES),
    "list-gpu-code": "".join(f"sm_{number}\n" for number in _CAPABILITIES),
}
_WRITES_DEPENDENCIES = ("generate-dependencies-with-compile", "generate-nonsystem-dependencies-with-compile")
_PREPROCESSOR = {
    **{"define-macro": "-D", "undefine-macro": "-U", "include-path": "-I"},
    **{"system-include": "-isystem", "iquote": "-iquote", "pre-include": "-include"},
}
_OUTPUT, _RULE = Kind("output"), Kind("dependency file")


def run(words: Sequence[str]) -> int:
    request = Request(words)
    if asked := request.command.find(*_ANSWERS):
        print(_ANSWERS[asked[0].name], end="")
        return 0
    if request.has("verbose", "dryrun"):
        for setting in toolkit.settings():
            request.show(setting)
    _check_files(request)
    build = _Build(request, find_host_compiler(request))
    if request.phase in ("preprocess", "dependencies"):
        build.write_text()
    elif request.phase in ("link", "lib", "device-link"):
        build.combine()
    else:
        for source in request.sources:
            build.compile(source, request.output(source))
    if request.has("run") and request.phase == "link":
        command = [os.path.abspath(request.output()), *request.command.values("run-args")]
        return processes.start(command).wait() if request.show(command) else 0
    return 0


def _check_files(request: Request) -> None:
    if not request.inputs and not (request.phase in ("link", "device-link") and request.has("library")):
        raise UsageError("there are no input files")
    if not request.has("dryrun") and (missing := [one for one in request.inputs if not os.path.isfile(one.path)]):
        raise UsageError(f"there is no file `{missing[0].path}`")
    if request.phase in ("link", "lib", "device-link"):
        return
    if not request.sources:
        raise UsageError(f"`{request.inputs[0].path}` is not a source, by its suffix; `-x` names a file's language")
    if len(request.sources) > 1 and request.has("output-file"):
        raise UsageError("`-o` names one file, and there is one output for each of these sources")
    if request.phase in ("ptx", "cubin", "fatbin") and any(one.language != "cu" for one in request.sources):
        raise UsageError(f"`-{request.phase}` needs CUDA sources: `-x cu` takes a file for one")


class _Build:
    def __init__(self, request: Request, compiler: HostCompiler) -> None:
        self._request, self._compiler = request, compiler
        self._outputs = Outputs(one.path for one in request.inputs)

    def combine(self) -> None:
        request = self._request
        self._outputs.claim(request.output(), _OUTPUT)
        with processes.scratch_folder() as scratch:
            files = [self._object_of(one, os.path.join(scratch, str(n))) for n, one in enumerate(request.inputs)]
            if request.phase == "lib":
                link.archive(files, request)
            elif request.phase == "device-link":
                self._device_link(files)
            elif request.has("relocatable-link"):
                link.link_relocatable(files, request, self._compiler)
            else:
                link.link(files, request, self._compiler, scratch)

    def compile(self, source: Input, output: str) -> None:
        self._outputs.claim(output, _OUTPUT)
        if source.language == "cu":
            self._compile_cuda(source, output)
        else:
            rule = self._host_rule_flags(source) if self._request.has(*_WRITES_DEPENDENCIES) else []
            run_tool([*self._host_command(source), *rule, "-c", "-o", output], self._request)

    def write_text(self) -> None:
        """For `-E` and `-M`."""
        request = self._request
        named = request.command.last("dependency-output") if request.phase == "dependencies" else None
        output = named or (request.output() if request.has("output-file") else STANDARD_STREAM)
        self._outputs.claim(output, _OUTPUT)
        text = b"".join(map(self._text_of, request.sources))
        if not request.has("dryrun"):
            write_output(output, text)

    def _object_of(self, given: Input, folder: str) -> str:
        if not given.language:
            return given.path
        os.mkdir(folder)
        path = os.path.join(folder, f"{os.path.splitext(os.path.basename(given.path))[0]}.o")
        self.compile(given, path)
        return path

    def _device_link(self, files: Sequence[str]) -> None:
        from ptxc.cc.device_link import device_link

        if self._request.show(["device-link", *files, "-o", self._request.output()]):
            write_output(self._request.output(), device_link(link.unlinked_units(files, self._request), self._request))

    def _compile_cuda(self, source: Input, output: str) -> None:
        from ptxc.cc.cuda_source import CudaSource

        request = self._request
        seen = nvcc_flags.compile_options(request.command).get("cuda_arch", Options("").cuda_arch)
        if not request.show(["compile", source.path, "-arch", f"compute_{seen // 10}", "-o", output]):
            return
        unit = CudaSource(source.path, request, self._compiler)
        made = unit.compiled(request.phase)
        self._outputs.protect(unit.dependencies)
        write_output(output, made)
        if request.has(*_WRITES_DEPENDENCIES):
            self._outputs.claim(path := self._rule_file(source), _RULE)
            write_output(path, self._rule(source, unit.dependencies))

    def _text_of(self, source: Input) -> bytes:
        from ptxc.cc.cuda_source import CudaSource

        request = self._request
        if source.language != "cu":
            listing = ["-M" if request.has("generate-dependencies") else "-MM", *self._host_target_flags(source)]
            return run_tool(
                [*self._host_command(source), *(["-E"] if request.phase == "preprocess" else listing)], request
            )
        unit = CudaSource(source.path, request, self._compiler)
        if request.phase == "preprocess":
            return unit.preprocessed()
        unit.find_dependencies()
        return self._rule(source, unit.dependencies)

    def _host_command(self, source: Input) -> list[str]:
        """For a C or C++ file."""
        from ptxc.cuda import holds_toolkit_headers

        command, (major, minor) = self._request.command, CUDA_RELEASE.split(".")
        flags = ["-D__PTXC__", "-D__NVCC__", f"-D__CUDACC_VER_MAJOR__={major}", f"-D__CUDACC_VER_MINOR__={minor}"]
        for flag in command.find(*_PREPROCESSOR):
            if flag.name not in ("include-path", "system-include") or not holds_toolkit_headers(flag.value):
                flags += [_PREPROCESSOR[flag.name], flag.value]
        if command.last("default-stream") == "per-thread":
            flags.append("-DCUDA_API_PER_THREAD_DEFAULT_STREAM")
        if source.language == "c++" and (standard := command.last("std")):
            flags.append(f"-std={standard}")
        flags += [*self._request.host_flags, toolkit.include_flag()]
        return [*self._compiler.compiler, *flags, "-x", source.language, source.path]

    def _host_rule_flags(self, source: Input) -> list[str]:
        kind = "-MD" if self._request.has(_WRITES_DEPENDENCIES[0]) else "-MMD"
        return [kind, "-MF", self._rule_file(source), *self._host_target_flags(source)]

    def _host_target_flags(self, source: Input) -> list[str]:
        return ["-MQ", self._target(source), *(["-MP"] if self._request.has("generate-dependency-targets") else [])]

    def _rule(self, source: Input, dependencies: Sequence[str]) -> bytes:
        from ptxc.driver.depfile import make_rule

        return make_rule(self._target(source), dependencies)

    def _target(self, source: Input) -> str:
        request = self._request
        is_listing = request.phase == "dependencies"  # then `-o` names the list
        return request.command.last("dependency-target-name") or request.output(source, is_named=not is_listing)

    def _rule_file(self, source: Input) -> str:
        named = self._request.command.last("dependency-output")
        return named or f"{os.path.splitext(self._request.output(source))[0]}.d"
