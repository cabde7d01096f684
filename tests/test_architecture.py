"""The rules of docs/architecture.md that a program can check."""

import ast
import math
from pathlib import Path

import pytest

import ptxc
from ptxc import passes
from ptxc.conformance.coverage import covering_spellings
from ptxc.ptx.forms import all_forms, forms_matching

PACKAGE = Path(ptxc.__file__).parent


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "strangers"),
    [
        ("ir", "ptx cuda passes amdgpu runtime"),
        ("passes", "ptx cuda amdgpu runtime"),
        ("ptx", "cuda passes amdgpu runtime"),
        ("cuda", "passes amdgpu runtime"),
        ("amdgpu", "ptx cuda runtime"),
        ("sim", "ir ptx cuda passes"),
    ],
)
def test_imports_run_one_way(folder, strangers):
    banned = tuple(f"ptxc.{name}." for name in strangers.split())
    found = [(path.name, name) for path in (PACKAGE / folder).rglob("*.py") for name in imports(path)]
    assert found and [pair for pair in found if f"{pair[1]}.".startswith(banned)] == []


def test_only_the_worker_imports_llvm():
    users = [path.name for path in PACKAGE.rglob("*.py") if any(name.startswith("llvmlite") for name in imports(path))]
    assert users == ["worker.py"]


@pytest.mark.parametrize(("earlier", "later", "reason"), passes.ORDER, ids=lambda item: getattr(item, "__name__", ""))
def test_passes_keep_their_order(earlier, later, reason):
    assert passes.PIPELINE.index(earlier) < passes.PIPELINE.index(later), reason


def test_every_public_name_exists():
    assert all(getattr(ptxc, name) for name in ptxc.__all__)


@pytest.mark.sweep
def test_every_spelling_has_one_owner():
    for form in all_forms():
        has_millions = math.prod(len(slot.choices) + slot.optional for slot in form.slots) > 10**6  # `ld` and `st`
        sample = (one.text for one in covering_spellings(form, "SPACE", "T")) if has_millions else None
        for spelling in sample or form.spellings():
            counts = [count for match in forms_matching(spelling) for count in match.counts[:32]]
            assert counts and len(counts) == len(set(counts)), spelling
