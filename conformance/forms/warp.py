"""Shuffles, votes, matches and reductions, with every thread taking part and with only some.

Five warps make an odd number, so on a 64-wide wave the last has no partner.
"""

import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import every_spelling, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 160
THREAD = np.arange(THREADS)
LANE, WARP = THREAD % 32, THREAD // 32
EVERYONE = np.full(THREADS, 2**32 - 1)
SCATTERED = Dice("members").array(THREADS // 32, np.uint32)[WARP].astype(np.int64)
# Each thread's member mask, which is zero if it branches around, and the width of the groups that are whole.
SITUATIONS = {
    "whole warps": (EVERYONE, 32),
    "odd warps": (EVERYONE * (WARP % 2), 32),
    "halves": (0xFFFF << (LANE & 16), 16),
    "some tiles": ((0xFF << (LANE & 24)) * ((THREAD // 8) % 3 > 0), 8),
    "scattered": (SCATTERED * (SCATTERED >> LANE & 1), 1),
}


def cases():
    spellings = [one for form in forms_of("shfl", "vote", "match", "redux", "elect") for one in every_spelling(form)]
    probes = []
    for spelling in spellings:
        is_old = "sync" not in spelling.modifiers
        for situation in ("whole warps", "odd warps") if is_old else SITUATIONS:
            probes += BUILDERS[spelling.form.opcode](spelling, situation)
    probes += [active_mask(situation) for situation in ("whole warps", "odd warps", "scattered")]
    probes += [warp_barrier(situation) for situation in SITUATIONS]
    yield from pack("warp", sorted(probes, key=lambda probe: probe.target), size=20)


def probe(name, situation, statement, inputs, results, target="sm_90"):
    """`results` gives the reference of each result. Threads that stay out keep zero."""
    members = SITUATIONS[situation][0]
    outputs, cleared = {}, ""
    for register, reference in results.items():
        is_predicate = reference.dtype == bool
        initial = unwritten(THREADS, np.uint8 if is_predicate else np.uint32)
        outputs[register] = "pred" if is_predicate else "b32", Output(initial, reference=reference * (members != 0))
        cleared += f"setp.ne.u32 %{register}, 0, 0; " if is_predicate else f"mov.b32 %{register}, 0; "
    if situation == "whole warps":
        code = statement.replace("%members", "0xffffffff")
    else:
        inputs = {**inputs, "members": ("b32", members.astype(np.uint32))}
        code = f".reg .pred %out; {cleared}setp.eq.u32 %out, %members, 0; @%out bra skip;\n{statement}\nskip:"
    return Probe(f"{name} ({situation})", code, inputs, outputs, threads=THREADS, target=target)


def statement_for(spelling, operands):
    """With the target to use, as PTX has dropped the forms without `.sync`."""
    if "sync" in spelling.modifiers:
        return f"{spelling.text} {operands}, %members;", "sm_90"
    return f"{spelling.text} {operands};", "sm_60"


def peers(situation):
    """For each thread, the threads that its mask names; itself, if it stays out."""
    members = SITUATIONS[situation][0]
    named = [[t - t % 32 + lane for lane in range(32) if members[t] >> lane & 1] for t in range(THREADS)]
    return [np.array(threads or [t]) for t, threads in enumerate(named)]


def lane_bits(threads):
    return sum(1 << int(thread) % 32 for thread in threads)


def shuffles(spelling, situation):
    mode, widest = spelling.modifiers["MODE"], SITUATIONS[situation][1]
    values, dice = Dice("values").array(THREADS, np.uint32), Dice(spelling.text, situation)

    def shuffle(label, b, c, operands, inputs):
        source, in_range = shuffle_source(mode, b, c)
        statement, target = statement_for(spelling, f"%d|%p, %a, {operands}")
        inputs = {"a": ("b32", values), **{name: ("b32", data.astype(np.uint32)) for name, data in inputs.items()}}
        results = {"d": values[WARP * 32 + source], "p": in_range}
        return probe(f"{spelling.text} {label}", situation, statement, inputs, results, target)

    for width in (width for width in (2, 4, 8, 16, 32) if width <= widest):
        c = (32 - width) << 8 | (0 if mode == "up" else 31)
        b = dice.array(THREADS, np.uint8) % width
        yield shuffle(f"width {width}", b.astype(int), c, f"%b, {c:#x}", {"b": b})
        # AMD has faster ways to do some constant patterns.
        if "sync" in spelling.modifiers and (situation == "whole warps" or width == widest):
            for step in (step for step in (0, 1, 2, 3, 4, 7, 8, 15, 16, 31) if step < width):
                yield shuffle(f"width {width} by {step}", step, c, f"{step}, {c:#x}", {})
    if widest == 32:
        b, c = dice.array(THREADS, np.uint32), dice.array(THREADS, np.uint32) & 0x1F1F
        yield shuffle("any operands", b.astype(np.int64), c.astype(np.int64), "%b, %c", {"b": b, "c": c})


def shuffle_source(mode, b, c):
    """The lane that each thread reads, and whether that was in range, as the manual computes them."""
    b, clamp, segment = b & 31, c & 31, c >> 8 & 31
    last = LANE & segment | clamp & ~segment
    source = {"up": LANE - b, "down": LANE + b, "bfly": LANE ^ b, "idx": LANE & segment | b & ~segment}[mode]
    in_range = source >= last if mode == "up" else source <= last
    return np.where(in_range, source, LANE), in_range


def mostly_equal(dtype):
    """Warps 0 and 1 each agree, warp 2 agrees within each tile, and the rest are mixed."""
    pool = Dice("pool").array(4, dtype)
    pool[1] = pool[0] ^ dtype(1) << dtype(8 * pool.itemsize - 1)  # these differ only in the top bit
    choice = np.select([WARP < 2, WARP == 2], [WARP, LANE // 8], Dice("choice").array(THREADS, np.uint8) % 4)
    return pool[choice], choice


def votes(spelling, situation):
    mode, given = spelling.modifiers["MODE"], mostly_equal(np.uint32)[1] % 2 == 1
    for sign, said in (("", given), ("!", ~given)):
        tally = {
            "all": lambda threads, said=said: said[threads].all(),
            "any": lambda threads, said=said: said[threads].any(),
            "uni": lambda threads, said=said: len(set(said[threads])) == 1,
            "ballot": lambda threads, said=said: lane_bits(threads[said[threads]]),
        }[mode]
        statement, target = statement_for(spelling, f"%d, {sign}%a")
        results = {"d": np.array([tally(threads) for threads in peers(situation)])}
        yield probe(f"{spelling.text} {sign}p", situation, statement, {"a": ("pred", given)}, results, target)


def matches(spelling, situation):
    type = spelling.modifiers["T"]
    values, groups = mostly_equal(np.uint32 if type == "b32" else np.uint64)[0], peers(situation)
    equal = np.array([lane_bits(threads[values[threads] == values[t]]) for t, threads in enumerate(groups)])
    results = {"d": equal}
    if "all" in spelling.modifiers:
        agreed = equal == [lane_bits(threads) for threads in groups]
        results = {"d": equal * agreed, "p": agreed}
    statement, _ = statement_for(spelling, f"{'|'.join(f'%{name}' for name in results)}, %a")
    yield probe(spelling.text, situation, statement, {"a": (type, values)}, results)


def reductions(spelling, situation):
    operation, dice = spelling.modifiers["OP"], Dice(spelling.text)
    if "f32" in spelling.modifiers:
        yield float_reduction(spelling, situation)
        return
    values = dice.array(THREADS, np.int32 if spelling.modifiers["T"] == "s32" else np.uint32)
    if operation in ("and", "or"):
        values = np.uint32(1) << values % 32
        values = ~values if operation == "and" else values
    combine = {"add": np.add, "min": np.minimum, "max": np.maximum}.get(operation) or getattr(
        np, f"bitwise_{operation}"
    )
    reference = np.array([int(combine.reduce(values[threads])) % 2**32 for threads in peers(situation)])
    yield probe(
        spelling.text, situation, statement_for(spelling, "%d, %a")[0], {"a": ("b32", values)}, {"d": reference}
    )


def float_reduction(spelling, situation):
    """The warps hold numbers; zeros of both signs; numbers and a few NaNs; only NaNs; and numbers again."""
    m, values = spelling.modifiers, Dice("floats").uniform(THREADS, -9, 9)
    values[WARP == 1] *= 0
    values[(WARP == 2) & (LANE % 11 == 0) | (WARP == 3)] = np.nan

    def extreme(members):
        numbers = [abs(value) if "abs" in m else value for value in members if not np.isnan(value)]
        if not numbers or ("NaN" in m and len(numbers) < len(members)):
            return 0x7FFFFFFF  # the canonical NaN
        return (min if m["OP"] == "min" else max)(numbers, key=lambda x: (x, not np.signbit(x))).view(np.uint32)

    results = {"d": np.array([extreme(values[threads]) for threads in peers(situation)], np.uint32)}
    return probe(
        spelling.text, situation, statement_for(spelling, "%d, %a")[0], {"a": ("f32", values)}, results, "sm_100a"
    )


def elections(spelling, situation):
    """Which member leads is not specified. Exactly one must be told so, and all must be told which."""
    statement = """
        .reg .b32 %leader, %told; .reg .pred %leads;
        elect.sync %leader|%leads, %members;
        vote.sync.ballot.b32 %told, %leads, %members;
        shl.b32 %leader, 1, %leader; setp.eq.u32 %agree, %leader, %told;
    """
    yield probe(spelling.text, situation, statement, {}, {"agree": np.ones(THREADS, bool)})


def active_mask(situation):
    return probe("activemask.b32", situation, "activemask.b32 %d;", {}, {"d": SITUATIONS[situation][0]})


def warp_barrier(situation):
    """Each thread reads what the next member wrote to shared memory."""
    values = Dice("values").array(THREADS, np.uint32)
    following = np.array([np.roll(threads, -1)[threads == t][0] for t, threads in enumerate(peers(situation))])
    statement = f"""
        .shared .align 4 .b8 words[{4 * THREADS}]; .reg .b32 %base, %at;
        mov.u32 %base, words; mad.lo.u32 %at, %t, 4, %base; st.shared.u32 [%at], %a;
        bar.warp.sync %members;
        mad.lo.u32 %at, %next, 4, %base; ld.shared.u32 %d, [%at];
    """
    inputs = {"a": ("b32", values), "next": ("b32", following.astype(np.uint32))}
    return probe("bar.warp.sync", situation, statement, inputs, {"d": values[following]})


BUILDERS = {"shfl": shuffles, "vote": votes, "match": matches, "redux": reductions, "elect": elections}
