"""`wmma`, from memory to memory: load, multiply, store.

PTX keeps the fragments opaque, but programs index them all the same, so their registers are held to the recording too.
"""

import functools
import re

import _matrices as matrices
import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import covering_spellings, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

WARPS = 3
THREADS = 32 * WARPS
CHUNK = 16 * THREADS  # bytes that the block copies in one step
LAYOUTS = ("row", "col")


def cases():
    forms = forms_of("wmma")
    products = [text for form in forms for text in form.spellings() if ".mma.sync.aligned" in text]
    probes = []
    for form in forms:
        spellings = dict.fromkeys(
            re.sub(r"sync(.aligned)?", "sync.aligned", one.text) for one in covering_spellings(form)
        )
        if ".mma." in form.pattern:
            first, *others = spellings
            probes += [probe(first, "whole", alone=True), *(probe(one, "random") for one in others or [first])]
        else:
            probes += [
                probe(Dice(one).choice([p for p in products if suits(one, p)]), "whole", one) for one in spellings
            ]
    yield from pack("wmma", probes, size=2)


def layouts_in(spelling):
    return [word for word in spelling.split(".") if word in LAYOUTS]


@functools.cache
def element_types(product):
    """A product of halves names only the types of D and C."""
    types = matrices.types_in(product)
    return dict(zip("dabc", types if len(types) == 4 else (types[0], "f16", "f16", types[1]), strict=True))


def matrix_of(access):
    return next(word for word in access.split(".") if word in ("a", "b", "c", "d"))


def suits(access, product):
    name = matrix_of(access)
    has_layout = name in "cd" or layouts_in(access)[0] == layouts_in(product)["ab".index(name)]
    has_type = matrices.types_in(access) == [element_types(product)[name]]
    return has_layout and has_type and matrices.shape_in(access) == matrices.shape_in(product)


def default_access(name, product, dice):
    layout = layouts_in(product)["ab".index(name)] if name in "ab" else dice.choice(LAYOUTS)
    shape, space = "m{}n{}k{}".format(*matrices.shape_in(product)), dice.choice(("", ".global", ".shared"))
    verb = "store" if name == "d" else "load"
    return f"wmma.{verb}.{name}.sync.aligned.{layout}.{shape}{space}.{element_types(product)[name]}"


def laid_out(values, access, padding, fill):
    """[warp, line, element], where a line is a row or a column."""
    lines = values if "row" in layouts_in(access) else values.transpose(0, 2, 1)
    return np.pad(lines, ((0, 0), (0, 0), (0, padding)), constant_values=fill)


def in_chunks(array, fill=0):
    return np.pad(array.ravel(), (0, -array.nbytes % CHUNK // array.itemsize), constant_values=fill)


def copied(name, size, inwards):
    ends = [("global", "%own_global"), ("shared", "%own_shared")]
    (source, start), (target, end) = ends if inwards else ends[::-1]
    lines = [f"mad.wide.u32 %own_global, %t, 16, %{name};"]
    lines += [f"mov.u64 %own_shared, {name}_copy; mad.wide.u32 %own_shared, %t, 16, %own_shared;"]
    for offset in range(0, size, CHUNK):
        lines += [
            f"ld.{source}.v2.b64 {{%w0, %w1}}, [{start}+{offset}]; st.{target}.v2.b64 [{end}+{offset}], {{%w0, %w1}};"
        ]
    return lines


def probe(product, kind, given_access=None, alone=False):
    """With `alone`, only the middle warp takes part."""
    (m, n, k), types, dice = matrices.shape_in(product), element_types(product), Dice(product, given_access, kind)
    sides = {"a": (m, k), "b": (k, n), "c": (m, n), "d": (m, n)}
    values = {name: matrices.values(dice, (WARPS, *sides[name]), types[name], kind) for name in "abc"}
    values["d"], bound = matrices.multiply_add(product, *values.values(), types["d"], kind)
    before = [".reg .b64 %own_global, %own_shared, %w<2>; .reg .b32 %warp; .reg .pred %idle; shr.u32 %warp, %t, 5;"]
    accesses, after, memory, fragments, results = [], [], {}, {}, {}
    for name, type in types.items():
        access = (
            given_access if given_access and matrix_of(given_access) == name else default_access(name, product, dice)
        )
        length, line = sides[name][layouts_in(access) == ["row"]], 256 // matrices.bits(type)
        padding = dice.bits(1) * (line + -length % line)  # a given stride keeps each line aligned to 32 bytes
        if name == "d":
            memory[name] = result(values[name], bound, type, access, padding, alone)
        else:
            memory[name] = in_chunks(matrices.to_bytes(laid_out(values[name], access, padding, 1), type))
        size, base = (memory[name].initial if name == "d" else memory[name]).nbytes, f"%{name}"
        if "shared" in access:
            base = f"{name}_copy"
            before += [f".shared .align 32 .b8 {base}[{size}];", *copied(name, size, inwards=True)]
            after += copied(name, size, inwards=False) if name == "d" else []
        elements = m * n if name in "cd" else 512 if type == "f16" else sides[name][0] * sides[name][1]
        register = matrices.register_for(type)
        count = elements * matrices.bits(type) // 32 // int(register[1:])
        fragments[name] = "{" + ", ".join(f"%of_{name}{index}" for index in range(count)) + "}"
        if access == given_access:
            results["held"] = register, Output(unwritten((THREADS, count), f"u{int(register[1:]) // 8}"))
            after += [f"mov.{register} %held{index}, %of_{name}{index};" for index in range(count)]
        per_warp = sides[name][0] * sides[name][1] // length * (length + padding) * matrices.bits(type) // 8
        before += [f".reg .{register} %of_{name}<{count}>; .reg .b64 %at_{name}; mov.u64 %at_{name}, {base};"]
        before += [f"mad.wide.u32 %at_{name}, %warp, {per_warp}, %at_{name};"]
        operands = [f"[%at_{name}]", fragments[name]][:: 1 if name == "d" else -1]
        accesses.append(f"{access} {', '.join(operands)}{f', {length + padding}' if padding else ''};")
    skip = "setp.ne.u32 %idle, %warp, 1; @%idle bra skip;" if alone else ""
    multiply = f"{product} {', '.join(fragments.values())};"
    code = [*before, "bar.sync 0;", skip, *accesses[1:], multiply, accesses[0], "skip: bar.sync 0;", *after]
    name = given_access or f"{product} ({'one warp' if alone else kind})"
    return Probe(name, "\n".join(code), results=results, memory=memory, threads=THREADS)


def result(reference, bound, type, access, padding, alone):
    """The padding, and the matrices of idle warps, must stay as they were."""
    untouched = unwritten(1, matrices.FLOATS.get(type, np.int32))[0]
    if alone:
        reference[::2] = untouched
    expected = in_chunks(laid_out(reference, access, padding, untouched).astype(untouched.dtype), untouched)
    if bound is None:
        return Output(unwritten(expected.shape, expected.dtype), reference=expected)
    precise, bounds = expected.astype(float), np.zeros(expected.shape)
    for target, source, fill in ((precise, reference, untouched), (bounds, bound, 0)):
        lines = laid_out(source, access, padding, fill).ravel()
        target[: lines.size] = lines
    return Output(unwritten(expected.shape, expected.dtype), reference=precise, atol=bounds)
