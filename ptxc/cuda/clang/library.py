"""The C and C++ libraries whose headers clang reads: the bundled ones, or for a whole program the machine's."""

from __future__ import annotations

import os

from ptxc.cuda import cccl
from ptxc.cuda.clang.messages import is_bundled
from ptxc.options import Options
from ptxc.support.toolchain import zig_folder

GLIBC_VERSION = "2.31"
_BUNDLED_HEADERS = (
    "libcxx/include",
    "libcxxabi/include",
    "include",
    "libc/include/x86-linux-gnu",
    "libc/include/generic-glibc",
    "libc/include/x86-linux-any",
    "libc/include/any-linux-any",
)
# The bundled libc++ has no `__config_site`: its build settings come as macros.
_LIBRARY_SETTINGS = (
    f"__GLIBC_MINOR__={GLIBC_VERSION.partition('.')[2]}",
    "_LIBCPP_ABI_VERSION=1",
    "_LIBCPP_ABI_NAMESPACE=__1",
    "_LIBCPP_HAS_THREADS=1",
    "_LIBCPP_HAS_MONOTONIC_CLOCK=1",
    "_LIBCPP_HAS_TERMINAL=1",
    "_LIBCPP_HAS_MUSL_LIBC=0",
    "_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0",
    "_LIBCPP_HAS_FILESYSTEM=1",
    "_LIBCPP_HAS_RANDOM_DEVICE=1",
    "_LIBCPP_HAS_LOCALIZATION=1",
    "_LIBCPP_HAS_UNICODE=1",
    "_LIBCPP_HAS_WIDE_CHARACTERS=1",
    "_LIBCPP_HAS_TIME_ZONE_DATABASE=1",
    "_LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS",
    "_LIBCPP_PSTL_BACKEND_SERIAL",
    "_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
    "_LIBCPP_ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE",
    # libstdc++, which nvcc's users have, still offers what C++17 removed.
    "_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR",
    "_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS",
    "_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE",
    "_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION",
)


def library_arguments(options: Options) -> list[str]:
    named = [word for folder in (*cccl.include_path(), *machine_headers(options)) for word in ("-isystem", folder)]
    return named if machine_headers(options) else [*named, *bundled_library_arguments()]


def bundled_library_arguments() -> list[str]:
    bundled = (os.path.join(zig_folder(), "lib", *folder.split("/")) for folder in _BUNDLED_HEADERS)
    return [*(word for folder in bundled for word in ("-isystem", folder)), *(f"-D{one}" for one in _LIBRARY_SETTINGS)]


def is_library(path: str, options: Options) -> bool:
    return is_bundled(path) or path.startswith(tuple(os.path.join(folder, "") for folder in machine_headers(options)))


def machine_headers(options: Options) -> tuple[str, ...]:
    return options.program.system_headers if options.program else ()
