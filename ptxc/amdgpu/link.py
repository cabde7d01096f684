"""Relocatable objects to one code object, through LLD."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence

from ptxc.errors import InternalError, ToolchainError
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.toolchain import linker_command

_FLAGS = ("-shared", "--no-undefined", "--threads=1", "--whole-archive")
_STANDARD_INPUT = "/dev/stdin"


class Linker:
    """LLD takes longer to start than to link, so where it can read a pipe, it starts while LLVM works."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._command = [*linker_command(), *_FLAGS]
        self._is_bundled = not os.environ.get("PTXC_LLD")
        self._waiting: processes.Tool | None = None
        if self._is_bundled and os.name == "posix":
            with contextlib.suppress(ToolchainError):
                self._waiting = processes.Tool([*self._command, _STANDARD_INPUT, "-o", "-"], ends_by_itself=True)

    def close(self) -> None:
        if self._waiting:
            self._waiting.close()

    def link(self, objects: Sequence[bytes]) -> bytes:
        archive = _archive(objects)
        try:
            return self._through_pipes(archive) or self._through_files(archive)
        except TimeoutError:
            raise self._job.timed_out() from None
        except OSError as error:
            raise ToolchainError(f"cannot link in the temporary folder: {error}") from None

    def _through_pipes(self, archive: bytes) -> bytes | None:
        """After any failure, the other way either works or says why not."""
        finished = self._waiting.finish(archive, self._job.time_left()) if self._waiting else None
        return finished.output if finished and not finished.status else None

    def _through_files(self, archive: bytes) -> bytes:
        with processes.scratch_folder() as folder:
            with open(os.path.join(folder, "parts.a"), "wb") as file:
                file.write(archive)
            self._run(["parts.a", "-o", "linked"], folder)
            with open(os.path.join(folder, "linked"), "rb") as linked:
                return linked.read()

    def _run(self, arguments: list[str], folder: str) -> None:
        program = self._command[0]
        finished = processes.run([*self._command, *arguments], folder=folder, timeout=self._job.time_left())
        if finished.status:
            words = (finished.output.decode(errors="replace") + finished.messages).strip()
            if "No space left" in words or not self._is_bundled:
                raise ToolchainError(f"the linker `{program}` failed: {words}")
            raise InternalError(f"the linker failed: {words}")


def _archive(members: Sequence[bytes]) -> bytes:
    """In the format of `ar`: each starts on an even byte, with its name, date, owner, group, mode and size."""
    pieces = [b"!<arch>\n"]
    for index, data in enumerate(members):
        pieces += (
            f"{f'{index}.o/':16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n".encode(),
            data,
            b"\n" * (len(data) % 2),
        )
    return b"".join(pieces)
