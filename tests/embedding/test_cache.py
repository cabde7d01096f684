"""What the cache answers, and what it must not."""

import enum
import json
import os
import shutil
from pathlib import Path

import pytest
from support.embedding import needs_linux, run_script, stored, storing

import ptxc
from ptxc.cli import run_command
from ptxc.driver import pipeline
from ptxc.driver.cache import key, memory
from ptxc.options import Options
from ptxc.support.files import cache_folder

CUDA = '#include "value.h"\nextern "C" __global__ void store(int *out) { *out = VALUE; }\n'
CHANGED_OPTIONS = {
    "arch": "gfx942",
    "frontend": "clang",
    "kernels": "store",
    "include_dirs": "somewhere",
    "defines": {"N": 1},
    "undefines": "N",
    "forced_includes": "first.h",
    "ftz": True,
    "opt_level": 1,
    "fmad": False,
    "fast_math": True,
    "cuda_arch": 700,
    "std": "c++20",
    "debug": True,
    "keep_going": True,
    "stack_size": 1024,
    "max_block": 64,
    "block": 64,
    "device_memory_atomics": True,
}


@pytest.fixture(autouse=True)
def misses(monkeypatch, tmp_path):
    """Switches on an empty cache in an empty working folder. The list grows whenever the compiler really runs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PTXC_CACHE", "on")
    monkeypatch.delenv("PTXC_CACHE_SIZE", raising=False)
    # Not PTXC_CACHE_DIR, which would build the precompiled header again for each test.
    monkeypatch.setattr("ptxc.driver.cache.settings.cache_folder", lambda: str(tmp_path / "cache"))
    seen, translate = [], pipeline.translate
    monkeypatch.setattr(pipeline, "translate", lambda *arguments: seen.append(1) or translate(*arguments))
    return seen


@pytest.fixture
def no_compiler(monkeypatch, misses):
    """For tests that only count misses."""
    monkeypatch.setattr(pipeline, "translate", lambda *arguments: misses.append(1) or b"code")


def build(number=1, **options):
    return ptxc.compile(storing(number), **{"arch": "gfx1200", **options})


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def link(target, path):
    Path(path).unlink(missing_ok=True)
    os.symlink(target, path)


def entries():
    return sorted(Path("cache").rglob("*.entry"))


def test_a_hit_comes_from_memory_or_from_disk(misses):
    first = build()
    memory.clear()
    assert build().hsaco == first.hsaco
    shutil.rmtree("cache")
    assert (build().hsaco, len(misses)) == (first.hsaco, 1)
    assert (stored(build(2)), len(misses)) == (2, 2)


def test_a_hit_in_a_fresh_process_loads_no_compiler_and_starts_no_process(tmp_path):
    body = """
        code = build(7)
        heavy = {"json", "lark", "llvmlite", "numpy", "subprocess", "ptxc.driver.pipeline", "ptxc.ir"}
        print(sorted(heavy & sys.modules.keys()))
        code.save("made.hsaco")
    """
    outputs = [run_script(tmp_path, body, PTXC_CACHE_DIR=str(tmp_path / "moved")) for _ in range(2)]
    assert ("lark" in outputs[0], outputs[1]) == (True, "[]\n")
    assert stored(ptxc.CodeObject(Path("made.hsaco").read_bytes())) == 7
    assert len(list(Path("moved").rglob("*.entry"))) == 1


def test_diagnostics_and_dependencies_come_back(misses):
    write("two.ptx", storing(1) + ".entry broken() { frobnicate; }")
    first = ptxc.compile_file("two.ptx", arch="gfx1200", keep_going=True)
    memory.clear()
    second = ptxc.compile_file("two.ptx", arch="gfx1200", keep_going=True)
    assert "frobnicate" in first.diagnostics[0].excerpt
    assert (second.diagnostics, second.dependencies, len(misses)) == (first.diagnostics, ("two.ptx",), 1)


def test_a_name_that_cannot_be_stored_is_no_error():
    name = enum.StrEnum("Names", {"EMPTY": "empty.ptx"}).EMPTY
    code = ptxc.compile(storing(1).partition(".visible")[0], arch="gfx1200", name=name)
    assert code.diagnostics[0].file == "empty.ptx"


def test_an_error_is_not_kept(misses):
    for _ in range(2):
        with pytest.raises(ptxc.CompileError):
            build("nonsense")
    assert (len(misses), entries()) == (2, [])


def test_every_option_is_in_the_key_but_those_that_cannot_change_the_result(no_compiler, misses):
    assert CHANGED_OPTIONS.keys() == set(Options._fields) - {"program"}  # which is no keyword
    changes = [{}, {"name": "other.ptx"}, {"lang": "cuda"}, *({name: value} for name, value in CHANGED_OPTIONS.items())]
    for options in changes:
        build(**options)
        build(**options, jobs=3, timeout=100)
    assert len(misses) == len(changes)


def test_another_linker_or_a_new_build_of_it_misses(no_compiler, misses, monkeypatch):
    build()
    monkeypatch.setenv("PTXC_LLD", os.path.abspath("linker"))
    for text in ("old", "newer", "newer"):
        if not os.path.exists("linker") or Path("linker").read_text() != text:
            write("linker", text)
        build()
    assert len(misses) == 3


def test_an_edit_of_ptxc_or_a_new_release_of_a_tool_changes_the_key(monkeypatch, tmp_path):
    def digest_after(path, text=""):
        write(path, text)
        os.utime(path, ns=(1, 1))  # as in a reproducible image
        return key._installation.__wrapped__()

    monkeypatch.setattr(key, "_PACKAGE", str(tmp_path / "package"))
    monkeypatch.setattr(key, "_TOOLS", ("some_tool",))
    write("site/some_tool/__init__.py", "")
    monkeypatch.syspath_prepend(tmp_path / "site")
    digests = [
        digest_after("package/passes/ssa.py"),
        digest_after("package/passes/ssa.py", "edited"),
        digest_after("package/cuda/include/new.h"),
        digest_after("site/some_tool-2.0.dist-info/METADATA"),
    ]
    assert len(set(digests)) == 4
    assert digest_after("package/passes/__pycache__/ssa.pyc") == digests[-1]


class TestHeaders:
    @staticmethod
    def value(source=CUDA, frontend="clang", **options):
        return stored(ptxc.compile(source, arch="gfx1200", name="src/main.cu", frontend=frontend, **options))

    @pytest.mark.parametrize("frontend", ["auto", "clang", "nvcc"])
    def test_an_edit_and_a_shadow_are_seen(self, misses, frontend):
        def value():
            return self.value(frontend=frontend, include_dirs=["first", "second"])

        write("src/main.cu", CUDA)
        write("second/value.h", "#include <deep/inner.h>\n")
        write("second/deep/inner.h", "#define VALUE 1\n")
        write("first/deep/other.h", "")
        assert (value(), value(), len(misses)) == (1, 1, 1)
        before = os.stat("second/deep/inner.h")
        write("second/deep/inner.h", "#define VALUE 2\n")
        os.utime("second/deep/inner.h", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert value() == 2
        write("first/deep/inner.h", "#define VALUE 3\n")
        assert value() == 3
        write("src/value.h", "#define VALUE 4\n")
        assert value() == 4
        write("src/main.hsaco", ""), write("first/notes.txt", "")
        assert (value(), len(misses)) == (4, 4)

    def test_a_removed_header_is_an_error(self):
        write("src/value.h", "#define VALUE 1\n")
        assert self.value() == 1
        os.unlink("src/value.h")
        with pytest.raises(ptxc.CompileError, match=r"value\.h"):
            self.value()

    def test_a_header_that_was_only_asked_about(self):
        write("src/value.h", '#if __has_include("extra.h")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n')
        assert self.value() == 1
        write("src/extra.h", "")
        assert self.value() == 2

    def test_a_header_that_a_macro_names(self):
        options = {"defines": {"WHICH": '"deep/value.h"'}, "include_dirs": "far"}
        source = CUDA.replace('"value.h"', "WHICH")
        write("far/deep/value.h", "#define VALUE 1\n")
        write("src/main.cu", source)
        assert self.value(source, **options) == 1
        write("src/deep/value.h", "#define VALUE 2\n")
        assert self.value(source, **options) == 2

    def test_what_a_system_header_includes(self):
        write("src/value.h", '#pragma GCC system_header\n#include "inner.h"\n')
        for number in (1, 2):
            write("src/inner.h", f"#define VALUE {number}\n")
            assert self.value() == number

    def test_the_same_text_in_another_working_folder(self, monkeypatch, tmp_path):
        for number in (1, 2):
            write(tmp_path / f"project{number}/include/value.h", f"#define VALUE {number}\n")
            monkeypatch.chdir(tmp_path / f"project{number}")
            assert self.value(include_dirs="include") == number

    def test_a_header_that_is_edited_during_the_compilation(self, monkeypatch):
        def edit_afterwards(*arguments):
            code = translate(*arguments)
            write("src/value.h", "#define VALUE 2\n")
            return code

        write("src/value.h", "#define VALUE 1\n")
        translate = pipeline.translate
        monkeypatch.setattr(pipeline, "translate", edit_afterwards)
        assert (self.value(), self.value()) == (1, 2)

    @pytest.mark.parametrize(
        ("source", "defines", "is_kept"),
        [
            ("char built[] = __TIME__;", [], False),
            ("char built[] = __TI\\\nME__;", [], False),
            ("char built[] = WHEN;", ["WHEN=__DATE__"], False),
            ("#if __has_include(NAME(tuned))\n#endif", [], False),
            ("#if HAS(NAME)\n#endif", ["HAS=__has_include"], False),
            ("#ifndef __has_include\n#define __has_include(x) 0\n#endif // __has_include\nint x;", [], True),
        ],
    )
    def test_what_cannot_be_checked_is_not_kept(self, no_compiler, source, defines, is_kept):
        ptxc.compile(source, arch="gfx1200", defines=defines)
        assert len(entries()) == is_kept

    def test_a_question_in_a_definition(self):
        write("src/value.h", "#if TUNED\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n")
        options = {"defines": {"TUNED": '__has_include("tuned.inc")'}, "frontend": "builtin"}
        assert self.value(**options) == 1
        write("src/tuned.inc", "")
        assert self.value(**options) == 2

    def test_text_that_includes_a_file_of_its_own_name(self):
        for number in (1, 2):
            write("src/main.cu", f"#define VALUE {number}\n")
            assert self.value(CUDA.replace("value.h", "main.cu"), "builtin") == number

    def test_what_a_wide_header_includes_can_be_shadowed(self, misses):
        write("far/inner.h", "#define VALUE 1\n"), write("src/value.h", "")
        Path("src/value.h").write_text('#include "inner.h"', "utf-16")
        assert [self.value(frontend="builtin", include_dirs="far") for _ in range(2)] + misses == [1, 1, 1]
        write("src/inner.h", "#define VALUE 2\n")
        assert self.value(frontend="builtin", include_dirs="far") == 2

    @pytest.mark.parametrize("frontend", ["builtin", "nvcc"])
    def test_a_link_that_a_macro_names_is_repointed(self, frontend):
        for number in (1, 2):
            write(f"src/{number}.h", f"#define VALUE {number}\n")
            link(f"{number}.h", "src/chosen")
            source = "#define TEXT(x) #x\n" + CUDA.replace('"value.h"', "TEXT(chosen)")
            assert self.value(source, frontend) == number

    def test_a_link_is_repointed_during_the_compilation(self, monkeypatch):
        def repoint_afterwards(*arguments):
            code = translate(*arguments)
            link("2", "chosen")
            return code

        write("1/value.h", "#define VALUE 1\n"), write("2/value.h", "#define VALUE 2\n"), link("1", "chosen")
        translate = pipeline.translate
        monkeypatch.setattr(pipeline, "translate", repoint_afterwards)
        assert [self.value(frontend="builtin", include_dirs="chosen") for _ in range(2)] == [1, 2]

    def test_a_link_becomes_a_copy(self):
        text = "#pragma once\n#ifdef VALUE\n#undef VALUE\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n"
        write("src/value.h", text), link("value.h", "src/again.h")
        assert self.value(f'#include "again.h"\n{CUDA}', "builtin") == 1
        os.unlink("src/again.h"), write("src/again.h", text)
        assert self.value(f'#include "again.h"\n{CUDA}', "builtin") == 2


class TestSettings:
    @needs_linux
    def test_the_default_folder(self, monkeypatch):
        monkeypatch.delenv("PTXC_CACHE_DIR", raising=False)
        monkeypatch.setenv("XDG_CACHE_HOME", "/caches")
        assert cache_folder() == "/caches/ptxc"
        monkeypatch.delenv("XDG_CACHE_HOME")
        monkeypatch.setenv("HOME", "/home/someone")
        assert cache_folder() == "/home/someone/.cache/ptxc"
        monkeypatch.setattr("os.path.expanduser", lambda path: path)
        assert cache_folder().startswith("/dev/null/")

    def test_off(self, no_compiler, misses, monkeypatch):
        build()
        build(cache=False), build(2, cache=False)
        monkeypatch.setenv("PTXC_CACHE", "0")
        build(), build(3)
        assert (len(misses), len(entries())) == (5, 1)

    @pytest.mark.parametrize("size", ["20K", "20 KiB", "20480", "0.01953125m"])
    def test_size(self, no_compiler, monkeypatch, size):
        monkeypatch.setenv("PTXC_CACHE_SIZE", size)
        assert max((build(number), len(entries()))[1] for number in range(8)) == 5

    @pytest.mark.parametrize(
        ("name", "value"),
        [("PTXC_CACHE", "/tmp/x"), *(("PTXC_CACHE_SIZE", text) for text in ("big", "-1", "G", "nan"))],
    )
    def test_a_wrong_value_is_named(self, monkeypatch, name, value):
        monkeypatch.setenv(name, value)
        with pytest.raises(ptxc.UsageError, match=f"^{name} is"):
            build()


def test_the_command_shows_and_removes_what_is_ours_and_nothing_else(no_compiler, misses, monkeypatch, capsys):
    def report(subcommand):
        assert run_command(["cache", subcommand, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    monkeypatch.setenv("PTXC_CACHE_DIR", os.path.abspath("cache"))
    monkeypatch.setattr("ptxc.support.derived._HERE", os.path.abspath("grammar"))
    assert report("clear")["removed"]["compiled"] == {"files": 0, "bytes": 0}
    build(1), build(2)
    foreign = [Path("cache", folder, "mine.txt") for folder in ("", "compiled", "headers", "derived")]
    ours = [f"cache/headers/{'0' * 32}.pch", f"cache/derived/a-{'0' * 24}.bin", f"grammar/__pycache__/b-{'0' * 24}.bin"]
    for path in (*foreign, *ours):
        write(path, "12345")
    info = report("info")
    assert (info["folder"], info["enabled"], info["limit_bytes"]) == (os.path.abspath("cache"), True, 2**30)
    assert [info[part]["files"] for part in ("compiled", "headers", "tables")] == [2, 1, 2]
    assert run_command(["cache", "info"]) == run_command(["cache", "clear"]) == 0
    assert "removed 5 files" in capsys.readouterr().out
    assert {path for path in Path().rglob("*") if path.is_file()} == set(foreign)
    build(1)
    assert len(misses) == 3


def test_a_parent_after_a_link_is_that_of_its_target(misses):
    for folder, value in ("a", 1), ("b", 2), (".", 3):
        write(f"{folder}/include/value.h", f"#define VALUE {value}\n")
    for folder, value in ("a", 1), ("b", 2):
        os.mkdir(f"{folder}/build")
        link(f"{folder}/build", "build")
        assert stored(ptxc.compile(CUDA, arch="gfx1200", include_dirs="build/../include")) == value


def test_a_large_file_that_the_text_only_names_is_not_read(no_compiler, misses, monkeypatch):
    write("data.bin", "x" * (2 << 20))
    read = []
    monkeypatch.setattr("ptxc.driver.cache.headers.read_bytes", lambda path: read.append(path) or b"")
    monkeypatch.setattr("ptxc.driver.cache.headers._changed_since", lambda *arguments: False)
    source = '#include CONFIGURATION\nconst char *input = "data.bin";\n'
    for _ in range(2):
        ptxc.compile(source, arch="gfx1200")
    assert (read, len(misses)) == ([], 1)
    os.unlink("data.bin")
    ptxc.compile(source, arch="gfx1200")
    assert len(misses) == 2
