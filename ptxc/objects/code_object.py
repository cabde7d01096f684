"""A compiled module for one architecture: the bytes of a `.hsaco`, and what they say about themselves."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ptxc.diagnostics import Diagnostic
from ptxc.errors import UsageError
from ptxc.support.files import write_atomically

if TYPE_CHECKING:
    from ptxc.objects.contents import KernelInfo, Names, VariableInfo
    from ptxc.objects.metadata import Metadata


class CodeObject:
    """What `ptxc.compile` returns. `CodeObject(data)` reads any AMD code object, whoever built it.

    The bytes are parsed when something is first asked of them; damaged ones raise `CodeObjectError` then.
    """

    def __init__(
        self, hsaco: bytes, *, diagnostics: Iterable[Diagnostic] = (), dependencies: Iterable[str] = ()
    ) -> None:
        if not isinstance(hsaco, (bytes, bytearray, memoryview)):
            raise UsageError(f"a code object is made from bytes, not from {type(hsaco).__name__}")
        self.hsaco = bytes(hsaco)
        self.diagnostics = tuple(diagnostics)  # warnings and notes, and the errors that keep_going passed over
        self.dependencies = tuple(dependencies)  # the files that were read to compile it

    @property
    def arch(self) -> str:
        return self.target_id.partition(":")[0]

    @property
    def target_id(self) -> str:
        """The architecture with any features that the code insists on: `gfx90a:xnack-`. Ours insist on none."""
        return self._metadata.target_id

    @property
    def kernels(self) -> Names[KernelInfo]:
        """By symbol. A source name, such as `scan<float, 256>` or `scan`, also works where it is unambiguous."""
        return self._metadata.contents.kernels

    @property
    def variables(self) -> Names[VariableInfo]:
        return self._metadata.contents.variables

    @property
    def version(self) -> int:
        """Of AMD's code object format."""
        return self._metadata.version

    @property
    def producer(self) -> str | None:
        """The ptxc release that wrote it, or None for another compiler's output."""
        return self._metadata.producer

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the `.hsaco` file, atomically."""
        write_atomically(path, self.hsaco)

    @functools.cached_property
    def _metadata(self) -> Metadata:
        from ptxc.objects.metadata import read_metadata  # a cache hit that only wants the bytes should not pay for it

        return read_metadata(self.hsaco)

    def __bytes__(self) -> bytes:
        return self.hsaco

    def __repr__(self) -> str:
        return f"<ptxc.CodeObject of {len(self.hsaco)} bytes>"
