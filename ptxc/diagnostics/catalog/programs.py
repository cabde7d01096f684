"""Problems in building a whole program, which `ptxc-nvcc` finds."""

from ptxc.diagnostics.code import Code, Kind

PASSES_DISAGREE = Code(
    "C0201",
    Kind.UNSUPPORTED,
    "host code has a kernel that device code lacks",
    "A source is compiled twice: for the GPU with `__CUDA_ARCH__` defined, and for the host without. Both passes must "
    "instantiate the same kernels, and a function that passes a lambda to a kernel must have the same lambdas in both.",
)
HOST_OPENMP = Code(
    "C0202",
    Kind.UNSUPPORTED,
    "this part of OpenMP is not supported in a CUDA source",
    "A `.cu` file may have parallel regions, loops, sections, reductions, tasks and their synchronisation. Other "
    "constructs, such as `taskloop`, `teams` and `cancel`, work in the `.c` and `.cpp` files of the same program.",
)
MANAGED_ADDRESS = Code(
    "C0203",
    Kind.UNSUPPORTED,
    "a static object is initialised with the address of a `__managed__` variable",
    "Such a variable has no address until the runtime has started, so CUDA forbids its use in the initialiser of an "
    "object with static or thread storage.",
)
