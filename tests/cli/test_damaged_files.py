"""A damaged file is named, and is the user's trouble and not a bug of ours."""

import re
import struct
from pathlib import Path

import numpy as np
import pytest
from support.embedding import storing

import ptxc
from ptxc.cli import run_command
from ptxc.conformance.recordings import Card, Recording, read_recordings, write_recordings
from ptxc.objects import elf

LAUNCH = ["--device", "sim:gfx1200", "--grid", "1", "--block", "1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def hsaco():
    return ptxc.compile(storing(1), arch="gfx1200").hsaco


def test_no_changed_byte_of_a_recording_gives_other_results_or_a_traceback():
    recordings = [Recording("a", "key", "digest", Card("H100", "sm_90", "13"), b"data")]
    write_recordings(Path(), recordings)
    whole, refused = Path("a.recording").read_bytes(), 0
    for position, byte in enumerate(whole):
        for changed in (byte ^ 1, 12, 99):
            Path("a.recording").write_bytes(whole[:position] + bytes([changed]) + whole[position + 1 :])
            try:
                assert list(read_recordings(Path()).by_key.values()) == recordings
            except ptxc.Error as error:
                assert (error.exit_status, "a.recording is damaged" in str(error)) == (1, True)
                refused += 1
    assert refused > len(whole)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"(2, 3)", b"(2, 3 "),
        (b"(2, 3)", b"(1, 3)"),
        (b"(2, 3), }" + b" " * 14, b"(2, 3" + b"0" * 14 + b"), }"),
        (b"'<f4'", b"()   "),
        (b"'descr'", b"1234567"),
        (b"NUMPY", b"NUMPZ"),
    ],
)
def test_an_npy_file(old, new, hsaco, capsys):
    np.save("x.npy", np.zeros((2, 3), "f4"))
    Path("x.npy").write_bytes(Path("x.npy").read_bytes().replace(old, new))
    Path("k.hsaco").write_bytes(hsaco)
    assert (run_command(["run", "k.hsaco", *LAUNCH, "x.npy"]), "`x.npy`" in capsys.readouterr().err) == (1, True)


@pytest.mark.parametrize(
    "word",
    [b".symbol", b".offset", b".size", b".value_kind", b"amdhsa.kernels", b"amdgcn-amd", b"store.kd", b'u64"'],
)
def test_a_code_objects_metadata(word, hsaco, capsys):
    Path("k.hsaco").write_bytes(hsaco.replace(word, b"X" + word[1:], 1))
    assert run_command(["run", "k.hsaco", *LAUNCH, "zeros:i32:1"]) == 1
    assert re.match(r"error: k\.hsaco: the code object (is damaged|has no symbol)", capsys.readouterr().err)


def test_a_function_of_no_end_is_not_disassembled(hsaco, capsys):
    (function,) = (symbol for symbol in elf.Elf(hsaco).symbols() if symbol.name == "store")
    true, false = (struct.pack("<QQ", function.address, size) for size in (function.size, 2**60))
    Path("k.hsaco").write_bytes(hsaco.replace(true, false))
    assert (
        run_command(["inspect", "-d", "k.hsaco"]),
        "k.hsaco: the code object is damaged" in capsys.readouterr().err,
    ) == (
        1,
        True,
    )
