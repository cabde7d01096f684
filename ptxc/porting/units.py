"""A unit is what one compilation takes: a file, a string in a Python file, or one fat binary."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ptxc.diagnostics import Diagnostic
from ptxc.objects.fatbin import Container
from ptxc.porting.findings import Finding

Status = Literal["compiles", "caveats", "blocked"]


class Declared(NamedTuple):
    """A kernel as the text shows it: a symbol in PTX, a bare name in CUDA."""

    name: str
    file: str
    line: int | None
    is_template: bool = False


class Flags(NamedTuple):
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    forced_includes: tuple[str, ...] = ()
    std: str = "c++17"
    fast_math: bool = False
    ftz: bool = False
    fmad: bool = True
    is_cuda: bool = False  # the build compiles it as CUDA, whatever its name
    is_hip: bool = False  # the build gives it to hipcc
    frontend: str = "auto"


class Part(NamedTuple):
    """A file, or one fat binary in it."""

    path: str
    container: Container | None = None


class Unit(NamedTuple):
    path: str
    lang: Literal["ptx", "cuda"]
    declared: tuple[Declared, ...]
    flags: Flags = Flags()
    text: str | None = None  # of a string
    lines: tuple[int, ...] = ()  # for each line of the string, its line in the file
    instances: tuple[str, ...] = ()  # of the string's templates
    container: Container | None = None
    partners: tuple[tuple[Part, ...], ...] = ()  # where what it only declares may be defined, the nearest first
    host_headers: tuple[str, ...] = ()  # of libraries that it includes, and that the tree does not have
    is_fragment: bool = False  # a header or a string, which need not be valid by itself
    build_files: tuple[str, ...] = ()  # that its flags were read from


class Verdict(NamedTuple):
    """One kernel on one architecture."""

    symbol: str
    name: str
    declared: Declared
    status: Status
    reasons: tuple[Diagnostic, ...] = ()


class Outcome(NamedTuple):
    """One unit on one architecture."""

    verdicts: tuple[Verdict, ...] = ()
    findings: tuple[Finding, ...] = ()
