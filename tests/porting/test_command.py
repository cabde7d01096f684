"""`ptxc check` as people and CI call it: the formats and the exit status."""

import json
import urllib.parse
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from support.porting import HEADER, check, container, image, kernel, write

import ptxc
from ptxc.cli import run_command
from ptxc.porting.formats import REPORT
from ptxc.porting.patch import PATCH
from ptxc.support.outputs import Outputs

ODD = "<img src=x onerror=alert(1)> [a](b) `|\x1b[31m#.ptx"
PROJECT = {
    ODD: HEADER + kernel("fine") + kernel("bad", "barrier.cluster.arrive; // </pre><script>"),
    "lib.fatbin": container(image(HEADER + kernel("inner", "barrier.cluster.arrive;"))),
    "requirements.txt": "numpy\njax[cuda12]\n",
    "run.sh": "nvidia-smi\n",
    "vendor/a.cu": "",
}


def tags(page):
    seen = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: seen.add(tag)
    parser.feed(page)
    return seen


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder, output = write(tmp_path_factory.mktemp("project"), PROJECT), tmp_path_factory.mktemp("reports")
    suffixes = ("txt", "json", "md", "sarif", "html")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert (
            run_command(["check", ".", "--arch", "gfx942", "-j2", *(f"-o{output}/r.{suffix}" for suffix in suffixes)])
            == 1
        )
    return {suffix: (output / f"r.{suffix}").read_text() for suffix in suffixes}


@pytest.mark.parametrize("suffix", ["txt", "json", "md", "sarif", "html"])
def test_every_format_counts_what_was_tried(reports, suffix):
    text = reports[suffix]
    assert "1 of 3" in text
    assert "has not been run" in text
    assert "verified" not in text
    assert "\x1b" not in text


@pytest.mark.parametrize("suffix", ["txt", "json", "md", "sarif", "html"])
def test_a_report_replaces_an_earlier_one(reports, suffix, tmp_path):
    write(tmp_path, {"old.json": reports[suffix]})
    Outputs().claim(str(tmp_path / "old.json"), REPORT)
    with pytest.raises(ptxc.UsageError, match="not an earlier patch"):
        Outputs().claim(str(tmp_path / "old.json"), PATCH)


def test_names_and_source_stay_text(reports):
    assert not tags(reports["html"]) & {"img", "script", "a"}
    assert "&lt;/pre&gt;&lt;script&gt;" in reports["html"]
    rendered = MarkdownIt().enable("table").render(reports["md"])
    assert not tags(rendered) & {"img", "script", "a"}
    assert "&lt;img src=x onerror=alert(1)&gt; [a](b) `|" in rendered


def test_json(reports):
    document = json.loads(reports["json"])
    assert (document["version"], document["counts"]) == (1, {"error": 3, "warning": 1, "note": 0})
    assert [(row["category"], row["ready"], row["tried"]) for row in document["readiness"]] == [
        ("kernels", 1, 3),
        ("dependencies", 1, 2),
        ("environment", 0, 1),
    ]
    assert all(
        finding[key] for finding in document["findings"] for key in ("severity", "category", "file", "line", "fix")
    )
    assert [each["results"]["gfx942"]["status"] for each in document["kernels"]] == ["compiles", "blocked", "blocked"]
    assert document["skipped"] == [{"path": "vendor", "reason": "vendored"}]


def test_sarif(reports):
    document = json.loads(reports["sarif"])
    (sarif_run,) = document["runs"]
    rules, places = sarif_run["tool"]["driver"]["rules"], []
    for result in sarif_run["results"]:
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        location = result["locations"][0]["physicalLocation"]
        path = urllib.parse.unquote(urllib.parse.urlsplit(location["artifactLocation"]["uri"]).path)
        places.append((path, location.get("region", {}).get("startLine"), result["level"]))
    assert document["version"] == "2.1.0"
    assert places == [
        (ODD, 11, "error"),
        ("lib.fatbin", None, "error"),
        ("requirements.txt", 2, "error"),
        ("run.sh", 1, "warning"),
    ]


@pytest.mark.parametrize(
    ("files", "options", "status", "conclusion"),
    [
        ({"a.py": "x.cuda()"}, ["--fail-on", "warning"], 0, "No CUDA kernel was found"),
        ({"a.c": "cudaFree(p);"}, [], 0, "the host code must be ported"),
        ({"a.c": "cudaFree(p);"}, ["--fail-on", "warning"], 1, "the host code must be ported"),
        ({"a.py": "import tensorrt"}, ["--fail-on", "never"], 0, "Not ready"),
        ({"a.md": "text"}, [], 0, "Nothing was examined"),
        ({"a.cu": "__global__ void k() {}"}, ["--no-compile"], 0, "Incomplete: the kernels were not compiled"),
        ({"a.cubin": b"\x7fELF" + bytes(14) + b"\xbe" + bytes(50)}, [], 1, "truncated or corrupt"),
        ({"cub/version.cuh": "cudaFree(p);"}, ["--fail-on", "warning"], 0, "a copy of NVIDIA's headers"),
        ({"a.whl": "cut short"}, [], 1, "Incomplete"),
    ],
)
def test_exit_status(tmp_path, capsys, files, options, status, conclusion):
    assert run_command(["check", str(write(tmp_path, files)), "--arch", "gfx1200", *options]) == status
    assert conclusion in capsys.readouterr().out


def test_a_named_file_that_is_not_read_is_listed(tmp_path):
    report = check(write(tmp_path, {"kernel.txt": "__global__ void k() {}"}) / "kernel.txt")
    assert [entry.reason for entry in report.skipped] == ["not a kind of file that is read"]


def test_the_patch_alone_goes_to_standard_output(tmp_path, capsys):
    run_command(["check", str(write(tmp_path, {"a.sh": "nvidia-smi\n"})), "--arch", "gfx1200", "--patch", "-"])
    captured = capsys.readouterr()
    assert captured.out == "diff --git a/a.sh b/a.sh\n--- a/a.sh\n+++ b/a.sh\n@@ -1 +1 @@\n-nvidia-smi\n+rocm-smi\n"
    assert "runs `nvidia-smi`" in captured.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a folder"),
        (["cupy"], "--package cupy"),
        ([".", "--arch", "sm_80"], "NVIDIA architecture"),
        ([".", "-D", "1x"], "NAME=VALUE"),
        ([".", "-o", "report.pdf"], "does not tell the format"),
        ([".", "-o", "nowhere/report.md"], "cannot write"),
        (["a.txt", "-o", "a.txt"], "already an input"),
        ([".", "--patch", "-", "--format", "json"], "cannot both"),
    ],
)
def test_wrong_usage(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(write(tmp_path, {"a.txt": ""}))
    assert run_command(["check", *arguments]) == 2
    assert message in capsys.readouterr().err
