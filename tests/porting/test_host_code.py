"""CUDA APIs and libraries in C++, in Python and in binaries: the real uses, and no others."""

import subprocess

import pytest
from support.porting import HEADER, container, found, host_object, image, kernel, scan

from ptxc.porting import libraries
from ptxc.support.toolchain import linker_command

RUNTIME = "the CUDA runtime API"


@pytest.mark.parametrize(
    ("code", "library", "counterpart", "severity"),
    [
        ("cudaMemcpyAsync(a, b, n);", RUNTIME, "HIP", "warning"),
        ("cuModuleLoadData(&m, p);", "the CUDA driver API", "HIP", "warning"),
        ("cublasSgemm (h);", "cuBLAS", "hipBLAS", "warning"),
        ("cublasLtMatmul(h);", "cuBLASLt", "hipBLASLt", "warning"),
        ("#include <cufft.h>", "cuFFT", "hipFFT", "warning"),
        ("cusparseSpMV(h);", "cuSPARSE", "hipSPARSE", "warning"),
        ("ncclAllReduce(a);", "NCCL", "RCCL", "warning"),
        ("cudnnCreate(&h);", "cuDNN", "MIOpen", "error"),
        ("thrust::sort(first, last);", "Thrust", "ptxc-nvcc", "note"),
        ("#include <cub/cub.cuh>", "CUB", "hipCUB", "note"),
        ("nvinfer1::IRuntime* r;", "TensorRT", "MIGraphX", "error"),
        ("char q = '\"'; int n = 1'000; cudaFree(p);", RUNTIME, "HIP", "warning"),
    ],
)
def test_a_use_in_cpp(tmp_path, code, library, counterpart, severity):
    (finding,) = scan(tmp_path, "a.cpp", f"/* two\nlines */\n{code}\n").findings
    assert (finding.subject, finding.line, finding.severity) == (library, 3, severity)
    assert counterpart in finding.fix


@pytest.mark.parametrize(
    "code",
    [
        "// cudaMalloc(&p, 4);\n/* cublasCreate(&h);\n#include <cudnn.h> */",
        "// continued \\\ncudaMalloc(&p, 4);",
        'puts("cudaMalloc(&p) failed \\" cudaFree(p)");',
        'auto text = R"x(cudaMalloc(&p)"\n#include <cudnn.h>\n)x";',
        "#if 0\n#if X\n#else\ncudaFree(p);\n#endif\n#endif",
        "#ifdef USE_ROCM\nhipFree(p);\n#else\ncudaFree(p);\n#endif",
        "#if !defined(__HIP_PLATFORM_AMD__) && X\ncudaFree(p);\n#endif",
        "#define cudaMalloc hipMalloc\nvoid f() { cudaMalloc(&p, 4); }",
        "namespace cub = hipcub;\nusing Scan = cub::BlockScan<int, 64>;",
        "cudaCheck(x); cudaErrorCheck(y); my_cudaFree(p); cube(3); current(); cuCmul(a, b);",
    ],
)
def test_no_false_alarm_in_cpp(tmp_path, code):
    assert found(tmp_path, "a.cpp", code) == []


@pytest.mark.parametrize("condition", ["defined(USE_ROCM) || X", "X", "!(defined(USE_ROCM) && X)", "1"])
def test_a_branch_that_may_be_taken_counts(tmp_path, condition):
    assert found(tmp_path, "a.c", f"#if {condition}\ncudaFree(p);\n#endif") == [(RUNTIME, 2, "warning")]


def test_pytorch_renames_the_calls_of_an_extension_itself(tmp_path):
    code = "#include <torch/extension.h>\ncudaFree(p);\ncudnnCreate(&h);"
    assert found(tmp_path, "a.cpp", code) == [("cuDNN", 3, "error"), (RUNTIME, 2, "note")]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import tensorrt as trt", ("TensorRT", 1, "error")),
        ("import os\nimport pycuda.autoinit", ("PyCUDA", 2, "error")),
        ("from numba import cuda, njit", ("Numba's CUDA target", 1, "error")),
        ("from cuda.bindings import driver", ("the CUDA driver API", 1, "warning")),
        ("import ctypes\nctypes.CDLL('libcublas.so.12')", ("cuBLAS", 2, "warning")),
        ("import cupy", ("CuPy", 1, "note")),
        ("try:\n import pynvml\nexcept ImportError:\n pynvml = None", ("NVML", 2, "note")),
        ("try:\n import pynvml\nexcept ImportError:\n raise SystemExit", ("NVML", 2, "error")),
        ("subprocess.run(['nvidia-smi', '-L'])", ("nvidia-smi", 1, "warning")),
        ("command = f'nvidia-smi -i {n}'", ("nvidia-smi", 1, "warning")),
        ("os.environ['CUDA_VISIBLE_DEVICES'] = '0'", ("CUDA_VISIBLE_DEVICES", 1, "note")),
        ("print 'cuda'", ("", 1, "warning")),
    ],
)
def test_a_use_in_python(tmp_path, code, expected):
    assert found(tmp_path, "a.py", code) == [expected]


def test_no_false_alarm_in_python(tmp_path):
    code = '''
"""Needs tensorrt, and nvidia-smi. __global__ void example(int* p) { }"""
import torch, triton, numba, curses
from . import cudf
from torch import cuda
import torch.backends.cudnn as cudnn
# import pycuda
x = torch.ones(3).cuda().to(torch.device("cuda"))
torch.cuda.synchronize()
torch.distributed.init_process_group("nccl")
os.environ["NCCL_DEBUG"] = os.environ["PYTORCH_CUDA_ALLOC_CONF"]
message = "nvidia-smi was not found"
print("nvidia-smi", "kernels are marked __global__ in CUDA")
'''
    result = scan(tmp_path, "a.py", code)
    assert (result.findings, result.units) == ([], [])


@pytest.mark.parametrize(
    ("file", "library"),
    [("libcudart-d0da41ae.so.11.8.89", RUNTIME), ("cublas64_12.dll", "cuBLAS"), ("libnvidia-ml.so.1", "NVML")],
)
def test_library_file_names(file, library):
    assert libraries.find_file(file).name == library
    assert libraries.find_file("libcurl.so.4") is None


def test_a_shared_library_shows_what_it_imports_but_not_what_it_defines(tmp_path):
    code = "void cufftPlan1d(void); void cublasOwn(void) { cufftPlan1d(); }"
    host_object(tmp_path, container(image(HEADER + kernel("k"))), code)
    for name, more in (("libcudnn.so.9", []), ("libapp.so", ["libcudnn.so.9"])):
        subprocess.run([*linker_command(), "-shared", "host.o", *more, "-o", name], cwd=tmp_path, check=True)
    result = scan(tmp_path, "app", (tmp_path / "libapp.so").read_bytes())
    uses = {finding.subject: finding.detail for finding in result.findings}
    assert uses == {"cuFFT": "cufftPlan1d", "cuDNN": "libcudnn.so.9", RUNTIME: "kernel launches"}
