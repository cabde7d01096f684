"""What an AMD GPU cannot give a kernel, or gives at a cost."""

from ptxc.diagnostics.code import Code, Kind

SHARED_MEMORY = Code(
    "T0001",
    Kind.UNSUPPORTED,
    "too much shared memory",
    "A block has 64 KiB of shared memory (LDS), or 160 KiB on gfx950. Static and dynamic shared memory count together.",
)
LOCAL_MEMORY = Code(
    "T0002",
    Kind.UNSUPPORTED,
    "too much local memory",
    "A thread's local arrays, spills and stack must fit the scratch limit. Move large arrays to global memory.",
)
BLOCK_SIZE = Code(
    "T0003",
    Kind.INVALID,
    "the block does not suit the kernel",
    "The `block` option contradicts the kernel's `.maxntid`, `.reqntid` or `__launch_bounds__`.",
)
SPILLS = Code(
    "T0004",
    Kind.NOTE,
    "registers spill to memory",
    "Without `__launch_bounds__` or `.maxntid`, a kernel must be able to run 1,024 threads a block, which leaves each "
    "fewer registers. `--max-block 256` frees more.",
)
SYNCHRONISATION = Code(
    "T0005",
    Kind.UNSUPPORTED,
    "synchronisation that AMD hardware may not keep",
    "AMD GPUs have one barrier a block, and the threads of a wave do not advance independently. ptxc makes up for both "
    "in software, in one copy of the kernel and of all its functions that synchronise. It refuses a kernel for which "
    "that copy would be too large to compile.",
)
SOFTWARE_SCHEDULING = Code(
    "T0006",
    Kind.NOTE,
    "threads are scheduled in software",
    "The threads of an AMD wave run in lockstep, so one that waits for another of the same wave would wait for ever. "
    "Where ptxc cannot rule that out, it lets the threads take turns. The result is right, but that part of the kernel "
    "is slower. To avoid it, reach barriers and warp operations under conditions that the whole block shares.",
)
