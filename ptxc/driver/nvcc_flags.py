"""nvcc's command line, for `ptxc-nvcc`, `ptxc compile` and the build files that `ptxc check` reads."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ptxc.errors import UsageError
from ptxc.options import checked_option
from ptxc.support.files import normalised
from ptxc.support.source_text import decode, read_bytes

Effect = Literal["source", "phase", "build", "tuning", "unsupported"]

# `long/short`, where the two differ. `=` marks a flag with a value, and `,` one with a list.
_TABLE: dict[Effect, str] = {
    # What device code means.
    "source": """
        define-macro/D, undefine-macro/U, include-path/I, system-include/isystem, iquote, pre-include/include,
        std= x= gpu-architecture/arch= generate-code/gencode= use_fast_math ftz= prec-div= prec-sqrt= fmad=
        generate-line-info/lineinfo device-debug/G compiler-options/Xcompiler, machine/m= options-file/optf,
    """,
    # What is made.
    "phase": """
        compile/c device-c/dc device-w/dw cubin fatbin ptx preprocess/E device-link/dlink link lib run shared
        generate-dependencies/M generate-nonsystem-dependencies/MM relocatable-link/r
        version/V help/h list-gpu-arch/arch-ls list-gpu-code/code-ls
    """,
    # Host code, linking, and the files and tools of a build.
    "build": """
        output-file/o= output-directory/odir= optimize/O= debug/g profile/pg no-exceptions/noeh default-stream=
        library/l, library-path/L, linker-options/Xlinker, archive-options/Xarchive, cudart= cudadevrt=
        relocatable-device-code/rdc= no-device-link/nodlink compiler-bindir/ccbin= archiver-binary/arbin=
        generate-dependencies-with-compile/MD generate-nonsystem-dependencies-with-compile/MMD dependency-output/MF=
        generate-dependency-targets/MP dependency-target-name/MT= forward-unknown-to-host-compiler
        forward-unknown-to-host-linker forward-unknown-opts run-args, dryrun verbose/v disable-warnings/w
        ftemplate-depth= static-global-template-stub= offload-arch,
    """,
    # NVIDIA's code, tools and warnings, and permissions that ptxc gives anyway.
    "tuning": """
        gpu-code/code, maxrregcount= ptxas-options/Xptxas, nvlink-options/Xnvlink, fatbin-options/Xfatbin,
        cudafe-options/Xcudafe, cicc-options/Xcicc, expt-relaxed-constexpr extended-lambda expt-extended-lambda
        restrict extra-device-vectorization dopt= Ofast-compile/Ofc= dlink-time-opt/dlto lto gen-opt-lto
        jump-table-density/jtd= extensible-whole-program/ewp no-compress compress-mode= keep-device-functions
        source-in-ptx/src-in-ptx resource-usage/res-usage optimization-info/opt-info, threads/t= jobserver
        split-compile= split-compile-extended= keep keep-dir= save-temps objdir-as-tempdir/objtemp time=
        fdevice-time-trace= frandom-seed= ftemplate-backtrace-limit= allow-unsupported-compiler use-local-env
        dont-use-profile/noprof libdevice-directory/ldir= target-directory/target-dir=
        no-host-device-initializer-list/nohdinitlist no-host-device-move-forward/nohdmoveforward
        device-entity-has-hidden-visibility= device-stack-protector=
        Werror, Wreorder Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this
        Wno-deprecated-declarations Wno-deprecated-gpu-targets display-error-number/err-no
        no-display-error-number/no-err-no diag-error, diag-suppress, diag-warn, brief-diagnostics/brief-diag=
    """,
    "unsupported": """
        cuda optix-ir ltoir entries/e, no-align-double compile-as-tools-patch/astoolspatch clean-targets/clean
        host-linker-script/hls= augment-host-linker-script/aug-hls relocatable-ptx/reloc-ptx sanitize=
        fdevice-syntax-only qpp-config=
    """,
}
# A value may follow these with nothing between. nvcc refuses `-isystemDIR`, but a build's g++ commands have it.
_JOINED = re.compile(r"(-[DUILlO]|-isystem|-iquote)(.+)|(-[mt])(\d+)", re.DOTALL)
_ITEM = re.compile(r'(?:\\,|"[^"]*"|[^,])+')
_BARE_QUOTE = re.compile(r'(?<!\\)"')
_MACRO = re.compile(r"[A-Za-z_$][\w$]*(?:=|$)")
_PREPROCESSOR = ("define-macro", "undefine-macro", "include-path", "system-include", "iquote", "pre-include")
_STANDARDS = {"98": "11", "03": "11", "0x": "11", "1y": "14", "1z": "17", "2a": "20"}


class Definition(NamedTuple):
    name: str
    short: str
    takes: str  # "", "=" or ","
    effect: Effect


class Flag(NamedTuple):
    name: str  # the long one, without dashes
    value: str  # one item of a list; "" where there is none
    spelling: str  # as it was typed, for messages

    @property
    def effect(self) -> Effect:
        return DEFINITIONS[self.name].effect


class Command(NamedTuple):
    flags: list[Flag]
    others: list[str]  # in order: files, and flags that are not nvcc's
    option_files: list[str]
    folder: str  # where it runs; "" is the current one

    def find(self, *names: str) -> list[Flag]:
        return [flag for flag in self.flags if flag.name in names]

    def values(self, *names: str) -> list[str]:
        return [flag.value for flag in self.find(*names)]

    def last(self, name: str) -> str | None:
        return next(reversed(self.values(name)), None)


def _definitions() -> Iterator[Definition]:
    for effect, entries in _TABLE.items():
        for entry in entries.split():
            names = entry.rstrip("=,")
            name, _, short = names.partition("/")
            yield Definition(name, short or name, entry[len(names) :], effect)


DEFINITIONS = {definition.name: definition for definition in _definitions()}
_SPELLINGS = {spelling: one for one in DEFINITIONS.values() for spelling in (f"--{one.name}", f"-{one.short}")}


def _read_options(path: str) -> str:
    return decode(read_bytes(path), path)


def parse(
    words: Iterable[str],
    folder: str = "",
    *,
    foreign: Mapping[str, int] | None = None,
    read: Callable[[str], str] = _read_options,
) -> Command:
    """Checks no value. `foreign` has the caller's own options, each with its number of values: they join `others`."""
    command, foreign = Command([], [], [], folder), foreign or {}

    def include(name: str, open_files: tuple[str, ...]) -> None:
        path = os.path.join(folder, name)
        if os.path.realpath(path) in open_files:
            raise UsageError(f"the options file `{name}` includes itself")
        command.option_files.append(path)
        take(iter(split(read(path))), (*open_files, os.path.realpath(path)))

    def take(rest: Iterator[str], open_files: tuple[str, ...]) -> None:
        for word in rest:
            if word == "--":
                command.others.extend([word, *rest])
            elif word.partition("=")[0] in foreign:
                command.others.extend([word, *(w for _, w in zip(range(foreign.get(word, 0)), rest, strict=False))])
            elif word.startswith("@") and os.path.isfile(os.path.join(folder, word[1:])):
                include(word[1:], open_files)
            elif (flags := _flags(word, rest)) is None:
                command.others.append(word)
            else:
                for flag in flags:
                    if flag.name == "options-file" and flag.value:
                        include(flag.value, open_files)
                    else:
                        command.flags.append(flag)

    take(iter(words), ())
    return command


