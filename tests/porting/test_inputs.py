"""What is looked at, what is skipped, and bad input that costs one finding each."""

import io
import os
import tarfile
import time
import zipfile
from contextlib import closing
from functools import partial

import pytest
from support.porting import HEADER, check, container, image, kernel, scan, write

from ptxc.errors import UsageError
from ptxc.porting import examine
from ptxc.porting.archives import Unpacker
from ptxc.porting.discovery import Discovery
from ptxc.porting.workers import Failure, Pool


@pytest.fixture
def discover(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*paths, **options):
        found = Discovery(Unpacker(str(tmp_path_factory.mktemp("scratch"))), **options)
        for path in paths:
            found.add_path(path)
        return found

    return run


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def names(found):
    return sorted(os.path.basename(path) for path in found.files)


def test_ignored_and_vendored_folders_are_skipped_and_listed(tmp_path, discover):
    files = [
        "a.cu",
        "out/b.cu",
        "third_party/c.cu",
        "env/pyvenv.cfg",
        "src/d.ptx",
        "src/keep.ptx",
        "docs/e.cu",
        ".git/x",
    ]
    write(tmp_path, {**dict.fromkeys(files, ""), ".gitignore": "/out/\r\n*.ptx\n\\", "src/.gitignore": "!keep.ptx"})
    found = discover(".", exclude=["docs/"])
    assert names(found) == [".gitignore", ".gitignore", "a.cu", "keep.ptx"]
    assert dict(found.skipped) == {
        "out": "ignored by git",
        "src/d.ptx": "ignored by git",
        "third_party": "vendored",
        "env": "a virtual environment",
        "docs": "excluded",
    }
    assert names(discover("src")) == [".gitignore", "keep.ptx"]
    assert names(discover("out", "third_party", "src/d.ptx")) == ["b.cu", "c.cu", "d.ptx"]
    assert not discover(".", everything=True).skipped


def test_links_and_pipes(tmp_path, discover):
    write(tmp_path, {"tree/real.cu": "", "outside/a.cu": ""})
    for name, target in {"alias.cu": "real.cu", "up": ".", "self": "self", "out": "../outside", "gone.cu": "x"}.items():
        os.symlink(target, tmp_path / "tree" / name)
    os.mkfifo(tmp_path / "tree" / "pipe.cu")
    found = discover("tree", "tree/real.cu")
    assert names(found) == ["real.cu"]
    assert sorted(finding.file for finding in found.findings) == ["tree/gone.cu", "tree/self", "tree/up"]
    assert sorted(dict(found.skipped)) == ["tree/out", "tree/pipe.cu"]


GOOD = {"good.py": "import tensorrt"}


@pytest.mark.parametrize(
    ("make", "message", "kept"),
    [
        (lambda: zipped(GOOD)[:-30], "cannot be read as an archive", []),
        (lambda: zipped({"bad.py": "x = 1", **GOOD}, zipfile.ZIP_STORED).replace(b"x = 1", b"x = 2"), "CRC", GOOD),
        (lambda: zipped({"bomb.ptx": bytes(65 * 2**20), **GOOD}), "out of proportion", GOOD),
        (lambda: zipped({"../escaped.py": "", "/rooted.py": "", **GOOD}), "outside", GOOD),
    ],
)
def test_a_bad_wheel_costs_one_finding(tmp_path, discover, make, message, kept):
    write(tmp_path, {"a.whl": make()})
    found = discover(".")
    (finding,) = found.findings
    assert (finding.file, finding.severity, names(found)) == ("a.whl", "error", list(kept))
    assert message in finding.message


def test_a_tar_file_is_opened_only_if_named_and_its_links_are_not_made(tmp_path, discover):
    write(tmp_path, {"k.cu": "x" * 5000})
    os.symlink("k.cu", tmp_path / "link.cu")
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add("link.cu")
        archive.add("k.cu")
    assert names(discover("a.tar")) == ["k.cu"]
    assert "a.tar" in dict(discover(".").skipped)
    write(tmp_path, {"cut.tar": (tmp_path / "a.tar").read_bytes()[:5000]})
    assert [finding.file for finding in discover("cut.tar").findings] == ["cut.tar"]


