"""Every register-to-register form on edge and random operands, in every spelling unless it has hundreds.

A covering set of spellings runs three more ways, each of which takes another path through a compiler: with a constant
as the last operand, with nothing but constants, and in registers wider than the type.
"""

import dataclasses
import functools

import _narrow as narrow
import _semantics as semantics
import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import covering_spellings, every_spelling, paired_spellings
from ptxc.conformance.operands import FORMATS, Dice, tuples, width
from ptxc.conformance.probes import Probe, dtype_of, from_bits, pack, unwritten
from ptxc.ptx.forms import all_forms

FAMILIES = (
    *("integer", "carry", "logic", "bit_fields", "compare"),
    *("floating", "half", "approximate", "conversions", "narrow_floats"),
)
# These must keep every bit of a NaN.
COPIES = ("mov", "selp", "slct")
# The operands that are shift counts, bit positions or lengths.
COUNTS = {"shl": [1], "shr": [1], "shf": [2], "bfe": [1, 2], "bfi": [2, 3], "szext": [1], "bmsk": [0, 1], "fns": [1, 2]}
# Compilers have special cases for these constants.
CONSTANTS = {
    "div": (1, -1, 2, 3, 7, -10, 64, -(2**15)),
    "rem": (1, -1, 2, 3, 7, -10, 64, -(2**15)),
    "shl": (0, 1, 15, 16, 31, 32, 63, 64, 300),
    "shr": (0, 1, 15, 16, 31, 32, 63, 64, 300),
    "shf": (0, 7, 32, 45),
    "prmt": (0x3210, 0x0123, 0x5410, 0x7632, 0x8888, 0xBA98, 0xF4D1, 0x1234_6420),
}
# The bits that stand for a type with no operands of its own.
STORED_AS = {"tf32": "f32"}


def cases():
    for family in FAMILIES:
        forms = [form for form in all_forms() if form.family == family]
        probes = [probe for form in forms for probe in probes_for(form)]
        yield from pack(family, sorted(probes, key=lambda probe: (probe.group, probe.target, probe.threads)), size=40)
    moves = [form for form in all_forms() if form.opcode == "mov"]
    probes = [probe for form in moves for probe in probes_for(form)]
    yield from pack("movement", sorted(probes, key=lambda probe: (probe.group, probe.threads)), size=40)


def probes_for(form):
    if form.opcode == "lop3":
        yield from truth_tables(form)
        return
    for spelling in paired_spellings(form) if form.family == "compare" else every_spelling(form):
        yield probe(spelling)
        if "ftz" in spelling.modifiers and form.family == "floating":
            yield beside_unflushed(probe(spelling))
        if form.family == "carry":
            yield probe(spelling, mixed_chain=True)
    for spelling in covering_spellings(form):
        yield from variants(spelling)


def truth_tables(form):
    for spelling in every_spelling(form):
        for table in range(0, 256, 1 if spelling.text == "lop3.b32" else 51):
            yield probe(spelling, literal=table)


