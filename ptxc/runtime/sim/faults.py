"""What stops a simulated kernel."""

from __future__ import annotations

from typing import Literal

from ptxc.errors import DeviceError
from ptxc.runtime.backend import Dim3

FaultKind = Literal[
    "out-of-bounds", "misaligned", "trap", "deadlock", "runaway", "race", "missing-wait", "stale-read", "unsupported"
]


class Fault(Exception):
    """Raised by an instruction, which knows only a thread's place among the resident waves."""

    def __init__(self, kind: FaultKind, reason: str, thread: int | None = None) -> None:
        super().__init__(reason)
        self.kind: FaultKind = kind
        self.reason = reason
        self.thread = thread


def unsupported(what: str) -> Fault:
    return Fault("unsupported", f"the simulator does not know {what}")


class KernelFault(DeviceError):
    """A simulated kernel was stopped. The attributes repeat what the message says."""

    kind: FaultKind
    kernel: str
    block: Dim3
    thread: Dim3
    instruction: str
    source: str | None  # "file:line", where the code object has line tables

    @classmethod
    def at(
        cls, fault: Fault, *, kernel: str, block: Dim3, thread: Dim3, source: str | None, instruction: str, address: int
    ) -> KernelFault:
        error = cls(
            f"{fault.reason}\n"
            f"  in kernel `{kernel}`, block {block}, thread {thread}\n"
            f"  at {source or 'an unknown source line (compile with -g to see it)'}\n"
            f"  simulated instruction {address:#x}: {instruction}"
        )
        error.kind, error.kernel, error.block, error.thread = fault.kind, kernel, block, thread
        error.source, error.instruction = source, instruction
        return error
