"""Files as people save them, and files that should cost nothing to refuse or to accept."""

import subprocess
import sys

import pytest
from support.ptx import HEADER, kernel, refusals, run

import ptxc
from ptxc.support import source_text

CLEAN = kernel("// café\nadd.u32 %x, %x, 1;")
SAVED = {
    "bom": b"\xef\xbb\xbf" + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "nul": CLEAN.encode() + b"\0",
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": CLEAN.encode("utf-16-be"),
    "latin-1": CLEAN.encode("latin-1"),
    "no final newline": CLEAN.rstrip().encode(),
    "final comment": (CLEAN + "// end").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_differently_compiles_alike(way, tmp_path):
    path = tmp_path / "mon noyau é"
    path.write_bytes(SAVED[way])
    assert ptxc.compile_file(path, arch="gfx1200", cache=False).hsaco == ptxc.compile(CLEAN, arch="gfx1200").hsaco


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n// nothing\n/* at all */", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (CLEAN.replace("size 64", "size 32"), "32-bit"),
        (CLEAN[:-30], "ends in the middle"),
        (CLEAN + "/* open", "never closed"),
    ],
)
def test_the_cause_is_named(data, cause):
    (found,) = refusals(data)
    assert cause in found.message and found.file == "test.ptx"


@pytest.mark.parametrize(("arch", "cause"), [("gfx9999", "unknown architecture"), ("sm_80", "NVIDIA")])
def test_unknown_architecture(arch, cause):
    (found,) = refusals(CLEAN, arch)
    assert cause in found.message and "gfx1200" in found.help


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "missing.ptx", tmp_path):
        with pytest.raises(ptxc.CompileError, match="cannot read"):
            ptxc.compile_file(path, arch="gfx1200")


def test_too_large_a_file_is_not_read(tmp_path):
    assert source_text.MAX_SOURCE_BYTES >= 256 * 2**20
    with open(tmp_path / "huge.ptx", "wb") as file:
        file.truncate(2**36)
    with pytest.raises(ptxc.CompileError, match="limit of 512 MiB"):
        ptxc.compile_file(tmp_path / "huge.ptx", arch="gfx1200")


@pytest.mark.skipif(sys.platform != "linux", reason="the limit on memory is Linux's")
def test_huge_declarations_cost_no_memory(tmp_path):
    body = ".reg .b32 %many<2000000000>; mov.b32 %many1999999999, %x; st.global.u32 [big+4294967292], %many1999999999;"
    nested = "{" * 100_000 + "add.u32 %x, %x, 1;" + "}" * 100_000
    (tmp_path / "k.ptx").write_text(kernel(body + nested, ".global .align 4 .b8 big[4294967296] = {0};"))
    limited = "import resource, ptxc.cli; resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29)); ptxc.cli.main()"
    subprocess.run([sys.executable, "-c", limited, "compile", "k.ptx", "--arch", "gfx1200"], cwd=tmp_path, check=True)
    code = ptxc.CodeObject((tmp_path / "k.hsaco").read_bytes())
    assert len(code.hsaco) < 2**16 and code.variables["big"].size == 2**32


def test_a_constant_offset_beyond_2_gib():
    body = """mov.u64 %d0, small; add.u64 %d0, %d0, 0x100000000; mul.wide.u32 %d1, %x, 4;
        sub.u64 %d0, %d0, %d1; ld.global.u32 %x, [%d0];"""
    assert run(kernel(body, ".global .u32 small[2] = {5, 6};"), [2**30, 2**30 - 1]) == [5, 6]


def test_deep_expressions():
    assert run(kernel(f"mov.u32 %x, {'(' * 20_000}{'-' * 20_000}7{'+1)' * 20_000};"), [0]) == [20_007]


@pytest.mark.parametrize(
    "body",
    [
        f"mov.u32 %x, {'{' * 20_000}%t{'}' * 20_000};",
        f"ld.u32 %x, {'[' * 20_000}%own{']' * 20_000};",
        f"mov.u32 {'{' * 20_000}%t{'}' * 20_000}, 1;",
        f"mov.u32 %x, {'(1,' * 20_000}%t{')' * 20_000};",
        f"mov.u32 %x, {'generic(' * 20_000}%t{')' * 20_000};",
        f"mov.u32 %x, {'9' * 100_000};",
        f".reg .b32 %q<{'9' * 100_000}>;",
        f"mov.u32 %x, %r{'9' * 100_000};",
        f"add{'.u32' * 100_000} %x, %x, 1;",
    ],
    ids=lambda body: body[:16],
)
def test_absurd_statements_get_a_short_diagnostic(body):
    (found,) = refusals(kernel(body))
    assert found.line == 9 and len(str(ptxc.CompileError([found]))) < 2000


def test_too_much_local_memory():
    body = ".local .b8 big[100000000]; mov.u64 %d0, big; mad.wide.u32 %d0, %x, 4, %d0; ld.volatile.u32 %x, [%d0];"
    (found,) = refusals(kernel(body.replace("mov.u64", "cvta.local.u64")))
    assert (found.code, found.kernels) == ("T0002", ("k",))


def test_a_module_with_no_kernel_warns():
    code = ptxc.compile(HEADER + ".global .u32 alone = 1;", arch="gfx1200")
    assert [found.code for found in code.diagnostics] == ["E0007"] and list(code.variables) == ["alone"]
