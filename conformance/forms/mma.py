"""`mma`, and the instructions that move its fragments.

On a 64-wide wave, four warps fill two waves, the third of three has no partner, and one alone has a partner that is
elsewhere.
"""

import dataclasses

import _matrices as matrices
import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

WARPS = 3
THREADS = 32 * WARPS
LANE = np.arange(32)[:, None]
GROUP, MEMBER = LANE // 4, LANE % 4
SECOND_ONLY = ".reg .b32 %warp; .reg .pred %idle; shr.u32 %warp, %t, 5; setp.ne.u32 %idle, %warp, 1; @%idle bra skip;"


def cases():
    products = [probe for form in forms_of("mma") for probe in products_for(form)]
    yield from pack("mma", sorted(products, key=lambda probe: probe.threads), size=6)
    moves = [matrix_access(text, alone) for text in spellings_of("ldmatrix", "stmatrix") for alone in (False, True)]
    yield from pack("mma", [*moves, *map(transposition, spellings_of("movmatrix"))], size=12)


def spellings_of(*opcodes):
    return [text for form in forms_of(*opcodes) for text in form.spellings()]


def products_for(form):
    spellings = list(form.spellings())
    yield from (product(spelling, "random", 4) for spelling in spellings)
    yield product(spellings[0], "whole", 3)
    yield product(spellings[-1], "whole", 4, alone=True)
    if matrices.types_in(spellings[0])[0] != "s32":
        yield product(spellings[0], "edges", 4)