def test_wheels_in_wheels_end(tmp_path, discover):
    write(tmp_path, {"a.whl": zipped({"b.whl": zipped({**GOOD, "c.whl": zipped({"deep.py": ""})})})})
    found = discover("a.whl")
    assert (names(found), len(found.skipped)) == (["good.py"], 1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("huge.cu", "x" * 2000, "larger than"),
        ("noise.cu", b"\x01\0\0\x02" * 9, "binary file"),
        ("empty.fatbin", b"", "not the binary"),
        ("cut.so", b"\x7fELF\x02\x01\x01" + bytes(20), "truncated or corrupt"),
    ],
)
def test_a_bad_file_costs_one_finding(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(examine, "MAX_TEXT_BYTES", 1000)
    (finding,) = scan(tmp_path, name, content).findings
    assert (finding.rule.id, finding.severity) == ("bad-input", "error")
    assert message in finding.message


def test_an_unreadable_file_costs_one_finding(tmp_path):
    (finding,) = examine.examine(str(tmp_path), ()).findings
    assert finding.message.startswith("cannot be read")


def test_the_sound_units_of_a_damaged_binary_are_kept(tmp_path):
    bad = container(image(HEADER, compression="zstd", stated_size=5))
    result = scan(tmp_path, "a.fatbin", bad + container(image(HEADER + kernel("k"))) + bad)
    assert (len(result.findings), [unit.declared[0].name for unit in result.units]) == (1, ["k"])


def test_a_task_that_hangs_crashes_or_grows_fails_alone(tmp_path):
    tasks = [
        partial(time.sleep, 600),
        partial(os._exit, 1),
        partial(bytearray, 2**31),
        partial(int, "x"),
        partial(abs, -3),
    ]
    with closing(Pool(1, timeout=600, memory_bytes=2**29, scratch=str(tmp_path))) as pool:
        crashed, grown, raised, fine = (result for _, result in pool.run(tasks[1:]))
    with closing(Pool(1, timeout=0.2, memory_bytes=2**29, scratch=str(tmp_path))) as pool:
        ((_, hung),) = pool.run(tasks[:1])
    assert all(isinstance(result, Failure) for result in (hung, crashed, grown, raised))
    assert "longer than 0.2 s" in hung.message
    assert "ended the process" in crashed.message
    assert "more memory" in grown.message
    assert "ValueError" in raised.message
    assert fine == 3


def test_nothing_that_is_inspected_is_imported(tmp_path, monkeypatch):
    trap = "open('imported', 'w')\nimport tensorrt\n"
    modules = ["pickle.py", "sitecustomize.py", "setup.py", "lark.py", "llvmlite/__init__.py", "site/demo/__init__.py"]
    metadata = {"site/demo-1.dist-info/METADATA": "Name: demo", "site/demo-1.dist-info/RECORD": "demo/__init__.py,,"}
    monkeypatch.chdir(write(tmp_path, {**dict.fromkeys(modules, trap), **metadata, "k.ptx": HEADER + kernel("k")}))
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert check(".").count("error") == len(modules)
    for report in (check(packages=["demo"]), check("site/demo-1.dist-info")):
        assert [os.path.abspath(finding.file) for finding in report.findings] == [str(tmp_path / modules[-1])]
    assert not (tmp_path / "imported").exists()
    with pytest.raises(UsageError, match="no package named"):
        check(packages=["no-such-package"])


def test_files_in_a_wheel_are_named_by_the_wheel(tmp_path, monkeypatch):
    files = {"p/_vendor/a.py": "import pycuda", "p/k.fatbin": container(image(HEADER + kernel("k")))}
    monkeypatch.chdir(write(tmp_path, {"p.whl": zipped(files)}))
    report = check("p.whl")
    assert [finding.place for finding in report.findings] == ["p.whl!/p/_vendor/a.py:1"]
    assert [each.place for each in report.kernels] == ["p.whl!/p/k.fatbin(unit1.compute_80.ptx):4"]
