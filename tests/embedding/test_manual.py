"""docs/embedding.md is true to the API."""

import re
from pathlib import Path

from ptxc.api import CompileOptions

MANUAL = (Path(__file__).parents[2] / "docs" / "embedding.md").read_text()


def test_its_examples_run(monkeypatch):
    monkeypatch.setenv("PTXC_DEVICE", "sim:gfx1200")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)), names)
    assert names["device_y"].numpy()[1] == 12


def test_it_lists_every_option():
    table = MANUAL.partition("### Options")[2].partition("###")[0]
    first_cells = "".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE))
    assert set(re.findall(r"\w+", first_cells)) == set(CompileOptions.__annotations__)
