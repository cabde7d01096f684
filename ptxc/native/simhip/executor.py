"""Decides when queued work runs: as late as HIP may, so that a missing wait gives a wrong result.

A command runs once a wait or a query needs it, the newest first. A program may also poll mapped memory, which we cannot
see, so everything is released when work has lain untouched for a while.
"""

from __future__ import annotations

import heapq
import itertools
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ptxc.errors import DeviceError
from ptxc.native.hip_abi import hip
from ptxc.native.simhip.status import HipError, say
from ptxc.sim.faults import KernelFault

_SLICE_SECONDS = 0.005  # of work, between looks at the program's calls
_TURN_SECONDS = 1.0  # after which a kernel lets others run, since it may be waiting for one
_POLL_SECONDS = 0.001  # between the rounds of kernels that only spin; and the least patience
_STALL_SECONDS = 5.0  # that a kernel may spin in vain while the program waits


class HostCall(NamedTuple):
    function: int
    data: int
    stream: int = 0
    takes_stream: bool = False


Steps = Iterator[KernelFault | None]  # of a kernel: a fault means that it only spins
Work = Callable[[], Steps | None] | HostCall | None


class Command:
    __slots__ = ("after", "blockers", "done", "followers", "needed", "number", "then", "time", "work")

    def __init__(self, number: int, work: Work, after: list[Command]) -> None:
        self.number, self.work, self.after = number, work, after
        self.blockers = len(after)
        self.followers: list[Command] = []
        self.needed = self.done = False
        self.then: Callable[[], None] | None = None
        self.time = time.perf_counter()  # when it would have started, and later ended, had we not been lazy


class _Running:
    def __init__(self, command: Command, steps: Steps) -> None:
        self.command, self.steps = command, steps
        self.turn = 0.0
        self.stall: KernelFault | None = None


class Executor:
    def __init__(self, patience: float, call_host: Callable[[HostCall], None]) -> None:
        self.fault: int = hip.hipSuccess
        self._full_patience = self._patience = patience
        self._call_host = call_host
        self._numbers = itertools.count()
        self._pending: dict[int, Command] = {}
        self._unneeded: dict[int, Command] = {}
        self._ready: list[int] = []  # a heap of negated numbers
        self._current: _Running | None = None
        self._paused: deque[_Running] = deque()
        self._host_calls: deque[tuple[Command, HostCall]] = deque()  # the first is running in the program
        self._release_at = self._last_progress = 0.0
        self._waits = 0

    def submit(self, work: Work, after: Iterable[Command | None] = ()) -> Command:
        command = Command(next(self._numbers), work, [earlier for earlier in after if earlier and not earlier.done])
        for earlier in command.after:
            earlier.followers.append(command)
        if not self._unneeded:
            self._release_at = command.time + self._patience
        self._pending[command.number] = self._unneeded[command.number] = command
        return command

    def demand(self, commands: Iterable[Command]) -> None:
        stack = list(commands)
        while stack:
            command = stack.pop()
            if self._unneeded.pop(command.number, None):
                command.needed = True
                stack += command.after
                if not command.blockers:
                    heapq.heappush(self._ready, -command.number)

    def wait(self, command: Command, then: Callable[[], None]) -> None:
        self._patience, self._last_progress = self._full_patience, time.perf_counter()
        self._waits += 1
        command.then = then
        self.demand([command])

    def host_call_returned(self) -> None:
        command, _ = self._host_calls.popleft()
        command.time = time.perf_counter()
        self._finish(command)
        if self._host_calls:
            self._call_host(self._host_calls[0][1])

    def idle_seconds(self) -> float | None:
        """How long `advance` has nothing to do, unless the program makes a call."""
        if self._ready or self._current or any(not paused.stall for paused in self._paused):
            return 0
        if self._paused:
            return _POLL_SECONDS
        return max(0, self._release_at - time.perf_counter()) if self._unneeded else None

    def advance(self) -> None:
        start = time.perf_counter()
        if self._unneeded and start >= self._release_at:
            self._patience = max(self._patience / 2, _POLL_SECONDS)  # a program that polls will poll again
            self.demand(self._unneeded.values())
        try:
            while self._step() and time.perf_counter() - start < _SLICE_SECONDS:
                pass
        except DeviceError as error:
            is_address = isinstance(error, KernelFault) and error.kind == "out-of-bounds"
            self._fail(str(error), hip.hipErrorIllegalAddress if is_address else hip.hipErrorLaunchFailure)
        except HipError:
            self._fail("queued work uses memory that has been freed", hip.hipErrorIllegalAddress)
        except MemoryError:
            self._fail("this machine has too little memory to simulate it", hip.hipErrorLaunchFailure)
        self._release_at += time.perf_counter() - start

    def _step(self) -> bool:
        """Whether more can be done at once."""
        if self._current:
            return self._resume(self._current)
        if self._ready:
            self._start(self._pending[-heapq.heappop(self._ready)])
        elif self._paused:
            self._current = self._paused.popleft()
        else:
            return False
        return True

    def _start(self, command: Command) -> None:
        work, start = command.work, time.perf_counter()
        if isinstance(work, HostCall):
            self._host_calls.append((command, work))
            if len(self._host_calls) == 1:
                self._call_host(work)
        elif work and (steps := work()):
            self._current = _Running(command, steps)
        else:
            command.time += time.perf_counter() - start
            self._finish(command)

    def _resume(self, running: _Running) -> bool:
        start = time.perf_counter()
        try:
            running.stall = next(running.steps)
        except StopIteration:
            self._current = None
        now = time.perf_counter()
        running.command.time += now - start
        running.turn += now - start
        if not self._current:
            self._finish(running.command)
            return True
        if not running.stall or not self._waits or self._host_calls:
            self._last_progress = now
        elif now - self._last_progress > _STALL_SECONDS:
            raise running.stall
        if running.stall or running.turn > _TURN_SECONDS:
            running.turn, self._current = 0, None
            self._paused.append(running)
            self.demand(self._unneeded.values())
        return not running.stall

    def _finish(self, command: Command) -> None:
        if not self._pending.pop(command.number, None):  # a host call that outlasted a fault
            return
        self._last_progress = time.perf_counter()
        for follower in command.followers:
            follower.time = max(follower.time, command.time)
            follower.blockers -= 1
            if follower.needed and not follower.blockers:
                heapq.heappush(self._ready, -follower.number)
        command.done, command.work, command.after, command.followers = True, None, [], []
        if command.then:
            self._waits -= 1
            command.then()

    def _fail(self, message: str, status: int) -> None:
        """Nothing that is queued runs after a fault."""
        say(f"error on the simulated GPU: {message}")
        self.fault = status
        for command in list(self._pending.values()):
            self._finish(command)
        self._current = None
        for emptied in (self._unneeded, self._ready, self._paused):
            emptied.clear()
        while len(self._host_calls) > 1:
            self._host_calls.pop()
