"""Requirements, Dockerfiles, scripts and build files."""

import codecs

import pytest
from support.porting import found, scan

from ptxc.porting.packages import rocm_for_torch

REQUIREMENTS = """\
# cupy-cuda11x
numpy>=2  # not nvidia-cublas-cu12
torch==2.4.1+cu121
CuPy_Cuda12x>=13 ; sys_platform == "linux"
jax[cuda12]
nvidia-cudnn-cu12==9.1 \\
    --hash=sha256:00
--extra-index-url https://example.org/whl/cu121
flash @ https://example.org/flash-2.5%2Bcu122-py3-none-any.whl
triton
barracuda
torchvision
"""


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_pip_requirements(tmp_path, encode):
    result = scan(tmp_path, "requirements-dev.txt", encode(REQUIREMENTS))
    assert {finding.line: finding.subject for finding in result.findings} == {
        3: "torch",
        4: "CuPy_Cuda12x",
        5: "jax",
        6: "nvidia-cudnn-cu12",
        8: "cu121",
        9: "flash",
    }
    assert result.requirements == 9


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "pyproject.toml",
            '[project]\ndescription = "no pycuda here"\nkeywords = ["tensorrt"]\n'
            'dependencies = [\n "numpy",\n "pycuda",\n]\n'
            '[project.optional-dependencies]\ncuda = ["cupy-cuda12x"]',
            [("cupy-cuda12x", 9, "note"), ("pycuda", 6, "error")],
        ),
        (
            "pyproject.toml",
            '[tool.poetry.dependencies]\npython = "^3.11"\ntorch = {version = "2.1.0+cu118"}',
            [("torch", 3, "error")],
        ),
        ("pyproject.toml", "[project", [("", None, "error")]),
        ("Pipfile", '[packages]\nonnxruntime-gpu = "*"', [("onnxruntime-gpu", 2, "error")]),
        (
            "setup.py",
            'NEEDS = ["numpy",\n "tensorrt>=8"]\nsetup(install_requires=NEEDS, keywords=["pycuda"],\n'
            ' extras_require={"cuda": ["pynvml"]})',
            [("pynvml", 4, "note"), ("tensorrt", 2, "error")],
        ),
        (
            "setup.cfg",
            "[options]\ninstall_requires =\n  numpy\n  pycuda>=1\n[options.extras_require]\ncuda = pynvml==1\n",
            [("pycuda", 4, "error"), ("pynvml", 6, "note")],
        ),
        (
            "environment.yml",
            "name: cuda\nchannels:\n  - nvidia\ndependencies:\n  - python=3.11\n  - nvidia::cudatoolkit=11.8\n"
            "  - pip:\n    - cupy-cuda11x\n",
            [("cudatoolkit", 6, "error"), ("cupy-cuda11x", 8, "error")],
        ),
        (
            "a-1.dist-info/METADATA",
            "Name: a\nVersion: 1+cu121\nRequires-Dist: nvidia-nccl-cu12\nRequires-Dist: pycuda; extra == 'x'\n\n"
            "Requires-Dist: tensorrt",
            [("a", 1, "error"), ("nvidia-nccl-cu12", 3, "error"), ("pycuda", 4, "note")],
        ),
    ],
)
def test_other_manifests(tmp_path, name, text, expected):
    assert found(tmp_path, name, text) == expected


@pytest.mark.parametrize(
    ("text", "release"),
    [
        ("torch==2.1.2 torchvision==0.16.2", "5.6"),
        ("torchvision==0.19.1", "6.1"),
        ("torch", "6.4"),
        ("torch==1.13.1", None),
        ("torch<2.3", None),
        ("torch==2.1.0 torchaudio==2.4.0", None),
        ("torch==2.4.1 --hash=sha256:00", None),
        ("pytorch-lightning", None),
    ],
)
def test_the_rocm_release_follows_the_pinned_pytorch(text, release):
    assert rocm_for_torch(text) == release


