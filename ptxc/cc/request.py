"""What one command line asks for: the last phase, the inputs by language, and the names of the outputs."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ptxc.driver import nvcc_flags
from ptxc.errors import UsageError

_LANGUAGES = {".cu": "cu", ".c": "c", **dict.fromkeys((".cc", ".cxx", ".cpp", ".c++", ".C"), "c++")}
_DEVICE_CODE = (".ptx", ".cubin", ".fatbin", ".hsaco")
_LISTS_HEADERS = ("generate-dependencies", "generate-nonsystem-dependencies")
# By the flag's name. Of several, the one that stops soonest counts.
_PHASES = {
    **dict.fromkeys(_LISTS_HEADERS, "dependencies"),
    **{name: name for name in ("preprocess", "ptx", "cubin", "fatbin", "lib", "device-link")},
    **dict.fromkeys(("compile", "device-c", "device-w"), "object"),
}
_SUFFIXES = {"object": ".o", "ptx": ".ptx", "cubin": ".cubin", "fatbin": ".fatbin"}
_DEFAULT_NAMES = {"lib": "a.a", "device-link": "a_dlink.o", "link": "a.out"}
_CHOICES = {
    "x": ("cu", "c", "c++"),
    "cudart": ("static", "shared", "none"),
    "cudadevrt": ("static", "none"),
    "relocatable-device-code": ("true", "false"),
    "static-global-template-stub": ("true", "false"),
    "default-stream": ("legacy", "null", "per-thread"),
}
_FORWARDS_UNKNOWN = ("forward-unknown-to-host-compiler", "forward-unknown-to-host-linker", "forward-unknown-opts")
_PLAINLY_FOR_HOST = re.compile(r"-W.+|-fopenmp|-f(?:PI[CE]|pi[ce])|-pthread")  # Makefiles that share flags with g++
_HOST_FLAGS_WITH_VALUES = dict.fromkeys(
    ("-idirafter", "-imacros", "--param", "--sysroot", "-Xassembler", "-z", "-u"), 1
)


class Input(NamedTuple):
    path: str
    language: str  # "cu", "c", "c++", or "" for what the linker reads


class Request:
    def __init__(self, words: Sequence[str]) -> None:
        before, after = (nvcc_flags.split(os.environ.get(f"NVCC_{end}_FLAGS", "")) for end in ("PREPEND", "APPEND"))
        self.words = [*before, *words, *after]
        self.command = nvcc_flags.parse(self.words, foreign=_HOST_FLAGS_WITH_VALUES)
        nvcc_flags.check(self.command)
        for name, choices in _CHOICES.items():
            if wrong := [flag for flag in self.command.find(name) if flag.value not in choices]:
                raise UsageError(
                    f"`{wrong[0].spelling}` cannot be `{wrong[0].value}`: choose from {', '.join(choices)}"
                )
        self.phase = next((phase for name, phase in _PHASES.items() if self.has(name)), "link")
        self.host_flags = self._own_host_flags() + nvcc_flags.host_compiler_flags(self.command)
        self.inputs: list[Input] = []
        self._sort_others()

    def has(self, *names: str) -> bool:
        return bool(self.command.find(*names))

    @property
    def is_relocatable(self) -> bool:
        return self.has("device-c") or self.command.last("relocatable-device-code") == "true"

    @property
    def sources(self) -> list[Input]:
        return [one for one in self.inputs if one.language]

    def output(self, source: Input | None = None, *, is_named: bool = True) -> str:
        """Of the last phase. `source` is for one that makes a file from each; `-o` counts if it `is_named`."""
        name = self.command.last("output-file") if is_named else None
        if name is not None:
            return name
        if source:
            name = os.path.splitext(os.path.basename(source.path))[0] + _SUFFIXES.get(self.phase, ".o")
        return os.path.join(self.command.last("output-directory") or "", name or _DEFAULT_NAMES[self.phase])

    def show(self, step: str | Sequence[str]) -> bool:
        """For `-v` and `--dryrun`, in the form that build tools read. True if the step is then to be taken."""
        if self.has("verbose", "dryrun"):
            print("#$", step if isinstance(step, str) else shlex.join(step), file=sys.stderr, flush=True)
        return not self.has("dryrun")

    def _own_host_flags(self) -> list[str]:
        """Those that nvcc's own flags stand for."""
        spellings = {"optimize": "-O", "debug": "-g", "profile": "-pg", "ftemplate-depth": "-ftemplate-depth="}
        spellings |= {"no-exceptions": "-fno-exceptions", "disable-warnings": "-w"}
        flags = [spellings[flag.name] + flag.value for flag in self.command.find(*spellings)]
        return [*flags, "-fPIC"] if self.has("shared") else flags

    def _sort_others(self) -> None:
        words = iter(self.command.others)
        for word in words:
            if not word.startswith("-"):
                self.inputs.append(Input(word, self._language(word)))
            elif self.has(*_FORWARDS_UNKNOWN) or _PLAINLY_FOR_HOST.fullmatch(word):
                self.host_flags += [word, next(words, "")] if word in _HOST_FLAGS_WITH_VALUES else [word]
            else:
                raise UsageError(f"unknown option `{word}`; one for the host compiler goes after `-Xcompiler`")

    def _language(self, path: str) -> str:
        suffix = os.path.splitext(path)[1]
        if suffix in _DEVICE_CODE:
            raise UsageError(f"`{path}`: a {suffix} file is not an input of ptxc-nvcc; `ptxc compile` takes PTX")
        if suffix in (".o", ".obj", ".a", ".lib", ".so") or ".so." in os.path.basename(path):
            return ""
        return self.command.last("x") or _LANGUAGES.get(suffix, "")
