"""clang's messages about a preprocessed text, as tokens of it and as diagnostics about the user's files."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ptxc.cuda.clang.dialect.declarations import Declaration, Outline, read_declaration
from ptxc.cuda.clang.dialect.statements import statement_around
from ptxc.cuda.clang.dialect.text import Text, from_bytes
from ptxc.cuda.clang.messages import Message, Place, diagnostic_of, span_of
from ptxc.diagnostics import Diagnostic, Source
from ptxc.support.source_text import encode

_REQUESTS = ("in instantiation", "called by", "while substituting", "during template", "in implicit", "in evaluation")


@dataclass
class Fault:
    message: Message
    token: int | None  # None in a library
    notes: list[tuple[str, int | None]]

    @property
    def words(self) -> str:
        return self.message.text

    @property
    def requests(self) -> list[int]:
        """The user's uses that led here, from the innermost."""
        return [token for note, token in self.notes if note.startswith(_REQUESTS) and token is not None]

    def noted(self, words: str) -> list[int | None]:
        return [token for note, token in self.notes if words in note]


@dataclass
class Round:
    """One reading of the text by clang."""

    text: Text
    source: Source
    messages: Sequence[Message]
    first_errors: Sequence[Diagnostic]  # from the files themselves, so with their true columns
    is_linked: bool
    flags: list[str] = field(default_factory=list)  # that the next readings need

    def __post_init__(self) -> None:
        self.outline = Outline(self.text)
        at = self.text.token_at
        self.faults = [
            Fault(one, at(one.place), [(note, at(place)) for note, place in one.notes]) for one in self.messages
        ]

    def declaration_at(self, token: int | None) -> Declaration | None:
        """In a function's body, the statement is read as one."""
        found = self.outline.at(token)
        if found and token is not None and token in found.body:
            tokens = statement_around(self.text, token)
            return read_declaration(self.text, tokens.start, tokens.stop)
        return found

    def diagnostic(self, fault: Fault) -> Diagnostic:
        notes = [(note, self._in_file(place)) for note, place in fault.message.notes]
        found = diagnostic_of(
            fault.message._replace(place=self._in_file(fault.message.place), notes=notes), self.source
        )
        same = (one for one in self.first_errors if one.line == found.line and one[:4] == found[:4])
        return next(same, found)

    def _in_file(self, place: Place | None) -> Place | None:
        """The preprocessor keeps lines, but not columns. So the word is looked for in the line as it was written."""
        if place is None:
            return None
        offset = self.text.offset(place)
        file, line = self.text.file_and_line(offset)
        if (token := self.text.token_at(place)) is None:
            return Place(file, line)
        word = self.text.words[token]
        pattern = re.compile(rf"\b{re.escape(word)}\b" if word.isidentifier() else re.escape(word), re.ASCII)
        earlier = len(pattern.findall(self.text.content, offset - place.column + 1, self.text.starts[token]))
        written = encode(span_of(Place(file, line), self.source).source.line(line) or "").decode("latin-1")
        columns = [found.start() for found in pattern.finditer(written)][: earlier + 1]
        if not columns:
            return Place(file, line, len(written) - len(written.lstrip()) + 1)
        return Place(file, line, columns[-1] + 1, len(from_bytes(word)))


Mend = Callable[[Round, Fault], None]
