"""`mbarrier`: step by step on an object for each thread, and then as a barrier for the whole block."""

import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import covering_spellings, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 96
ARRIVALS, STEPS = 5, 12
VALUES = Dice("values").array((2, THREADS), np.uint32)
ARRIVE, WAIT = "mbarrier.arrive.shared.b64", "mbarrier.test_wait.parity.shared.b64"
EXPECT, COMPLETE = (f"mbarrier.{action}.relaxed.cta.shared.b64" for action in ("expect_tx", "complete_tx"))


def cases():
    forms = forms_of("mbarrier", "cp", "fence")
    spellings = [one.text for form in forms if "mbarrier" in form.pattern for one in covering_spellings(form)]
    yield from pack("mbarriers", [stepwise(text) for text in spellings if text.startswith("mbarrier")], size=8)
    together = [text for text in spellings if "_wait" in text or not text.startswith("mbarrier")]
    yield from pack("mbarriers", map(exchange, together), size=2)


def address(spelling):
    return "[%object]" if "shared" in spelling else "[%generic]"


def expecting(reference):
    return "b32", Output(unwritten(THREADS, np.uint32), reference=reference)


def wait(spelling, phase):
    patience = ", 20" if "try_wait" in spelling and "shared" in spelling else ""
    return f"{spelling} %done, {address(spelling)}, {phase % 2 if 'parity' in spelling else '%state'}{patience};"


def second_step(spelling):
    """Statements that use the spelling, and the arrivals, the dropped arrivals and the transactions that they add."""
    words, at = spelling.split("."), address(spelling)
    if words[1] in ("arrive", "arrive_drop"):
        arrivals, transactions = (1, 48) if "expect_tx" in words else (2, 0)
        statement = f"{spelling} %state, {at}, {transactions or arrivals};"
        return statement, arrivals, arrivals * (words[1] == "arrive_drop"), transactions
    if words[1] == "expect_tx":
        return f"{spelling} {at}, 48;", 0, 0, 48
    if words[1] == "complete_tx":
        return f"{EXPECT} [%object], 64; {spelling} {at}, 16;", 0, 0, 48
    return "mbarrier.arrive.noComplete.shared.b64 %state, [%object], 1;", 1, 0, 0


def stepwise(spelling):
    """Each bit of `%d` tells whether one step completed a phase."""
    action = spelling.split(".")[1]
    init, inval = (spelling if action == name else f"mbarrier.{name}.shared.b64" for name in ("init", "inval"))
    lines = [
        f".shared .align 8 .b8 objects[{8 * THREADS}]; .reg .b64 %object, %generic, %state; .reg .pred %done;",
        "mov.u64 %object, objects; mad.wide.u32 %object, %t, 8, %object; cvta.shared.u64 %generic, %object;",
        f"{init} {address(init)}, {ARRIVALS}; mov.b32 %d, 0;",
    ]
    pending, expected, transactions, phase, completions, results = ARRIVALS, ARRIVALS, 0, 0, 0, {}
    for step in range(STEPS):
        change = f"{ARRIVE} %state, [%object];", 1, 0, 0
        if step == 1 or not pending:
            change = (
                second_step(spelling) if pending else (f"{COMPLETE} [%object], {transactions};", 0, 0, -transactions)
            )
        lines += [change[0]]
        if "noComplete" in change[0]:
            lines += ["mbarrier.pending_count.b64 %pending, %state;"]
            results["pending"] = expecting(pending)
        lines += [wait(spelling if "_wait" in action else WAIT, phase), f"@%done or.b32 %d, %d, {1 << step};"]
        pending, expected, transactions = pending - change[1], expected - change[2], transactions + change[3]
        if not pending and not transactions:
            pending, phase, completions = expected, phase + 1, completions | 1 << step
    lines += [f"{inval} {address(inval)};"]
    return Probe(spelling, "\n".join(lines), results={"d": expecting(completions), **results}, threads=THREADS)


def exchange(spelling):
    """In each of two phases, every thread reads what its mirror image wrote before it arrived."""
    copies = spelling.startswith("cp")
    lines = [
        f".shared .align 8 .b8 object[8]; .shared .align 4 .b8 words[{VALUES.nbytes}];",
        ".reg .b64 %object, %generic, %state, %own, %mirror, %from; .reg .b32 %word; .reg .pred %done;",
        "mov.u64 %object, object; cvta.shared.u64 %generic, %object; mad.wide.u32 %from, %t, 4, %m;",
        "mov.u64 %own, words; mad.wide.s32 %mirror, %t, -4, %own; mad.wide.u32 %own, %t, 4, %own;",
        f"setp.eq.u32 %done, %t, 0; @%done mbarrier.init.shared.b64 [%object], {THREADS};",
        f"{spelling};" if spelling.startswith("fence") else "",
        "bar.sync 0;",
    ]
    for phase, offset in enumerate((0, 4 * THREADS)):
        if copies:
            lines += [
                f"cp.async.ca.shared.global [%own+{offset}], [%from+{offset}], 4; {spelling} {address(spelling)};"
            ]
        else:
            lines += [f"ld.global.u32 %word, [%from+{offset}]; st.shared.u32 [%own+{offset}], %word;"]
        lines += [] if "noinc" in spelling else [f"{ARRIVE} %state, [%object];"]
        lines += [f"again{phase}: {wait(spelling if '_wait' in spelling else WAIT, phase)} @!%done bra again{phase};"]
        lines += ["fence.acquire.cta;"] if "relaxed" in spelling else []
        lines += [f"ld.shared.u32 %d{phase}, [%mirror+{offset + 4 * (THREADS - 1)}];"]
    results = {"d": ("b32", Output(unwritten((THREADS, 2), np.uint32), reference=VALUES.T[::-1]))}
    return Probe(f"{spelling} (whole block)", "\n".join(lines), results=results, memory={"m": VALUES}, threads=THREADS)
