"""Turns what clang prints into located diagnostics, placed in the user's own files wherever that is possible."""

from __future__ import annotations

import os
import re
import signal
from collections.abc import Iterator
from typing import NamedTuple

from ptxc.cuda import INCLUDE_FOLDER, cccl
from ptxc.diagnostics import Code, Diagnostic, Source, Span
from ptxc.diagnostics.catalog import cuda, ptx
from ptxc.errors import CompileError, Error, InternalError, refuse
from ptxc.support.source_text import encode, read_quietly
from ptxc.support.toolchain import zig_folder

USE_NVCC = "with a CUDA toolkit installed, use `--frontend nvcc`"

KERNEL_NAMES = "<kernel name>"  # the file in which the names of `--kernel` are read
OVERLOADED_BY_SIDE = "target-attribute based function overloads"  # the warning of `-Wnvcc-compat`

_MESSAGE = re.compile(
    r"(?:(?P<file>.+?):(?P<line>\d+):(?:(?P<column>\d+):)?(?:(?P<ranges>(?:\{[\d:-]+\})+):)? )?"
    r"(?:fatal )?(?P<severity>error|warning|note): (?P<text>.*)"
)
_INCLUDED_FROM = re.compile(r"In file included from (.+):(\d+):")
_RANGE = re.compile(r"\{(\d+):(\d+)-(\d+):(\d+)\}")
_STACK_OVERFLOW = (-signal.SIGSEGV, 0xC00000FD)  # the second is Windows's
_MISSING = re.compile(r"'(.+)' file not found")
_NVIDIA_LIBRARY = re.compile(
    r"(cutlass|cute|nvtx3|cooperative_groups)/.*"
    r"|(cuda|cublas|cudnn|cufft|cufile|cupti|curand|cusolver|cusparse|cutensor|npp|nvjpeg|nvml|nvrtc|nvToolsExt)\w*\.h"
)
_NOT_IN_CCCL = re.compile(r"no (?:member|template|type) named '\w+' in namespace '(?:cub|thrust)'")
_OLD_STANDARD = re.compile(r".*(?:CUB|Thrust|libcu\+\+) requires at least C\+\+ ?17")
_OWN_CCCL = "for an older CCCL, name the folders of your own copy with -I"
_HOST_USE = re.compile(r"reference to __host__ (function|variable) '(.+?)'")
_UNKNOWN = re.compile(r"(?:no template named|use of undeclared identifier|unknown type name) '(\w+)'")
_OF_IMAGES = re.compile(r"texture|surface|(?:tex|surf)(?:[123]D|Cubemap)\w*|CU(?:tex|surf)\w+|cudaBoundaryMode\w+")
_DEVICE_LAUNCH = re.compile(
    r"kernel launch from __device__|reference to __global__ function .* in __(?:device|global)__"
)
# What NVIDIA's device runtime offers.
_DEVICE_RUNTIME = re.compile(
    r"cuda(?:Malloc|Free|Mem(?:cpy|set)(?:[23]D)?Async|Device(?:Synchronize|Get\w+)|GetDevice(?:Count)?|GetLastError"
    r"|PeekAtLastError|GetError(?:Name|String)|Stream(?:CreateWithFlags|Destroy|WaitEvent)|FuncGetAttributes"
    r"|Event(?:CreateWithFlags|Record(?:WithFlags)?|Destroy)|RuntimeGetVersion|OccupancyMax\w+|GraphLaunch"
    r"|ConfigureCall)|__cudaPushCallConfiguration"
)
_CALLED = re.compile(r"no matching .* '(.+)'$")
_UNSUPPORTED = re.compile(r"ptxc does not support.*")  # as our headers put it
_LACKING = re.compile(r"call to .* declared with 'error' attribute: (.* is unsupported.*)")
_OF_HOST_LIBRARIES = re.compile(
    r"cu(?:Array|Ctx|Device|EGL|Event|Func|Graph|Ipc|Kernel|Launch|Library|Link|Mem|Module|Occupancy|Param|Pointer"
    r"|Stream|Surf|Tensor|Tex)\w+|CU[a-z]{3}\w+|CU_\w+|(?:cublas|cufft|cusparse)[A-Z]\w+|(?:CUBLAS|CUFFT|CUSPARSE)_\w+"
)
_NO_LIBRARY_CALL = re.compile(r"(?:no libcall available for f?|error in backend: Cannot select: \w+: f\d+ = f)(\w+)")
_PLACE_AT_END = re.compile(r"error in backend: .*, (.+):(\d+):(\d+)$")
_TOO_DEEP = re.compile(
    r"recursive template instantiation exceeded|(?:bracket|template argument) nesting|ran out of source"
)
_MAX_NOTES = 4


class OutOfMemory(CompileError):
    """A compiler passed its limit, for a reason that is not yet known."""


class DamagedHeader(InternalError):
    """clang could not use the precompiled prelude."""


class Place(NamedTuple):
    file: str
    line: int
    column: int = 1
    length: int = 1


