"""What only `ptxc check` says about a kernel."""

from ptxc.diagnostics.code import Code, Kind

WITHOUT_HOST_HEADERS = Code(
    "K0001",
    Kind.WARNING,
    "the kernel compiles only apart from its file's host code",
    "The file includes a library's header that ptxc does not have, and the kernel compiled with an empty file in its "
    "place. `ptxc compile` refuses the file as it is: move the kernels to a file of their own, or use "
    "`--frontend nvcc`.",
)
