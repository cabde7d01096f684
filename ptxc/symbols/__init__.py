"""C++ symbol names: demangling them, and choosing kernels by name."""
