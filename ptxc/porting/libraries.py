"""NVIDIA's host APIs and libraries: how each shows in source and in binaries, and what ROCm has instead."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from ptxc.porting.findings import CUDA_LIBRARY, Finding, Severity, listed

Sign = Literal["symbols", "headers", "files", "modules"]
_NEVER = "(?!)"


class Library(NamedTuple):
    """The four signs are regular expressions for a whole name."""

    name: str
    counterpart: str | None
    same_api: bool  # the counterpart mirrors it, so porting is renaming
    symbols: str = _NEVER  # functions, and namespaces with their `::`
    headers: str = _NEVER
    files: str = _NEVER  # shared libraries, without `lib`, version and suffix
    modules: str = _NEVER  # Python
    advice: str = ""
    is_included: bool = False  # ptxc compiles the library itself

    @property
    def severity(self) -> Severity:
        return "note" if self.is_included else "warning" if self.same_api else "error"

    @property
    def fix(self) -> str:
        if self.advice:
            return self.advice
        if self.is_included:
            return f"ptxc includes it, so `ptxc-nvcc` builds this as it is; a port to HIP would use {self.counterpart}"
        if self.same_api:
            return f"use {self.counterpart}, which mirrors its API; `hipify-perl` renames the calls"
        if self.counterpart:
            return f"rewrite these calls for {self.counterpart}, whose API differs"
        return "ROCm has no counterpart: make this part optional, or replace it"


# Whole families are named, since projects have helpers of their own called `cudaCheck` or `cudaErrorCheck`.
_RUNTIME = (
    r"cuda(?:Malloc(?:Host|Managed|Pitch|3D|Array|3DArray|Async|FromPoolAsync|MipmappedArray)?|Free(?:Host|Array|Async)?"
    r"|Mem(?:cpy|set|Advise|GetInfo|Pool|Prefetch|Range)\w*|(?:Stream|Event|Graph|Graphics|Ipc|Occupancy)[A-Z]\w*"
    r"|Device(?:Synchronize|Reset|[GS]et|Can|Enable|Disable)\w*|[GS]etDevice(?:Count|Properties|Flags)?(?:_v\d)?"
    r"|Get(?:LastError|ErrorString|ErrorName|Symbol\w+)|PeekAtLastError|Host(?:Alloc|Register|Unregister|Get\w+)"
    r"|Launch(?:Kernel|Cooperative|HostFunc)\w*|Func[GS]et\w+|(?:Create|Destroy)(?:Texture|Surface)Object"
    r"|(?:Bind|Unbind)Texture\w*|Profiler(?:Start|Stop)|ThreadSynchronize|PointerGetAttributes"
    r"|(?:Driver|Runtime)GetVersion)|__cudaRegisterFatBinary"
)
_DRIVER = (
    r"cu(?:Init|Launch(?:Kernel|Cooperative)\w*|Mem(?:cpy|set|Alloc|Free|Host|Get|Map|Create)\w*|GetError(?:Name|String)"
    r"|(?:Ctx|Module|Link|Library|Stream|Event|TensorMap)[A-Z]\w*|(?:Device|Func)(?:Get|Set|Primary|Total)\w*)"
)

RUNTIME = Library(
    "the CUDA runtime API",
    "HIP",
    True,
    _RUNTIME,
    r"cuda(?:_runtime|_runtime_api)?\.h",
    "cudart",
    r"cuda\.(?:cudart|bindings\.runtime)",
    advice="build C and C++ with `ptxc-nvcc`, which provides it; or use HIP, whose calls `hipify-perl` renames",
)
CUPY = Library(
    "CuPy",
    "CuPy's ROCm build",
    True,
    modules="cupyx?",
    advice="install CuPy's ROCm build; the imports stay as they are",
)
LIBRARIES = (
    RUNTIME,
    Library(
        "the CUDA driver API", "HIP", True, _DRIVER, files="cuda|nvcuda", modules=r"cuda\.(?:cuda|bindings\.driver)"
    ),
    Library("NVRTC", "hipRTC", True, r"nvrtc[A-Z]\w+", r"nvrtc\.h", "nvrtc", r"cuda\.(?:bindings\.)?nvrtc"),
    Library("cuBLASLt", "hipBLASLt", True, r"cublasLt[A-Z]\w+", r"cublasLt\.h", "cublasLt"),
    Library("cuBLAS", "hipBLAS", True, r"cublas(?!Check|Err)[A-Z]\w+", r"cublas(?:_v2|_api|Xt)?\.h", "cublas"),
    Library("cuFFT", "hipFFT", True, r"cufft(?!Check|Err)[A-Z]\w+", r"cufft(?:Xt|w)?\.h", "cufftw?"),
    Library("cuSPARSELt", "hipSPARSELt", True, r"cusparseLt[A-Z]\w+", r"cusparseLt\.h", "cusparseLt"),
    Library("cuSPARSE", "hipSPARSE", True, r"cusparse(?!Check|Err)[A-Z]\w+", r"cusparse(?:_v2)?\.h", "cusparse"),
    Library("cuSOLVER", "hipSOLVER", True, r"cusolver(?:Dn|Sp|Rf|Mg)\w+", r"cusolver\w*\.h", "cusolver(?:Mg)?"),
    Library("cuRAND", "hipRAND", True, r"curand(?:Create|Destroy|Generate|Set|Get)\w*", r"curand\w*\.h", "curand"),
    Library(
        "NCCL",
        "RCCL",
        True,
        r"nccl(?!Check|Err)[A-Z]\w+",
        r"nccl\.h",
        "nccl",
        advice="link RCCL and include `rccl/rccl.h`; the functions keep their names",
    ),
    Library("Thrust", "rocThrust", True, "thrust::", "thrust/.+", is_included=True),
    Library("CUB", "hipCUB", True, "cub::", "cub/.+", is_included=True),
    Library(
        "NVTX",
        "ROCTX",
        True,
        r"nvtx(?:Range|Mark|Name|Domain)\w*|nvtx3::",
        r"nvToolsExt\w*\.h|nvtx3/.+",
        "nvToolsExt",
        advice="use ROCTX for the same ranges and marks, or leave the annotations out",
    ),
    Library("cuDNN", "MIOpen", False, r"cudnn(?!Check|Err)[A-Z]\w+", r"cudnn\w*\.h", r"cudnn\w*", "cudnn"),
    Library(
        "TensorRT",
        "MIGraphX",
        False,
        r"nvinfer1::|nvonnxparser::|createInfer(?:Builder|Runtime)_INTERNAL",
        r"Nv(?:Infer|OnnxParser)\w*\.h",
        r"nvinfer\w*|nvonnxparser",
        "tensorrt|torch_tensorrt|torch2trt|tensorrt_llm",
        "export the model to ONNX and run it with MIGraphX; TensorRT engines do not carry over",
    ),
    Library("CUTLASS", "Composable Kernel", False, "cutlass::", "cutlass/.+|cute/.+"),
    Library("cuTENSOR", "hipTensor", False, r"cutensor[A-Z]\w+", r"cutensor\.h", "cutensor"),
    Library("NPP", "RPP", False, r"npp[is][A-Z]\w+", r"npp\w*\.h", r"npp(?:c|s|i[a-z]*)"),
    Library("nvJPEG", "rocJPEG", False, r"nvjpeg[A-Z]\w+", r"nvjpeg\.h", "nvjpeg"),
    Library("NVDEC", "rocDecode", False, r"cuvid[A-Z]\w+", r"nvcuvid\.h", "nvcuvid"),
    Library("NVSHMEM", "rocSHMEM", False, r"nvshmemx?_\w+", r"nvshmemx?\.h", r"nvshmem\w*"),
    Library("OptiX", "HIP RT", False, r"optix[A-Z]\w+", r"optix\w*\.h", "nvoptix"),
    Library("CUPTI", "ROCprofiler-SDK", False, r"cupti[A-Z]\w+", r"cupti\w*\.h", "cupti"),
    Library("NVML", "AMD SMI", False, r"nvml[A-Z]\w+", r"nvml\.h", "nvidia-ml|nvml", "pynvml|nvidia_smi|GPUtil"),
    Library(
        "PyCUDA",
        "hip-python",
        False,
        modules="pycuda|skcuda",
        advice="launch the same kernels with `ptxc.RawKernel`, or rewrite these calls for hip-python",
    ),
    Library("cuda.core", "hip-python", False, modules=r"cuda\.core"),
    Library("Numba's CUDA target", "numba-hip", False, modules=r"numba\.cuda", advice="use AMD's `numba.hip`"),
    Library("RAPIDS", "ROCm-DS", False, modules="cudf|cuml|cugraph|cuvs|rmm|dask_cuda"),
    Library("DALI", "rocAL", False, modules=r"nvidia\.dali"),
    Library("cuQuantum", None, False, r"(?:custatevec|cutensornet)[A-Z]\w+", r"custatevec\.h", modules="cuquantum"),
    CUPY,
)
BY_NAME = {library.name: library for library in LIBRARIES}
SAME_NAMES = ("Thrust", "NCCL")  # ROCm's versions rename nothing

# libcublas.so.12, libcudart-d0da41ae.so.11.8.89 as wheels rename it, cublas64_12.dll, nvcuda.dll
_FILE_NAME = re.compile(r"lib(?P<unix>[\w-]+?)(?:-[0-9a-f]{8})*\.so[.\d]*|(?P<windows>\w+?)(?:64_[\d_]+)?\.(?i:dll)")


@cache
def _pattern(sign: Sign) -> re.Pattern[str]:
    return re.compile("|".join(f"({getattr(library, sign)})" for library in LIBRARIES))


def find(sign: Sign, name: str) -> Library | None:
    match = _pattern(sign).fullmatch(name)
    return LIBRARIES[match.lastindex - 1] if match and match.lastindex else None


def find_file(path: str) -> Library | None:
    match = _FILE_NAME.fullmatch(re.split(r"[/\\]", path)[-1])
    return find("files", match["unix"] or match["windows"]) if match else None


class Use(NamedTuple):
    library: Library
    name: str
    line: int | None = None


def findings_for(path: str, uses: Iterable[Use]) -> list[Finding]:
    """One finding a library, at the first of its uses."""
    grouped: dict[Library, list[Use]] = {}
    for use in uses:
        grouped.setdefault(use.library, []).append(use)
    return [
        Finding(
            CUDA_LIBRARY,
            library.severity,
            f"uses {library.name}",
            library.fix,
            path,
            own[0].line,
            subject=library.name,
            detail=listed(list(dict.fromkeys(use.name for use in own)), 4),
        )
        for library, own in grouped.items()
    ]
