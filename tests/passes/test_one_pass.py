"""Each file of `cases/` runs one pass on IR text.

    ; pass: NAME
    ; arch: gfx1010               gfx1200 by default
    ; options: {"max_block": 64}  those of `ptxc.compile`, as JSON
    THE MODULE BEFORE
    ; becomes
    THE MODULE AFTER, in which values and blocks may have any names

`PTXC_PRINT_AFTER` gives text to start from.
"""

import itertools
import json
import re
from pathlib import Path

import pytest
from support.ptx import emitted, kernel

import ptxc
from ptxc.ir.printer import print_module
from ptxc.ir.reader import read_module
from ptxc.ir.verifier import verify
from ptxc.options import checked_options
from ptxc.passes import PASSES
from ptxc.targets import TARGETS

CASES = sorted(Path(__file__).with_name("cases").iterdir())
PROGRAM = kernel(
    """setp.lt.u32 %p1, %x, 9; @%p1 exit; shfl.sync.bfly.b32 %x, %x, 1, 31, -1; div.u32 %x, %x, %t;
    st.shared.u32 [cell], %x; bar.sync 0; @!%p1 atom.shared.add.u32 %x, [cell], 1;""",
    before=".shared .u32 cell;",
)


def after_pass(name, text, arch="gfx1200", **options):
    module = read_module(text)
    verify(module)
    PASSES[name].run(module, TARGETS[arch], checked_options(arch, options))
    verify(module)
    assert module.diagnostics == []
    return print_module(module)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    before, after = path.read_text().split("; becomes\n")
    settings = dict(re.findall(r"^; (pass|arch|options): (.+)$", before, re.MULTILINE))
    options = json.loads(settings.get("options", "{}"))
    result = after_pass(settings["pass"], before, settings.get("arch", "gfx1200"), **options)
    assert result == print_module(read_module(after))


def dumps(setting, monkeypatch, capsys):
    monkeypatch.setenv("PTXC_PRINT_AFTER", setting)
    last = emitted(PROGRAM, "ir")
    _, *parts = re.split(r"^; after (\w+)\n", capsys.readouterr().err, flags=re.MULTILINE)
    return {name: text.removesuffix("\n") for name, text in zip(parts[::2], parts[1::2], strict=True)}, last


def test_each_dump_is_what_its_pass_makes_of_the_one_before(monkeypatch, capsys):
    shown, last = dumps("all", monkeypatch, capsys)
    names = list(shown)
    assert names == list(PASSES)[list(PASSES).index("ssa") :] and shown[names[-1]] == last
    assert len(set(shown.values())) > 5
    for earlier, name in itertools.pairwise(names):
        assert after_pass(name, shown[earlier]) == shown[name], name


def test_only_the_named_passes_are_shown(monkeypatch, capsys):
    assert list(dumps("warp,exits", monkeypatch, capsys)[0]) == ["exits", "warp"]
    with pytest.raises(ptxc.UsageError, match="names `wrap`; choose from all, ssa"):
        dumps("wrap", monkeypatch, capsys)
