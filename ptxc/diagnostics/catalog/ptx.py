"""Problems in PTX: P01 the text, P02 an instruction, P03 declarations and linking, P04 what is refused by name."""

from ptxc.diagnostics.code import Code, Kind

SYNTAX = Code("P0101", Kind.INVALID, "syntax error", "The text does not have the shape of PTX at this place.")
BAD_CONSTANT = Code(
    "P0102",
    Kind.INVALID,
    "bad constant",
    "A literal exceeds 64 bits, or a constant expression divides by zero or applies an operator to the wrong type.",
)
BAD_HEADER = Code(
    "P0103",
    Kind.INVALID,
    "bad module header",
    "A PTX module starts with `.version` and `.target`, in that order. `.address_size 64` may follow.",
)
ADDRESS_SIZE = Code(
    "P0104",
    Kind.UNSUPPORTED,
    "32-bit addressing",
    "AMD GPUs use 64-bit addresses. This PTX was made for a 32-bit host: build it again for a 64-bit host.",
)
VERSION = Code(
    "P0105",
    Kind.UNSUPPORTED,
    "unknown PTX version",
    "ptxc knows PTX ISA versions up to 9.x. A later one may give familiar instructions another meaning.",
)

UNKNOWN_INSTRUCTION = Code("P0201", Kind.INVALID, "unknown instruction", "PTX has no instruction with this name.")
BAD_MODIFIERS = Code(
    "P0202",
    Kind.INVALID,
    "bad modifiers",
    "The instruction has no such modifier, lacks one that it needs, or does not take these together.",
)
OPERAND_COUNT = Code(
    "P0203", Kind.INVALID, "wrong number of operands", "The instruction, list or call takes another number of operands."
)
BAD_OPERAND = Code(
    "P0204",
    Kind.INVALID,
    "wrong kind of operand",
    "The instruction needs another kind of operand here: a register, a literal, an address or a braced list.",
)
TYPE_MISMATCH = Code(
    "P0205",
    Kind.INVALID,
    "type mismatch",
    "A register must be as wide as the instruction's type, and integers and floats do not mix unless one side is a "
    "bit type such as `.b32`. Only `ld`, `st` and `cvt` take wider registers.",
)
UNSUPPORTED_INSTRUCTION = Code(
    "P0206",
    Kind.UNSUPPORTED,
    "unsupported instruction",
    "This is PTX, but ptxc has no faithful translation for it. `--kernel` and `--keep-going` compile other kernels.",
)

UNDEFINED = Code(
    "P0301", Kind.INVALID, "undefined name", "No register, variable, label or function of this name is in scope."
)
DUPLICATE = Code(
    "P0302", Kind.INVALID, "duplicate definition", "A name is defined twice in one scope, or by two linked files."
)
BAD_DECLARATION = Code(
    "P0303",
    Kind.INVALID,
    "bad declaration",
    "A declaration needs one state space and one type, a power of two as its alignment, and an initialiser that fits.",
)
UNRESOLVED = Code(
    "P0304",
    Kind.INVALID,
    "declared but never defined",
    "An `.extern` function or variable is used, and no input defines it. Pass the file that does to the same command.",
)
UNSUPPORTED_DECLARATION = Code(
    "P0305",
    Kind.UNSUPPORTED,
    "unsupported declaration",
    "The declaration or directive is PTX, but ptxc has no faithful translation for it.",
)
RENAMED = Code(
    "P0306",
    Kind.WARNING,
    "a private kernel was renamed",
    "Two linked files each have a kernel of this name that is not `.visible`. A code object has one name space.",
)

TEXTURES = Code(
    "P0401",
    Kind.UNSUPPORTED,
    "textures and surfaces",
    "NVIDIA's texture and surface objects have no counterpart in a code object. Read plain memory, with `__ldg`.",
)
CLUSTERS = Code(
    "P0402",
    Kind.UNSUPPORTED,
    "thread block clusters",
    "AMD GPUs have no clusters and no distributed shared memory. Build for sm_80 to get the code path without them.",
)
GRID_SYNC = Code(
    "P0403",
    Kind.UNSUPPORTED,
    "grid-wide synchronisation",
    "`grid.sync()` needs a workspace from NVIDIA's driver, passed in `%envreg`. Split the kernel at the barrier.",
)
BULK_COPY = Code(
    "P0404",
    Kind.UNSUPPORTED,
    "the tensor memory accelerator (TMA)",
    "Bulk and tensor copies need Hopper's copy engine. Build for sm_80, where `cp.async` does their work.",
)
WARPGROUP_MMA = Code(
    "P0405",
    Kind.UNSUPPORTED,
    "wgmma and tcgen05",
    "The matrix instructions of Hopper and Blackwell are not translated. Build for sm_80 to get `mma.sync`.",
)
DEVICE_LAUNCH = Code(
    "P0406",
    Kind.UNSUPPORTED,
    "device-side launch",
    "HIP cannot launch a kernel, or call the runtime, from a kernel. Launch it from the host.",
)
DEVICE_MALLOC = Code(
    "P0407",
    Kind.UNSUPPORTED,
    "device malloc",
    "`malloc`, `free`, `new` and `delete` in a kernel need a device heap. Allocate on the host and pass a buffer.",
)
ONE_SM = Code(
    "P0408",
    Kind.WARNING,
    "%smid is always 0",
    "ptxc presents the GPU as one multiprocessor: `%smid` is 0 and `%nsmid` is 1. A kernel that only indexes by them "
    "is right; one that expects every multiprocessor of the host's count to get a block is not.",
)
WIDE_ATOMIC = Code(
    "P0409",
    Kind.WARNING,
    "128-bit atomic at system scope",
    "AMD has no 128-bit atomics, so ptxc takes a lock in the GPU's memory. The host and other GPUs do not see it.",
)
