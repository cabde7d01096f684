"""Which packages are tied to CUDA, and what to install instead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxc.porting.findings import CUDA_INDEX, CUDA_REQUIREMENT, Finding
from ptxc.porting.scan import Text

ROCM_VERSION = "6.4"  # where nothing pins one: the first with every architecture that has a PyTorch build

# The ROCm release that each PyTorch 2.x was published for.
_TORCH_ROCM = {0: "5.4.2", 1: "5.6", 2: "5.7", 3: "6.0", 4: "6.1", 5: "6.2", 6: "6.2.4", 7: "6.3", 8: "6.4", 9: "6.4"}
_TORCH = re.compile(
    r"(?<![\w./-])torch(?P<part>vision|audio)?(?![\w./-])(?:\s*(?P<operator>[=<~]=?)\s*(?P<major>\d+)\.(?P<minor>\d+))?"
)
_REQUIREMENT = re.compile(r"(?:[\w-]+::)?(?P<name>[A-Za-z0-9][\w.-]*)\s*(?:\[(?P<extras>[^\]]*)\])?(?P<rest>[^;]*)")
_CUDA_BUILD = re.compile(r"(?:\+|%2B)(?P<tag>cu(?:da)?\d{2,3})(?!\d)|[=_]cuda\d")
_CUDA_EXTRA = re.compile(r"(?:and-|with-)?cu(?:da)?(?:\d[\w-]*)?|cuda[_-]\w+|tensorrt")
_INDEX = re.compile(r"/whl/(?:nightly/|test/|torch-[\d.]+(?:\+|%2B))?(?P<tag>cu\d{2,3})\b|jax_cuda_releases")


class Locked(NamedTuple):
    names: str  # a regular expression for the normalised name
    fix: str


COMES_WITH_ROCM = "remove it; ROCm has its own libraries, and the ROCm builds of PyTorch and JAX find them"
_LOCKED = (
    Locked(r"cupy-cuda\w+", "install CuPy's build for your ROCm release, named `cupy-rocm-X-Y`"),
    Locked(r"(?:nvidia-|torch-)?tensorrt.*|torch2trt|libnvinfer.*", "use MIGraphX, with the model exported to ONNX"),
    Locked(r"onnxruntime-gpu", "install ONNX Runtime's MIGraphX build, `onnxruntime-migraphx`"),
    Locked(r"pycuda|scikit-cuda|cuda-(?:python|bindings|core)", "use `hip-python`, or launch the kernels with ptxc"),
    Locked(r"pynvml|nvidia-ml-py3?|py3nvml|gputil", "use `amdsmi`"),
    Locked(r"numba-cuda", "use AMD's `numba-hip`"),
    Locked(r"jax-cuda\d+-\w+", "install JAX's ROCm plugin"),
    Locked(r"tensorflow-gpu", "install `tensorflow-rocm`"),
    Locked(r"pytorch-(?:cuda|gpu)", "install PyTorch's ROCm build with pip"),
    Locked(r"faiss-gpu.*", "build Faiss with `FAISS_ENABLE_ROCM`, or install `faiss-cpu`"),
    Locked(r"nvidia-dali.*", "use rocAL"),
    Locked(r"(?:lib|pylib|dask-)?(?:cudf|cuml|cugraph|cuvs|rmm|raft)(?:-cu\d+)?|dask-cuda", "look for it in ROCm-DS"),
    Locked(r"nvidia-(?:container-\w+|docker2?)", "remove it; a container needs only `/dev/kfd` and `/dev/dri`"),
    Locked(r"nvidia-(?:cu(?!da-toolkit)|nccl|npp|nv|driver|utils).*|nvidia-cuda-toolkit", COMES_WITH_ROCM),
    Locked(
        r"cuda|cudatoolkit.*|cudnn\d*|nccl|cutensor|lib(?:cudnn|nccl|cublas|cufft|cusparse|curand).*", COMES_WITH_ROCM
    ),
    Locked(r"cuda-(?:toolkit|version|nvcc|cudart|runtime|libraries|compiler|drivers|nvrtc|\d).*", COMES_WITH_ROCM),
    Locked(r".+-(?:cu\d{2,3}|cuda\d*x?)|paddlepaddle-gpu", "look for a ROCm or CPU build of this package"),
)
# Their names do not say CUDA, and they have ROCm builds, but the one that pip takes by default is for CUDA.
_CUDA_BY_DEFAULT = re.compile(r"flash[-_]attn|xformers|vllm|transformer[-_]engine", re.I)


def locked_fix(name: str) -> str | None:
    """What to do about a package, or None if its name does not tie it to CUDA."""
    normalised = re.sub(r"[-_.]+", "-", name).lower()
    return next((locked.fix for locked in _LOCKED if re.fullmatch(locked.names, normalised)), None)


def is_cuda_build(version: str) -> bool:
    return _CUDA_BUILD.search(version) is not None


def rocm_for_torch(code: str) -> str | None:
    """The ROCm release whose index has the PyTorch that this text asks for. None where that is not certain."""
    matches = list(_TORCH.finditer(code))
    if not matches or "--hash" in code:
        return None
    releases = {_rocm_release(match) for match in matches if match["operator"]}
    return ROCM_VERSION if not releases else releases.pop() if len(releases) == 1 else None


def _rocm_release(pin: re.Match[str]) -> str | None:
    major, minor = pin["major"], int(pin["minor"][:4])
    if pin["part"] == "vision":  # torchvision 0.15 goes with torch 2.0
        major, minor = ("2" if major == "0" else ""), minor - 15
    return _TORCH_ROCM.get(minor) if major == "2" and not pin["operator"].startswith("<") else None


def check_requirement(source: Text, start: int, requirement: str, rocm: str | None) -> Finding | None:
    """The finding for a requirement that stands at offset `start`, if it is tied to CUDA."""
    match = _REQUIREMENT.match(requirement)
    if match is None:
        return None
    name, span, new = match["name"], (start, start + 1), None
    build = _CUDA_BUILD.search(requirement)
    if "://" in requirement or requirement.endswith(".whl"):
        name = name if "@" in match["rest"][:3] else requirement.rpartition("/")[2].partition("-")[0]
    if fix := locked_fix(name):
        message = f"`{name}` works only with CUDA"
    elif any(_CUDA_EXTRA.fullmatch(extra.strip().lower()) for extra in (match["extras"] or "").split(",")):
        message, fix = f"`{name}[{match['extras']}]` installs CUDA libraries", f"install the ROCm build of `{name}`"
    elif build:
        message, fix = f"`{name}` is pinned to a CUDA build", f"install the ROCm build of `{name}`"
        if rocm and build["tag"] and _TORCH.fullmatch(name) and "/" not in requirement:
            span, new = (start + build.start("tag"), start + build.end("tag")), f"rocm{rocm}"
            fix = f"pin `+{new}`, the ROCm build of the same version, and check that it supports your GPU"
            if source.text[span[0] : span[1]] != build["tag"]:
                new = None
    elif _CUDA_BY_DEFAULT.fullmatch(name) and "rocm" not in source.text.lower():
        message, fix = f"the default build of `{name}` is for CUDA", f"install the ROCm build of `{name}`"
        return source.finding(CUDA_REQUIREMENT, "warning", message, fix, span)._replace(subject=name)
    else:
        return None
    return source.finding(CUDA_REQUIREMENT, "error", message, fix, span, new)._replace(subject=name)


def check_indexes(source: Text, code: str, rocm: str | None) -> Iterator[Finding]:
    for match in _INDEX.finditer(code):
        new = f"rocm{rocm}" if rocm and match[0] == f"/whl/{match['tag']}" and _is_pytorchs(code, match) else None
        fix = f"use `/whl/{new}`" if new else "use the index of ROCm builds for the versions that you pin"
        span = match.span("tag") if match["tag"] else match.span()
        yield source.finding(CUDA_INDEX, "error", f"the index `{match[0]}` serves CUDA builds", fix, span, new)


def _is_pytorchs(code: str, match: re.Match[str]) -> bool:
    """Other projects copy the layout of PyTorch's index, but have no ROCm builds there."""
    return code.endswith("pytorch.org", 0, match.start())
