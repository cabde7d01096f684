"""What a wave has in flight, and what it may not do meanwhile.

A release has no instruction of its own on most targets: it is only a wait. So it is known by what stands beside it,
a barrier, a write-back, or the invalidation of a fence. An invalidation directly after a load or an atomic that can
acquire is taken to belong to that, and then says nothing about earlier writes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ptxc.sim.hazards.effects import WRITES, Access, Effects, Role, Scope, register_name

_MOST_YOUNGER = 63  # no wait counts further
_NOUNS = {
    Role.NONE: "load",
    Role.COHERENT_LOAD: "coherent load",
    Role.SHARED_READ: "read of shared memory",
    Role.SHARED_WRITE: "write to shared memory",
    Role.GLOBAL_WRITE: "write to global memory",
    Role.WRITE_BACK: "write-back of the L2 cache",
}


class Age(NamedTuple):
    younger: int  # later accesses that its counter must count off after it
    address: int  # of its instruction


class Acquire(NamedTuple):
    scope: Scope
    address: int


class Hazard(NamedTuple):
    reason: str
    in_flight: int  # the address of the instruction that was not waited for


class State(NamedTuple):
    """Of accesses that are alike only the youngest is kept, since a wait for it is a wait for all."""

    accesses: tuple[tuple[Access, Age], ...] = ()
    acquire: Acquire | None = None  # the last instruction, where an invalidation may belong to it


def join(known: State, other: State) -> State:
    """What may be in flight after either path. It equals `known` where `other` adds nothing."""
    accesses = dict(known.accesses)
    _add_youngest(accesses, other.accesses)
    return State(tuple(accesses.items()), known.acquire if known.acquire == other.acquire else None)


def _add_youngest(accesses: dict[Access, Age], more: Iterable[tuple[Access, Age]]) -> None:
    for access, age in more:
        if access not in accesses or age.younger < accesses[access].younger:
            accesses[access] = age


def advance(state: State, code: Iterable[tuple[int, Effects]]) -> tuple[State, dict[int, Hazard]]:
    """The state after these instructions, and their hazards by address. Each access is reported once."""
    wave = _Wave(state)
    for address, effects in code:
        wave.execute(address, effects)
    return State(tuple(wave.accesses.items()), wave.acquire), wave.hazards


class _Wave:
    def __init__(self, state: State) -> None:
        self.accesses = dict(state.accesses)
        self.acquire = state.acquire
        self.hazards: dict[int, Hazard] = {}
        self._note_results()

    def execute(self, address: int, effects: Effects) -> None:
        for counter, count in effects.waits:
            self._wait(counter, count)
        if effects.is_filler and not effects.uses:
            return
        if (effects.uses | effects.results) & self._results:
            self._check_registers(address, effects)
        if effects.publishes:
            self._forbid(address, "a barrier is reached", lambda access, _: access.role in effects.publishes)
        if effects.may_be_flag:
            self._forbid(address, "a release sets its flag", lambda access, _: access.released)
        if effects.invalidates:
            self._check_invalidation(address, effects.invalidates)
        else:
            self.acquire = Acquire(effects.acquires, address) if effects.acquires else None
        for access in effects.issues:
            self._issue(address, access)
        if effects.writes_back:
            self._release()

    def _wait(self, counter: str, count: int) -> None:
        self._retire(
            [
                access
                for access, age in self.accesses.items()
                if access.counter == counter and (count == 0 or (access.in_order and age.younger >= count))
            ]
        )

    def _issue(self, address: int, issued: Access) -> None:
        if issued.in_order:
            for access, age in self.accesses.items():
                if access.counter == issued.counter and access.in_order and age.younger < _MOST_YOUNGER:
                    self.accesses[access] = Age(age.younger + 1, age.address)
        self.accesses[issued] = Age(0, address)
        self._results |= issued.results

    def _release(self) -> None:
        before, self.accesses = self.accesses, {}
        marked = ((access._replace(released=access.role in WRITES), age) for access, age in before.items())
        _add_youngest(self.accesses, marked)

    def _check_registers(self, address: int, effects: Effects) -> None:
        for access, age in list(self.accesses.items()):
            can_be_overtaken = not (access.in_order and access.counter == effects.follows_results_of)
            if registers := access.results & (effects.uses | effects.results * can_be_overtaken):
                what = f"{register_name(registers)} is used while the load into it"
                self._report(address, what, access, age)

    def _check_invalidation(self, address: int, scope: Scope) -> None:
        acquire = self.acquire
        if acquire is not None and scope <= acquire.scope:
            self._forbid(address, "an acquire invalidates the cache", lambda _, age: age.address == acquire.address)
        else:
            roles = WRITES | {Role.COHERENT_LOAD} if scope is Scope.DEVICE else WRITES
            self._forbid(address, "a fence is passed", lambda access, _: access.role in roles)

    def _forbid(self, address: int, event: str, is_forbidden: Callable[[Access, Age], bool]) -> None:
        for access, age in list(self.accesses.items()):
            if is_forbidden(access, age):
                self._report(address, f"{event} while a {_NOUNS[access.role]}", access, age)

    def _report(self, address: int, what: str, access: Access, age: Age) -> None:
        reason = f"missing wait on {access.counter}: {what} is still in flight"
        self.hazards.setdefault(address, Hazard(reason, age.address))
        self._retire([access])

    def _retire(self, accesses: list[Access]) -> None:
        if accesses:
            for access in accesses:
                del self.accesses[access]
            self._note_results()

    def _note_results(self) -> None:
        self._results = 0
        for access in self.accesses:
            self._results |= access.results
