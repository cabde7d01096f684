"""Breaks the compiler on purpose, one way at a time. The suite must call the result wrong."""

import pytest
from support.conformance import own_trials

from ptxc.conformance.execution import Setup, attempt
from ptxc.conformance.results import PASSED, WRONG
from ptxc.ptx.forms import FORMS
from ptxc.ptx.forms.table import Modifiers


def outcome(label, arch="gfx1200", **device_options):
    trial = next(
        trial for trial in own_trials() if label in (trial.name, *(one.split(" -> ")[0] for one in trial.labels()))
    )
    return attempt(Setup(f"sim:{arch}", device_options, {}), trial).result


def misread(monkeypatch, opcode, word, instead):
    """The lowerings of this opcode see another modifier, or none."""
    own_trials()  # made from the table while it is still right
    for form in FORMS[opcode]:

        def lower(b, m, *operands, right=form.lower):
            words = {name: instead if one == word and name != "opcode" else one for name, one in m.items()}
            return right(b, Modifiers({name: one for name, one in words.items() if one}), *operands)

        monkeypatch.setattr(form, "lower", lower)


@pytest.mark.parametrize(
    ("label", "word", "instead"),
    [
        ("shr.s32", "s32", "u32"),
        ("add.rz.f32", "rz", "rn"),
        ("fma.rp.f64", "rp", "rn"),
        ("mul.rn.ftz.f32", "ftz", None),
        ("min.NaN.f32", "NaN", None),
        ("cvt.rni.s32.f32", "rni", "rzi"),
        ("cvt.rn.relu.f16x2.f32", "relu", None),
        ("shf.l.clamp.b32", "clamp", "wrap"),
        ("addc.cc.u32", "cc", None),
        ("vote.sync.uni.pred p (halves)", "uni", "all"),
    ],
)
def test_a_misread_modifier_is_caught(monkeypatch, label, word, instead):
    misread(monkeypatch, label.partition(".")[0], word, instead)
    result = outcome(label)
    assert result.outcome == WRONG
    assert any(word in mismatch.label for mismatch in result.mismatches)


def test_a_dropped_barrier_is_caught(monkeypatch):
    assert outcome("bar.sync 0", seed=1).outcome == PASSED
    for form in FORMS["bar"]:
        if "red" not in form.pattern:
            monkeypatch.setattr(form, "lower", lambda *arguments: None)
    assert outcome("bar.sync 0", seed=1).outcome == WRONG
