"""A bundle's round trip through the simulator's provider of HIP, and what `ingest` takes back."""

import json
import shutil
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.conformance import EVERY_OUTCOME, conformance, outcomes, write_cases
from support.simulated_hip import needs_provider, rocm_environment

from ptxc.conformance import ingest
from ptxc.conformance.remote import archive
from ptxc.conformance.results import Result, Run, to_json

RUN = Run("hip:0", "Radeon", "gfx1200", "HIP 7", False, "2026-01-01T00:00:00Z", "ptxc", (Result("a", "passed"),))


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    suite = write_cases(folder, EVERY_OUTCOME)
    assert conformance("bundle", suite, "--arch", "gfx1200,gfx942", "-j", 1, "-o", folder / "suite.pyz") == 0
    return folder / "suite.pyz"


def run_bundle(bundle, folder, *arguments, gpus, python=sys.executable):
    """Without site-packages, so with neither ptxc nor NumPy."""
    command = [python, "-I", "-S", bundle, *arguments]
    return subprocess.run(command, cwd=folder, env=rocm_environment(*gpus), capture_output=True, text=True)


@needs_provider
def test_round_trip(bundle, tmp_path):
    distant = run_bundle(bundle, tmp_path, gpus=["gfx1030", "gfx942"])
    assert distant.returncode == 1, distant.stderr
    assert conformance("ingest", tmp_path / "ptxc-results.zip", "-o", tmp_path / "home") == 1
    (filed,) = (tmp_path / "home").glob("devices/gfx942-*/*.json")
    assert list(outcomes(filed).values()) == ["passed", "wrong", "refused", "crashed", "ungraded"]
    assert "gfx942" in (tmp_path / "home/report.html").read_text()


@needs_provider
def test_a_bundle_runs_on_the_oldest_python_that_it_promises(bundle, tmp_path):
    candidates = filter(None, [shutil.which("python3.10"), *Path.home().glob(".pyenv/versions/3.10*/bin/python")])
    working = [path for path in candidates if not subprocess.run([path, "-V"], capture_output=True).returncode]
    if not working:
        pytest.skip("there is no Python 3.10")
    distant = run_bundle(bundle, tmp_path, "-k", "right", gpus=["gfx1200"], python=working[0])
    assert distant.returncode == 0, distant.stderr


@needs_provider
def test_a_bundle_names_the_architecture_that_it_lacks(bundle, tmp_path):
    distant = run_bundle(bundle, tmp_path, gpus=["gfx1100"])
    assert distant.returncode == 3 and "make one with --arch gfx1100" in distant.stderr


@needs_provider
def test_a_bundle_reports_a_missing_gpu(bundle, tmp_path):
    assert run_bundle(bundle, tmp_path, "--device", "hip:7", "-k", "right", gpus=["gfx1200"]).returncode == 3
    (run,) = ingest.read_archive(tmp_path / "ptxc-results.zip")
    assert [(result.name, result.outcome) for result in run.results] == [("right", "no device")]


def test_runs_are_filed_by_device_and_the_latest_are_reported(tmp_path):
    runs = [RUN._replace(started="2026-02-01T00:00:00Z"), RUN, RUN._replace(card="../../Instinct", arch="gfx942"), RUN]
    for run in runs:
        (tmp_path / "in.zip").write_bytes(archive([run]))
        assert conformance("ingest", tmp_path / "in.zip", "-o", tmp_path / "home") == 0
    folders = sorted(path.parent.name for path in tmp_path.glob("home/devices/*/*.json"))
    assert folders == ["gfx1200-radeon", "gfx1200-radeon", "gfx942-instinct"]
    reported = json.loads((tmp_path / "home/results.json").read_text())["runs"]
    assert [(run["arch"], run["started"][:7]) for run in reported] == [("gfx1200", "2026-02"), ("gfx942", "2026-01")]


def member(name, mode=stat.S_IFREG, compression=zipfile.ZIP_DEFLATED):
    info = zipfile.ZipInfo(name)
    info.external_attr, info.compress_type = (mode | 0o644) << 16, compression
    return info


@pytest.mark.parametrize(
    ("info", "size", "reason"),
    [
        (member("/absolute"), 1, "an absolute path"),
        (member("C:\\absolute"), 1, "an absolute path"),
        (member("inside/../../outside"), 1, "`..`"),
        (member("..\\outside"), 1, "`..`"),
        (member("link", stat.S_IFLNK), 1, "a link"),
        (member("large"), ingest.LARGEST_MEMBER + 1, "larger than 64 MiB"),
        (member("other", compression=zipfile.ZIP_BZIP2), 1, "compressed in a way"),
    ],
)
def test_an_unsafe_member_refuses_every_archive_given(tmp_path, capsys, info, size, reason):
    for name in ("good.zip", "bad.zip"):
        (tmp_path / name).write_bytes(archive([RUN]))
    with zipfile.ZipFile(tmp_path / "bad.zip", "a") as bad:
        bad.writestr(info, bytes(size))
    assert conformance("ingest", tmp_path / "good.zip", tmp_path / "bad.zip", "-o", tmp_path / "home") == 1
    assert reason in capsys.readouterr().err
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[", "does not hold conformance results"),
        ('{"version": 99}', "upgrade ptxc"),
        ('{"version": 1, "runs": []}', "holds no results"),
        (to_json([RUN._replace(card=7)]), "expected str"),
        (to_json([RUN]).replace('"outcome": "passed"', '"outcome": "great"'), "there is no outcome 'great'"),
    ],
    ids=range(5),
)
def test_malformed_results_are_named(tmp_path, capsys, text, message):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as written:
        written.writestr("results.json", text)
    assert conformance("ingest", tmp_path / "in.zip", "-o", tmp_path / "home") == 1
    assert message in capsys.readouterr().err


def test_something_else_is_not_an_archive(tmp_path, capsys):
    (tmp_path / "in.zip").write_bytes(archive([RUN])[:-30])
    assert conformance("ingest", tmp_path / "in.zip", "-o", tmp_path / "home") == 1
    assert "damaged" in capsys.readouterr().err