def test_a_dockerfile(tmp_path):
    text = """\
# FROM nvidia/cuda:11.8.0-base
ARG VERSION=12.4.1
FROM --platform=linux/amd64 nvidia/cuda:${VERSION}-devel-ubuntu22.04 AS build
LABEL about="runs nvidia-smi"
ENV NVIDIA_VISIBLE_DEVICES=all
RUN apt-get update && apt-get install -y git \\
    # a comment inside the command
    libcudnn8 && nvidia-smi
FROM python:3.11-slim
"""
    assert found(tmp_path, "Dockerfile", text) == [
        ("NVIDIA_VISIBLE_DEVICES", 5, "warning"),
        ("libcudnn8", 8, "error"),
        ("nvidia-smi", 8, "warning"),
        ("nvidia/cuda:12.4.1-devel-ubuntu22.04", 3, "error"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "subject", "severity"),
    [
        ("run.sh", "N=$(nvidia-smi -L | wc -l)", "nvidia-smi", "warning"),
        ("run.sh", 'echo "GPUs: $(nvidia-smi -L)"', "nvidia-smi", "warning"),
        ("run.sh", "command -v nvidia-smi || exit 0", "nvidia-smi", "note"),
        ("run.sh", "CUDA_VISIBLE_DEVICES=0 python train.py", "CUDA_VISIBLE_DEVICES", "note"),
        ("run.sh", "docker run --rm --gpus all app", "--gpus all", "error"),
        ("run.sh", "python -m pip install -U 'cupy-cuda12x>=13'", "cupy-cuda12x", "error"),
        ("job.slurm", "module load gcc cuda/12.1", "cuda", "warning"),
        ("requirements.txt", "flash-attn==2.5.0", "flash-attn", "warning"),
        ("run.bat", "set CUDA_PATH=C:\\cuda", "CUDA_PATH", "warning"),
        ("compose.yaml", "    runtime: nvidia", "runtime: nvidia", "error"),
        ("pod.yml", '  nvidia.com/gpu: "1"', "nvidia.com/gpu", "error"),
        ("ci.yml", "image: example.org/nvidia/pytorch:24.01-py3", "example.org/nvidia/pytorch:24.01-py3", "error"),
        ("Makefile", "CC = nvcc", "nvcc", "warning"),
        ("CMakeLists.txt", "project(demo LANGUAGES CXX CUDA)", "CUDA", "warning"),
    ],
)
def test_one_line_of_a_script(tmp_path, name, text, subject, severity):
    assert found(tmp_path, name, f"\n{text}\n") == [(subject, 2, severity)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("run.sh", "ls # nvidia-smi, CUDA_HOME"),
        ("run.sh", 'echo "nvidia-smi failed; set CUDA_HOME"'),
        ("run.sh", "python train.py --gpus 4 --device cuda\nsrun --gpus=2 app"),
        ("run.sh", "docker run rocm/pytorch:latest python train.py --gpus 4"),
        ("run.sh", "export NCCL_DEBUG=INFO PYTORCH_CUDA_ALLOC_CONF=x MY_CUDA_HOME=y"),
        ("run.sh", "conda install -n cuda -c nvidia numpy\ncat nvidia-smi.log"),
        ("Makefile", "$(info Run `apt install libnccl2` first)"),
        ("run.sh", "cat <<EOF >&2\nInstall nvcc, and set CUDA_HOME\nEOF"),
        ("run.sh", "module load cuda-samples-docs barracuda"),
        ("run.bat", "REM nvidia-smi"),
        ("ci.yml", "- name: Test without nvidia-smi\n  device: cuda"),
        ("Dockerfile", "FROM rocm/pytorch:latest AS cuda\nFROM cuda"),
        ("README.md", "Run nvidia-smi, then pip install tensorrt"),
        ("Dockerfile.md", "FROM nvidia/cuda:12.4.1-base"),
    ],
)
def test_no_false_alarm(tmp_path, name, text):
    assert found(tmp_path, name, text) == []


def test_a_script_is_known_by_its_first_line(tmp_path):
    assert found(tmp_path, "launch", "#!/usr/bin/env bash\nnvidia-smi") == [("nvidia-smi", 2, "warning")]
