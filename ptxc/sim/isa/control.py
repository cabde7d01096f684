"""Branches, calls, barriers, traps, clocks and hardware registers."""

from __future__ import annotations

import re

import numpy as np

from ptxc.sim import operands, waves
from ptxc.sim.arrays import Array
from ptxc.sim.faults import Fault, unsupported
from ptxc.sim.isa.table import Builders
from ptxc.sim.memory import PRIVATE_APERTURE, SHARED_APERTURE
from ptxc.sim.operands import U32, U64, Reader
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step, Stop

BUILDERS = Builders()

# Every instruction completes at once here, so these have nothing to do. `hazards` notices when one is missing.
WAITS = frozenset(
    """s_nop v_nop s_delay_alu s_clause s_waitcnt s_waitcnt_vscnt s_waitcnt_vmcnt s_waitcnt_lgkmcnt s_waitcnt_expcnt
    s_waitcnt_depctr s_wait_alu s_wait_idle s_wait_loadcnt s_wait_storecnt s_wait_dscnt s_wait_kmcnt s_wait_expcnt
    s_wait_samplecnt s_wait_bvhcnt s_wait_loadcnt_dscnt s_wait_storecnt_dscnt s_setprio s_inst_prefetch
    s_set_inst_prefetch_distance ds_nop""".split()  # noqa: SIM905
)
# After one of these the scheduler must look at the group again.
ENDS_RUN = re.compile(
    r"s_(c?branch|call|[gs]etpc|swappc|endpgm|barrier|sleep|trap|setreg|round_mode|denorm_mode|set_gpr)"
)

_CYCLES_PER_SLEEP = 64
_CYCLES_PER_REAL_TIME_TICK = 16  # the real-time counter runs at 100 MHz
DEBUG_TRAP = 3  # does nothing without a debugger


@BUILDERS.define(" ".join(WAITS))
def _nothing(instruction: Instruction) -> Step:
    instruction.modifiers.clear()
    return do_nothing


def do_nothing(group: Group) -> None:
    pass


def displacement(instruction: Instruction) -> int:
    return 4 * ((instruction.immediate ^ 0x8000) - 0x8000)


@BUILDERS.define("s_branch")
def _branch(instruction: Instruction) -> Step:
    distance = displacement(instruction)

    def step(group: Group) -> None:
        group.pc += distance

    return step


@BUILDERS.define("s_cbranch_scc0 s_cbranch_scc1 s_cbranch_vccz s_cbranch_vccnz s_cbranch_execz s_cbranch_execnz")
def _conditional_branch(instruction: Instruction) -> Step:
    condition = instruction.name.removeprefix("s_cbranch_")
    if condition.startswith("scc"):
        read = operands.bits_reader("src_scc")
    else:
        read = operands.bits_reader(condition.rstrip("nz"), U32 if instruction.lanes == 32 else U64)
    distance = displacement(instruction)
    if_set, if_zero = (distance, 0) if condition.endswith(("1", "nz")) else (0, distance)

    def step(group: Group) -> None:
        values = read(group)
        count = np.count_nonzero(values)
        if count == 0:
            group.pc += if_zero
        elif count == group.count:
            group.pc += if_set
        else:
            group.pc = group.pc + np.where(values[:, 0], if_set, if_zero)

    return step


def _next_address(group: Group) -> Array:
    return np.array([[group.pc]], np.uint64)


@BUILDERS.define("s_getpc_b64")
def _get_address(instruction: Instruction) -> Step:
    write = operands.bits_writer(instruction.operands[0], 64)
    return lambda group: write(group, _next_address(group))


@BUILDERS.define("s_setpc_b64 s_swappc_b64")
def _jump(instruction: Instruction) -> Step:
    read = operands.bits_reader(instruction.operands[-1], U64)
    link = operands.bits_writer(instruction.operands[0] if len(instruction.operands) == 2 else "null", 64)

    def step(group: Group) -> None:
        targets = read(group)[:, 0].view(np.int64)
        link(group, _next_address(group))
        group.pc = targets if np.count_nonzero(targets != targets[0]) else int(targets[0])

    return step


@BUILDERS.define("s_call_b64")
def _call(instruction: Instruction) -> Step:
    link, jump = _get_address(instruction), _branch(instruction)

    def step(group: Group) -> None:
        link(group)
        jump(group)

    return step


@BUILDERS.define("s_endpgm")
def _end(instruction: Instruction) -> Step:
    def step(group: Group) -> None:
        group.stop = Stop.ENDED

    return step


@BUILDERS.define("s_barrier s_barrier_signal s_barrier_wait")
def _barrier(instruction: Instruction) -> Step:
    if instruction.operands not in ([], ["-1"], ["0xffff"]):
        raise unsupported("named barriers")
    signals, waits = instruction.name != "s_barrier_wait", instruction.name != "s_barrier_signal"

    def step(group: Group) -> None:
        if signals:
            group.waves.barriers.signal(group.indices)
        if waits:
            group.stop = Stop.BARRIER

    return step


