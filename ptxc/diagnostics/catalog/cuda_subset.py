"""What the built-in CUDA front end finds. With `--frontend auto`, each of them sends the source on to clang."""

from ptxc.diagnostics.code import Code, Kind

OUTSIDE_SUBSET = Code(
    "C0101",
    Kind.UNSUPPORTED,
    "this is outside the built-in subset of CUDA C++",
    "The built-in front end takes C with references, overloads and function templates; docs/cuda-subset.md has the "
    "list. Classes, lambdas and the C++ library need `--frontend clang`, which `--frontend auto` turns to by itself.",
)
SYNTAX = Code(
    "C0102",
    Kind.INVALID,
    "the built-in front end cannot parse this",
    "Most often a mistake such as a missing `;`. It can also be C++ that the built-in grammar does not have, and "
    "then `--frontend clang` compiles it.",
)
UNDECLARED = Code(
    "C0103",
    Kind.INVALID,
    "a name is not declared",
    "Nothing before this point declares the name for device code. Headers that serve only host code are skipped, so "
    "what they declare is not known.",
)
ILL_FORMED = Code(
    "C0104",
    Kind.INVALID,
    "this breaks a rule of CUDA C++",
    "The types do not fit the operation, or the declaration or statement is not allowed where it stands.",
)
NO_OVERLOAD = Code(
    "C0105",
    Kind.INVALID,
    "no single function fits these arguments",
    "Either no overload can take the arguments, or several take them equally well. A cast of an argument settles it.",
)
NOT_CONSTANT = Code(
    "C0106",
    Kind.INVALID,
    "a constant is needed here",
    "Array bounds, template arguments, `case` labels and the initialisers of `constexpr`, `static`, `__device__` and "
    "`__constant__` variables are computed while compiling, from literals, constants and `constexpr` functions.",
)
STATIC_ASSERTION = Code(
    "C0107", Kind.INVALID, "a static assertion failed", "The condition of `static_assert` is false."
)
HOST_INSTANCES = Code(
    "C0108",
    Kind.UNSUPPORTED,
    "only host code says which instances of a kernel template are wanted",
    "The built-in front end skips host code. Name each instance with `--kernel 'scan<float, 256>'`, instantiate it "
    "explicitly in the source, or use `--frontend clang`, which finds the instances that host code launches.",
)
UNDEFINED = Code(
    "C0109",
    Kind.UNSUPPORTED,
    "a device function or variable has no definition in this file",
    "The built-in front end compiles each file alone. `--frontend clang` links device code across files.",
)
