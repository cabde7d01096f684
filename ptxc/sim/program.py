"""A code object's instructions, decoded as they are first reached into straight runs of steps."""

from __future__ import annotations

import functools
from typing import NamedTuple

from ptxc.objects.disassembler import Decoded, Disassembler
from ptxc.sim import isa
from ptxc.sim.faults import Fault
from ptxc.sim.hazards.effects import Effects, describe
from ptxc.sim.hazards.tracker import Transitions
from ptxc.sim.isa import control
from ptxc.sim.syntax import Instruction, Machine
from ptxc.sim.waves import Group, Step

_LONGEST_RUN = 256


class Built(NamedTuple):
    text: str
    name: str
    size: int
    step: Step
    ends_run: bool
    effects: Effects


class Run:
    """Instructions that execute one after another: only the last can branch, block or change the mode."""

    __slots__ = ("addresses", "end", "instructions", "steps")

    def __init__(self, addresses: list[int], instructions: list[Built]) -> None:
        self.addresses = addresses
        self.instructions = instructions
        self.end = addresses[-1] + instructions[-1].size
        self.steps = [(n, built.step) for n, built in enumerate(instructions) if built.step is not control.do_nothing]


def _failing(fault: Fault) -> Step:
    """What cannot be built is an error only when a wave gets there."""
    kind, reason = fault.kind, fault.reason

    def step(group: Group) -> None:
        raise Fault(kind, reason)

    return step


def _complete_stores(group: Group) -> None:
    group.waves.caches.complete_stores(group)


@functools.lru_cache(maxsize=1 << 14)
def _build(decoded: Decoded, machine: Machine, indexed: bool) -> Built:
    instruction = Instruction(decoded.text, decoded.encoding, machine)
    try:
        step, ends_run = isa.build(instruction, indexed=indexed), bool(control.ENDS_RUN.match(instruction.name))
    except Fault as fault:
        step, ends_run = _failing(fault), True
    effects = describe(decoded.text, machine)
    if effects.waits_for_stores:
        step = _complete_stores
    return Built(decoded.text, instruction.name, len(decoded.encoding), step, ends_run, effects)


_NOT_CODE = Built(
    "?", "?", 4, _failing(Fault("out-of-bounds", "a jump to where there is no instruction")), True, Effects()
)


class Program:
    def __init__(self, disassembler: Disassembler, machine: Machine, base: int) -> None:
        self._disassembler = disassembler
        self._machine = machine
        self._base = base
        self._runs: dict[tuple[int, bool], Run] = {}
        self.transitions = Transitions()

    def run_at(self, address: int, indexed: bool) -> Run:
        run = self._runs.get((address, indexed))
        if run is None:
            run = self._runs[address, indexed] = self._decode_run(address, indexed)
        return run

    def cut(self, run: Run, indexed: bool, address: int) -> Run:
        """End a run where other waves have jumped into it, so that from now on they meet there."""
        if address not in run.addresses:
            return run
        count = run.addresses.index(address)
        head = self._runs[run.addresses[0], indexed] = Run(run.addresses[:count], run.instructions[:count])
        return head

    def _decode_run(self, address: int, indexed: bool) -> Run:
        addresses: list[int] = []
        instructions: list[Built] = []
        while not instructions or not (instructions[-1].ends_run or len(instructions) == _LONGEST_RUN):
            decoded = self._disassembler.decode(address - self._base)
            built = _build(decoded, self._machine, indexed) if decoded else _NOT_CODE
            addresses.append(address)
            instructions.append(built)
            address += built.size
        return Run(addresses, instructions)