@BUILDERS.define("s_sleep s_sleep_var")
def _sleep(instruction: Instruction) -> Step:
    read = operands.bits_reader(instruction.operands[0])

    def step(group: Group) -> None:
        group.waves.clock.cycles += _CYCLES_PER_SLEEP * int((read(group) & 127).max())
        group.stop = Stop.SLEEP

    return step


@BUILDERS.define("s_trap")
def _trap(instruction: Instruction) -> Step:
    def step(group: Group) -> None:
        raise Fault("trap", "the kernel executed a trap")

    return do_nothing if instruction.immediate == DEBUG_TRAP else step


@BUILDERS.define("s_sendmsg")
def _send_message(instruction: Instruction) -> Step:
    if instruction.operands != ["sendmsg(MSG_DEALLOC_VGPRS)"]:
        raise unsupported(f"the message {instruction.operands[0]}")
    return do_nothing


def _read_clock(group: Group, divisor: int = 1) -> Array:
    clock = group.waves.clock
    clock.cycles += divisor  # so that two readings always differ
    group.waves.changes += 1
    return np.array([[clock.cycles // divisor]], np.uint64)


@BUILDERS.define("s_memtime s_memrealtime s_sendmsg_rtn_b32 s_sendmsg_rtn_b64")
def _time(instruction: Instruction) -> Step:
    destination, *message = instruction.operands
    if message not in ([], ["sendmsg(MSG_RTN_GET_REALTIME)"]):
        raise unsupported(f"the message {message[0]}")
    divisor = 1 if instruction.name == "s_memtime" else _CYCLES_PER_REAL_TIME_TICK
    write = operands.writer(destination, U32 if instruction.name.endswith("b32") else U64)
    return lambda group: write(group, _read_clock(group, divisor))


def _constant(value: int) -> Array:
    return np.array([[value]], np.uint64)


def _wave_identity(group: Group) -> Array:
    """Every wave claims the same compute unit, and a slot that differs within its block."""
    return np.asarray(group.indices % group.waves.per_block % 16, np.uint64)[:, None]


_HARDWARE_REGISTERS: dict[str, Reader] = {
    "MODE": lambda group: _constant(group.mode),
    "SH_MEM_BASES": lambda group: _constant(SHARED_APERTURE | PRIVATE_APERTURE >> 16),
    "SHADER_CYCLES": lambda group: _read_clock(group) & 0xF_FFFF,
    "SHADER_CYCLES_LO": _read_clock,
    "SHADER_CYCLES_HI": lambda group: _read_clock(group) >> 32,
    "HW_ID": _wave_identity,
    "HW_ID1": _wave_identity,
    "HW_ID2": lambda group: _constant(0),
    "XCC_ID": lambda group: _constant(0),
}


def _hardware_field(instruction: Instruction) -> tuple[str, int, int]:
    """The register's name, and the field's offset and mask."""
    match = re.search(r"hwreg\((?:HW_REG_)?(?:WAVE_)?(\w+)", instruction.text)
    size = (instruction.immediate >> 11) + 1
    return match[1] if match else "?", instruction.immediate >> 6 & 31, (1 << size) - 1


@BUILDERS.define("s_getreg_b32")
def _get_hardware_register(instruction: Instruction) -> Step:
    name, offset, mask = _hardware_field(instruction)
    if name not in _HARDWARE_REGISTERS:
        raise unsupported(f"the hardware register {name}")
    read, write = _HARDWARE_REGISTERS[name], operands.writer(instruction.operands[0])
    return lambda group: write(group, read(group) >> offset & mask)


@BUILDERS.define("s_setreg_b32 s_setreg_imm32_b32 s_round_mode s_denorm_mode")
def _set_hardware_register(instruction: Instruction) -> Step:
    shorthands = {"s_round_mode": ("MODE", 0, 15), "s_denorm_mode": ("MODE", 4, 15)}
    name, offset, mask = shorthands.get(instruction.name) or _hardware_field(instruction)
    if name in ("FLAT_SCR_LO", "FLAT_SCR_HI"):
        return do_nothing  # each thread's stack is found without it
    if name != "MODE":
        raise unsupported(f"writes to the hardware register {name}")
    read = operands.bits_reader(instruction.operands[-1])

    def step(group: Group) -> None:
        values = read(group) & mask
        if np.count_nonzero(values != values[0]):
            raise unsupported("a mode that is computed differently in each wave")
        group.mode = group.mode & ~(mask << offset) | int(values[0, 0]) << offset
        if group.mode & waves.MODE_FP16_OVERFLOW:
            raise unsupported("the FP16_OVFL mode")

    return step
