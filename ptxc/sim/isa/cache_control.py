"""Instructions that invalidate, write back or fill a cache."""

from __future__ import annotations

from ptxc.sim.caches.levels import Level, below_scope
from ptxc.sim.isa.control import do_nothing
from ptxc.sim.isa.table import Builders
from ptxc.sim.syntax import Instruction
from ptxc.sim.waves import Group, Step

BUILDERS = Builders()

_CLEARED = {
    name: level
    for names, level in (
        ("s_dcache_inv s_dcache_inv_vol", Level.SCALAR),
        ("buffer_gl0_inv buffer_wbinvl1 buffer_wbinvl1_vol", Level.INNER),
        ("buffer_gl1_inv s_gl1_inv", Level.OUTER),
    )
    for name in names.split()
}


@BUILDERS.define(" ".join(_CLEARED))
def _invalidate(instruction: Instruction) -> Step:
    levels = (_CLEARED[instruction.name],)
    return lambda group: group.waves.caches.invalidate(group, levels)


@BUILDERS.define("buffer_inv buffer_wbl2 global_inv global_wb global_wbinv")
def _control_by_scope(instruction: Instruction) -> Step:
    # With no operands before it, the first modifier passes for one.
    levels = below_scope(dict(text.partition(":")[::2] for text in instruction.operands) | instruction.modifiers)
    instruction.modifiers.clear()
    writes_back = "wb" in instruction.name and (Level.OUTER in levels or instruction.machine.target.family == "CDNA2")
    invalidates = instruction.name.endswith("inv")

    def step(group: Group) -> None:
        if writes_back:
            group.waves.caches.write_back(group)
        if invalidates:
            group.waves.caches.invalidate(group, levels)

    return step


# These concern other devices, scalar stores, code or speed.
@BUILDERS.define(
    """buffer_invl2 s_dcache_wb s_dcache_wb_vol s_icache_inv s_prefetch_data s_prefetch_inst s_prefetch_data_pc_rel
    s_prefetch_inst_pc_rel"""
)
def _nothing(instruction: Instruction) -> Step:
    instruction.modifiers.clear()
    return do_nothing


CACHE_CONTROLS = frozenset(BUILDERS)
