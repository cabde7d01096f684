"""Finds the variable that made a compiler run out of memory.

To write PTX they spell out each byte of an initialiser. clang's LLVM text has one word for a run of zeros, and its
debugging information has each variable's size and place.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from ptxc.cuda.clang.frontend import described_llvm
from ptxc.cuda.clang.messages import OutOfMemory, Place, span_of
from ptxc.diagnostics import Source
from ptxc.errors import CompileError
from ptxc.ir import limits
from ptxc.job import Job

_VARIABLE = re.compile(r"^@\S+ = .* (\S+), (?:comdat\S*, )?align \d+, !dbg (!\d+)", re.MULTILINE)
_NODE = re.compile(r"^(!\d+) = (?:distinct )?!DI\w+\((.*)\)$", re.MULTILINE)
_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,]*)')
_NO_INITIALISER = ("zeroinitializer", "undef", "poison")


@contextlib.contextmanager
def blamed_for_memory(source: Source, job: Job) -> Iterator[None]:
    try:
        yield
    except OutOfMemory as error:
        raise _refusal(source, job) or CompileError(error.diagnostics) from None


def _refusal(source: Source, job: Job) -> CompileError | None:
    try:
        llvm = described_llvm(source, job)
    except CompileError:
        return None
    nodes = dict(_NODE.findall(llvm))

    def fields(node: str) -> dict[str, str]:
        return {key: value.strip('"') for key, value in _FIELD.findall(nodes.get(node, ""))}

    for last_word, node in _VARIABLE.findall(llvm):
        variable = fields(fields(node).get("var", ""))
        type = fields(variable.get("type", ""))
        while "size" not in type and "baseType" in type:
            type = fields(type["baseType"])
        if last_word not in _NO_INITIALISER and int(type.get("size", 0)) > 8 * limits.MAX_INITIALISED_BYTES:
            place = Place(fields(variable["file"])["filename"], int(variable["line"]))
            return CompileError([limits.initialiser_too_large(variable["name"], span_of(place, source))])
    return None
