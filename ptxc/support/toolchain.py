"""Where the bundled clang and LLD are."""

from __future__ import annotations

import functools
import importlib.util
import os

from ptxc.errors import ToolchainError


@functools.cache
def zig_folder() -> str:
    spec = importlib.util.find_spec("ziglang")
    if spec is None or spec.origin is None:
        raise ToolchainError("the `ziglang` package, which holds clang and LLD, is missing: reinstall ptxc")
    return os.path.dirname(spec.origin)


def _zig() -> str:
    return os.path.join(zig_folder(), "zig.exe" if os.name == "nt" else "zig")


def zig_command(subcommand: str) -> list[str]:
    return [_zig(), subcommand]


def clang_command() -> list[str]:
    return [_zig(), "clang"]


def linker_command() -> list[str]:
    """The bundled LLD, or the one that PTXC_LLD names."""
    chosen = os.environ.get("PTXC_LLD")
    return [chosen] if chosen else [_zig(), "ld.lld"]
