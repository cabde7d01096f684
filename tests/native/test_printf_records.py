"""The runtime's reader of printf records, in C, must give what the Python one gives for any bytes."""

import ctypes
import itertools
import platform
import struct
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.printf_calls import FLOATING_POINT, INTEGERS, VARIOUS, record_of

from ptxc.native import build
from ptxc.runtime.printf import format_records
from ptxc.support.toolchain import zig_command

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the runtime is built for glibc")
PIECES = [*(bytes([byte]) for byte in b"%%%%-+ #0'.*19hlLzdiuoxXcspnefgaAy\n"), b"hh", b"ll", b"12345678901"]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    made = tmp_path_factory.mktemp("printf")
    command = [*zig_command("build-lib"), "-dynamic", "-lc", "-OReleaseFast", "-fno-compiler-rt"]
    sources = ["-target", "x86_64-linux-gnu.2.28", build.NATIVE / "cudart" / "printf.c"]
    caches = {"ZIG_GLOBAL_CACHE_DIR": build.toolkit().parent / "objects" / "zig", "ZIG_LOCAL_CACHE_DIR": made}
    subprocess.run([*command, *sources, "--name", "reader"], cwd=made, env=caches, check=True)
    return ctypes.CDLL(str(made / "libreader.so"))


def in_c(reader, records):
    c, text, size = ctypes.CDLL(None), ctypes.c_void_p(), ctypes.c_size_t()
    c.open_memstream.restype = ctypes.c_void_p
    file = ctypes.c_void_p(c.open_memstream(ctypes.byref(text), ctypes.byref(size)))
    reader.ptxc_print_records(file, records, ctypes.c_size_t(len(records)))
    c.fclose(file)
    printed = ctypes.string_at(text, size.value)
    c.free(text)
    return printed


def test_the_calls_that_are_checked_against_glibc(reader):
    records = [record_of(*call) for call in (*INTEGERS, *FLOATING_POINT, *VARIOUS)]
    assert [in_c(reader, record) for record in records] == [format_records(record) for record in records]
    assert in_c(reader, b"".join(records) + bytes(8)) == format_records(b"".join(records))


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.lists(st.integers(-40, 300), min_size=1, max_size=4))
def test_any_format(reader, pieces, numbers):
    record = record_of(b"%" + b"".join(pieces), *itertools.islice(itertools.cycle(numbers), 14))
    assert in_c(reader, record) == format_records(record)


def test_a_record_that_is_half_written_is_left_for_later(reader):
    first, second = record_of(b"%d\n", 0), record_of(b"%s and %f, at some length\n", b"text", 0.0)

    def whole(data):
        return reader.ptxc_whole_records(data, ctypes.c_size_t(len(data)))

    assert whole(first + second + bytes(16)) == len(first + second)
    for written in range(len(second) - 4):
        assert whole(first + second[:written].ljust(len(second), b"\0") + first) == len(first)
    assert whole(first + struct.pack("<I", 400) + b"cut off") == len(first)
