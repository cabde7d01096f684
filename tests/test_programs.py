"""Whole programs, against what they printed on an NVIDIA GPU."""

import shutil

import pytest
from support.programs import RECORDED, check_recorded

_IN_CI = {
    ("api_graphs", "gfx942"),
    ("dialect", "gfx1200"),
    ("multifile_make", "gfx942"),
    ("templates_in_files", "gfx1200"),
}
_CASES = [
    pytest.param(*case, marks=() if case in _IN_CI else pytest.mark.sweep)
    for path in sorted(RECORDED.glob("*/case.json"))
    for case in ((path.parent.name, "gfx1200"), (path.parent.name, "gfx942"))
]


@pytest.mark.skipif(not shutil.which("g++"), reason="these builds use the machine's compiler")
@pytest.mark.parametrize(("name", "arch"), _CASES)
def test_a_program_prints_what_it_did_on_nvidia(name, arch, tmp_path):
    check_recorded(name, tmp_path, arch)
