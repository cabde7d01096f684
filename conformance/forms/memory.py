"""Loads and stores in every state space, parameters, fences and cache hints."""

import numpy as np
from _places import THREADS, in_place, places_for, with_policy

from ptxc import Case, Output
from ptxc.conformance.coverage import covering_spellings, every_spelling, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

TABLE = Dice("constants").array((THREADS, 32), np.uint8)


def cases():
    accesses = [form for form in forms_of("ld", "ldu", "st") if not form.raw]
    spellings = {one.text: one for form in accesses for one in access_spellings(form)}.values()
    probes = [access(spelling, place) for spelling in spellings for place in places_of(spelling.modifiers)]
    yield from pack("memory", sorted(probes, key=lambda probe: probe.target), size=12)
    parameters = [one for form in forms_of("ld", "st") if form.raw for one in covering_spellings(form, "V", "T")]
    fitting = [one for one in parameters if size_of(one.modifiers) <= 16]
    yield kernel_parameters([one for one in fitting if one.form.opcode == "ld" and "func" not in one.text])
    yield from pack("memory", [through_call(one) for one in fitting if "entry" not in one.text], size=12)
    yield from pack("memory", [fence(one) for form in forms_of("fence", "membar") for one in plain_spellings(form)])
    advice = forms_of("prefetch", "prefetchu", "applypriority", "discard", "createpolicy")
    yield from pack("memory", [cache_advice(one) for form in advice for one in every_spelling(form)], size=32)


def access_spellings(form):
    """Hints multiply the spellings by thousands. Sizes, types, spaces and orderings are crossed, and hints covered."""
    for crossed in (("V", "T"), ("SPACE", "T"), ("SPACE", "ORDER", "SCOPE"), ("SPACE", "V"), ("ORDER", "T")):
        yield from covering_spellings(form, *crossed)


def plain_spellings(form):
    return [] if form.operands or form.family != "memory" else every_spelling(form)


def count_of(m):
    return int(m.get("V", "v1")[1:])


def size_of(m):
    return count_of(m) * m.type().bits // 8


def places_of(m):
    return ["generic global"] if "SPACE" not in m and (size_of(m) > 16 or m["opcode"] == "ldu") else places_for(m)


def register_for(spelling):
    """An integer may use a wider register, and about half of them do."""
    m = spelling.modifiers
    if m.type().kind == "f":
        return m["T"]
    widths = [bits for bits in (16, 32, 64, 128) if m.type().bits <= bits <= max(64, m.type().bits)]
    return f"b{widths[0] if 'V' in m else Dice(spelling.text).choice([widths[0], *widths])}"


def loaded(m, data, register):
    """The registers' contents after loading these bytes."""
    if m["T"] == "b128":
        return np.ascontiguousarray(data).view(np.uint64)
    elements = np.ascontiguousarray(data).view(f"{'i' if m.type().signed else 'u'}{m.type().bits // 8}")
    return elements.astype(f"u{int(register[1:]) // 8}")