def split(text: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\", "/") if os.name == "nt" else text)
    except ValueError:  # a quote that is never closed
        return text.split()


def _flags(word: str, rest: Iterator[str]) -> list[Flag] | None:
    spelling, equals, value = word.partition("=")
    if spelling not in _SPELLINGS and (joined := _JOINED.fullmatch(word)):
        (spelling, value), equals = filter(None, joined.groups()), "="
    definition = _SPELLINGS.get(spelling)
    if definition is None or (equals and not definition.takes):
        return None
    if definition.takes and not equals:
        value = next(rest, "")
    return [Flag(definition.name, item, spelling) for item in _items(definition, value)]


def _items(definition: Definition, value: str) -> list[str]:
    items = _ITEM.findall(value) if definition.takes == "," else []
    if not items or (definition.name == "define-macro" and not _are_definitions(items)):
        items = [value]
    return [_unescaped(item) for item in items]


def _unescaped(item: str) -> str:
    """Makefiles escape a string's quotes once more, for the shell that nvcc runs its tools in."""
    return item.replace("\\,", ",") if _BARE_QUOTE.search(item) else re.sub(r'\\([,"])', r"\1", item)


def _are_definitions(items: Sequence[str]) -> bool:
    """nvcc would cut `-DPAIR=1,2` and `-DF(a,b)=a` too, and then fail."""
    return all(_MACRO.match(item) for item in items)


def host_compiler_flags(command: Command) -> list[str]:
    """nvcc gives `-Xcompiler` to a shell, so one value may hold several words."""
    return [word for value in command.values("compiler-options") for word in split(value)]


def check(command: Command) -> None:
    """Raises a UsageError for the first flag that cannot be honoured."""
    for flag in command.flags:
        if flag.effect == "unsupported" or (flag.name == "machine" and flag.value != "64"):
            raise UsageError(f"`{_typed(flag)}` is a flag of nvcc that ptxc does not support")
        if DEFINITIONS[flag.name].takes and not flag.value and flag.name != "compiler-options":
            raise UsageError(f"`{flag.spelling}` needs a value")
    for flag in (*_preprocessor_flags(command), *command.flags):
        try:
            for name, value in _meaning(flag, command.folder).items():
                checked_option(name, value)
        except ValueError as error:
            raise UsageError(f"`{flag.spelling}` cannot be `{flag.value}`: {error}") from None
    if fast := command.find("use_fast_math"):
        for name, implied in (("ftz", "true"), ("prec-div", "false"), ("prec-sqrt", "false")):
            if command.last(name) not in (None, implied):
                raise UsageError(f"`{_typed(command.find(name)[-1])}` is not supported with `{fast[0].spelling}`")


def _typed(flag: Flag) -> str:
    return f"{flag.spelling}={flag.value}" if flag.value else flag.spelling


def compile_options(command: Command) -> dict[str, Any]:
    """The keywords of `ptxc.compile` that the flags set. A value that `check` would refuse is left out."""
    options: dict[str, Any] = {}
    architectures: list[int] = []
    for flag in command.flags:
        if flag.name not in _PREPROCESSOR:
            options |= _valid_meaning(flag, command.folder)
            architectures += filter(None, [options.pop("cuda_arch", None)])
    if architectures:
        options["cuda_arch"] = _architecture_seen(architectures)
    macros: dict[str, Flag] = {}  # the last -D or -U of a name decides
    others = []
    system = set(map(os.path.normpath, command.values("system-include")))  # an -I of the same folder does not count
    for flag in _preprocessor_flags(command):
        if flag.name in ("define-macro", "undefine-macro"):
            macros[re.split(r"[=(]", flag.value)[0]] = flag
        elif flag.name != "include-path" or os.path.normpath(flag.value) not in system:
            others.append(flag)
    for flag in sorted([*macros.values(), *others], key=lambda flag: flag.name == "system-include"):
        for name, values in _valid_meaning(flag, command.folder).items():
            options[name] = (*options.get(name, ()), *values)
    return options


def _architecture_seen(architectures: Sequence[int]) -> int:
    """Of several, the latest before sm_90, whose code paths use clusters and TMA; or else the earliest."""
    return max((one for one in architectures if one < 900), default=min(architectures))


def _preprocessor_flags(command: Command) -> list[Flag]:
    """The host compiler preprocesses device code too, so what it is told counts."""
    return [*parse(host_compiler_flags(command), read=lambda _: "").find(*_PREPROCESSOR), *command.find(*_PREPROCESSOR)]


def _valid_meaning(flag: Flag, folder: str) -> dict[str, Any]:
    try:
        return {name: checked_option(name, value) for name, value in _meaning(flag, folder).items()}
    except ValueError:
        return {}


def _meaning(flag: Flag, folder: str) -> dict[str, Any]:
    value, path = flag.value, os.path.join(folder, flag.value)
    match flag.name:
        case "define-macro":
            return {"defines": [value]}
        case "undefine-macro":
            return {"undefines": [value]}
        case "include-path" | "system-include" | "iquote":
            return {"include_dirs": [path]}
        case "pre-include":
            return {"forced_includes": [normalised(path) if os.path.isfile(path) else value]}
        case "std":
            year = re.sub(r"^(?:c|gnu)\+\+", "", value)
            return {"std": f"c++{_STANDARDS.get(year, year)}"}
        case "gpu-architecture":
            return {} if value in ("native", "all", "all-major") or value.startswith("gfx") else _architecture(value)
        case "generate-code":
            named = re.search(r"\barch=(\w+)", value)
            return _architecture(named[1] if named else value)
        case "use_fast_math":
            return {"fast_math": True}
        case "generate-line-info" | "device-debug":
            return {"debug": True}
        case "ftz" | "fmad" | "prec-div" | "prec-sqrt":
            if value not in ("true", "false"):
                raise ValueError("it is true or false")
            return {} if flag.name.startswith("prec") else {flag.name: value == "true"}  # exact is always allowed
    return {}


def _architecture(name: str) -> dict[str, Any]:
    """Old Makefiles ask for GPUs that CUDA 12 has dropped, and get the oldest that it has."""
    return {"cuda_arch": "sm_50" if re.fullmatch(r"(?:sm|compute)_[1-3]\d", name) else name}
