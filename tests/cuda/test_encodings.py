"""Sources and headers as editors save them."""

import json
from pathlib import Path

import pytest
from support.embedding import stored

import ptxc
from ptxc.cli import run_command

KERNEL = b"\n__global__ void k(int *out) { const char s[] = TEXT; *out = sizeof s * 1000 + (unsigned char)s[0]; }\n"
HEADER = '#pragma once\n#define TEXT "µm"\n'
UTF8, LATIN = 4 * 1000 + 0xC2, 3 * 1000 + 0xB5  # the size, then the first byte
SAVED = {
    "utf-8": (HEADER.encode("utf-8-sig"), UTF8),
    "stray byte": (b"// M\xfcller\n" + HEADER.encode(), UTF8),
    "latin-1": (HEADER.encode("latin-1"), LATIN),
    "utf-16": (HEADER.replace("\n", "\r\n").encode("utf-16"), UTF8),
    "utf-16 unmarked": (HEADER.encode("utf-16-be"), UTF8),
    "utf-32": (HEADER.encode("utf-32"), UTF8),
    "cr": (HEADER.replace("\n", "\r").encode(), UTF8),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def value(source, **options):
    return stored(ptxc.compile(source, arch="gfx1200", **options))


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
@pytest.mark.parametrize("way", ["stray byte", "latin-1"])
def test_a_string_keeps_its_bytes(way, frontend):
    data, expected = SAVED[way]
    comment, _, text = data.partition(b"#pragma once\n#define TEXT ")
    assert value(comment + KERNEL.replace(b"TEXT", text), frontend=frontend) == expected


@pytest.mark.parametrize("way", [*SAVED, "end mark"])
def test_a_header_is_read_as_a_source_is(way):
    data, expected = SAVED.get(way, (HEADER.encode() + b"\x1a\0", UTF8))
    Path("text.h").write_bytes(data)
    assert value(b'#include "text.h"' + KERNEL, frontend="builtin") == expected


def test_wide_headers_include_each_other_and_keep_their_names():
    Path("real/a;b").mkdir(parents=True)
    Path("link").symlink_to("real/a;b")
    Path("real/a;b/outer.h").write_text('#include "../é.h"\n#include <é.h>\n', "utf-16")
    Path("real/é.h").write_text(HEADER + "struct Once {};", "utf-32")
    Path("link/k.cu").write_bytes(b'#include "outer.h"' + KERNEL)
    code = ptxc.compile_file("link/k.cu", arch="gfx1200", frontend="clang", include_dirs="real")
    assert (stored(code), code.dependencies[:3]) == (UTF8, ("link/k.cu", "link/outer.h", "link/../é.h"))
    Path("real/é.h").write_text('#define TEXT "a"\n/* é */ __device__ int x = oops;', "utf-16")
    with pytest.raises(ptxc.CompileError) as raised:
        ptxc.compile_file("link/k.cu", arch="gfx1200", include_dirs="real")
    first = raised.value.diagnostics[0]
    assert (first.file, first.line, first.excerpt[first.column - 1 :]) == ("link/../é.h", 2, "oops;")


def test_embedded_bytes_are_not_text():
    source = KERNEL.replace(b"TEXT", b'{\n#embed "data"\n}')
    Path("data").write_bytes(b"a\0b\0\r")
    assert value(source, frontend="clang") == 5097
    Path("data").write_bytes("ab".encode("utf-16"))
    with pytest.raises(ptxc.CompileError, match="`#embed` cannot take `data`"):
        value(source, frontend="clang")


@pytest.mark.parametrize(("data", "cause"), [(b"int\0x;", "binary"), (HEADER.encode("utf-16")[:-1], "damaged at byte")])
def test_a_header_that_is_no_text_is_named(data, cause):
    Path("text.h").write_bytes(data)
    with pytest.raises(ptxc.CompileError, match=rf"{cause}.*\n.*text\.h"):
        value(b'#include "text.h"' + KERNEL)


@pytest.mark.parametrize("emit", ["ir", "llvm", "asm"])
def test_stray_bytes_can_be_shown(emit, capsysbinary):
    Path("k.ptx").write_bytes(
        b'.version 8.0\n.target sm_80\n.address_size 64\n.file 1 "M\xfcller.cu"\n.entry k() {\n.loc 1 1 1\nret; }'
    )
    assert run_command(["compile", "k.ptx", "-g", "--arch", "gfx1200", "--emit", emit]) == 0
    assert b"k" in capsysbinary.readouterr().out


def test_check_reads_python_with_a_stray_byte(capsys):
    Path("a.py").write_bytes(b"# coding: latin-1\n# M\xfcller\nimport pycuda\n")
    run_command(["check", "a.py", "--arch", "gfx1200", "--format", "json", "-j1"])
    assert [(found["rule"], found["line"]) for found in json.loads(capsys.readouterr().out)["findings"]] == [
        ("cuda-library", 3)
    ]
