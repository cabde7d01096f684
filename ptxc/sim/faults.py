"""What stops a simulated kernel."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ptxc.errors import DeviceError
from ptxc.targets import Dim3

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


class Site(NamedTuple):
    """An instruction of a code object."""

    address: int
    instruction: str
    source: str | None

    def __str__(self) -> str:
        return f"{self.address:#x}: {self.instruction}" + (f" ({self.source})" if self.source else "")


class KernelFault(DeviceError):
    """A simulated kernel was stopped. The attributes repeat what the message says."""

    kind: FaultKind
    kernel: str
    block: Dim3
    thread: Dim3
    instruction: str
    source: str | None  # "file:line", where the code object has line tables
    in_flight: str | None  # the instruction that a missing wait was for

    @classmethod
    def at(
        cls, fault: Fault, *, kernel: str, block: Dim3, thread: Dim3, site: Site, in_flight: Site | None
    ) -> KernelFault:
        error = cls(
            f"{fault.reason}\n"
            f"  in kernel `{kernel}`, block {block}, thread {thread}\n"
            f"  at {site.source or 'an unknown source line (compile with -g to see it)'}\n"
            f"  simulated instruction {site.address:#x}: {site.instruction}"
            + (f"\n  in flight since {in_flight}" if in_flight else "")
        )
        error.kind, error.kernel, error.block, error.thread = fault.kind, kernel, block, thread
        error.source, error.instruction = site.source, site.instruction
        error.in_flight = in_flight.instruction if in_flight else None
        return error
