"""Which folders of headers a CUDA source sees: ptxc's own, its stubs, and no toolkit's."""

from pathlib import Path

import pytest
from support.ptx import launch

import ptxc
from ptxc.cuda import INCLUDE_FOLDER, STUBS_FOLDER
from ptxc.porting.build_flags import BuildFlags

SOURCE = """#include <cuda_runtime_api.h>
#ifndef VALUE
#define VALUE 1
#endif
extern "C" __global__ void k(int *out) { *out = VALUE; }
"""


@pytest.mark.parametrize(
    ("beside", "is_toolkit"), [("crt/host_defines.h", True), ("driver_types.h", True), ("mine.h", False)]
)
def test_compile_and_check_pass_over_the_same_folders(beside, is_toolkit, tmp_path):
    (tmp_path / "crt").mkdir()
    (tmp_path / beside).touch()
    (tmp_path / "cuda_runtime_api.h").write_text("#define VALUE 2\n")
    code = ptxc.compile(SOURCE, arch="gfx1200", include_dirs=tmp_path)
    assert launch(code, [0]) == [1 if is_toolkit else 2]
    (tmp_path / "Makefile").write_text("k.o: k.cu\n\tnvcc -I. -c k.cu\n")
    assert BuildFlags(None).for_file(str(tmp_path / "k.cu"), str(tmp_path)).include_dirs == (
        () if is_toolkit else (str(tmp_path),)
    )


def test_headers_in_name_only_are_all_stubs():
    found = [path for path in Path(INCLUDE_FOLDER).rglob("*.*") if "in name only" in path.read_text()]
    assert found and [path for path in found if not path.is_relative_to(STUBS_FOLDER)] == []


def test_every_stub_can_be_included():
    names = [path.relative_to(STUBS_FOLDER) for path in sorted(Path(STUBS_FOLDER).rglob("*.*"))]
    includes = "".join(f"#include <{name}>\n" for name in names)
    assert launch(ptxc.compile(includes + SOURCE, arch="gfx1200", frontend="clang"), [0]) == [1]
