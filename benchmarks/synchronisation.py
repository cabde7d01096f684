"""What each way of synchronising costs: the instructions that a wave executes for one turn of a loop, in the simulator.

A block has 128 threads. The figure is the difference between two launches, so it leaves out what is done only once.

    python benchmarks/synchronisation.py [--arch gfx1200]...
"""

from __future__ import annotations

import click
import numpy as np

import ptxc
from ptxc.runtime.simulated import SimDevice
from ptxc.targets import find_target

THREADS, TURNS = 128, 8
_SHUFFLE = "shfl.sync.bfly.b32 %x, %x, 1, 31, -1;"
_BY_TWO_PATHS = "@%odd bra other; {0} add.u32 %x, %x, 1; bra met; other: {0} met:"
CASES = {
    "`bar.sync` for the whole block": "bar.sync 0;",
    "`bar.red.popc`": "bar.red.popc.u32 %x, 0, %odd;",
    "`barrier.sync` from two branches of a warp": _BY_TWO_PATHS.format("barrier.sync 0;"),
    "`bar.sync` for each 64 threads": "shr.u32 %r, %t, 6; bar.sync %r, 64;",
    "`mbarrier` arrive and wait": """mbarrier.arrive.shared.b64 %state, [gate];
        wait: mbarrier.test_wait.shared.b64 %p, [gate], %state; @!%p bra wait;""",
    "`shfl.sync`": _SHUFFLE,
    "`shfl.sync` from two branches of a warp": _BY_TWO_PATHS.format(_SHUFFLE),
    "One lock for all of a wave's threads": """wait: atom.acquire.cta.shared.exch.b32 %r, [%own], 1;
        setp.ne.u32 %p, %r, 0; @%p bra wait; st.release.cta.shared.u32 [%own], 0;""",
}


def source(body: str, wave_size: int) -> str:
    return f""".version 8.0 .target sm_80 .address_size 64
    .visible .entry k(.param .u64 out, .param .u32 turns) {{
        .shared .b64 gate; .shared .b32 locks[4]; .reg .pred %p, %odd; .reg .b32 %t, %x, %r, %own, %left;
        .reg .b64 %out, %state; mov.u32 %t, %tid.x; mov.u32 %x, %t; and.b32 %r, %t, 1; setp.ne.u32 %odd, %r, 0;
        div.u32 %r, %t, {wave_size}; mov.u32 %own, locks; mad.lo.u32 %own, %r, 4, %own; st.shared.u32 [%own], 0;
        setp.eq.u32 %p, %t, 0; @%p mbarrier.init.shared.b64 [gate], {THREADS}; bar.sync 0; ld.param.u32 %left, [turns];
        turn: .pragma "nounroll"; {body}
        sub.u32 %left, %left, 1; setp.ne.u32 %p, %left, 0; @%p bra turn;
        ld.param.u64 %out, [out]; mad.wide.u32 %out, %t, 4, %out; st.global.u32 [%out], %x;
    }}"""


def cost(body: str, arch: str) -> float:
    device, counts, wave_size = SimDevice(arch, profile=True), [], find_target(arch).wave_size
    kernel = device.load(ptxc.compile(source(body, wave_size), arch=arch, lang="ptx")).kernel("k")
    for turns in (TURNS, 2 * TURNS):
        kernel.launch(1, THREADS, [device.to_device(np.zeros(THREADS, np.uint32)), np.uint32(turns)])
        assert device.profile is not None
        counts.append(device.profile.instructions / device.profile.waves)
    return (counts[1] - counts[0]) / TURNS


@click.command(help=__doc__)
@click.option("--arch", "archs", multiple=True, default=("gfx1200", "gfx942"))
def main(archs: tuple[str, ...]) -> None:
    click.echo(f"| In each turn | {' | '.join(archs)} |\n" + "|---" * (len(archs) + 1) + "|")
    for name, body in CASES.items():
        click.echo(f"| {name} | {' | '.join(f'{cost(body, arch):,.0f}' for arch in archs)} |")


if __name__ == "__main__":
    main()
