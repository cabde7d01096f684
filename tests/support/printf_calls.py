"""Calls of printf, each a format and its arguments, for the kernel's writer and for both readers of its records."""

import ctypes
import itertools
import math
import struct

long, pointer = ctypes.c_longlong, ctypes.c_void_p


def as_c(value):
    kinds = {int: ctypes.c_int, float: ctypes.c_double, bytes: ctypes.c_char_p}
    return kinds[type(value)](value) if type(value) in kinds else value


def conversions(flags, fields, letters, values):
    for flag, field, letter, value in itertools.product(flags, fields, letters, values):
        yield f"%{flag}{field}{letter}".encode(), value


INTEGERS = list(
    conversions(
        ["", "-", "+", " ", "#", "0", "-0", "+#0"], ["", "7", ".0", "9.5"], "diuoxX", [0, 8, -1, 2**31 - 1, -(2**31)]
    )
)
FLOATING_POINT = list(
    conversions(
        ["", "+0", "#"],
        ["", "12.0", "-14.1", ".20"],
        "fFeEgGaA",
        [-0.0, 0.5, 1.5, 1e-5, 123456789.125, 1e100, 5e-324, 1.96875, -math.inf, math.nan],
    )
)
VARIOUS = [
    (b"plain 100%% text",),
    (b"%d %f %d %lld %d", 1, 2.5, 3, long(-(2**40)), 5),
    (b"%hhd %hhu %hd %hx", 0x1FF, 0x1FF, 0x18000, -1),
    (b"%ld %lu %llx %zu %td %jd", *map(long, [-1, -1, 2**50, 2**33, -2, -3])),
    (b"%lf %c%c %3c %-3c", 0.1, 65, 0x142, 67, 68),
    (b"%p %20p %p", pointer(0x1234), pointer(2**40), pointer(0)),
    (b"[%s] [%8s] [%-8s] [%.2s] [%.0s] [%s] %d", b"one", b"two", b"three", b"four", b"five", b"", 6),
    (b"%s %s %d", b"100%d", pointer(0), 7),
    (b"%*d %*d %-*d %0*d", 5, 1, -5, 2, 5, 3, 5, 4),
    (b"%.*f %.*f %*.*f %*d", 2, 1 / 3, -1, 1 / 3, 9, 0, 2.5, 0, 6),
    (b"%.*s %.*s %*s %-*.*s", 2, b"abc", -1, b"abc", 5, b"abc", 4, 1, b"abc"),
    (b"%5.1f then %s", 1.25, b"no precision left over"),
    ("größe %s ✓".encode(), "π".encode()),
    (b"%y %d", 1),
]


def record_of(text, *values):
    """What a kernel writes for this call, as docs/runtime-internals.md describes it."""
    body, rest, in_conversion = b"", iter(values), False
    for character in (bytes([byte]) for byte in text):
        body += character
        if in_conversion and character in b"*diouxXcpneEfFgGaAs":
            value = next(rest)
            string = value if isinstance(value, bytes) else b"(null)"
            body += string + b"\0" if character == b"s" else bytes(as_c(value)).ljust(8, b"\0")
        in_conversion = character in b"-+ #'.0123456789hljztL*" if in_conversion else character == b"%"
    body += bytes(4 - len(body) % 4)
    return struct.pack("<I", 4 + len(body)) + body
