"""`--patch`: git takes the diff, and the result is what was meant."""

import os
import subprocess

import pytest
from support.porting import check, write

from ptxc.porting.patch import make_patch

DOCKERFILE = """\
# syntax=docker/dockerfile:1
FROM nvidia/cuda:12.1.1-cudnn8-devel-ubuntu22.04 AS build
ENV NVIDIA_VISIBLE_DEVICES=all
ENV CUDA_HOME=/usr/local/cuda TORCH_CUDA_ARCH_LIST="8.0 9.0"
ENV LD_LIBRARY_PATH=${CUDA_HOME}/lib64
RUN pip install tensorrt
CMD nvidia-smi && python app.py
"""
INDEX = "--extra-index-url https://example.pytorch.org/whl/"
SCRIPTS = {
    "crlf.sh": (b"nvidia-smi\r\nls\r\n", b"rocm-smi\r\nls\r\n"),
    "no final newline.sh": (b"ls\nnvidia-smi", b"ls\nrocm-smi"),
    'odd/"é\\\t\n.sh': (b"\xef\xbb\xbfnvidia-smi\nls \x0c", b"\xef\xbb\xbfrocm-smi\nls \x0c"),
    "latin.sh": (b"# caf\xe9\nnvidia-smi; nvidia-smi -L\n", b"# caf\xe9\nrocm-smi; nvidia-smi -L\n"),
    "arches.sh": (b"export TORCH_CUDA_ARCH_LIST=8.0\n", b'export PYTORCH_ROCM_ARCH="gfx1200"\n'),
    "run.sh": (b"docker run --gpus all app\n", b"docker run --device=/dev/kfd --device=/dev/dri app\n"),
    "requirements.txt": (
        f"{INDEX}cu121\ntorch==2.4.1+cu121\n".encode(),
        f"{INDEX}rocm6.1\ntorch==2.4.1+rocm6.1\n".encode(),
    ),
}
LEFT_ALONE = {
    "parsed.sh": b"nvidia-smi | grep MiB\n",
    "guarded.sh": b"if command -v nvidia-smi; then nvidia-smi; fi\n",
    "tested.sh": b"if nvidia-smi; then GPU=1; fi\nnvidia-smi || exit\nSMI=nvidia-smi\n",
    "wide.ps1": "nvidia-smi\n".encode("utf-16"),
    "old/requirements.txt": f"{INDEX}cu117\ntorch==1.13.1+cu117\n".encode(),
}


def git(folder, *arguments, **options):
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.run(["git", *arguments], cwd=folder, check=True, env=environment, **options)


def apply(project):
    before = {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
    patch = make_patch(check(project, compile_kernels=False))
    assert before == {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
    git(patch.folder, "apply", "--whitespace=nowarn", input=patch.diff)
    return patch


@pytest.mark.parametrize("in_repository", [True, False])
def test_scripts_and_requirements(tmp_path, in_repository):
    if in_repository:
        git(tmp_path, "init", "-q")
    project = write(tmp_path / "app", {**{name: old for name, (old, _) in SCRIPTS.items()}, **LEFT_ALONE})
    (project / "run.sh").chmod(0o755)
    assert apply(project).folder == str(tmp_path if in_repository else project)
    expected = {**{name: new for name, (_, new) in SCRIPTS.items()}, **LEFT_ALONE}
    assert {name: (project / name).read_bytes() for name in expected} == expected
    assert os.access(project / "run.sh", os.X_OK)


@pytest.mark.parametrize(
    ("name", "new_name", "line_end"),
    [
        ("Dockerfile", "Dockerfile.rocm", "\n"),
        ("Dockerfile.cuda", "Dockerfile.rocm", "\r\n"),
        ("a.Dockerfile", "a.rocm.Dockerfile", "\n"),
    ],
)
def test_a_rocm_dockerfile_is_added_beside_the_original(tmp_path, name, new_name, line_end):
    original = DOCKERFILE.replace("\n", line_end).encode()
    apply(write(tmp_path, {name: original}))
    assert (tmp_path / name).read_bytes() == original
    first, *lines, last = (tmp_path / new_name).read_bytes().decode().split(line_end)
    assert (first, last) == ("# syntax=docker/dockerfile:1", "")
    assert any(line.startswith("# TODO: `tensorrt`") for line in lines)
    assert [line for line in lines if not line.startswith("#")] == [
        "FROM rocm/dev-ubuntu-22.04:6.4-complete AS build",
        'ENV ROCM_PATH=/opt/rocm PYTORCH_ROCM_ARCH="gfx1200"',
        "ENV LD_LIBRARY_PATH=${ROCM_PATH}/lib",
        "RUN pip install tensorrt",
        "CMD rocm-smi && python app.py",
    ]
    again = check(tmp_path, compile_kernels=False)
    assert [(os.path.basename(each.file), each.subject) for each in again.findings if each.severity != "note"] == [
        (new_name, "tensorrt")
    ]
    assert make_patch(again).diff == b""


def test_instructions_of_several_lines_stay_whole(tmp_path):
    lines = [
        ("FROM nvidia/cuda:12.4.1-devel-ubuntu24.04", "FROM rocm/dev-ubuntu-24.04:6.4-complete"),
        ("ENV LANG=C \\", "ENV LANG=C \\"),
        ("  NVIDIA_VISIBLE_DEVICES=all \\", None),
        ("  CUDA_HOME=/opt/cuda \\", "  ROCM_PATH=/opt/rocm \\"),
        ("  PATH=/usr/local/cuda/bin \\", "  PATH=/opt/rocm/bin \\"),
        ("  NVIDIA_DISABLE_REQUIRE=1", "  NVIDIA_DISABLE_REQUIRE=1"),
        ("RUN apt-get install libcudnn8=8.9 git \\", "RUN apt-get install git \\"),
        ("  libnccl2", "  libnccl2"),
        ("RUN export CUDA_HOME=/usr/local/cuda; make", "RUN export ROCM_PATH=/opt/rocm; make"),
        ("RUN nvcc --version && nvcc a.cu", "RUN hipcc --version && nvcc a.cu"),
        ('CMD ["nvidia-smi"]', 'CMD ["rocm-smi"]'),
    ]
    apply(write(tmp_path, {"Dockerfile": "\n".join(old for old, _ in lines)}))
    written = (tmp_path / "Dockerfile.rocm").read_text().splitlines()
    assert [line for line in written if not line.startswith("#")] == [new for _, new in lines if new]
