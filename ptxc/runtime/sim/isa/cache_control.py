"""Instructions that invalidate, write back or fill a cache."""

from __future__ import annotations

from ptxc.runtime.sim.isa.control import do_nothing
from ptxc.runtime.sim.isa.table import Builders
from ptxc.runtime.sim.syntax import Instruction
from ptxc.runtime.sim.waves import Step

BUILDERS = Builders()

CACHE_CONTROLS = frozenset(
    """buffer_gl0_inv buffer_gl1_inv buffer_inv buffer_invl2 buffer_wbl2 buffer_wbinvl1 buffer_wbinvl1_vol global_inv
    global_wb global_wbinv s_dcache_inv s_dcache_inv_vol s_dcache_wb s_dcache_wb_vol s_gl1_inv s_icache_inv
    s_prefetch_data s_prefetch_inst s_prefetch_data_pc_rel s_prefetch_inst_pc_rel""".split()  # noqa: SIM905
)


@BUILDERS.define(" ".join(CACHE_CONTROLS))
def _nothing(instruction: Instruction) -> Step:
    instruction.modifiers.clear()
    return do_nothing
