"""`--timeout`, `--max-memory` and the limits on size hold for the files that steer a check too."""

import os
import random
import tarfile

import pytest
from pathspec import GitIgnoreSpec
from support.embedding import needs_linux
from support.porting import check, write

from ptxc.cli import run_command
from ptxc.porting import assess, ignores
from ptxc.porting.makefile import Makefile

KERNEL = {"k.cu": "__global__ void k() {}"}
SMALL = {"compile_kernels": False, "memory_bytes": 256 << 20}


def errors(report):
    return {os.path.basename(found.file): found.message for found in report.findings if found.severity == "error"}


def test_a_pattern_with_many_stars_is_matched(tmp_path):
    name = "a_" * 45
    write(tmp_path, {".gitignore": "*_" * 20 + "*.log", f"{name}.txt": "", f"{name}.log": ""})
    report = check(tmp_path, timeout=120, **SMALL)
    assert (errors(report), [os.path.basename(entry.path) for entry in report.skipped]) == ({}, [f"{name}.log"])


def test_patterns_mean_what_they_did():
    chance = random.Random(1)
    parts = ["a", "b", ".", "*", "*", "*", "?", "/", "**", "[ab]", "[]a]", "\\*", "\\["]
    paths = ["/".join("".join(chance.choices("aabb.*[", k=5)) for _ in range(n)) for n in (1, 2, 3) * 10]
    for line in ("".join(chance.choices(parts, k=6)) for _ in range(500)):
        ours, theirs = ignores.patterns([line]), GitIgnoreSpec.from_lines([line])
        assert list(ours.match_files(paths)) == list(theirs.match_files(paths)), line


def test_rules_that_take_too_long_cost_one_finding(tmp_path):
    write(tmp_path, {".gitignore": "**/a/" * 25 + "x", "a/" * 60 + "b": "", **KERNEL})
    report = check(tmp_path, timeout=1, **SMALL)
    assert errors(report)[".gitignore"] == "took longer than 1 s"
    assert sum(found.file.endswith(".gitignore") for found in report.findings) == 1


def test_a_makefiles_expansion_is_bounded(tmp_path):
    text = f"B = {'x' * 60000}\nA = {'$(B)' * 16000}\nk.o: k.cu\n\tnvcc -DFIRST $(A) k.cu\n"
    assert errors(check(write(tmp_path, {"Makefile": text, **KERNEL}), **SMALL)) == {}
    assert Makefile(str(tmp_path / "Makefile")).command_for("k.cu").startswith("nvcc -DFIRST xxx")


@pytest.mark.parametrize(("name", "limit"), [(".gitignore", 32), ("Makefile", 32), ("compile_commands.json", 256)])
def test_a_huge_file_is_not_read(tmp_path, name, limit):
    os.truncate(write(tmp_path, {name: "", **KERNEL}) / name, (limit << 20) + 1)
    assert f"larger than {limit} MiB" in errors(check(tmp_path, **SMALL))[name]


@needs_linux
def test_an_archive_whose_header_fills_the_memory(tmp_path):
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 1 << 30
    os.truncate(write(tmp_path, {"a.tar": header.tobuf(tarfile.GNU_FORMAT)}) / "a.tar", 2 << 30)
    assert errors(check(tmp_path / "a.tar", **SMALL)) == {"a.tar": "needed more memory than the limit"}


@needs_linux
def test_the_main_process_has_the_limit_too(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(assess, "assess", lambda *_: bytes(1 << 30))
    assert run_command(["check", str(tmp_path), "--arch", "gfx1200", "-j", "1", "--max-memory", "256"]) == 1
    assert "more than 256 MiB" in capsys.readouterr().err
    assert len(bytes(1 << 30)) == 1 << 30  # it is lifted again