class Message(NamedTuple):
    text: str
    place: Place | None
    notes: list[tuple[str, Place | None]]
    includers: list[Place]  # outermost first
    is_error: bool = True


def user_path(name: str, source: Source) -> str:
    """A file's name as clang prints it, running in the source's folder, to a path from the current folder."""
    if name in (source.name, "<stdin>"):
        return source.name
    if name.startswith("<") or os.path.isabs(name):
        return name
    folder = os.path.dirname(source.name)
    return os.path.join(folder if os.path.isdir(folder) else "", name.removeprefix("./"))


def is_bundled(path: str) -> bool:
    """The machine's own C++ library, which whole programs use, counts too."""
    return "/include/c++/" in path or os.path.normpath(path).startswith(
        (INCLUDE_FOLDER, zig_folder(), *cccl.folders(), "<built-in>", "<scratch space>")
    )


def parse_messages(printed: str, source: Source) -> list[Diagnostic]:
    diagnostics = [diagnostic_of(message, source) for message in read_messages(printed) if message.is_error]
    # What follows a cycle or a runaway expansion is only its echo.
    causes = [found for found in diagnostics if found.code in (cuda.INCLUDE_CYCLE.id, cuda.EXPLOSION.id)]
    distinct: dict[object, Diagnostic] = {}
    for found in diagnostics:
        line = found.file, found.line
        if line not in distinct:  # on the line of something unsupported, other errors are its echo too
            distinct.setdefault(line if found.unsupported else found[:6], found)
    return causes[:1] or list(distinct.values())


def side_overloads(printed: str, source: Source) -> list[Diagnostic]:
    """Where clang sees two of the user's functions, and nvcc sees one."""
    return [
        diagnostic_of(message, source)
        for message in read_messages(printed)
        if message.text.startswith(OVERLOADED_BY_SIDE)
        and all(place and _is_users(place.file) for place in (message.place, *(at for _, at in message.notes[:1])))
    ]


def _is_users(path: str) -> bool:
    return not is_bundled(path) and not path.startswith("/usr/include/")


def out_of_memory(limit: int, source: Source) -> OutOfMemory:
    message = f"compiling this takes more than {limit >> 20} MiB"
    advice = "look for a recursion that doubles at each step"
    return OutOfMemory([Diagnostic.at(cuda.EXPLOSION, message, Span(source, 1, 1), help=advice)])


def crash_error(status: int, printed: str, source: Source) -> Error:
    if status in _STACK_OVERFLOW:
        message = "the source is nested too deeply for the C++ compiler, which ran out of stack"
        return refuse(cuda.EXPLOSION, message, Span(source, 1, 1), help="look for a very long or deep expression")
    return InternalError(f"the bundled clang failed on {source.name} with status {status}:\n{printed[-2000:]}")


def read_messages(printed: str) -> Iterator[Message]:
    current: Message | None = None
    includers: list[Place] = []
    for line in printed.splitlines():
        if included := _INCLUDED_FROM.fullmatch(line):
            includers.append(Place(included[1], int(included[2])))
        elif found := _MESSAGE.fullmatch(line):
            if found["severity"] == "note" and current:
                current.notes.append((found["text"], _place(found)))
            elif not found["text"].startswith("too many errors") and not (current and _is_echo(found["text"])):
                yield from [current] if current else []
                current = Message(found["text"], _place(found), [], includers, found["severity"] != "warning")
            includers = []
    yield from [current] if current else []


def _is_echo(text: str) -> bool:
    return text.startswith("error in backend: Cannot select")


def _place(found: re.Match[str]) -> Place | None:
    if not found["file"]:
        at_end = _PLACE_AT_END.match(found["text"])
        return Place(at_end[1], int(at_end[2]), int(at_end[3])) if at_end else None
    line, column = int(found["line"]), int(found["column"] or 1)
    ranges = [tuple(map(int, numbers)) for numbers in _RANGE.findall(found["ranges"] or "")]
    length = next((end - start for first, start, last, end in ranges if first == last and start == column), 1)
    return Place(found["file"], line, column, max(length, 1))


def diagnostic_of(message: Message, source: Source) -> Diagnostic:
    code, text, help_text = _classify(message)
    requests = [place for note, place in message.notes if not note.startswith(("candidate", "expanded from"))]
    candidates = [message.place, *requests, *reversed(message.includers)]
    place = next((place for place in candidates if place and not is_bundled(place.file)), message.place)
    notes = [_note(note, at, source) for note, at in message.notes] if code is cuda.INVALID_SOURCE else []
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES - 1 :] = notes[-1:]
    diagnostic = Diagnostic.at(
        code,
        text,
        place and span_of(place, source),
        help=help_text,
        notes=tuple(notes),
        subject=_header_at_fault(message),
    )
    return diagnostic if place else diagnostic._replace(file=source.name)


