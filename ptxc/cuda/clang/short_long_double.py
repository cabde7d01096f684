"""Refuses what would differ from nvcc in a file that is compiled with a `long double` of 8 bytes.

Device code computes with one as with a `double` under nvcc too. But nvcc lays out data, and folds constants, with the
host's type. Both are found in LLVM text that has the debugging information of types.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ptxc.cuda.clang.messages import USE_NVCC, Message, Place, diagnostic_of
from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError

DESCRIBED = ("-debug-info-kind=limited",)
SUBJECT = "long double"
_HELP = f"use `double`, or {USE_NVCC}"
_NODE = re.compile(r"^(!\d+) = (?:distinct )?!(.*)$", re.MULTILINE)
_LOCATION = re.compile(r"DILocation\(line: (\d+), column: (\d+)")
_INDIRECT = re.compile(r"DW_TAG_(?:pointer|reference|rvalue_reference|ptr_to_member)_type|DISubprogram|StaticMember")
_PARTS = re.compile(r"(?:baseType: |elements: |\{|, (?=!))(!\d+)")
_DATA = re.compile(r'(?:DW_TAG_member, |DIGlobalVariable\()name: "([^"]*)".* file: (!\d+), line: (\d+), \w+: (!\d+)')
_FILE = re.compile(r'filename: "([^"]*)"')


def check(llvm: str, uses: Sequence[Diagnostic], source: Source) -> None:
    """`uses` are clang's errors about the host's type."""
    if errors := [*_data(dict(_NODE.findall(llvm)), source), *_folded(llvm, uses)]:
        error = errors[0]._replace(code=cuda.UNSUPPORTED_FEATURE.id, unsupported=True, help=_HELP, subject=SUBJECT)
        raise CompileError([error])


def _data(nodes: dict[str, str], source: Source) -> Iterator[Diagnostic]:
    def holds_one(node: str) -> bool:
        text = nodes[node]
        if text.startswith("DIBasicType"):
            return '"long double"' in text
        return not _INDIRECT.search(text) and any(map(holds_one, _PARTS.findall(text)))

    for text in nodes.values():
        if not (found := _DATA.search(text)) or _INDIRECT.search(text):
            continue
        name, file, line, type = found.groups()
        is_constant = text.startswith("DIGlobalVariable") and "DW_TAG_const_type" in nodes[type]
        # The C++ library names `max_align_t` whether or not anything uses it.
        if not is_constant and "max_align" not in name and holds_one(type):
            words = f"`{name}` holds a `long double`, which ptxc cannot lay out here as nvcc does"
            yield diagnostic_of(Message(words, Place(_FILE.findall(nodes[file])[0], int(line)), [], []), source)


def _folded(llvm: str, uses: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """An operator that clang has folded leaves no instruction at its place."""
    computed = {(int(line), int(column)) for line, column in _LOCATION.findall(llvm)}
    for use in uses:
        if use.message.startswith("expression") and (use.line, use.column) not in computed:
            yield use._replace(message="ptxc does not support arithmetic on `long double` constants in device code")
