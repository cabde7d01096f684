"""NVIDIA's environment variables and tools, and what takes their place.

`NCCL_*` and `PYTORCH_CUDA_ALLOC_CONF` are not here: RCCL and ROCm's PyTorch read them under the same names.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ptxc.porting.findings import Severity


class Variable(NamedTuple):
    names: str  # a regular expression
    severity: Severity
    effect: str
    fix: str


CONTAINER_VARIABLES = Variable(
    r"NVIDIA_(?:VISIBLE_DEVICES|DRIVER_CAPABILITIES|REQUIRE_\w+|DISABLE_REQUIRE)",
    "warning",
    "is read only by NVIDIA's container runtime",
    "remove it, and run the container with `--device=/dev/kfd --device=/dev/dri`",
)
TOOLKIT_FOLDER = Variable(
    r"CUDA_(?:HOME|PATH|ROOT|TOOLKIT_ROOT_DIR)", "warning", "points at the CUDA toolkit", "use `ROCM_PATH`"
)
TORCH_ARCHES = Variable(
    "TORCH_CUDA_ARCH_LIST", "warning", "names NVIDIA architectures", "set `PYTORCH_ROCM_ARCH` to the AMD ones"
)
LAUNCH_BLOCKING = Variable("CUDA_LAUNCH_BLOCKING", "warning", "is not read by HIP", "use `HIP_LAUNCH_BLOCKING`")
_VARIABLES = (
    CONTAINER_VARIABLES,
    TOOLKIT_FOLDER,
    TORCH_ARCHES,
    LAUNCH_BLOCKING,
    Variable(
        "CUDA_VISIBLE_DEVICES",
        "note",
        "is read by HIP too",
        "nothing to do if it holds indexes; ROCm's own name is `HIP_VISIBLE_DEVICES`",
    ),
    Variable("CUDACXX|CUDAARCHS", "warning", "sets up CMake for nvcc", "use `HIPCXX` and `CMAKE_HIP_ARCHITECTURES`"),
    Variable(r"CUDA_MPS_\w+", "warning", "sets up NVIDIA's MPS", "remove it; processes share an AMD GPU without it"),
    Variable(
        r"CUDA_(?:DEVICE_ORDER|DEVICE_MAX_CONNECTIONS|MODULE_LOADING|CACHE_(?:PATH|DISABLE|MAXSIZE)|FORCE_PTX_JIT)"
        r"|NVIDIA_TF32_OVERRIDE|CUBLAS_WORKSPACE_CONFIG|CUDNN_(?:PATH|LOG\w+)",
        "note",
        "tunes NVIDIA's software",
        "it does no harm; check whether the program depends on its effect",
    ),
)
NAMES = "|".join(variable.names for variable in _VARIABLES)

TOOLS = {
    "nvidia-smi": "use `rocm-smi` or `amd-smi`; their options and output differ",
    "nvcc": "build host code with `hipcc`; `ptxc compile` takes the kernels as they are",
    "nsys": "use `rocprofv3`",
    "nvprof": "use `rocprofv3`",
    "compute-sanitizer": "use `rocgdb`, or AddressSanitizer with `hipcc`",
    "cuda-memcheck": "use `rocgdb`, or AddressSanitizer with `hipcc`",
    "cuda-gdb": "use `rocgdb`",
}


def find(name: str) -> Variable | None:
    return next((variable for variable in _VARIABLES if re.fullmatch(variable.names, name)), None)
