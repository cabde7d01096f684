"""One CUDA source to one IR module."""

from __future__ import annotations

import os
import threading

from ptxc.cuda.builtin import limits
from ptxc.cuda.builtin.parse.outline import outline
from ptxc.cuda.builtin.preprocess import Preprocessed, library_options, preprocess
from ptxc.cuda.builtin.refusal import Refusal, too_deep
from ptxc.cuda.builtin.sema import kernels, top_level
from ptxc.cuda.builtin.sema.library import library, unit_using
from ptxc.cuda.builtin.sema.linking import Linker
from ptxc.diagnostics import Source
from ptxc.errors import CompileError
from ptxc.ir import Module
from ptxc.job import Job

_library_in_use = threading.RLock()


def _after_fork() -> None:
    """Another thread of the parent may have been in the middle of the library."""
    global _library_in_use
    if not _library_in_use.acquire(blocking=False):
        library.cache_clear()
    _library_in_use = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def translate(source: Source, job: Job) -> Module:
    """Errors that concern only some kernels are left in the module's diagnostics."""
    with job.stage("preprocess"):
        preprocessed = preprocess(source, job)
    with job.stage("cuda"), _library_in_use, limits.deeper_stack():
        try:
            return _lowered(preprocessed, job)
        except Refusal as refusal:
            found = refusal.diagnostic()
            raise CompileError([found if found.file else found._replace(file=source.name)]) from None


def _lowered(preprocessed: Preprocessed, job: Job) -> Module:
    unit = unit_using(library(library_options(job.options), preprocessed.bundled), job.options)
    linker = Linker(unit, job)
    try:
        kernels.add_roots(linker, unit, top_level.file_pieces(unit, outline(preprocessed.tokens)))
        return linker.finish()
    except Refusal:
        raise
    except BaseException as error:
        library.cache_clear()  # one of its declarations may be half read
        if isinstance(error, RecursionError):
            raise too_deep(unit.latest) from None
        raise
