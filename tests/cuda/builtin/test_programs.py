"""Self-checking programs. clang runs each as well, which shows that the expectations are those of C++."""

from pathlib import Path

import numpy as np
import pytest

import ptxc

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.cu"))


def run(path, frontend, arch):
    device = ptxc.open_device(f"sim:{arch}")
    report = device.to_device(np.zeros(256, np.int32))
    code = ptxc.compile_file(path, arch=arch, frontend=frontend)
    device.load(code).kernel("test").launch(1, 1, [report, 0], shared_bytes=64)
    checks, failures, *lines = report.numpy().tolist()
    return checks, lines[:failures]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
@pytest.mark.parametrize(("frontend", "arch"), [("builtin", "gfx1200"), ("builtin", "gfx942"), ("clang", "gfx1200")])
def test_every_check_holds(path, frontend, arch):
    text = path.read_text()
    assert run(path, frontend, arch) == (text.count("CHECK(") + text.count("HAS_TYPE("), [])


def test_a_false_check_is_reported(tmp_path):
    path = tmp_path / "false.cu"
    path.write_text(f'#include "{PROGRAMS[0].with_name("check.h")}"\nTEST {{ CHECK(!zero);\nHAS_TYPE(int, 1u); }}')
    assert run(path, "builtin", "gfx1200") == (2, [3])
