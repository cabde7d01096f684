"""Problems with an input file as a whole, or with what was asked of it."""

from ptxc.diagnostics.code import Code, Kind

UNREADABLE = Code(
    "E0001", Kind.INVALID, "the file cannot be read", "The path is missing, is a folder, or may not be read."
)
EMPTY = Code("E0002", Kind.INVALID, "the input is empty", "The input holds nothing but white space or comments.")
NOT_SOURCE = Code(
    "E0003",
    Kind.INVALID,
    "the input is not source text",
    "ptxc reads PTX, CUDA source and binaries that embed PTX. A cubin holds only NVIDIA's machine code, which cannot "
    "be translated: build with `nvcc -ptx`, or add PTX with `-gencode arch=compute_80,code=compute_80`.",
)
TOO_LARGE = Code(
    "E0004",
    Kind.UNSUPPORTED,
    "the input is beyond a limit",
    "Limits stand far above real use, so that a runaway generator gets an answer at once. The message names the limit.",
)
UNKNOWN_ARCH = Code(
    "E0005",
    Kind.UNSUPPORTED,
    "unknown architecture",
    "Give an AMD name such as gfx1200, or `native` for the GPUs present. `ptxc doctor` shows their names.",
)
NO_SUCH_KERNEL = Code(
    "E0006",
    Kind.INVALID,
    "no kernel has this name",
    "A kernel is named by its symbol or by its source name, such as `scan<float, 256>`. The name must fit just one.",
)
NO_KERNELS = Code(
    "E0007",
    Kind.WARNING,
    "the input defines no kernel",
    "The code object has nothing to launch. A kernel template needs an instance: `--kernel 'scan<float, 256>'`.",
)
TIMED_OUT = Code(
    "E0008", Kind.UNSUPPORTED, "compilation took too long", "The time given as `timeout` or `--timeout` ran out."
)
LEFT_OUT = Code(
    "E0009",
    Kind.WARNING,
    "kernels were left out",
    "With `--keep-going`, the kernels that cannot be compiled are left out of the code object, and the rest are kept.",
)