def stored(m, registers):
    """The bytes that storing these registers writes."""
    elements = registers.reshape(len(registers), count_of(m), -1)
    return elements[:, :, : m.type().bits // 8].reshape(len(registers), -1)


def expecting(reference):
    return Output(unwritten(reference.shape, reference.dtype), reference=reference)


def access(spelling, place):
    """The access is to the second part of the thread's slot. The bytes around it must stay as they are."""
    m, register = spelling.modifiers, register_for(spelling)
    size = size_of(m)
    slot = max(16, 2 * size)
    data = Dice("slots").array((THREADS, slot), np.uint8)
    name = spelling.text + ("" if "SPACE" in m else f" ({place})")
    is_newest = (m.get("ORDER"), place) == ("volatile", "local")
    options = {"threads": THREADS, "target": "sm_100f" if is_newest else "sm_100a" if size > 16 else "sm_90"}
    if m["opcode"] == "st":
        values = Dice("values").array((THREADS, count_of(m) * int(register[1:]) // 8), np.uint8)
        after = data.copy()
        after[:, size : 2 * size] = stored(m, values)
        code = in_place(place, slot, with_policy(m, f"{spelling.text} [%at+{size}], %b"), writes=True)
        return Probe(name, code, {"b": (register, values)}, memory={"m": Output(data, reference=after)}, **options)
    load = with_policy(m, f"{spelling.text} %d, [%at+{size}]")
    if place == "const":
        data, code = TABLE, f".reg .b64 %at; mov.u64 %at, table; mad.wide.u32 %at, %t, 32, %at;\n{load}"
        options["declarations"] = f".const .align 16 .b8 table[{TABLE.size}] = {{{', '.join(map(str, TABLE.flat))}}};"
    elif m["opcode"] == "ldu":  # every thread must give the same address
        data, code = data[[0] * THREADS], f".reg .b64 %at; mov.u64 %at, %m;\n{load}"
    else:
        code = in_place(place, slot, load, writes=False)
    results = {"d": (register, expecting(loaded(m, data[:, size : 2 * size], register)))}
    return Probe(name, code, results=results, memory={"m": data}, **options)


def kernel_parameters(spellings):
    """Fields of a struct that follows a byte, so that its alignment matters too."""
    fields = Dice("fields").array((1, 32), np.uint8)
    parameters, lines, outputs = [".param .u8 first", ".param .align 16 .b8 fields[32]"], [], []
    for index, spelling in enumerate(spellings):
        m, register = spelling.modifiers, register_for(spelling)
        size, names = size_of(m), [f"%v{element}" for element in range(count_of(m))]
        operand = names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"
        parameters.append(f".param .u64 out{index}")
        lines += [f"{{ .reg .{register} %v<{len(names)}>; .reg .b64 %at; ld.param.u64 %at, [out{index}];"]
        lines += [f"{spelling.text} {operand}, [fields+{size}];"]
        lines += [f"st.global.{register} [%at+{i * int(register[1:]) // 8}], {v};" for i, v in enumerate(names)] + ["}"]
        reference = loaded(m, fields[:, size : 2 * size], register)
        outputs.append(Output(unwritten(reference.shape, reference.dtype), reference=reference, name=spelling.text))
    header = f".version 8.8\n.target sm_90\n.address_size 64\n.visible .entry parameters({', '.join(parameters)})"
    text = "\n".join([header, "{", *lines, "ret;", "}"])
    return Case(name="memory/ld.param", text=text, grid=1, block=1, args=[b"\x07", fields.tobytes(), *outputs])


def through_call(spelling):
    """A function reads its argument, or writes its result, with the spelling. The caller uses plain words."""
    m, register = spelling.modifiers, register_for(spelling)
    if (m["opcode"], register) == ("st", "b128"):
        return wide_argument(spelling)
    size, count, bytes_each = size_of(m), count_of(m), int(register[1:]) // 8
    function = "f_" + spelling.text.replace(".", "_").replace(":", "_")
    values = "%v0" if count == 1 else f"{{{', '.join(f'%v{index}' for index in range(count))}}}"
    given = Dice("arguments").array((THREADS, 32), np.uint8)
    if m["opcode"] == "ld":
        body = [f"{spelling.text} {values}, [given+{size}];"]
        body += [f"st.param.{register} [taken+{index * bytes_each}], %v{index};" for index in range(count)]
        expected = loaded(m, given[:, size : 2 * size], register).view(np.uint8)
    else:
        body = [f"ld.param.{register} %v{index}, [given+{index * bytes_each}];" for index in range(count)]
        body += [f"{spelling.text} [taken], {values};"]
        expected = stored(m, given[:, : count * bytes_each])
    signature = f".func (.param .align 16 .b8 taken[32]) {function}(.param .align 16 .b8 given[32])"
    declarations = "\n".join([signature, f"{{ .reg .{register} %v<{count}>;", *body, "ret; }"])
    part = min(8, expected.shape[1])
    code = [".param .align 16 .b8 argument[32]; .param .align 16 .b8 answer[32];"]
    code += [f"st.param.b64 [argument+{8 * index}], %a{index};" for index in range(4)]
    code += [f"call.uni (answer), {function}, (argument);"]
    code += [f"ld.param.b{8 * part} %d{index}, [answer+{part * index}];" for index in range(expected.shape[1] // part)]
    results = {"d": (f"b{8 * part}", expecting(expected.copy()))}
    name = f"{spelling.text} (in a call)"
    return Probe(name, "\n".join(code), {"a": ("b64", given)}, results, declarations=declarations, threads=THREADS)


def wide_argument(spelling):
    """Here the caller uses the spelling, because NVIDIA's compiler loses the upper half of a `.b128` result."""
    function, given = (
        "f_" + spelling.text.replace(".", "_").replace(":", "_"),
        Dice("wide").array((THREADS, 2), np.uint64),
    )
    declarations = f""".func (.param .b64 taken) {function}(.param .align 16 .b8 given[16])
        {{ .reg .b64 %v<2>; ld.param.v2.b64 {{%v0, %v1}}, [given];
           sub.u64 %v0, %v0, %v1; st.param.b64 [taken], %v0; ret; }}"""
    code = f""".param .align 16 .b8 argument[16]; .param .b64 answer;
        {spelling.text} [argument], %a; call.uni (answer), {function}, (argument); ld.param.b64 %d, [answer];"""
    results, name = {"d": ("b64", expecting(given[:, 0] - given[:, 1]))}, f"{spelling.text} (in a call)"
    return Probe(name, code, {"a": ("b128", given)}, results, declarations=declarations, threads=THREADS)


def fence(spelling):
    """What a fence orders shows in whole kernels, such as `kernels/last_block_done`. Here it must lose no store."""
    values = Dice("values").array(THREADS, np.uint32)
    code = f"""
        .reg .b64 %at; .reg .b32 %other;
        mad.wide.u32 %at, %t, 4, %m; st.global.u32 [%at], %a;
        {spelling.text};
        bar.sync 0;
        sub.u32 %other, {THREADS - 1}, %t; mad.wide.u32 %at, %other, 4, %m; ld.global.u32 %d, [%at];
    """
    memory, results = {"m": expecting(values)}, {"d": ("b32", expecting(values[::-1].copy()))}
    return Probe(spelling.text, code, {"a": ("b32", values)}, results, memory, threads=THREADS)


def cache_advice(spelling):
    """Advice changes no value. Only `discard` may, so there the word is written afterwards."""
    m, values = spelling.modifiers, Dice("values").array(4, np.uint32)
    store, load = "st.global.u32 [%at], %a;", "ld.global.u32 %d, [%at];"
    if m["opcode"] == "createpolicy":
        source = "[%at], 128, 256" if "range" in m else "%property" if "cvt" in m else "0.25"
        advice = ".reg .b64 %policy, %property; createpolicy.fractional.L2::evict_first.b64 %property;\n"
        advice += f"{spelling.text} %policy, {source};"
        load = "ld.global.L2::cache_hint.u32 %d, [%at], %policy;"
    elif m.get("SPACE") == "local":
        advice = f".local .align 4 .b8 frame[4]; {spelling.text} [frame];"
    else:
        advice = f"{spelling.text} [%at]{', 128' if m['opcode'] in ('applypriority', 'discard') else ''};"
    steps = (advice, store) if m["opcode"] == "discard" else (store, advice)
    code = "\n".join([".reg .b64 %at; mad.wide.u32 %at, %t, 128, %m;", *steps, load])
    lines = Output(np.zeros((len(values), 128), np.uint8), mask=False)
    return Probe(
        spelling.text, code, {"a": ("b32", values)}, {"d": ("b32", expecting(values))}, {"m": lines}, threads=4
    )
