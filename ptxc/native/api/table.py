"""Reads the table. A family is a `.api` file: a `title` line, then a row for each call, whose later lines are indented.

    forward cudaEventQuery(cudaEvent_t event) [waits]     done by HIP's function of that name, or by `-> hipOther`
    own cudaMalloc(void **pointer, size_t size)           written by hand, in cudart/
    lacking cudaFreeArray(cudaArray_t array)              declared, and a program that calls it is refused

The result is `cudaError_t` unless another is written. The marks in brackets:

    waits   the host may have waited for the device, so what kernels printed is due
    ptsz    there is a second entry point, for which a null stream is the thread's own
    ptds    the same, for a call with no stream parameter: `ptxc_NAME` is written by hand, and takes that stream
"""

from __future__ import annotations

import enum
import functools
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
RUNTIME_FAMILIES = (
    *("devices", "memory", "pools", "copies", "symbols", "streams", "launches", "capture", "graphs", "nodes"),
    *("sharing", "textures", "interop", "libraries"),
)
_ROW = re.compile(
    r"(?P<kind>forward|own|lacking) (?P<result>.*?) ?\b(?P<name>\w+)\((?P<parameters>.*)\)"
    r"(?: -> (?P<hip>\w+))?(?: \[(?P<marks>(?:(?:waits|ptsz|ptds) ?)+)\])?"
)
_PARAMETER = re.compile(r"(?P<type>.+?) ?\b(?P<name>\w+)(?: = (?P<default>\w+))?")
_ERROR = re.compile(r'(?P<number>\d+) (?P<name>\w+)(?P<sticky> \[sticky\])? "(?P<text>[^"]+)"(?P<hip>(?: \w+)*)')


class Kind(enum.Enum):
    FORWARD = "forward"
    OWN = "own"
    LACKING = "lacking"


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    default: str | None = None


@dataclass(frozen=True)
class Signature:
    result: str
    name: str
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class Call(Signature):
    kind: Kind
    hip_name: str
    marks: frozenset[str]

    @property
    def per_thread_name(self) -> str | None:
        """The entry point for `--default-stream per-thread`. That of a synchronous copy or fill ends in _ptds."""
        if not self.marks & {"ptsz", "ptds"}:
            return None
        is_synchronous = "ptds" in self.marks and self.name.startswith(("cudaMemcpy", "cudaMemset"))
        return self.name + ("_ptds" if is_synchronous else "_ptsz")


@dataclass(frozen=True)
class Family:
    title: str
    calls: tuple[Call, ...]


@dataclass(frozen=True)
class Error:
    number: int
    name: str
    text: str
    is_sticky: bool
    hip_names: tuple[str, ...]


def declarator(type: str, name: str) -> str:
    return type + name if type.endswith("*") else f"{type} {name}"


def _match(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    if not (found := pattern.fullmatch(text)):
        raise ValueError(f"the table of API calls cannot hold this: {text}")
    return found


def _rows(path: Path) -> list[str]:
    lines = re.sub(r"\n +", " ", path.read_text()).splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _parameters(text: str) -> tuple[Parameter, ...]:
    parts = [] if text in ("", "void") else text.split(", ")
    return tuple(Parameter(**_match(_PARAMETER, part).groupdict()) for part in parts)


def _call(row: str) -> Call:
    found = _match(_ROW, row)
    return Call(
        found["result"] or "cudaError_t",
        found["name"],
        _parameters(found["parameters"]),
        Kind(found["kind"]),
        found["hip"] or "hip" + found["name"].removeprefix("cuda"),
        frozenset((found["marks"] or "").split()),
    )


@functools.cache
def family(name: str) -> Family:
    title, *rows = _rows(FOLDER / f"{name}.api")
    return Family(title.removeprefix("title "), tuple(map(_call, rows)))


def runtime_calls() -> list[Call]:
    return [call for name in RUNTIME_FAMILIES for call in family(name).calls]


def errors() -> list[Error]:
    return [
        Error(
            int(found["number"]),
            "cudaSuccess" if found["name"] == "Success" else "cudaError" + found["name"],
            found["text"],
            bool(found["sticky"]),
            tuple(found["hip"].split()),
        )
        for found in (_match(_ERROR, row) for row in _rows(FOLDER / "errors.txt"))
    ]


def hip_functions() -> dict[str, Signature]:
    """The functions of HIP that the libraries may call, by name."""
    rows = _rows(FOLDER.parent / "hip_functions.h")
    declarations = filter(None, (re.fullmatch(r"(\w.*?) ?\b(hip\w+)\((.*)\);", row) for row in rows))
    return {found[2]: Signature(found[1], found[2], _parameters(found[3])) for found in declarations}