def fragment_places(shape, type):
    """For A, B and C: the matrix, the row and the column of each lane's elements."""
    (m, n, k), each = shape, max(1, 32 // matrices.bits(type))
    register, within = divmod(np.arange(m * k // 32), each)
    a = 0, GROUP + register % (m // 8) * 8, MEMBER * each + within + register // (m // 8) * 4 * each
    register, within = divmod(np.arange(k * n // 32), each)
    b = 0, MEMBER * each + within + register * 4 * each, GROUP
    i = np.arange(m * n // 32)
    return a, b, (0, GROUP + i // 2 * 8, 2 * MEMBER + i % 2)


def quad_places(spelling, accumulator):
    """In f16, m8n8k4 is four products, each held by two quads of lanes."""
    which, upper, i = LANE % 16 // 4, LANE // 16 * 4, np.arange(8)
    along, across = (MEMBER + upper, i[:4]), (i[:4] + upper, MEMBER)
    a_layout, b_layout = (word for word in spelling.split(".") if word in ("row", "col"))
    a, b = along if a_layout == "row" else across, (along if b_layout == "col" else across)[::-1]
    c = (MEMBER + upper, i) if accumulator == "f16" else ((LANE & 1) + (i & 2) + upper, (i & 5) + (LANE & 2))
    return (which, *a), (which, *b), (which, *c)


def product(spelling, kind, warps, alone=False):
    (m, n, k), (d_type, *types) = matrices.shape_in(spelling), matrices.types_in(spelling)
    is_by_quads = (m, k, types[0]) == (8, 4, "f16")
    places = quad_places(spelling, types[2]) if is_by_quads else fragment_places((m, n, k), types[0])
    d_places = (slice(None), *(quad_places(spelling, d_type) if is_by_quads else places)[2])
    dice, count = Dice(spelling, kind), 4 if is_by_quads else 1
    shapes = ((warps, count, *sides) for sides in ((m, k), (k, n), (m, n)))
    given = [matrices.values(dice, shape, type, kind) for shape, type in zip(shapes, types, strict=True)]
    inputs = {
        name: (matrices.register_for(type), matrices.to_bytes(matrix[(slice(None), *place)], type))
        for name, type, matrix, place in zip("abc", types, given, places, strict=True)
    }
    reference, bound = matrices.multiply_add(spelling, *given, d_type, kind)
    output = matrices.result(reference[d_places], None if bound is None else bound[d_places], d_type)
    if d_type == "f64" and kind == "random":  # each step is rounded as by `fma`, so the recording has the only answer
        output = Output(output.initial)
    a, b = (listed(name, *inputs[name], 32 * warps) for name in "ab")
    results = {"d": (matrices.register_for(d_type), output)}
    return situated(f"{spelling} ({kind})", f"{spelling} %d, {a}, {b}, %c;", inputs, results, alone, warps)


def listed(name, register, data, threads):
    """A fragment of one register needs its braces too."""
    return f"{{%{name}}}" if data.nbytes * 8 == threads * int(register[1:]) else f"%{name}"


def situated(name, code, inputs, results, alone, warps=WARPS, before=""):
    """If the second warp is `alone`, the other warps' results stay zero."""
    if not alone:
        return Probe(name, f"{before}\n{code}", inputs, results, threads=32 * warps)
    (register, output), cleared = results["d"], np.array(results["d"][1].reference)
    cleared[np.arange(warps) != 1] = 0
    count = output.initial.nbytes * 8 // (32 * warps * int(register[1:]))
    zeros = [f"mov.b{register[1:]} %d{index}, 0;" for index in range(count)]
    code = "\n".join([before, *zeros, SECOND_ONLY, code, "skip:"])
    results = {"d": (register, dataclasses.replace(output, reference=cleared))}
    return Probe(f"{name} (one warp)", code, inputs, results, threads=32 * warps)


def held_by_lanes(tiles):
    """From [warp, matrix, row, column] to [warp, lane, matrix, half]."""
    return tiles.reshape(WARPS, -1, 32, 2).transpose(0, 2, 1, 3).copy()


def matrix_access(spelling, alone):
    """Each lane owns a row of 16 bytes in shared memory, and gives the address of some other lane's."""
    words, dice = spelling.split("."), Dice("rows")
    count = int(next(word for word in words if word[0] == "x")[1:])
    rows, order = dice.array((WARPS, 32, 8), np.uint16), np.argsort(dice.array((WARPS, 32), np.uint32), kind="stable")
    chosen, axes = (
        (np.arange(WARPS)[:, None], order[:, : 8 * count]),
        (0, 1, 3, 2) if "trans" in words else (0, 1, 2, 3),
    )
    inputs = {"a": ("b32", rows), "row": ("b32", (order + 32 * np.arange(WARPS)[:, None]).astype(np.uint32))}
    before = f"""
        .shared .align 16 .b8 rows[{16 * THREADS}]; .reg .b64 %own, %at;
        mov.u64 %at, rows; mad.wide.u32 %own, %t, 16, %at; mad.wide.u32 %at, %row, 16, %at;
        {"" if "shared" in spelling else "cvta.shared.u64 %at, %at;"}
        st.shared.v4.b32 [%own], %a; bar.warp.sync -1;"""
    if words[0] == "ldmatrix":
        reference = held_by_lanes(rows[chosen].reshape(WARPS, count, 8, 8).transpose(axes))
        code = f"{spelling} {'{%d}' if count == 1 else '%d'}, [%at];"
    else:
        tiles, reference = dice.array((WARPS, count, 8, 8), np.uint16), rows.copy()
        reference[chosen] = tiles.transpose(axes).reshape(WARPS, -1, 8)
        inputs["b"] = "b32", held_by_lanes(tiles)
        code = f"{spelling} [%at], {'{%b}' if count == 1 else '%b'}; bar.warp.sync -1; ld.shared.v4.b32 %d, [%own];"
    results = {"d": ("b32", Output(unwritten(reference.shape, np.uint16), reference=reference))}
    return situated(spelling, code, inputs, results, alone, before=before)


def transposition(spelling):
    tiles = Dice("tiles").array((WARPS, 8, 8), np.uint16)
    results = {"d": ("b32", Output(unwritten(tiles.shape, np.uint16), reference=tiles.transpose(0, 2, 1)))}
    return Probe(spelling, f"{spelling} %d, %a;", {"a": ("b32", tiles)}, results, threads=THREADS)
