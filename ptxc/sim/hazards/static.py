"""Finds the hazards on every path through a code object, without running it.

What may be in flight is carried forward over each function's blocks until nothing changes. A function is first
summarised, so that what one caller has in flight does not come back to another. It is then checked with all that any
caller may have in flight.
"""

from __future__ import annotations

import functools
import heapq
from typing import NamedTuple

from ptxc.objects import elf
from ptxc.objects.code_object import CodeObject
from ptxc.objects.disassembler import Disassembler
from ptxc.sim.faults import Site
from ptxc.sim.hazards import rules
from ptxc.sim.hazards.dual_issue import lost_interlock
from ptxc.sim.hazards.effects import ALL_COUNTERS, Access
from ptxc.sim.hazards.flow import ANY_FUNCTION, Block, basic_blocks
from ptxc.sim.hazards.rules import Age, Hazard, State
from ptxc.sim.lines import LineTable
from ptxc.sim.syntax import Machine
from ptxc.symbols.demangle import source_name
from ptxc.targets import find_target

# To summarise a function, these stand for whatever its caller has on each counter.
_CALLER = Age(0, -1)
_PROBES = State(tuple((Access(counter, in_order=False), _CALLER) for counter in ALL_COUNTERS))


class Finding(NamedTuple):
    reason: str
    function: str
    at: Site
    in_flight: Site | None = None

    def __str__(self) -> str:
        text = f"{self.reason}\n  in `{source_name(self.function)}` at {self.at}"
        return f"{text}\n  in flight since {self.in_flight}" if self.in_flight else text


def check(hsaco: bytes) -> list[Finding]:
    """Missing waits, the dual-issue hazard, and instructions that cannot be checked, in the order of the code."""
    file, code_object = elf.Elf(hsaco), CodeObject(hsaco)
    target = find_target(code_object.arch)
    machine = Machine(
        target, max((kernel.wave_size for kernel in code_object.kernels.values()), default=target.wave_size)
    )
    disassembler = Disassembler(file, target, machine.lanes)
    names = {symbol.name for symbol in file.symbols()}
    symbols = {
        one.address: one for one in file.symbols() if one.type == elf.SYMBOL_FUNCTION and one.section and one.size
    }
    callable_ = {address for address, symbol in symbols.items() if f"{symbol.name}.kd" not in names}
    code = {start: list(disassembler.instructions(start, start + symbol.size)) for start, symbol in symbols.items()}
    functions = {start: basic_blocks(body, machine, callable_) for start, body in code.items()}
    hazards = _Analysis(functions, callable_).hazards()

    lines = functools.cache(lambda: LineTable(file))

    def site(address: int) -> Site:
        ((_, decoded),) = disassembler.instructions(address, address + 1)
        return Site(address, decoded.text, lines().find(address))

    findings = []
    for start, body in sorted(code.items()):
        name = symbols[start].name
        unknown = {at for block in functions[start].values() for at, effects in block.code if not effects.is_known}
        for address, decoded in body:
            if hazard := hazards.get(address):
                findings.append(Finding(hazard.reason, name, site(address), site(hazard.in_flight)))
            if reason := lost_interlock(decoded.text, target):
                findings.append(Finding(reason, name, site(address)))
            if address in unknown:
                findings.append(Finding("the check does not know this instruction", name, site(address)))
    return findings


class _Outcome(NamedTuple):
    hazards: dict[int, Hazard]
    calls: dict[int, State]  # what each callee is entered with
    returns: dict[int, State]  # likewise for the callers of this function


class _Analysis:
    def __init__(self, functions: dict[int, dict[int, Block]], callable_: set[int]) -> None:
        self._functions = functions
        self._callable = sorted(callable_)
        self._summaries: dict[int, State] = {}  # at return, from `_PROBES`; none for a function that never returns

    def hazards(self) -> dict[int, Hazard]:
        self._summarise()
        entries = dict.fromkeys(self._functions, State())
        pending = dict.fromkeys(sorted(self._functions, key=self._callable.__contains__))  # kernels first
        hazards: dict[int, Hazard] = {}
        while pending:
            start = next(iter(pending))
            del pending[start]
            outcome = self._solve(start, entries[start])
            hazards |= outcome.hazards
            for target, state in outcome.calls.items():
                for callee in self._callable if target == ANY_FUNCTION else (target,):
                    if _merge(entries, callee, state):
                        pending[callee] = None
        return hazards

    def _summarise(self) -> None:
        changed = True
        while changed:
            changed = False
            for start in self._callable:
                for state in self._solve(start, _PROBES).returns.values():
                    changed |= _merge(self._summaries, start, state)
                    changed |= _merge(self._summaries, ANY_FUNCTION, state)

    def _solve(self, start: int, entry: State) -> _Outcome:
        blocks, states, pending = self._functions[start], {start: entry}, [start]
        outcome = _Outcome({}, {}, {})
        while pending:
            address = heapq.heappop(pending)
            code, exit = blocks[address]
            state, hazards = rules.advance(states[address], code)
            outcome.hazards.update(hazards)
            if exit.calls is not None:
                _merge(outcome.calls, exit.calls, state)
                if exit.calls not in self._summaries:
                    continue
                state = _after_call(state, self._summaries[exit.calls])
            if exit.returns:
                _merge(outcome.returns, start, state)
            for successor in exit.successors:
                if _merge(states, successor, state) and successor not in pending:
                    heapq.heappush(pending, successor)
        return outcome


def _after_call(before: State, summary: State) -> State:
    not_waited_on = {access.counter for access, age in summary.accesses if age == _CALLER}
    kept = State(tuple((access, age) for access, age in before.accesses if access.counter in not_waited_on))
    return rules.join(kept, State(tuple((access, age) for access, age in summary.accesses if age != _CALLER)))


def _merge(states: dict[int, State], key: int, state: State) -> bool:
    """Whether that added anything."""
    known = states.get(key)
    states[key] = state if known is None else rules.join(known, state)
    return states[key] != known
