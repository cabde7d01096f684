import runpy
from pathlib import Path


def test_the_list_of_forms_is_current():
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "ptx_forms.py"))
    assert tool["PAGE"].read_text(encoding="utf-8") == tool["page"](), "run `python tools/ptx_forms.py`"
