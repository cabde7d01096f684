"""The exceptions of the public API. Each class carries the command line's exit status."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ptxc.diagnostics import Code, Diagnostic, Span, render_all


class Error(Exception):
    """Base of everything that ptxc raises on purpose."""

    exit_status = 1


class CompileError(Error):
    """The input is invalid, or valid but unsupported."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return render_all(self.diagnostics)


class UsageError(Error, ValueError):
    """A call or a command line is wrong in itself: a bad option, argument or launch shape."""

    exit_status = 2


class UnknownNameError(UsageError, KeyError):
    """No kernel or variable has this name, or several do."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put it in quotes


class ToolchainError(Error):
    """A tool or library that ptxc needs is missing or broken."""

    exit_status = 3


class DeviceError(Error):
    """A device is missing, or refused or failed an operation."""


class NoDeviceError(DeviceError):
    """The device asked for, or its driver, is not there."""

    exit_status = 3


class CodeObjectError(DeviceError, ValueError):
    """Bytes that should be a code object or a bundle are something else, damaged, or too new to read."""


class InternalError(Error):
    """A bug in ptxc, or an abort inside LLVM."""

    exit_status = 4


def refuse(
    code: Code, message: str, span: Span | None = None, *, help: str | None = None, subject: str | None = None
) -> CompileError:
    """The error for one diagnostic: `raise refuse(...)`."""
    return CompileError([Diagnostic.at(code, message, span, help=help, subject=subject)])


def placed(error: CompileError, span: Span | None) -> CompileError:
    """The error, with those of its diagnostics that have no place put at `span`."""
    return CompileError(found if found.file else found.moved_to(span) for found in error.diagnostics)


@contextmanager
def blame(culprit: str) -> Iterator[None]:
    """Turn an unexpected exception into an InternalError that names the step."""
    try:
        yield
    except (Error, MemoryError):
        raise
    except Exception as error:
        raise InternalError(f"{culprit} failed: {type(error).__name__}: {error}") from error
