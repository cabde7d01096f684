"""The CUDA front ends."""

import os

INCLUDE_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "include")
# Host libraries in name only. Host code that is really compiled must never see them.
STUBS_FOLDER = os.path.join(INCLUDE_FOLDER, "stubs")
INCLUDE_PATH = (INCLUDE_FOLDER, STUBS_FOLDER)
# NVIDIA's packages split a toolkit's headers in two: the compiler's and the runtime's.
_TOOLKIT_MARKS = (("crt/host_defines.h",), ("cuda_runtime_api.h", "driver_types.h"))


def holds_toolkit_headers(folder: str) -> bool:
    """Only nvcc can read those, so they must not stand before ours. A project's own `cuda_runtime_api.h` may."""
    return any(all(os.path.exists(os.path.join(folder, name)) for name in names) for names in _TOOLKIT_MARKS)
