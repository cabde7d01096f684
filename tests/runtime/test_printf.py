"""Device printf and assert, from the kernel's call to the text. The host's own C library says what is right."""

import ctypes
import platform
import struct

import numpy as np
import pytest
from support.printf_calls import FLOATING_POINT, INTEGERS, VARIOUS, as_c, pointer
from support.runtime_kernels import HEADER, TALKATIVE, compiled

import ptxc

needs_glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other C libraries spell NaN differently")

# Thread i calls vprintf(calls[2 * i], calls[2 * i + 1]), and leaves its result in place of the format.
CALLER = (
    HEADER
    + """
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 arguments);
.visible .entry call_each(.param .u64 calls)
{
    .reg .u32 %i;
    .reg .u64 %at, %format, %arguments, %result;
    .param .b64 format;
    .param .b64 arguments;
    .param .b32 result;
    mov.u32 %i, %tid.x;
    ld.param.u64 %at, [calls];
    mad.wide.u32 %at, %i, 16, %at;
    ld.global.v2.u64 {%format, %arguments}, [%at];
    st.param.b64 [format], %format;
    st.param.b64 [arguments], %arguments;
    call (result), vprintf, (format, arguments);
    ld.param.s32 %result, [result];
    st.global.u64 [%at], %result;
    ret;
}
"""
)


def on_host(text, *values):
    buffer = ctypes.create_string_buffer(4096)
    ctypes.CDLL(None).snprintf(buffer, len(buffer), text, *map(as_c, values))
    return buffer.value.decode()


def call_each(calls, arch="gfx1200"):
    """Each call is a format and its arguments. Returns what each printf returned."""
    device = ptxc.open_device(f"sim:{arch}")
    held = []

    def place(data):
        held.append(device.to_device(data))
        return held[-1].address

    def pack(values):
        packed = b""
        for value in values:
            data = struct.pack("<Q", place(value + b"\0")) if isinstance(value, bytes) else bytes(as_c(value))
            packed += b"\xee" * (-len(packed) % len(data)) + data
        return place(packed) if values else 0

    rows = [(0 if text is None else place(text + b"\0"), pack(values)) for text, *values in calls]
    table = device.to_device(np.array(rows, np.uint64))
    device.load(compiled(CALLER, arch)).kernel().launch(1, len(calls), [table])
    return table.numpy()[:, 0].astype(np.int64).tolist()


def check_against_host(calls, capsys, arch="gfx1200"):
    numbered = [(b"%d:%b|\n" % (index, text), *values) for index, (text, *values) in enumerate(calls)]
    call_each(numbered, arch)
    lines = sorted(capsys.readouterr().out.splitlines(keepends=True), key=lambda line: int(line.partition(":")[0]))
    assert lines == [on_host(*call) for call in numbered]


@needs_glibc
def test_integers(capsys):
    check_against_host(INTEGERS, capsys)


@needs_glibc
def test_floating_point(capsys):
    check_against_host(FLOATING_POINT, capsys)


@needs_glibc
@pytest.mark.parametrize("arch", ["gfx1200", "gfx942"])
def test_lengths_strings_stars_and_alignment(capsys, arch):
    check_against_host(VARIOUS, capsys, arch)


def test_a_string_with_a_precision_needs_no_terminator(capsys):
    device = ptxc.open_device("sim:gfx1200")
    text, letters = device.to_device(b"%.3s\0"), device.to_device(b"abc")  # the simulator would catch a fourth read
    arguments = device.to_device(np.uint64(letters.address))
    table = device.to_device(np.array([text.address, arguments.address], np.uint64))
    device.load(compiled(CALLER)).kernel().launch(1, 1, [table])
    assert capsys.readouterr().out == "abc"


def test_the_result_counts_arguments_and_odd_formats_do_no_harm(capsys):
    assert call_each([(b"",), (b"%d %s\n", 1, b"x"), (None,), (b"%d\n",), (b"%n%5", pointer(8))]) == [0, 2, -1, 1, 1]
    assert capsys.readouterr().out == "1 x\n0\n%5"