def variants(spelling):
    m, dice = spelling.modifiers, Dice(spelling.text)
    results, sources = spelling.form.operand_specs(m)
    columns = operand_columns(m, sources)
    if "ftz" in m and "f32" in m.values() and spelling.form.family != "floating":
        yield beside_unflushed(probe(spelling))
    if any(register_type(m, spec, wide=True) != register_type(m, spec) for spec in (*results, *sources)):
        yield probe(spelling, wide=True)
    if any(spec.elements for spec in sources):
        return
    if m["opcode"] in ("bfe", "bfi"):  # a constant position or length must fit a byte
        columns[-2:] = ([value % 256 for value in column] for column in columns[-2:])
    rows = [dice.between(0, len(columns[0]) // 2), dice.between(len(columns[0]) // 2, len(columns[0]) - 1)]
    for row in dict.fromkeys(tuple(column[row] for column in columns) for row in rows):
        yield probe(spelling, constants=dict(enumerate(row)))
    values = [index for index, spec in enumerate(sources) if spec.type.kind != "pred"]
    if len(values) > 1:
        last, is_integer = values[-1], sources[values[-1]].type.kind != "f"
        special = CONSTANTS.get(m["opcode"]) if is_integer else None
        for value in special or dict.fromkeys(columns[last][row] for row in rows):
            yield probe(spelling, constants={last: value % 2 ** sources[last].type.bits})


def beside_unflushed(plain):
    """A kernel that flushes everywhere may switch the hardware's mode. One instruction that does not forbids it."""
    tiny = np.arange(1, plain.threads + 1, dtype=np.uint32).view(np.float32)
    doubled = Output(unwritten(plain.threads, np.uint32), reference=2 * tiny.view(np.uint32))
    return dataclasses.replace(
        plain,
        name=f"{plain.name} (mixed modes)",
        code=f"{plain.code}\nadd.rn.f32 %doubled, %tiny, %tiny;",
        inputs={**plain.inputs, "tiny": ("f32", tiny)},
        results={**plain.results, "doubled": ("f32", doubled)},
        group="mixed modes",
    )


def stored_type(spec):
    name = STORED_AS.get(spec.type.name, spec.type.name)
    is_known = name == "pred" or name.removesuffix("x2") in FORMATS or name[0] in "us" or name[1:].isdigit()
    return name if is_known and not name.startswith("ue") else f"b{spec.type.bits}"


def operand_columns(m, sources):
    """For each source, its bits in each thread."""
    opcode = m["opcode"]
    types = ["count" if i in COUNTS.get(opcode, ()) else stored_type(spec) for i, spec in enumerate(sources)]
    rounds = types[0].removesuffix("x2") in FORMATS and opcode in semantics.FUNCTIONS
    threads = 512 if opcode == "cvt" else 1024 if rounds else 256
    columns = tuples(types, threads)
    if narrow.is_small(sources[0].type.name):
        columns = [narrow.every_code(sources[0].type.name)]
    if opcode == "fns":  # the base must be a bit position, and the offset may be negative
        columns[1] = [base % 32 for base in columns[1]]
        columns[2] = [(offset % 24 - 12) % 2**32 for offset in columns[2]]
    return columns


def register_type(m, spec, wide=False):
    if spec.type.name in ("pred", "f32", "f64"):
        return spec.type.name
    if "bf16" in m.values():  # with it, `cvt` takes no wider register
        return f"b{spec.type.bits}"
    if wide and spec.wider and spec.type.kind in "us":
        return "b64"
    return f"b{max(spec.type.bits, 16) if spec.type.kind in 'us' else spec.type.bits}"


@functools.cache
def register_bytes(column, bits, register, count):
    """What a register is loaded with. Bits beyond the type's are junk, which the instruction must ignore."""
    size = max(1, width(register) // 8)
    junk = Dice(register).bits(128) >> bits << bits if bits > 1 else 0
    rows = [column[(row + 37 * element) % len(column)] for row in range(len(column)) for element in range(count)]
    return np.frombuffer(b"".join(((value | junk) % 256**size).to_bytes(size, "little") for value in rows), np.uint8)


@functools.cache
def typed(column, type):
    """With a last axis for the halves of a pair."""
    if type in ("pred", "b128"):
        return None
    return from_bits(column, width(type)).view(dtype_of(type)).reshape(len(column), -1)


def constant(m, name, spec, value):
    """The statements that set an operand up, and the operand."""
    if spec.type.name in ("f32", "f64"):
        return "", f"0f{value:08X}" if spec.type.bits == 32 else f"0d{value:016X}"
    if spec.type.kind == "pred":
        return f".reg .pred %{name}; setp.ne.u32 %{name}, {value}, 0;\n", f"%{name}"
    if spec.type.name[1:].isdigit() and spec.type.kind != "f" and 16 <= spec.type.bits <= 64 and "rs" not in m:
        return "", f"{value:#x}"
    register = register_type(m, spec)
    if register == "b8":
        return f".reg .b8 %{name}; cvt.u8.u32 %{name}, {value};\n", f"%{name}"
    halves = f"{{{value % 2**64:#x}, {value >> 64:#x}}}" if register == "b128" else f"{value:#x}"
    return f".reg .{register} %{name}; mov.{register} %{name}, {halves};\n", f"%{name}"


def probe(spelling, *, constants=None, literal=None, wide=False, mixed_chain=False):
    m, constants = spelling.modifiers, constants or {}
    results, sources = spelling.form.operand_specs(m)
    columns = operand_columns(m, [spec for spec in sources if spec.kind != "literal"])
    threads = 1 if len(constants) == len(columns) else 32 if literal is not None else len(columns[0])
    negates = Dice(spelling.text).bits(1)
    setup, written, inputs, operands, remaining = "", [], {}, [], iter(columns)
    for index, (spec, name) in enumerate(zip(sources, "abcxy", strict=False)):
        if spec.kind == "literal":
            written.append(f"{literal:#x}")
            continue
        column = tuple(next(remaining)[-threads:])
        if index in constants:
            column = (constants[index],) * threads
            statements, operand = constant(m, name, spec, constants[index])
            setup += statements
        else:
            register, operand = register_type(m, spec, wide), f"%{name}"
            inputs[name] = register, register_bytes(column, spec.type.bits, register, spec.elements or 1)
        written.append(f"!{operand}" if spec.kind == "predicate" and negates else operand)
        operands.append(typed(column, stored_type(spec)))
    outputs = {"d": result(m, results[0], operands, threads, wide)}
    if results[0].second:
        outputs["p"] = "pred", Output(unwritten(threads, np.uint8))
    code = f"{setup}{spelling.text} {'|'.join(f'%{name}' for name in outputs)}, {', '.join(written)};"
    if spelling.form.family == "carry":
        code = in_carry_chain(code, m["opcode"].startswith("sub") != mixed_chain)
        inputs["flag"] = "b32", Dice("flag").array(threads, np.uint32) % 2
        outputs["carry"] = "b32", Output(unwritten(threads, np.uint32))
    notes = [f"{'abcxy'[index]}={value:#x}" for index, value in constants.items()]
    notes += [] if literal is None else [f"{literal:#04x}"]
    notes += ["wide"] * wide + ["mixed chain"] * mixed_chain
    notes += ["3 operands"] * (m["opcode"] in ("min", "max") and len(sources) == 3)
    name = spelling.text + (f" ({' '.join(notes)})" if notes else "")
    target, group = semantics.target_for(m, len(sources)), "ftz" if "ftz" in m else ""
    return Probe(name, code, inputs, outputs, threads=threads, target=target, group=group)


def result(m, spec, operands, threads, wide):
    register, type = register_type(m, spec, wide), stored_type(spec)
    size = max(1, width(register) // 8) * (spec.elements or 1)
    if m["opcode"] in COPIES or type == "pred" or width(register) != spec.type.bits:
        type = f"b{min(64, max(8, width(register)))}"
    initial = unwritten((threads, size // dtype_of(type).itemsize), dtype_of(type))
    expectations = narrow.expectations if narrow.has_reference(m) else semantics.expectations
    return register, Output(initial, **expectations(m, operands, initial.dtype))


def in_carry_chain(code, subtracts):
    """Between an instruction that sets the flag and one that reads it."""
    opcode, addend = ("sub", 1) if subtracts else ("add", -1)
    return f"{opcode}.cc.u32 %carry, %flag, {addend};\n{code}\n{opcode}c.u32 %carry, 0, 0;"
