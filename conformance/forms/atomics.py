"""`atom` and `red`: each thread on a cell of its own with edge operands, then many threads on a few cells."""

import numpy as np
from _places import THREADS, in_place, places_for, with_policy

from ptxc import Output
from ptxc.conformance.coverage import covering_spellings, forms_of
from ptxc.conformance.operands import Dice, tuples
from ptxc.conformance.probes import Probe, dtype_of, from_bits, pack, unwritten

CROWD, CELLS = 192, 8
COMBINE = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor, "min": np.minimum, "max": np.maximum}


def cases():
    forms = [form for form in forms_of("atom", "red") if form.choices["T"] != "b128"]
    spellings = [one for form in forms for one in covering_spellings(form, "OP", "T", "SPACE")]
    alone = [uncontended(one, place) for one in spellings for place in places_for(one.modifiers)]
    yield from pack("atomics", alone, size=12)
    crowded = [one for one in spellings if "V" not in one.modifiers and one.modifiers.get("SPACE") != "shared::cta"]
    yield from pack("atomics", [contended(one) for one in crowded], size=12)


def register_type(m):
    return m["T"] if m["T"] in ("f32", "f64") else f"b{m.type().bits}"


def uncontended(spelling, place):
    m = spelling.modifiers
    count, dtype, register = int(m.get("V", "v1")[1:]), dtype_of(m["T"]), register_type(m)
    size = count * m.type().bits // 8
    columns = tuples([m["T"]] * 3, max(128, THREADS * count))
    cells, operands, new = (from_bits(column, m.type().bits)[:: len(column) // (THREADS * count)] for column in columns)
    slots = Dice("slots").array((THREADS, max(16, 2 * size)), np.uint8)
    slots[:, size : 2 * size] = cells.copy().view(np.uint8).reshape(THREADS, size)
    inputs, written = {"b": (register, operands)}, f"[%at+{size}], %b"
    if m["OP"] == "cas":
        inputs = {"b": (register, np.where(np.arange(THREADS) % 3, cells, operands)), "c": (register, new)}
        written += ", %c"
    results = {}
    if m["opcode"] == "atom":
        results["d"] = register, Output(unwritten(cells.shape, cells.dtype), reference=cells)
        written = f"%d, {written}"
    code = in_place(place, slots.shape[1], with_policy(m, f"{spelling.text} {written}"), writes=True)
    name = spelling.text + ("" if "SPACE" in m else f" ({place})")
    return Probe(name, code, inputs, results, {"m": Output(slots.view(dtype))}, threads=THREADS)


def contended(spelling):
    """The operands make the final cells independent of the order in which the threads come."""
    m = spelling.modifiers
    start, operands, final = crowd_operands(m["OP"], m["T"])
    size, register, word = m.type().bits // 8, register_type(m), f"b{m.type().bits}"
    statement = with_policy(m, f"{spelling.text} {'%old, ' * (m['opcode'] == 'atom')}[%at], %b")
    if m["OP"] == "cas":  # an addition, which starts again until no other thread has come between
        statement = f"""mov.{word} %old, 0;
            again: mov.{word} %seen, %old; add.u{8 * size} %sum, %seen, %b;
            {spelling.text} %old, [%at], %seen, %sum;
            setp.ne.{word} %first, %old, %seen; @%first bra again;"""
    in_shared = m.get("SPACE") == "shared" or ("SPACE" not in m and "L2::cache_hint" not in m)
    code = f"""
        .reg .b64 %at, %home, %copy; .reg .b32 %cell; .reg .pred %first;
        .reg .{register} %old; .reg .{word} %seen, %sum;
        and.b32 %cell, %t, {CELLS - 1}; mad.wide.u32 %home, %cell, {size}, %m;
    """
    if in_shared:
        code += f""".shared .align 8 .b8 cells[{CELLS * size}];
            mov.u64 %copy, cells; mad.wide.u32 %copy, %cell, {size}, %copy;
            setp.lt.u32 %first, %t, {CELLS};
            @%first ld.global.{word} %seen, [%home]; @%first st.shared.{word} [%copy], %seen;
            bar.sync 0;
            {"mov.u64" if "SPACE" in m else "cvta.shared.u64"} %at, %copy;
            {statement}
            bar.sync 0;
            setp.lt.u32 %first, %t, {CELLS};
            @%first ld.shared.{word} %seen, [%copy]; @%first st.global.{word} [%home], %seen;"""
    else:
        code += f"mov.u64 %at, %home;\n{statement}"
    memory = {"m": Output(start, reference=final)}
    return Probe(f"{spelling.text} (contended)", code, {"b": (register, operands)}, memory=memory, threads=CROWD)


def crowd_operands(operation, type):
    """The cells before, each thread's operand, and the cells after. Thread `t` works on cell `t % CELLS`."""
    dtype, dice = dtype_of(type), Dice(operation, type)
    shape = (CROWD // CELLS, CELLS * (2 if type.endswith("x2") else 1))
    start, operands = dice.array(shape[1], dtype), dice.array(shape, dtype)
    if "f" in type:  # small integers add exactly, even in bf16
        start, operands = ((dice.array(size, np.uint8) % 8).astype(dtype) for size in (shape[1], shape))
    if operation in ("inc", "dec", "exch"):
        start, operands = start % 10, np.full(shape, 10, dtype)
        steps = {"inc": shape[0], "dec": -shape[0]}.get(operation)
        return start, operands, operands[0] if steps is None else (start.astype(int) + steps) % 11
    if operation in ("and", "or"):  # one bit each, or the cells would only ever end as all zeros or all ones
        operands = dtype.type(1) << operands % (8 * dtype.itemsize)
        operands = ~operands if operation == "and" else operands
    return start, operands, COMBINE.get(operation, np.add).reduce(np.vstack([start, operands]), dtype=dtype)
