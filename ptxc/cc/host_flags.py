"""Flags that were written for g++, as the bundled clang takes them. Each is honoured, harmless, or refused by name."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ptxc.cc.host_compiler import TRIPLE
from ptxc.errors import UsageError
from ptxc.support import processes
from ptxc.support.toolchain import clang_command

# Warnings, g++'s own optimisers and reports, the linker's flags, and what `nvcc_flags` has taken for both passes.
_LEFT_OUT = re.compile(
    r"-W(?!p,).*|-w|-v|-H|-pipe|-pedantic.*|-ansi|-std=.*|-[DUIlL].+|-i(?:system|quote).+|--sysroot=.*|-stdlib=.*"
    r"|--gcc-toolchain=.*|-nostdinc.*|-shared.*|-static.*|-rdynamic|-(?:no-)?pie|-s|-save-temps.*|-gsplit-dwarf|--param=.*"
    r"|-f(?:no-)?(?:permissive|lto|fat-lto|use-l|diagnostics|message-length|max-errors|opt-info|dump|tree-|ipa-|loop-"
    r"|graphite|sched|gcse|gnu-unique|var-tracking|vect-cost|simd-cost|aggressive-loop|lifetime-dse|inline-|align-"
    r"|prefetch|peel|split-|predictive|expensive|unswitch|rename-|devirtualize|stack-usage|ext-numeric|concepts"
    r"|large-source|canonical-system|track-macro|template-backtrace|isolate-err|reorder-|delete-null|strict-alias).*"
    r"|-mfpmath=sse|-m(?:no-)?(?:avx256-split|accumulate-outgoing|align-stringops|inline-all-stringops).*"
)
_LEFT_OUT_WITH_VALUE = (
    "-D",
    "-U",
    "-I",
    "-L",
    "-l",
    "-isystem",
    "-iquote",
    "-include",
    "--param",
    "-Xlinker",
    "-z",
    "-u",
)
# Device code would disagree on types, or the counters would be ones that g++'s library cannot read.
_REFUSED = re.compile(
    r"-f(?:unsigned-char|no-signed-char|short-enums|short-wchar|pack-struct.*|profile-.*|test-coverage|openacc)"
    r"|--coverage|-m(?:32|x32|16|ms-bitfields|long-double-(?:64|128))|-[cSEo]|-M.*|-Wp,(?!-[DU]).*"
)
_COMPLAINT = re.compile(r"error: (.*)")
# Of the driver's translation: what names this one run, or is chosen by the front end.
_INCIDENTAL = re.compile(r"-cc1|-emit-obj|-f(?:debug|coverage)-compilation-dir=.*")
_INCIDENTAL_WITH_VALUE = ("-main-file-name", "-resource-dir", "-o", "-x", "-ferror-limit")
_CHANGES_PARSING = re.compile(
    r"-pthread|-[DU].+|-f(?:template-depth|constexpr-|bracket-depth|ms-extensions|(?:no-)?char8_t|no-operator-names"
    r"|no-access-control|no-rtti|macro-prefix-map).*"
)
_FOR_BOTH_WITH_VALUE = ("-D", "-U", "-idirafter", "-imacros")
# g++ 12's value. The layer over libgomp has the constructs of that version.
_OPENMP_MACRO = ("-U_OPENMP", "-D_OPENMP=201511")


class ClangFlags(NamedTuple):
    host: list[str]  # for `clang -cc1`
    device: list[str]  # what makes the device pass read the same program

    @property
    def has_openmp(self) -> bool:
        return "-fopenmp" in self.host


def for_clang(flags: Sequence[str]) -> ClangFlags:
    host = list(_without_incidentals(_translated(list(_meaningful(flags)))))
    device = [word for word in host if _CHANGES_PARSING.fullmatch(word)]
    for word, value in pairwise(host):
        if word in ("-target-cpu", "-target-feature"):
            device += [f"-aux{word}", value]
        elif word in _FOR_BOTH_WITH_VALUE:
            device += [word, value]
    macro = _OPENMP_MACRO if "-fopenmp" in host else ()
    return ClangFlags([*host, *macro], [*device, *macro])


def _meaningful(flags: Sequence[str]) -> Iterator[str]:
    words = iter(flags)
    for word in words:
        if _REFUSED.fullmatch(word):
            raise UsageError(f"the host compiler's flag `{word}` is not supported for a CUDA source")
        if word in _LEFT_OUT_WITH_VALUE:
            next(words, None)
        elif word in ("-idirafter", "-imacros"):  # clang runs in the source's folder
            yield from (word, os.path.abspath(next(words, "")))
        elif word.startswith("-") and not _LEFT_OUT.fullmatch(word):
            yield word


def _translated(flags: Sequence[str]) -> list[str]:
    """By clang's driver, which knows most of g++'s flags."""
    fixed = [f"--target={TRIPLE}", "-nostdinc", "-fPIE", "-fdebug-default-version=4", "-###", "-c", "-x", "c++"]
    finished = processes.run([*clang_command(), *fixed, os.devnull, *flags], timeout=None)
    if complaint := _COMPLAINT.search(finished.messages):
        raise UsageError(
            f"the bundled clang compiles the host code of a CUDA source, and refuses a flag: {complaint[1]}"
        )
    line = next(line for line in finished.messages.splitlines() if '"-cc1"' in line)
    return shlex.split(line)[1:-1]


def _without_incidentals(arguments: Sequence[str]) -> Iterator[str]:
    words = iter(arguments)
    for word in words:
        if word in _INCIDENTAL_WITH_VALUE:
            next(words)
        elif not _INCIDENTAL.fullmatch(word):
            yield word
