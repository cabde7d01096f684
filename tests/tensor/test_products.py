"""`mma` and `wmma.mma`, from registers to registers, against NumPy."""

import numpy as np
import pytest
from support import fragments
from support.fragments import LANE, MORE_UNITS, OLDER_UNITS, UNITS, Probe, decode, fragment, places, samples, shape_of
from support.ptx import emitted

from ptxc.ptx.forms import all_forms

TYPES = {*fragments.FLOATS, "s32", "s8", "u8", "s4", "u4", "b1"}
ONE_OF_EACH_KIND = [
    "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32",
    "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16",
    "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32",
    "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32",
    "mma.sync.aligned.m16n8k16.row.col.f32.e4m3.e5m2.f32",
    "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64",
    "mma.sync.aligned.m16n8k32.row.col.satfinite.s32.u8.s8.s32",
    "mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32",
    "mma.sync.aligned.m16n8k32.row.col.s32.s4.u4.s32",
    "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc",
    "wmma.mma.sync.aligned.row.col.m16n16k16.f32.f16",
    "wmma.mma.sync.aligned.col.col.m8n32k16.s32.s8.s8.s32",
]


def every_spelling():
    spellings = (s for form in all_forms() if form.family in ("mma", "wmma") for s in form.spellings())
    return [s for s in spellings if "mma.sync.aligned" in s and ".row.col." in s and not is_volta(s)]


def is_volta(spelling):
    return spelling.startswith("mma") and ".m8n8k4." in spelling and "f16" in spelling


def types_of(spelling):
    """Of D, A, B and C."""
    named = [word for word in spelling.split(".") if word in TYPES]
    return named if len(named) == 4 else (named[0], "f16", "f16", named[1])


