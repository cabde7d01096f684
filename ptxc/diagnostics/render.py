"""Diagnostics as text, in the manner of rustc."""

from __future__ import annotations

from collections.abc import Iterable

from ptxc.diagnostics.diagnostic import Diagnostic

_KERNELS_SHOWN = 6


def render_all(diagnostics: Iterable[Diagnostic]) -> str:
    return "\n\n".join(map(render, diagnostics))


def render(diagnostic: Diagnostic) -> str:
    label = "unsupported" if diagnostic.unsupported else diagnostic.severity
    lines = [f"{label}[{diagnostic.code}]: {diagnostic.message}"]
    margin = " " * len(str(diagnostic.line or 0))
    if diagnostic.file is not None:
        place = (diagnostic.file, diagnostic.line, diagnostic.column)
        lines.append(f"{margin}--> {':'.join(str(part) for part in place if part is not None)}")
    if diagnostic.excerpt is not None:
        start, length = diagnostic.marked
        indent = len(diagnostic.excerpt[:start].expandtabs(4))
        width = len(diagnostic.excerpt[: start + length].expandtabs(4)) - indent
        lines.append(f"{diagnostic.line} | {diagnostic.excerpt.expandtabs(4)}")
        lines.append(f"{margin} | {' ' * indent}{'^' * max(width, 1)}")
    lines += [f"{margin} = note: {note}" for note in diagnostic.notes]
    if diagnostic.kernels:
        verb = "blocks" if diagnostic.severity == "error" else "concerns"
        hidden = len(diagnostic.kernels) - _KERNELS_SHOWN
        names = ", ".join(diagnostic.kernels[:_KERNELS_SHOWN]) + (f" and {hidden} more" if hidden > 0 else "")
        lines.append(f"{margin} = {verb}: {names}")
    if diagnostic.help:
        lines.append(f"{margin} = help: {diagnostic.help}")
    return "\n".join(map(printable, lines))


def printable(text: str) -> str:
    """Keep control characters in the user's text from reaching a terminal as commands."""
    return "".join(char if char.isprintable() or char == "\n" else "\ufffd" for char in text)
