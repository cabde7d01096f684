"""The LLVM worker: a script that turns LLVM text into machine code, one request after another.

LLVM reports errors by ending its process, and llvmlite holds a global lock, so it gets a process of its own. Only this
file imports llvmlite. A message is an 8-byte length and a marshalled tuple.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import marshal
import os
import sys
import threading
import time
import types
from collections.abc import Iterator
from typing import IO, Any

_TRIPLE = "amdgcn-amd-amdhsa"
_OPTIONS = (
    # A wave combines its atomics on one address in a few steps across lanes, not in a loop with a turn for each lane.
    "-amdgpu-atomic-optimizer-strategy=DPP",
)
# Straight-line strength reduction saves a few percent of the instructions, in a time that grows with the cube of a
# function's length: seconds at this many lines, and minutes at three times as many.
_LONGEST_REDUCED_FUNCTION = 3000
_lasting_options: set[str] = set()  # LLVM cannot unset them, so a worker that has any serves no further request


def send(pipe: IO[bytes], message: tuple[Any, ...]) -> None:
    data = marshal.dumps(message)
    rest = memoryview(len(data).to_bytes(8, "little") + data)
    while rest:
        rest = rest[pipe.write(rest) :]


def receive(pipe: IO[bytes]) -> tuple[Any, ...]:
    """Raises EOFError when the other side has gone."""
    message: tuple[Any, ...] = marshal.loads(_read(pipe, int.from_bytes(_read(pipe, 8), "little")))
    return message


def _read(pipe: IO[bytes], size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        piece = pipe.read(min(size - len(data), 1 << 20))
        if not piece:
            raise EOFError
        data += piece
    return data


@functools.cache
def _llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    for option in _OPTIONS:
        llvm.set_option("ptxc", option)
    return llvm


@functools.cache
def _machine(arch: str, level: int, features: str) -> Any:
    # At level 3 the code generator runs GVN again, which undoes workarounds/merges.py, and makes no better code.
    target, level = _llvm().Target.from_triple(_TRIPLE), min(level, 2)
    return target.create_target_machine(cpu=arch, features=features, opt=level, reloc="pic", codemodel="small")


def generate(text: str, facts: dict[str, Any], level: int, output: str, without: tuple[str, ...] = ()) -> bytes:
    """`facts` are a `Target`'s fields, and `output` is "object", "asm", or "llvm" for the optimised text.

    `without` names workarounds to leave out, for their tests.
    """
    workarounds, target = _sibling("workarounds"), types.SimpleNamespace(**facts)
    machine = _machine(target.name, level, workarounds.features(without))
    for option in workarounds.options(target, without):
        _llvm().set_option("ptxc", option)
    with _parsed(f'target datalayout = "{machine.target_data}"\n{text}') as module:
        _optimise(module, machine, level)
        optimised = str(module)
        if level and workarounds.narrow_pointers.has_widening(optimised):
            _optimise(module, machine, 1, unroll=False)  # llvmlite cannot infer address spaces alone
            optimised = str(module)
        edited: str = workarounds.edited(_sibling("float_results").edited(optimised), target, without)
        if output == "llvm":
            return edited.encode()
        if max(function.count("\n  ") for function in optimised.split("\ndefine ")) > _LONGEST_REDUCED_FUNCTION:
            _set_for_good("-opt-disable=slsr")  # only a new context heeds it
        elif edited == optimised:
            return _emit(module, machine, output)
    with _parsed(edited) as module:
        return _emit(module, machine, output)


@contextlib.contextmanager
def _parsed(text: str) -> Iterator[Any]:
    with _llvm().create_context() as context, _llvm().parse_assembly(text, context) as module:
        module.verify()
        yield module


def _emit(module: Any, machine: Any, output: str) -> bytes:
    return bytes(machine.emit_object(module)) if output == "object" else str(machine.emit_assembly(module)).encode()


def _set_for_good(option: str) -> None:
    _llvm().set_option("ptxc", option)
    _lasting_options.add(option)


def _optimise(module: Any, machine: Any, level: int, *, unroll: bool = True) -> None:
    llvm = _llvm()
    with llvm.create_pipeline_tuning_options(speed_level=level) as tuning:
        tuning.loop_vectorization = tuning.loop_interleaving = False
        tuning.loop_unrolling = unroll
        tuning.slp_vectorization = level > 1
        with llvm.create_pass_builder(machine, tuning) as builder, builder.getModulePassManager() as passes:
            passes.run(module, builder)


@functools.cache
def _sibling(name: str) -> Any:
    """As a script, this file finds a module by the path, and so spares itself importing the package."""
    return importlib.import_module(f"{__package__}.{name}" if __package__ else name)


def _leave_with_parent(parent: int) -> None:
    """An idle worker sees its pipe close. A busy one would run on if its parent were killed."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def serve() -> None:
    requests, replies = os.fdopen(0, "rb", buffering=0), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # whatever LLVM prints must not land among the replies
    threading.Thread(target=_leave_with_parent, args=(os.getppid(),), daemon=True).start()
    _llvm()
    _sibling("workarounds")
    _sibling("float_results")
    while True:
        try:
            request = receive(requests)
        except EOFError:
            os._exit(0)
        start = time.perf_counter()
        try:
            reply = generate(*request), ""
        except RuntimeError as error:
            reply = b"", str(error)
        send(replies, (*reply, time.perf_counter() - start, bool(_lasting_options)))


if __name__ == "__main__":
    sys.path += [sys.argv[1], os.path.dirname(__file__)]
    serve()
