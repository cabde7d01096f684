"""The process behind the provider. It has one thread, and runs queued work between the program's calls."""

from __future__ import annotations

import contextlib
import functools
import select
import socket
import struct

import numpy as np

from ptxc.errors import Error
from ptxc.native.simhip.configuration import NO_GPU, Configuration, read_configuration
from ptxc.native.simhip.dispatch import call
from ptxc.native.simhip.executor import Executor, HostCall
from ptxc.native.simhip.machine import Machine, Thread
from ptxc.native.simhip.program import Arena, Program
from ptxc.native.simhip.status import say

# The messages of client.c.
_CONTROL, _CALLBACK, _STATUS = struct.Struct("=2Q"), struct.Struct("=4Q"), struct.Struct("=i")
_CALLBACK_RETURNED = 3
_LONGEST_CALL = 512
_LONGEST_SLEEP = 3600.0


def serve() -> None:
    """Until the program ends."""
    with contextlib.suppress(EOFError, ConnectionError), np.errstate(all="ignore"):
        Server(socket.socket(fileno=0)).run()


def _configure() -> Configuration:
    try:
        configuration = read_configuration()
    except Error as error:
        say(f"the simulator has no GPU: {error}")
        return NO_GPU
    if names := ", ".join(target.name for target in configuration.targets):
        say(f"running on the simulator ({names}), not on a GPU")
    return configuration


class Server:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._threads: dict[int, tuple[socket.socket, Thread]] = {}
        self._poll = select.poll()
        self._poll.register(control, select.POLLIN)
        (_, address, [arena]), (_, process, [memory]) = self._receive_control(), self._receive_control()
        configuration = _configure()
        self._executor = Executor(configuration.patience, self._call_host)
        self._machine = Machine(Program(process, memory, Arena(arena, address)), self._executor, configuration)

    def run(self) -> None:
        while True:
            idle = self._executor.idle_seconds()
            for descriptor, _ in self._poll.poll(None if idle is None else 1000 * min(idle, _LONGEST_SLEEP)):
                if descriptor in self._threads:
                    self._serve_call(*self._threads[descriptor])
                else:
                    self._serve_control()
            self._executor.advance()

    def _receive_control(self) -> tuple[int, int, list[int]]:
        message, descriptors, _, _ = socket.recv_fds(self._control, _CONTROL.size, 1)
        if not message:
            raise EOFError
        kind, value = _CONTROL.unpack(message)
        return kind, value, descriptors

    def _serve_control(self) -> None:
        kind, _, descriptors = self._receive_control()
        if kind == _CALLBACK_RETURNED:
            self._executor.host_call_returned()
        for descriptor in descriptors:
            self._threads[descriptor] = socket.socket(fileno=descriptor), Thread(self._machine)
            self._poll.register(descriptor, select.POLLIN)

    def _call_host(self, host_call: HostCall) -> None:
        self._control.send(_CALLBACK.pack(*host_call))

    def _serve_call(self, connection: socket.socket, thread: Thread) -> None:
        try:
            function, _, arguments = connection.recv(_LONGEST_CALL).partition(b"\0")
        except ConnectionError:
            function = b""
        if not function:
            self._poll.unregister(connection)
            del self._threads[connection.fileno()]
            connection.close()
            thread.exit()
            return
        status = call(thread, function.decode(), arguments)
        awaited, thread.awaited = thread.awaited, None
        if awaited:
            self._executor.wait(awaited, functools.partial(self._end_wait, connection, thread))
        else:
            _answer(connection, status)

    def _end_wait(self, connection: socket.socket, thread: Thread) -> None:
        thread.last_error = self._executor.fault
        _answer(connection, thread.last_error)


def _answer(connection: socket.socket, status: int) -> None:
    with contextlib.suppress(OSError):  # the thread has been cancelled
        connection.send(_STATUS.pack(status))
