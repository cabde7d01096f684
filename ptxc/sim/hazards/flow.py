"""A function's basic blocks, from its machine code."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from ptxc.objects.disassembler import Decoded
from ptxc.sim import operands
from ptxc.sim.hazards.effects import Effects, describe
from ptxc.sim.isa import control
from ptxc.sim.syntax import Instruction, Machine

ANY_FUNCTION = -1  # the target of a call whose address is not worked out beside it
_RETURN_ADDRESS = "s[30:31]"
_TRANSFER = re.compile(r"s_(c?branch|call|setpc|swappc|endpgm|trap)")
_ADDS = ("s_add_u32", "s_add_co_u32")


class Exit(NamedTuple):
    """How a block ends. A tail call both calls and returns."""

    successors: tuple[int, ...] = ()
    calls: int | None = None
    returns: bool = False


class Block(NamedTuple):
    code: list[tuple[int, Effects]]
    exit: Exit


def basic_blocks(code: Sequence[tuple[int, Decoded]], machine: Machine, functions: Container[int]) -> dict[int, Block]:
    """By address. `functions` has the addresses that can be called."""
    addresses = {address for address, _ in code}
    exits = {}
    for position, (address, decoded) in enumerate(code):
        if _TRANSFER.match(decoded.text):
            exits[address] = _exit(code, position, machine, addresses, functions)
    starts = {successor for exit in exits.values() for successor in exit.successors}
    blocks: dict[int, Block] = {}
    body: list[tuple[int, Effects]] = []
    for address, decoded in code:
        body.append((address, describe(decoded.text, machine)))
        following = address + len(decoded.encoding)
        if address in exits or following in starts or following not in addresses:
            exit = exits.get(address, Exit((following,)))
            # Code that is never reached, as after a call that does not return, may run off the end.
            successors = tuple(successor for successor in exit.successors if successor in addresses)
            blocks[body[0][0]] = Block(body, exit._replace(successors=successors))
            body = []
    return blocks


def _exit(
    code: Sequence[tuple[int, Decoded]], position: int, machine: Machine, own: Container[int], functions: Container[int]
) -> Exit:
    address, decoded = code[position]
    instruction, following = Instruction(*decoded, machine), address + len(decoded.encoding)
    name = instruction.name
    if name.startswith("s_endpgm"):
        return Exit()
    if name == "s_trap":
        return Exit((following,) if instruction.immediate == control.DEBUG_TRAP else ())
    if name in ("s_setpc_b64", "s_swappc_b64"):
        target = _computed_address(code, position, instruction.operands[-1], machine)
    else:
        target = following + control.displacement(instruction)
    if name == "s_setpc_b64" and instruction.operands == [_RETURN_ADDRESS] and target == ANY_FUNCTION:
        return Exit(returns=True)
    if name.startswith("s_cbranch"):
        return Exit((following, target))
    callee = target if target in functions else ANY_FUNCTION
    if name in ("s_call_b64", "s_swappc_b64"):
        return Exit((following,), callee)
    return Exit((target,)) if target in own else Exit(calls=callee, returns=True)


def _computed_address(code: Sequence[tuple[int, Decoded]], position: int, pair: str, machine: Machine) -> int:
    """Long branches and direct calls add a constant to `s_getpc_b64`. Its low word decides, in any real code object."""
    low = operands.register(pair).first
    bit, offset = describe(f"s_mov_b32 s{low}, 0", machine).uses, 0
    for address, decoded in (code[earlier] for earlier in reversed(range(position))):
        effects = describe(decoded.text, machine)
        if _TRANSFER.match(decoded.text):
            break
        if (effects.uses | effects.results) & bit:
            instruction = Instruction(*decoded, machine)
            if instruction.name == "s_getpc_b64":
                return (address + len(decoded.encoding) + offset) % 2**32
            *registers, constant = instruction.operands
            if instruction.name not in _ADDS or registers != [f"s{low}"] * 2 or not re.match(r"-?\d", constant):
                break
            offset += int(constant, 0)
    return ANY_FUNCTION
