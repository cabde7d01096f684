"""What each instruction puts in flight, waits for, and needs to be complete."""

from __future__ import annotations

import enum
import functools
import re
from typing import NamedTuple

from ptxc.sim import operands
from ptxc.sim.isa import cache_control, control
from ptxc.sim.syntax import Instruction, Machine


class Counters(NamedTuple):
    """The counter of each kind of access. Older generations count several kinds together."""

    load: str
    store: str
    shared: str
    scalar: str


_COUNTERS = {
    9: Counters("vmcnt", "vmcnt", "lgkmcnt", "lgkmcnt"),
    10: Counters("vmcnt", "vscnt", "lgkmcnt", "lgkmcnt"),
    11: Counters("vmcnt", "vscnt", "lgkmcnt", "lgkmcnt"),
    12: Counters("loadcnt", "storecnt", "dscnt", "kmcnt"),
}
ALL_COUNTERS = tuple(sorted({counter for counters in _COUNTERS.values() for counter in counters}))


class Role(enum.Enum):
    """What an access means to other waves."""

    NONE = enum.auto()  # a plain global load, a shuffle, or anything on the stack
    COHERENT_LOAD = enum.auto()  # it passes the nearest cache, so it may be reading a flag
    SHARED_READ = enum.auto()
    SHARED_WRITE = enum.auto()
    GLOBAL_WRITE = enum.auto()
    WRITE_BACK = enum.auto()


class Scope(enum.IntEnum):
    NONE = 0
    BLOCK = 1
    DEVICE = 2  # or the whole system


class Access(NamedTuple):
    """An instruction as one counter sees it. A flat instruction is two of these."""

    counter: str
    in_order: bool  # it is counted off after the earlier ones that are in order, and before the later ones
    role: Role = Role.NONE
    results: int = 0  # the registers that it will write, a bit for each
    released: bool = False  # a write-back has been issued since


class Effects(NamedTuple):
    uses: int = 0  # the registers that it reads, or writes at once
    issues: tuple[Access, ...] = ()
    results: int = 0
    follows_results_of: str | None = None  # the counter whose in-order loads cannot overwrite its results
    waits: tuple[tuple[str, int], ...] = ()  # each counter, and how many accesses may remain on it
    waits_for_stores: bool = False  # to global memory
    publishes: frozenset[Role] = frozenset()  # a barrier: the accesses that must be complete at it
    invalidates: Scope = Scope.NONE
    acquires: Scope = Scope.NONE  # the widest invalidation that can follow it as part of an acquiring access
    writes_back: bool = False
    may_be_flag: bool = False
    is_filler: bool = False  # a wait or a no-op, which may stand between an acquiring access and its invalidation
    is_known: bool = True


WRITES = frozenset((Role.SHARED_WRITE, Role.GLOBAL_WRITE, Role.WRITE_BACK))

_REGISTER = re.compile(rf"{operands.REGISTER.pattern}|\bvcc(?:_lo|_hi)?\b")
_FILE_BITS = 512
_READS_VCC = re.compile(r"s_cbranch_vcc|v_div_fmas|.*v_dual_cndmask")
_VECTOR_MEMORY = re.compile(r"(global|flat|scratch|buffer)_(load|store|atomic)_")
_SHARED_LOAD = re.compile(r"ds_(read|load)")
_SHUFFLE = re.compile(r"ds_(b?permute|swizzle)")
_SCALAR_RESULT = re.compile(r"s_((buffer_|scratch_)?load_|mem(real)?time|sendmsg_rtn)")
_UNKNOWN = re.compile(r"(image|tbuffer|lds|ds_gws|s_(buffer_|scratch_)?(store|atomic))_|exp|<|.*[ _](lds|gds)(\b|_)")


def register_bits(text: str) -> int:
    """Every register that the text names. A half counts as the whole, since a 16-bit load may rewrite both."""
    bits = 0
    for match in _REGISTER.finditer(text):
        file, first, length = operands.register(match[0])
        bits |= (1 << length) - 1 << file * _FILE_BITS + first
    return bits


def register_name(bits: int) -> str:
    """Of the lowest."""
    file, number = divmod((bits & -bits).bit_length() - 1, _FILE_BITS)
    is_vcc = bits & -bits & register_bits("vcc")
    return "vcc" if is_vcc else {operands.VECTOR: "v", operands.ACCUMULATOR: "a"}.get(file, "s") + str(number)


@functools.lru_cache(maxsize=1 << 14)
def describe(text: str, machine: Machine) -> Effects:
    if text.startswith("v_") and not text.startswith("v_nop"):  # most are, and need no parsing
        return _computation(text)
    instruction = Instruction(text, b"", machine)
    name, counters = instruction.name, _COUNTERS[instruction.generation]
    if name in control.WAITS:
        waits = _waits(instruction)
        return Effects(waits=waits, waits_for_stores=counters.store in dict(waits), is_filler=True)
    if _UNKNOWN.match(text):
        return Effects(is_known=False)
    if name in cache_control.CACHE_CONTROLS:
        return _cache_control(instruction, counters)
    if name == "s_barrier" or name.startswith("s_barrier_signal"):
        # A global load may be a prefetch. On gfx9 a block's waves share one vector cache, which keeps writes in order.
        roles = WRITES | {Role.SHARED_READ}
        return Effects(publishes=roles - {Role.GLOBAL_WRITE} if instruction.generation == 9 else roles)
    if match := _VECTOR_MEMORY.match(name):
        return _vector_memory(instruction, counters, match[1], match[2])
    if name.startswith("ds_"):
        return _shared_memory(instruction, counters)
    if _SCALAR_RESULT.match(name):
        uses, results = _split_registers(instruction, returns=True)
        in_order = name.startswith("s_sendmsg")  # only scalar loads overtake their own kind
        return Effects(uses, (Access(counters.scalar, in_order, results=results),), results)
    return _computation(text)


