"""One message about the user's input."""

from typing import NamedTuple

from ptxc.diagnostics.code import Code, Kind
from ptxc.diagnostics.span import Span

_SEVERITY = {Kind.INVALID: "error", Kind.UNSUPPORTED: "error", Kind.WARNING: "warning", Kind.NOTE: "note"}
_INTERNAL = ("excerpt", "marked", "places", "subject")
_EXCERPT_WIDTH = 160
_LONGEST_WORD = 400


def _abridged(text: str) -> str:
    """Messages quote names, and a name can have any length."""
    return " ".join(word if len(word) <= _LONGEST_WORD else f"{word[:200]}...{word[-40:]}" for word in text.split(" "))


class Diagnostic(NamedTuple):
    """Plain data, so that it can be pickled, cached and written as JSON. Read its fields by name."""

    code: str
    severity: str  # "error", "warning" or "note"
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    help: str | None = None
    unsupported: bool = False  # the input is valid; ptxc cannot translate it
    kernels: tuple[str, ...] = ()  # symbols of the kernels that it blocks or concerns
    notes: tuple[str, ...] = ()
    excerpt: str | None = None  # the source line, or the part of a long one around the column
    marked: tuple[int, int] = (0, 0)  # start and length, within the excerpt
    # The file, line and kernels of each place, where one message stands for several. The first is its own.
    places: tuple[tuple[str | None, int | None, tuple[str, ...]], ...] = ()
    subject: str | None = None  # the kernel, symbol or header at fault, for code that reacts to the diagnostic

    @classmethod
    def at(
        cls,
        code: Code,
        message: str,
        span: Span | None,
        *,
        help: str | None = None,
        notes: tuple[str, ...] = (),
        subject: str | None = None,
    ) -> "Diagnostic":
        message, help = _abridged(message), help and _abridged(help)
        severity, unsupported = _SEVERITY[code.kind], code.kind is Kind.UNSUPPORTED
        unplaced = cls(code.id, severity, message, help=help, unsupported=unsupported, notes=notes, subject=subject)
        return unplaced.moved_to(span)

    def moved_to(self, span: Span | None) -> "Diagnostic":
        if span is None:
            return self
        notes = (*self.notes, f"generated from {span.origin.file}:{span.origin.line}") if span.origin else self.notes
        excerpt, start = span.source.line(span.line), max(span.column - 1, 0)
        if excerpt is not None and len(excerpt) > _EXCERPT_WIDTH:
            cut = max(start - _EXCERPT_WIDTH // 2, 0)
            excerpt, start = excerpt[cut : cut + _EXCERPT_WIDTH], start - cut
        return self._replace(
            file=span.source.name,
            line=span.line,
            column=span.column,
            notes=notes,
            excerpt=excerpt,
            marked=(start, min(span.length, _EXCERPT_WIDTH)),
        )

    def by_place(self) -> list["Diagnostic"]:
        """One diagnostic for each place, with only the kernels that reach it."""
        if not self.places:
            return [self]
        first = self._replace(kernels=self.places[0][2], notes=self.notes[:-1], places=())  # less "also at"
        bare = first._replace(column=None, notes=(), excerpt=None, marked=(0, 0))
        return [first, *(bare._replace(file=file, line=line, kernels=names) for file, line, names in self.places[1:])]

    def to_json(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if name not in _INTERNAL}
