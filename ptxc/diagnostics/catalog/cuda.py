"""Problems in CUDA source that the preprocessor, clang or NVIDIA's compiler finds."""

from ptxc.diagnostics.code import Code, Kind

INVALID_SOURCE = Code(
    "C0001",
    Kind.INVALID,
    "the source is not valid CUDA C++",
    "The message is the C++ compiler's own. An error in host code counts where that code decides which kernel "
    "templates are instantiated. If nvcc accepts the file, `--frontend nvcc` compiles it with your own toolkit.",
)
MISSING_INCLUDE = Code(
    "C0002",
    Kind.INVALID,
    "an included file is missing",
    "Headers are looked for beside the including file, in each `-I` folder, and among ptxc's own CUDA, C and C++ "
    "headers. The machine's system folders are not searched unless `-I` names them.",
)
INCLUDE_CYCLE = Code(
    "C0003",
    Kind.INVALID,
    "files include each other without end",
    "A file includes itself, directly or through others. Give it `#pragma once` or an include guard.",
)
EXPLOSION = Code(
    "C0004",
    Kind.UNSUPPORTED,
    "a macro or template expands beyond the limit",
    "Expansion went deeper, or took more memory, than any real program needs: most often a recursion with no end, or "
    "one that doubles at each step. PTXC_CLANG_MEMORY_MB raises the memory limit, and lifts that on the number of "
    "a template's instances.",
)
HOST_ONLY = Code(
    "C0005",
    Kind.INVALID,
    "device code uses a host function or variable",
    "A kernel can call only `__device__` and `constexpr` functions, and read only `__device__`, `__constant__` and "
    "constant variables. Mark a function `__host__ __device__` to use it on both sides.",
)
LIBRARY_NOT_PROVIDED = Code(
    "C0006",
    Kind.UNSUPPORTED,
    "this needs a library of NVIDIA's that ptxc does not provide",
    "ptxc has its own CUDA headers, and CCCL 3 (CUB, Thrust and libcu++), which needs C++17. For another library, or "
    "an older CCCL, name its folder with -I. With a CUDA toolkit installed, `--frontend nvcc` uses the toolkit's.",
)
UNSUPPORTED_FEATURE = Code(
    "C0007",
    Kind.UNSUPPORTED,
    "this part of CUDA is not in ptxc's headers",
    "ptxc's headers lack a few parts of CUDA, such as cuRAND's Sobol and Mersenne Twister generators. With a "
    "CUDA toolkit installed, `--frontend nvcc` uses NVIDIA's headers instead.",
)
LEFT_OUT_CODE = Code(
    "C0008",
    Kind.NOTE,
    "code that no kernel needs was left out",
    "It has an error, or uses a library whose header is missing. No compiled kernel reaches it, and it does not decide "
    "which kernel templates are instantiated. A missing header is taken to declare only what the errors show: if it "
    "would change a kernel in another way, name its folder with `-I`.",
)
