"""`ptxc conformance run`, `list` and `record`, as a user with cases of their own calls them."""

import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.conformance import EVERY_OUTCOME, conformance, outcomes, write_cases

ROOT = Path(__file__).parents[2]
SIMULATOR = ("--device", "sim:gfx1200", "-j", 1)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    status = conformance("run", write_cases(folder, EVERY_OUTCOME), *SIMULATOR[:2], "-j", 2, "-o", folder / "out")
    assert status == 1
    return folder / "out"


def test_outcomes_are_distinct(reports):
    assert list(outcomes(reports / "results.json").values()) == ["passed", "wrong", "refused", "crashed", "ungraded"]
    (run,) = json.loads((reports / "results.json").read_text())["runs"]
    assert run["simulated"]
    (mismatch,) = run["results"][1]["mismatches"]
    assert (mismatch["element"], mismatch["got"], mismatch["expected"]) == (5, "6 (0x6)", "5 (0x5)")


def test_junit_counts_and_names_each_outcome(reports):
    (suite,) = ElementTree.parse(reports / "junit.xml").getroot()
    assert [suite.get(name) for name in ("name", "tests", "failures", "errors")] == [
        "gfx1200 (simulated)",
        "5",
        "3",
        "1",
    ]
    found = [(detail.tag, detail.get("type")) for case in suite.iter("testcase") for detail in case]
    assert found == [("failure", "wrong"), ("failure", "refused"), ("error", "crashed"), ("failure", "ungraded")]


def test_the_page_and_the_summary_say_simulated_and_keep_names_as_text(reports):
    page, summary, tags = (reports / "report.html").read_text(), (reports / "summary.md").read_text(), set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.feed(page)
    assert "table" in tags and not tags & {"img", "script", "link"}
    for text in (page, summary):
        assert "not measurements of an AMD GPU" in text and "6 (0x6)" in text and "\x1b" not in text


def test_the_documented_example_passes(tmp_path, capsys):
    example = ROOT / "examples/conformance/smooth.py"
    assert example.read_text() in (ROOT / "docs/conformance.md").read_text()
    assert conformance("run", example, *SIMULATOR, "-o", tmp_path, "--format", "json") == 0
    assert json.loads(capsys.readouterr().out)["runs"][0]["counts"] == {"passed": 1}


def test_a_hung_case_costs_only_itself(tmp_path):
    endless = "again: ld.volatile.global.u32 v, [at]; add.u32 v, v, 1; st.volatile.global.u32 [at], v; bra again;"
    suite = write_cases(tmp_path, f"yield case('hung', {endless!r})\nyield case('after')")
    assert conformance("run", suite, *SIMULATOR, "-o", tmp_path, "--timeout", 5) == 1
    assert outcomes(tmp_path / "results.json") == {"hung": "timed out", "after": "passed"}


def test_a_missing_gpu_is_never_replaced_by_the_simulator(tmp_path, capsys):
    suite = write_cases(tmp_path, "yield case('one')")
    assert conformance("run", suite, "--device", "hip:99", "-o", tmp_path) == 3
    assert outcomes(tmp_path / "results.json") == {"one": "no device"}
    assert "hip:99 (missing)" in capsys.readouterr().out
    assert conformance("record", suite, "--device", "cuda:99") == 3
    assert conformance("record", suite, "--device", "sim:gfx1200") == 2
    assert not (tmp_path / "recordings").exists()


def test_selection(tmp_path, capsys):
    write_cases(tmp_path, "yield from map(case, ['add', 'add more', 'sub', 'mul'])")
    (tmp_path / "deeper").mkdir()
    write_cases(tmp_path / "deeper", "yield case(None)", "extra.py")
    (tmp_path / "setup.py").write_text("raise SystemExit('not a case file')")
    for options, names in (
        ([], ["deeper/extra", "add", "add more", "sub", "mul"]),
        (["-k", "a*re", "-k", "sub"], ["add more", "sub"]),
        (["--every", 2], ["deeper/extra", "add more", "mul"]),
    ):
        assert conformance("list", tmp_path, *options) == 0
        assert capsys.readouterr().out.splitlines() == names
    assert conformance("list", tmp_path, "-k", "div") == 2


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("yield 1 / 0", "mine.py:11: the case file failed: ZeroDivisionError"),
        ("yield 5", "yields `ptxc.Case`s"),
        ("yield from [case('a'), case('a')]", "already a case named `a`"),
        ("yield case('a', reference=np.arange(7))", "has shape (7,), but the output has (8,)"),
        ("yield case('a', reference=X + 0.5)", "values that uint32 cannot hold"),
        ("yield case('a', block=0)", "must be at least 1"),
        ("yield case('a', factor=[1])", "argument 1 must be"),
        ("yield case('a', options={'speed': 1})", "there is no option `speed`"),
        ("yield Case(source='gone.cu', grid=1, block=1, args=[])", "gone.cu"),
        ("yield Case(text='', grid=1, block=1, args=[X])", "nothing to grade"),
    ],
)
def test_a_mistake_in_a_case_file_is_named(tmp_path, capsys, body, message):
    assert conformance("run", write_cases(tmp_path, body), *SIMULATOR, "-o", tmp_path / "out") == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("options", [["--device", "gpu"], ["--device", "sim:gfx900"], [*SIMULATOR, "--check", "all"]])
def test_a_wrong_device_is_wrong_usage(tmp_path, options):
    assert conformance("run", write_cases(tmp_path, "yield case('a')"), *options, "-o", tmp_path / "out") == 2
    assert not (tmp_path / "out").exists()