def add_product(probe, spelling, a, b, c):
    """Gives a function from the records to D."""
    (m, n, k), (d_type, a_type, b_type, c_type) = shape_of(spelling), types_of(spelling)
    width, where = 8 if d_type == "f64" else 4, places(m, n, k, a_type)
    held = [fragment(*each) for each in zip((a, b, c), where, (a_type, b_type, c_type), strict=True)]
    if spelling.startswith("wmma") and a_type == "f16":
        held[:2] = [np.tile(factor, 32 // factor.shape[1]) for factor in held[:2]]
    operands = ", ".join(probe.operand(data, width) for data in held)
    result, place = probe.result(m * n * fragments.bits(d_type) // 256, width)
    probe.add(f"{spelling} {result}, {operands};")

    def read(records):
        values = decode(records[place], d_type)
        d = np.zeros(c.shape, values.dtype)
        d[(slice(None), *where[2])] = values.reshape(len(c), 32, -1)
        return d

    return read


def check(spellings, arch, threads):
    probe, random, checks = Probe(threads), np.random.default_rng(threads), []
    for spelling in spellings:
        (m, n, k), (_, *types) = shape_of(spelling), types_of(spelling)
        shapes = (m, k), (k, n), (m, n)
        a, b, c = (samples(random, type, (threads // 32, *shape)) for type, shape in zip(types, shapes, strict=True))
        if types[2] == "s32":
            c[:, 0], c[:, 1] = 2**31 - 1, -(2**31)
        total = c + (a @ (1 - b) + (1 - a) @ b if ".xor" in spelling else a @ b)
        if types[2] == "s32":
            total = total.clip(-(2**31), 2**31 - 1) if "satfinite" in spelling else total.astype(np.int32)
        checks.append((spelling, add_product(probe, spelling, a, b, c), total))
    records = probe.run(arch)
    assert [spelling for spelling, read, total in checks if not np.array_equal(read(records), total)] == []


@pytest.mark.parametrize(("arch", "threads"), [*UNITS, ("gfx90a", 64), *OLDER_UNITS])
def test_one_form_of_each_kind(arch, threads):
    check(ONE_OF_EACH_KIND, arch, threads)


@pytest.mark.sweep
@pytest.mark.parametrize(("arch", "threads"), UNITS + MORE_UNITS + OLDER_UNITS)
def test_every_form(arch, threads):
    spellings = every_spelling()
    for start in range(0, len(spellings), 10):
        check(spellings[start : start + 10], arch, threads)


def product_of(arch, threads, spelling, a, b, c=0.0, **options):
    probe = Probe(threads)
    read = add_product(probe, spelling, a, b, np.full((len(a), a.shape[1], b.shape[2]), c))
    return read(probe.run(arch, **options))


@pytest.mark.parametrize("arch", ["gfx1200", "gfx1100", "gfx90a"])
@pytest.mark.parametrize("type", ["e4m3", "e5m2"])
def test_every_eight_bit_float_is_read_exactly(arch, type):
    a, b = np.zeros((16, 16, 16)), np.ones((16, 16, 8))
    a[:, :, 5] = decode(np.arange(256, dtype=np.uint8), type).reshape(16, 16)
    d = product_of(arch, 512, f"mma.sync.aligned.m16n8k16.row.col.f32.{type}.{type}.f32", a, b)
    np.testing.assert_array_equal(d[:, :, 3], a[:, :, 5])


@pytest.mark.parametrize(("arch", "threads"), [*UNITS, ("gfx950", 64)])
def test_tf32_has_eleven_bits_and_keeps_infinities(arch, threads):
    random, warps = np.random.default_rng(1), threads // 32
    a, b = np.zeros((warps, 16, 8), np.float32), np.zeros((warps, 8, 8), np.float32)
    a[:, :, 2], b[:, 2] = random.normal(size=(warps, 16)), random.normal(size=(warps, 8))
    a[:, :3, 2] = np.array([0x7F800000, 0x7F802000, 0x3F800000], np.uint32).view(np.float32)
    b[:, 2, :2] = 1, -np.inf
    with np.errstate(invalid="ignore"):
        left, right = ((x.view(np.uint32) & 0xFFFFE000).view(np.float32) for x in (a[:, :, 2:3], b[:, 2:3]))
        d = product_of(arch, threads, "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", a, b)
        np.testing.assert_array_equal(d, left * right)


@pytest.mark.parametrize("threads", [64, 96])
def test_one_warps_infinities_stay_out_of_its_partners_result(threads):
    a, b = np.ones((threads // 32, 16, 16)), np.ones((threads // 32, 16, 8))
    a[0], b[0] = np.nan, np.inf
    d = product_of("gfx942", threads, ONE_OF_EACH_KIND[0], a, b)
    assert np.isnan(d[0]).all()
    assert (d[1:] == 16).all()


@pytest.mark.parametrize("threads", [64, 32])
def test_gfx90a_keeps_subnormal_f16_unless_math_is_fast(threads):
    a, b = np.full((threads // 32, 16, 16), 2.0**-20), np.ones((threads // 32, 16, 8))
    assert (product_of("gfx90a", threads, ONE_OF_EACH_KIND[0], a, b) == 2.0**-16).all()
    assert (product_of("gfx90a", threads, ONE_OF_EACH_KIND[0], a, b, fast_math=True) == 0).all()


@pytest.mark.parametrize(("mode", "expected"), [("rn", 1), ("rz", 1), ("rp", 1 + 4 * 2.0**-52)])
def test_f64_rounds_each_step_as_asked(mode, expected):
    tiny = np.full((1, 8, 4), 2.0**-40)
    spelling = f"mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.{mode}"
    assert (product_of("gfx1200", 32, spelling, tiny, tiny.swapaxes(1, 2), 1.0) == expected).all()


def test_voltas_four_products():
    probe, random, checks = Probe(32), np.random.default_rng(2), []
    which, low, high, four, eight = LANE // 4 % 4, LANE % 4, LANE // 16 * 4, np.arange(4), np.arange(8)
    along_k, across_k = (which, low + high, four), (which, four + high, low)
    sums = {
        "f16": (which, low + high, eight),
        "f32": (which, (LANE & 1) + (eight & 2) + high, (LANE & 2) + (eight & 5)),
    }
    for layouts, d_type, c_type in (("row.col", "f32", "f32"), ("col.row", "f32", "f16"), ("row.row", "f16", "f16")):
        a, b, c = (samples(random, "f16", (4, 8, size)) for size in (4, 4, 8))
        held = a[along_k if layouts[:3] == "row" else across_k], b[along_k if layouts[4:] == "col" else across_k]
        operands = [*(fragments.encode(x, "f16") for x in held), fragments.encode(c[sums[c_type]], c_type)]
        result, place = probe.result(fragments.bits(d_type))
        spelling = f"mma.sync.aligned.m8n8k4.{layouts}.{d_type}.f16.f16.{c_type}"
        probe.add(f"{spelling} {result}, {', '.join(map(probe.operand, operands))};")
        checks.append((place, d_type, (a @ b.swapaxes(1, 2) + c)[sums[d_type]]))
    records = probe.run("gfx1200")
    for place, type, expected in checks:
        np.testing.assert_array_equal(decode(records[place], type), expected)


@pytest.mark.parametrize(
    ("arch", "threads", "expected"),
    [
        ("gfx1200", 32, ["wmma_f32_16x16x16_f16", "wmma_f32_16x16x16_bf16", "wmma_i32_16x16x16_iu8", "bf8_fp8"]),
        ("gfx1100", 32, ["wmma_f32_16x16x16_f16", "wmma_f32_16x16x16_bf16", "wmma_i32_16x16x16_iu8"]),
        ("gfx942", 64, ["mfma_f32_16x16x16_f16", "mfma_f32_16x16x16_bf16", "mfma_i32_16x16x32_i8", "16x16x8_xf32"]),
        ("gfx942", 32, ["mfma_f32_4x4x4_16b_f16", "mfma_f32_4x4x4_16b_bf16", "mfma_i32_4x4x4_16b_i8"]),
        ("gfx908", 64, ["mfma_f32_16x16x16f16", "mfma_f32_16x16x8bf16", "mfma_i32_16x16x16i8"]),
        ("gfx906", 64, ["dot2_f32_f16", "dot4_i32_i8"]),
    ],
)
def test_amds_matrix_instructions_are_used(arch, threads, expected):
    probe = Probe(threads)
    for spelling in (ONE_OF_EACH_KIND[index] for index in (0, 2, 3, 4, 6)):
        m, n, k = shape_of(spelling)
        add_product(probe, spelling, *(np.zeros((threads // 32, *shape), int) for shape in ((m, k), (k, n), (m, n))))
    assembly = emitted(probe.text(), "asm", arch, block=threads)
    assert [name for name in expected if name not in assembly] == []
