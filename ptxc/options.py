"""Everything, beside the source, that decides what a compilation produces."""

from typing import NamedTuple


class Options(NamedTuple):
    """Checked and normalised by `ptxc.api`, whose docstrings explain each field. All of it keys the cache."""

    arch: str
    frontend: str = "auto"
    kernels: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()  # "NAME" or "NAME=VALUE"
    opt_level: int | None = None  # None chooses by the size of the code
    fmad: bool = True
    fast_math: bool = False
    cuda_arch: int = 800
    std: str = "c++17"
    debug: bool = False
    keep_going: bool = False
    stack_size: int = 8192
    max_block: int | None = None
    block: tuple[int, int, int] | None = None
    device_memory_atomics: bool = False