def test_overflow_is_reported_and_the_buffer_recovers(capsys):
    device = ptxc.open_device("sim:gfx1200")
    module = device.load(compiled(TALKATIVE))
    buffer = module.variable("__ptxc_printf_v1")
    filled = buffer.nbytes - 16 - 2 * 40 - 8  # room for two calls, behind one empty record
    buffer.write(np.array([filled, 0, filled], np.uint64))
    with pytest.warns(RuntimeWarning, match="output of 3 calls was lost"):
        module.kernel("greet").launch(1, 5, [1])
    assert len(capsys.readouterr().out.splitlines()) == 2
    module.kernel("greet").launch(1, 1, [2])
    assert capsys.readouterr().out == "thread 0 has 2\n"


def test_a_format_and_a_string_built_on_the_stack(capsys):
    source = r"""
    __global__ void k(int n) {
        char format[] = "<%s>\n", word[8];
        for (int i = 0; i < n; i++) word[i] = 'a' + i;
        word[n] = 0;
        format[0] = '0' + n;
        printf(format, word);
    }"""
    ptxc.open_device("sim:gfx1200").load(compiled(source)).kernel().launch(1, 1, [3])
    assert capsys.readouterr().out == "3abc>\n"


def test_what_was_printed_before_a_fault_is_shown(capsys):
    insist = ptxc.open_device("sim:gfx1200").load(compiled(TALKATIVE)).kernel("insist")
    with pytest.raises(ptxc.DeviceError):
        insist.launch(1, 1, [1, None])
    assert capsys.readouterr().out == "block 0 started\n"


def test_many_failed_asserts_are_counted():
    device = ptxc.open_device("sim:gfx942")
    with pytest.raises(ptxc.DeviceError, match=r"failed\. So did an assertion in 99 other threads"):
        device.load(compiled(TALKATIVE, "gfx942")).kernel("insist").launch(1, 100, [0, None])


def test_glibcs_name_for_assert():
    source = f"""{HEADER}
    .extern .func __assert_fail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d);
    .global .b8 text[3] = {{110, 111, 0}};
    .entry k() {{
        .reg .u64 %text; .param .b64 a; .param .b64 b; .param .b32 c; .param .b64 d;
        cvta.global.u64 %text, text;
        st.param.b64 [a], %text; st.param.b64 [b], %text; st.param.b32 [c], 12; st.param.b64 [d], 0;
        call __assert_fail, (a, b, c, d);
        trap;
    }}"""
    with pytest.raises(ptxc.DeviceError, match=r"^no:12: .*Assertion `no` failed"):
        ptxc.open_device("sim:gfx1200").load(compiled(source)).kernel().launch(1, 1)


def test_under_another_launcher_printf_is_harmless_and_assert_traps(capsys):
    backend = ptxc.open_device("sim:gfx1200").backend
    insist = backend.find_kernel(backend.load(compiled(TALKATIVE).hsaco), "insist")
    out, result = backend.allocate(4), bytearray(4)
    backend.launch(insist, (1, 1, 1), (1, 1, 1), 0, struct.pack("<i4xQ", 1, out), 0)
    backend.read(out, memoryview(result))
    assert (result, capsys.readouterr().out) == (b"\1\0\0\0", "")
    with pytest.raises(ptxc.DeviceError, match="trap"):
        backend.launch(insist, (1, 1, 1), (1, 1, 1), 0, struct.pack("<i4xQ", 0, out), 0)


def test_a_newer_buffer_is_refused():
    newer = compiled(TALKATIVE).hsaco.replace(b"__ptxc_printf_v1", b"__ptxc_printf_v2")
    with pytest.raises(ptxc.CodeObjectError, match="`__ptxc_printf_v2` comes from a newer ptxc"):
        ptxc.open_device("sim:gfx1200").load(newer)