def _header_at_fault(message: Message) -> str | None:
    """The one that is missing, or else the path of ours that the error is in."""
    if missing := _MISSING.match(message.text):
        return missing[1]
    return message.place.file if message.place and is_bundled(message.place.file) else None


def _note(text: str, place: Place | None, source: Source) -> str:
    if place is None or is_bundled(place.file):
        return text
    return f"{user_path(place.file, source)}:{place.line}:{place.column}: {text}"


def span_of(place: Place, source: Source) -> Span:
    path = user_path(place.file, source)
    file = source if path == source.name else Source(path, read_quietly)
    before = encode(file.line(place.line) or "")[: place.column - 1]  # clang counts bytes
    column = place.column - (len(before) - len(before.decode(errors="surrogateescape")))
    return Span(file, place.line, column, place.length)


def _classify(message: Message) -> tuple[Code, str, str | None]:
    text = message.text
    if missing := _MISSING.match(text):
        if missing[1].startswith(cccl.HEADERS):
            if cccl.folders():
                return cuda.LIBRARY_NOT_PROVIDED, f"`{missing[1]}` is not in CCCL 3", _OWN_CCCL
            help_text = "install `cuda-cccl` if it is made for this platform, or name a copy of CCCL with -I"
            return cuda.LIBRARY_NOT_PROVIDED, f"`{missing[1]}` is part of CCCL, which is not installed", help_text
        if _NVIDIA_LIBRARY.fullmatch(missing[1]):
            help_text = f"{USE_NVCC}; if the file is your own, name its folder with -I"
            code = cuda.LIBRARY_NOT_PROVIDED if "/" in missing[1] else cuda.MISSING_INCLUDE
            return code, f"`{missing[1]}` is not among ptxc's headers", help_text
        return cuda.MISSING_INCLUDE, f"cannot find the included file `{missing[1]}`", "name its folder with -I"
    if _NOT_IN_CCCL.match(text):
        return cuda.INVALID_SOURCE, text, f"its header may not be included, or CCCL 3 dropped it; {_OWN_CCCL}"
    if _OLD_STANDARD.match(text):
        help_text = f"pass -std=c++17; {_OWN_CCCL}"
        return cuda.LIBRARY_NOT_PROVIDED, "CUB, Thrust and libcu++ need C++17 or later", help_text
    if text.startswith("#include nested too deeply"):
        names = dict.fromkeys(os.path.basename(place.file) for place in message.includers[-20:])
        cycle = (
            f"include cycle through {', '.join(f'`{name}`' for name in sorted(names))}" if names else "include cycle"
        )
        return cuda.INCLUDE_CYCLE, cycle, "add `#pragma once` or an include guard"
    if _TOO_DEEP.match(text):
        return cuda.EXPLOSION, text, "look for a recursion that has no end"
    if use := _host_use(message):
        kind, name = use
        if _DEVICE_RUNTIME.fullmatch(name):
            return ptx.DEVICE_LAUNCH, f"`{name}`: device-side launch, and the device runtime, are not supported", None
        declarations = [place for note, place in message.notes if place and not note.startswith(("called", "in inst"))]
        is_users = not declarations or not all(is_bundled(place.file) for place in declarations)
        help_text = f"declare `{name}` `__device__`" if is_users else "the standard library has it for host code only"
        return cuda.HOST_ONLY, f"device code cannot use the host {kind} `{name}`", help_text
    if _DEVICE_LAUNCH.match(text):
        return ptx.DEVICE_LAUNCH, "device-side launch is not supported", None
    if (unknown := _UNKNOWN.match(text)) and _OF_IMAGES.fullmatch(unknown[1]):
        return cuda.UNSUPPORTED_FEATURE, "textures and surfaces are not supported", None
    if unknown and _OF_HOST_LIBRARIES.fullmatch(unknown[1]):
        text = f"`{unknown[1]}` is unsupported: ptxc does not have the driver API or the math libraries"
        return cuda.UNSUPPORTED_FEATURE, text, "if the name is your own, declare it"
    if lacking := _LACKING.match(text):
        return cuda.UNSUPPORTED_FEATURE, lacking[1], None
    if unsupported := _UNSUPPORTED.search(text):
        return cuda.UNSUPPORTED_FEATURE, unsupported[0], None
    if call := _NO_LIBRARY_CALL.match(text):
        return cuda.UNSUPPORTED_FEATURE, f"device code has no `__builtin_{call[1]}`", f"call `{call[1]}` itself"
    return cuda.INVALID_SOURCE, text, None


def _host_use(message: Message) -> tuple[str, str] | None:
    if reference := _HOST_USE.match(message.text):
        return reference[1], reference[2]
    called = _CALLED.match(message.text)
    candidates = [note for note, _ in message.notes if note.startswith("candidate")]
    # clang gives the reason that it met first, and it tries the number of arguments before the side.
    reasons = [note for note in candidates if "not viable: requires" not in note]
    if called and reasons and all("call to __host__ function" in note for note in reasons):
        return "function", called[1]
    return None
