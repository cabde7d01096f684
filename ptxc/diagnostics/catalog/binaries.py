"""Problems with binaries that carry GPU code: executables, libraries, objects and fat binaries."""

from ptxc.diagnostics.code import Code, Kind

MACHINE_CODE_ONLY = Code(
    "B0001",
    Kind.UNSUPPORTED,
    "the binary has no PTX",
    "NVIDIA's machine code and its link-time IR cannot be translated; PTX can. nvcc embeds PTX when a `code=` value "
    "is a virtual architecture: add `-gencode arch=compute_80,code=compute_80`. With CMake, put `80-virtual` in "
    "CMAKE_CUDA_ARCHITECTURES; for a PyTorch extension, put `8.0+PTX` in TORCH_CUDA_ARCH_LIST.",
)
NO_GPU_CODE = Code(
    "B0002",
    Kind.INVALID,
    "the binary has no CUDA kernels",
    "No fat binary with a kernel was found in the file. Its kernels may be in a shared library that it loads.",
)
DAMAGED = Code(
    "B0003",
    Kind.INVALID,
    "the binary is truncated or corrupt",
    "A header points outside the file, or compressed PTX does not unpack to its stated size. Copy or build it again.",
)
PARTLY_MACHINE_CODE = Code(
    "B0004",
    Kind.WARNING,
    "some kernels of the binary have no PTX",
    "Some of the binary's source files were built without PTX, so their kernels are not in the code object. Build "
    "them all with `-gencode arch=compute_80,code=compute_80`.",
)
