"""What each instruction does, from the pseudocode in AMD's ISA manuals for RDNA, CDNA and Vega 7nm.

An instruction is built once into a `Step`, a function of the running group. Arithmetic is described in tables of
`Operation`s, which `alu` binds to operands; everything else has a builder of its own.
"""

from __future__ import annotations

from ptxc.sim.faults import unsupported
from ptxc.sim.isa import (
    access,
    alu,
    cache_control,
    control,
    conversions,
    cross_lane,
    float_ops,
    indexing,
    integer_ops,
    matrix,
    packed,
    scalar_ops,
)
from ptxc.sim.isa.table import Operation
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Step

OPERATIONS = {**scalar_ops.TABLE, **integer_ops.TABLE, **float_ops.TABLE, **conversions.TABLE}
BUILDERS = {
    **cache_control.BUILDERS,
    **control.BUILDERS,
    **conversions.BUILDERS,
    **cross_lane.BUILDERS,
    **indexing.BUILDERS,
    **packed.BUILDERS,
}


def build(instruction: Instruction, *, indexed: bool = False) -> Step:
    """Raises an "unsupported" fault for any instruction, operand or modifier that is not understood."""
    if "::" in instruction.text:
        return _build_dual(instruction)
    name = instruction.name
    if indexed and name.startswith("v_"):
        step = indexing.build_indexed_move(instruction)
    elif builder := BUILDERS.get(name) or access.find_builder(name) or matrix.find_builder(name):
        step = builder(instruction)
    else:
        step = alu.build(instruction, _operation(name))
    instruction.check_nothing_left()
    return step


def _operation(name: str) -> Operation:
    if name not in OPERATIONS:
        raise unsupported(f"the instruction `{name}`")
    return OPERATIONS[name]


def _build_dual(instruction: Instruction) -> Step:
    halves = [
        Instruction(text.replace("v_dual_", "v_").strip(), instruction.encoding, instruction.machine)
        for text in instruction.text.split("::")
    ]
    first, second = (alu.bind(half, _operation(half.name)) for half in halves)
    for half in halves:
        half.check_nothing_left()
    return alu.both(first, second)
