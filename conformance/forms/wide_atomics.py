"""128-bit atomics: each thread on a cell of its own, then the threads of two warps or blocks on two cells."""

import numpy as np
from _places import THREADS, in_place, places_for, with_policy

from ptxc import Output
from ptxc.conformance.coverage import covering_spellings, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

CROWD = 40  # more than a warp, and no more: each retry waits its turn at a lock, which is slow to simulate


def cases():
    forms = [form for form in forms_of("atom") if form.choices["T"] == "b128"]
    spellings = [one for form in forms for one in covering_spellings(form, "SPACE")]
    yield from pack("wide_atomics", [alone(one, place) for one in spellings for place in places_for(one.modifiers)], 6)
    yield from pack("wide_atomics", [counted("global"), counted("shared"), passed_on()], size=1)


def alone(spelling, place):
    m = spelling.modifiers
    cells, new = (Dice(name).array((THREADS, 2), np.uint64) for name in ("cells", "new"))
    inputs, operands, final = {"c": ("b128", new)}, "%c", new
    if m["OP"] == "cas":  # either half may differ alone
        differs = np.arange(THREADS)[:, None] % 3 == [1, 2]
        inputs["b"], operands = ("b128", cells ^ differs), "%b, %c"
        final = np.where(differs.any(axis=1, keepdims=True), cells, new)
    code = in_place(place, 16, with_policy(m, f"{spelling.text} %d, [%at], {operands}"), writes=True)
    results = {"d": ("b128", Output(unwritten(cells.shape, np.uint64), reference=cells))}
    name = spelling.text + ("" if "SPACE" in m else f" ({place})")
    return Probe(name, code, inputs, results, {"m": Output(cells, reference=final)}, threads=THREADS)


def counted(space):
    """Each thread adds 1 to a cell's lower half and its index to the upper one."""
    adding = f"""mov.b128 %old, {{%low, %high}};
        again: mov.b64 %seenlow, %low; mov.b64 %seenhigh, %high;
        add.u64 %low, %low, 1; mad.wide.u32 %high, %t, 1, %high; mov.b128 %new, {{%low, %high}};
        atom.{space}.cas.b128 %old, [%at], %old, %new; mov.b128 {{%low, %high}}, %old;
        setp.ne.u64 %p, %low, %seenlow; setp.ne.or.u64 %p, %high, %seenhigh, %p; @%p bra again;"""
    if space == "shared":
        adding = f""".shared .align 16 .b8 cells[32]; mov.u64 %at, cells; mad.wide.u32 %at, %cell, 16, %at;
            setp.lt.u32 %first, %t, 2; @%first st.shared.v2.u64 [%at], {{%low, %high}}; bar.sync 0;
            {adding}
            bar.sync 0; @%first ld.shared.b128 %old, [%at]; @%first st.global.b128 [%home], %old;"""
    code = f""".reg .b128 %old, %new; .reg .b64 %at, %home, %low, %high, %seenlow, %seenhigh; .reg .b32 %cell;
        .reg .pred %p, %first; and.b32 %cell, %t, 1; mad.wide.u32 %home, %cell, 16, %m; mov.u64 %at, %home;
        mov.b64 %low, 0; mov.b64 %high, 0; {adding}"""
    final = [[CROWD // 2, sum(range(cell, CROWD, 2))] for cell in (0, 1)]
    memory = {"m": Output(np.zeros((2, 2), np.uint64), reference=final)}
    block = CROWD if space == "shared" else CROWD // 2
    return Probe(f"atom.{space}.cas.b128 (contended)", code, memory=memory, threads=CROWD, block=block)


def passed_on():
    """Every value but the last is taken out once, whole. Thread `t` brings t + 1 and its complement."""
    code = """.reg .b128 %old, %new; .reg .b64 %low, %high; .reg .pred %whole;
        mad.wide.u32 %low, %t, 1, 1; not.b64 %high, %low; mov.b128 %new, {%low, %high};
        atom.exch.b128 %old, [%m], %new; mov.b128 {%low, %high}, %old; not.b64 %high, %high;
        setp.eq.u64 %whole, %low, %high; @%whole red.global.add.u64 [%sum], %low;
        bar.sync 0; setp.eq.u32 %whole, %t, 0;
        @%whole ld.relaxed.gpu.b128 %old, [%m]; @%whole st.relaxed.gpu.b128 [%m], %new;
        mov.b128 {%low, %high}, %old; @%whole red.global.add.u64 [%sum], %low;"""
    memory = {
        "m": Output(np.array([0, 2**64 - 1], np.uint64), reference=np.array([1, 2**64 - 2], np.uint64)),
        "sum": Output(np.zeros(1, np.uint64), reference=CROWD * (CROWD + 1) // 2),
    }
    return Probe("atom.exch.b128 (contended)", code, memory=memory, threads=CROWD)