def _computation(text: str) -> Effects:
    return Effects(register_bits(f"{text} vcc" if _READS_VCC.match(text) else text))


def _split_registers(instruction: Instruction, *, returns: bool) -> tuple[int, int]:
    """Those that it reads, and those that it will write."""
    texts = instruction.operands
    return register_bits(" ".join(texts[returns:])), register_bits(texts[0]) if returns else 0


def _waits(instruction: Instruction) -> tuple[tuple[str, int], ...]:
    name = instruction.name
    if name == "s_waitcnt":
        return tuple((counter, int(count)) for counter, count in re.findall(r"(\w+)\((\d+)\)", instruction.text))
    if name == "s_wait_idle":
        return tuple((counter, 0) for counter in ALL_COUNTERS)
    counters = [word for word in name.split("_") if word in ALL_COUNTERS]
    if not counters or instruction.operands[:-1] not in ([], ["null"]):  # a count in a register promises nothing
        return ()
    counts = int(instruction.operands[-1], 0)
    return tuple((counter, counts >> 8 * place & 63) for place, counter in enumerate(reversed(counters)))


def _words(instruction: Instruction) -> set[str]:
    """Its modifiers. Without operands, the first of them is parsed as one."""
    return set(instruction.text.split()[1:])


def _cache_control(instruction: Instruction, counters: Counters) -> Effects:
    name, words = instruction.name, _words(instruction)
    if name.startswith("s_"):
        return Effects(register_bits(instruction.text), is_filler=True)
    if name in ("buffer_wbl2", "global_wb", "global_wbinv"):
        return Effects(issues=(Access(counters.store, in_order=True, role=Role.WRITE_BACK),), writes_back=True)
    if name == "global_inv":
        scope = Scope.DEVICE if words & {"scope:SCOPE_DEV", "scope:SCOPE_SYS"} else Scope.BLOCK
        return Effects(issues=(Access(counters.load, in_order=True),), invalidates=scope)
    for_block = name == "buffer_gl0_inv" or (name == "buffer_inv" and "sc1" not in words)
    return Effects(invalidates=Scope.BLOCK if for_block else Scope.DEVICE)


def _vector_memory(instruction: Instruction, counters: Counters, family: str, verb: str) -> Effects:
    words, generation = _words(instruction), instruction.generation
    returns = verb == "load" or (verb == "atomic" and any(word in ("glc", "sc0") or "RETURN" in word for word in words))
    uses, results = _split_registers(instruction, returns=returns)
    if family == "buffer" and verb == "atomic":  # the result replaces the data
        uses |= results
    is_stack = family in ("scratch", "buffer")  # compilers use buffer instructions for nothing else
    # `glc` with `slc` is a streaming access.
    is_coherent = any(word.startswith(("sc0", "sc1", "scope:")) for word in words) or words & {"glc", "slc"} == {"glc"}
    if is_stack or verb == "load":
        role = Role.COHERENT_LOAD if is_coherent and not is_stack else Role.NONE
    else:
        role = Role.GLOBAL_WRITE
    counter = counters.load if returns else counters.store
    # On gfx9, whichever counter has nothing to do for a flat instruction counts it off early.
    issues = [Access(counter, family != "flat" or generation > 9, role, results)]
    if family == "flat":
        issues.append(
            Access(counters.shared, generation > 9, Role.NONE if verb == "load" else Role.SHARED_WRITE, results)
        )
    stores_have_scopes = generation >= 12 or instruction.machine.target.family in ("CDNA3", "CDNA4")
    return Effects(
        uses,
        tuple(issues),
        results,
        # gfx12 counts loads off in order, but may write their results in any.
        follows_results_of=counter if family != "flat" and generation < 12 else None,
        acquires=Scope.DEVICE if verb == "atomic" or role is Role.COHERENT_LOAD else Scope.NONE,
        may_be_flag=role is Role.GLOBAL_WRITE and (verb == "atomic" or is_coherent or not stores_have_scopes),
    )


def _shared_memory(instruction: Instruction, counters: Counters) -> Effects:
    name = instruction.name
    role = Role.NONE if _SHUFFLE.match(name) else Role.SHARED_READ if _SHARED_LOAD.match(name) else Role.SHARED_WRITE
    returns = role is not Role.SHARED_WRITE or "_rtn" in name or name in ("ds_append", "ds_consume")
    uses, results = _split_registers(instruction, returns=returns)
    access = Access(counters.shared, in_order=True, role=role, results=results)
    may_acquire = not _SHUFFLE.match(name) and (returns or not name.startswith(("ds_write", "ds_store")))
    return Effects(uses, (access,), results, counters.shared, acquires=Scope.BLOCK if may_acquire else Scope.NONE)
