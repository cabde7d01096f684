"""Loads, stores and atomics: scalar, global, flat, scratch, buffer and shared."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ptxc.sim import operands
from ptxc.sim.arrays import Array, Selection, join_words, split
from ptxc.sim.caches import levels
from ptxc.sim.caches.levels import Policy
from ptxc.sim.faults import unsupported
from ptxc.sim.isa import addressing, atomics
from ptxc.sim.isa.addressing import Locate
from ptxc.sim.isa.table import Builder
from ptxc.sim.memory import Access, Piece
from ptxc.sim.operands import U64, Register
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step

Transfer = Callable[[Group, Piece], None]

_VECTOR_MEMORY = re.compile(r"(global|flat|scratch|buffer)_(load|store|atomic)_(\w+)")
_SHARED_MOVE = re.compile(r"ds_(read|load|write|store)(2|_2addr)?(st64|_stride64)?_(\w+)")
_CACHE_POLICIES = ("glc", "slc", "dlc", "sc0", "sc1", "nt", "scc", "th", "scope", "nv")
_ELEMENTS: dict[str, tuple[Any, int]] = {
    name: (np.dtype(dtype), count)
    for names, dtype, count in (
        ("u8 b8 ubyte byte", "u1", 1),
        ("i8 sbyte", "i1", 1),
        ("u16 b16 ushort short", "u2", 1),
        ("i16 sshort", "i2", 1),
        ("dword b32", "u4", 1),
        *((f"dwordx{count} b{32 * count}", "u4", count) for count in (2, 3, 4, 8, 16)),
    )
    for name in names.split()
}


class Format(NamedTuple):
    dtype: np.dtype[Any]
    length: int
    half: int | None  # the shift of the 16 bits that a "d16" form uses

    @property
    def size(self) -> int:
        return self.dtype.itemsize * self.length


def find_builder(name: str) -> Builder | None:
    if _VECTOR_MEMORY.fullmatch(name):
        return _vector_memory
    if name.startswith("s_load_"):
        return _scalar_load
    if name.startswith("ds_"):
        return _shared_move if _SHARED_MOVE.fullmatch(name) else _shared_atomic
    return None


def _format(instruction: Instruction, text: str) -> Format:
    words = text.split("_")
    element = "_".join(word for word in words if word not in ("d16", "hi"))
    if element not in _ELEMENTS:
        raise unsupported(f"the instruction `{instruction.name}`")
    return Format(*_ELEMENTS[element], None if "d16" not in words else 16 if "hi" in words else 0)


def _take_policies(instruction: Instruction) -> dict[str, str]:
    return {name: value for name in _CACHE_POLICIES if (value := instruction.take(name)) is not None}


def _step(*parts: tuple[Locate, Transfer], verb: str, policy: Policy) -> Step:
    """Every address is found before any data moves, since a load may overwrite its own address."""
    size = policy.size
    # LLVM widens a load of three elements to four where the alignment makes that safe.
    needed = size * 3 // 4 if verb == "load" and size in (4, 8, 16) else 0
    lenient = Access(verb, size, size if verb == "atomic" else 1, needed)
    strict = lenient._replace(alignment=max(lenient.alignment, min(size, 4)))

    def step(group: Group) -> None:
        threads = group.threads()
        if isinstance(threads, slice) or len(threads):
            access = strict if group.waves.strict_alignment else lenient
            moves = [(piece, transfer) for locate, transfer in parts for piece in locate(group, access)]
            if verb == "load":
                group.waves.caches.load(group, [piece for piece, _ in moves], policy)
            for piece, transfer in moves:
                transfer(group, piece)
                if verb == "store":
                    group.waves.caches.store(piece, policy)

    return step


def _loader(instruction: Instruction, target: Register, format: Format) -> Transfer:
    # With ECC memory, as on every Instinct card, a 16-bit load clears the register's other half.
    kept = 0 if format.half is None or instruction.machine.target.has_ecc else 0xFFFF_0000 >> format.half

    def load(group: Group, piece: Piece) -> None:
        registers = group.waves.by_thread[target.file]
        elements, indices, stride = piece.storage.elements(format.dtype, piece.offsets)
        for n in range(format.length):
            values = elements[n * stride :][indices]
            if format.half is not None:
                values = (values.astype(np.uint32) & 0xFFFF) << format.half | registers[target.first][
                    piece.threads
                ] & kept
            registers[target.first + n][piece.threads] = values

    return load


def _storer(source: Register, format: Format) -> Transfer:
    def store(group: Group, piece: Piece) -> None:
        registers = group.waves.by_thread[source.file]
        elements, indices, stride = piece.storage.elements(format.dtype, piece.offsets)
        for n in range(format.length):
            values = registers[source.first + n][piece.threads]
            elements[n * stride :][indices] = values >> format.half if format.half else values
        group.waves.changes += 1

    return store


def _thread_values(group: Group, source: Register, threads: Selection, size: int) -> Array:
    registers = group.waves.by_thread[source.file]
    low: Array = registers[source.first][threads]
    return low if size == 4 else join_words(low, registers[source.first + 1][threads])


def _updater(atomic: atomics.Atomic, sources: list[Register], result: Register | None, policy: Policy) -> Transfer:
    def update(group: Group, piece: Piece) -> None:
        elements, indices, _ = piece.storage.elements(f"u{atomic.size}", piece.offsets)
        before = elements[indices]
        data = [_thread_values(group, source, piece.threads, atomic.size) for source in sources]
        old = atomic.apply(group, piece, elements, indices, data)
        changed = elements[indices] != before
        group.waves.changes += bool(np.count_nonzero(changed))
        changed |= old.view(before.dtype) != before  # a counter may have come round again
        group.waves.caches.update(group, piece, policy, changed, returns=result is not None)
        if result is not None:
            words = split(old, np.uint32)
            for n in range(atomic.size // 4):
                group.waves.by_thread[result.file][result.first + n][piece.threads] = words[:, n]

    return update


def _vector_memory(instruction: Instruction) -> Step:
    family, verb, rest = instruction.name.split("_", 2)
    policies = _take_policies(instruction)
    texts, offset = list(instruction.operands), instruction.number("offset")
    if len(texts) < (2 if family == "flat" else 3):  # forms that move data straight to shared memory, or add the lane
        raise unsupported(f"this form of `{instruction.name}`")
    result = None
    if family == "buffer":
        data = texts.pop(0)
        returns = "glc" in policies or "sc0" in policies or "RETURN" in policies.get("th", "")
        result = data if returns else None
        locate = addressing.buffer(instruction, texts[0], texts[1], texts[2], offset)
    else:
        if verb == "atomic" and len(texts) == (3 if family == "flat" else 4):
            result = texts.pop(0)
        data = texts.pop(0 if verb == "load" else 1)
        if family == "flat":
            locate = addressing.flat(texts[0], offset)
        else:
            locate = (addressing.scratch if family == "scratch" else addressing.global_)(texts[0], texts[1], offset)
    register = operands.register(data)
    if verb == "atomic":
        atomic = atomics.find(instruction, rest)
        sources = [register._replace(first=register.first + n * atomic.size // 4) for n in range(atomic.operands)]
        policy = Policy(atomic.size)
        update = _updater(atomic, sources, operands.register(result) if result else None, policy)
        return _step((locate, update), verb=verb, policy=policy)
    format = _format(instruction, rest)
    transfer = _loader(instruction, register, format) if verb == "load" else _storer(register, format)
    return _step(
        (locate, transfer), verb=verb, policy=levels.policy(instruction.machine.target, verb, format.size, policies)
    )


def _shared_move(instruction: Instruction) -> Step:
    match = _SHARED_MOVE.fullmatch(instruction.name)
    assert match is not None
    direction, paired, strided, rest = match.groups()
    format = _format(instruction, rest)
    unit = format.size * (64 if strided else 1)
    offsets = [instruction.number(f"offset{n}") * unit for n in range(2)] if paired else [instruction.number("offset")]
    if direction in ("read", "load"):
        data, address = instruction.expect_operands(2)
        first = operands.register(data)
        targets = [first._replace(first=first.first + n * format.length) for n in range(len(offsets))]
        verb, transfers = "load", [_loader(instruction, target, format) for target in targets]
    else:
        address, *sources = instruction.expect_operands(1 + len(offsets))
        verb, transfers = "store", [_storer(operands.register(source), format) for source in sources]
    locations = [addressing.shared(address, offset) for offset in offsets]
    return _step(*zip(locations, transfers, strict=True), verb=verb, policy=Policy(format.size))


def _shared_atomic(instruction: Instruction) -> Step:
    atomic = atomics.find(instruction, instruction.name.removeprefix("ds_").replace("_rtn", ""))
    returns = "_rtn" in instruction.name
    texts = list(instruction.expect_operands(returns + 1 + atomic.operands))
    result = operands.register(texts.pop(0)) if returns else None
    address, *data = texts
    if "_cmpst_" in instruction.name:  # before RDNA3 the value to compare with comes first
        data.reverse()
    policy = Policy(atomic.size)
    update = _updater(atomic, [operands.register(text) for text in data], result, policy)
    return _step((addressing.shared(address, instruction.number("offset")), update), verb="atomic", policy=policy)


def _scalar_load(instruction: Instruction) -> Step:
    destination, base, offset = instruction.expect_operands(3)
    first, format = operands.register(destination).first, _format(instruction, instruction.name.removeprefix("s_load_"))
    displacement = instruction.number("offset")
    if operands.find_register(offset) is None and offset != "null":
        displacement, offset = displacement + int(offset, 0), "null"
    read_base, read_offset = operands.bits_reader(base, U64), operands.bits_reader(offset, U64)
    # The hardware drops an address's low bits in silence. LLVM widens any aligned scalar load that it likes.
    access = Access("load", format.size, format.dtype.itemsize, needed=1)
    policy = levels.policy(instruction.machine.target, "load", format.size, _take_policies(instruction), scalar=True)
    positions = np.arange(format.length)[:, None]

    def step(group: Group) -> None:
        lanes = group.waves.lanes
        addresses = (read_base(group) + (read_offset(group) + np.uint64(displacement % 2**64)))[:, 0]
        pieces = group.waves.memory.locate(addresses, group.indices * lanes, access)
        group.waves.caches.load(group, pieces, policy)
        for piece in pieces:
            elements, indices, _ = piece.storage.elements(format.dtype, piece.offsets)
            assert not isinstance(piece.threads, slice)
            group.sgprs[first : first + format.length, piece.threads // lanes, 0] = elements[indices + positions]

    return step
