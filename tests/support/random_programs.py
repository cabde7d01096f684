"""Random PTX kernels with guards, memory and arbitrary jumps, and a plain interpreter that says what they compute."""

import operator
from typing import NamedTuple

from support.ptx import kernel

WORD = 2**32
REGISTERS, PREDICATES, SLOTS, FUEL = 6, 3, 4, 12


def signed(word):
    return word - WORD if word >= WORD // 2 else word


def _truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


BINARY = {
    "add.u32": operator.add,
    "sub.s32": operator.sub,
    "mul.lo.s32": operator.mul,
    "mul.hi.u32": lambda a, b: a * b >> 32,
    "mul.hi.s32": lambda a, b: signed(a) * signed(b) >> 32,
    "and.b32": operator.and_,
    "or.b32": operator.or_,
    "xor.b32": operator.xor,
    "shl.b32": lambda a, b: a << min(b, 32),
    "shr.u32": lambda a, b: a >> min(b, 32),
    "shr.s32": lambda a, b: signed(a) >> min(b, 32),
    "min.s32": lambda a, b: min(signed(a), signed(b)),
    "max.u32": max,
}
DIVISIONS = {
    "div.u32": operator.floordiv,
    "rem.u32": operator.mod,
    "div.s32": lambda a, b: _truncated(signed(a), b),
    "rem.s32": lambda a, b: signed(a) - _truncated(signed(a), b) * b,
}
COMPARISONS = {
    "eq.u32": operator.eq,
    "ne.s32": operator.ne,
    "lo.u32": operator.lt,
    "lt.s32": lambda a, b: signed(a) < signed(b),
    "ge.s32": lambda a, b: signed(a) >= signed(b),
}
# How a slot's address gets into %d0, from its index in %r8, and the state space of the access.
_LOCAL = "mov.u64 %d0, own; mad.wide.u32 %d0, %r8, 4, %d0;"
_SHARED = f"mad.lo.u32 %r8, %t, {SLOTS}, %r8; mov.u32 %r9, tile; mad.lo.u32 %r9, %r8, 4, %r9; cvt.u64.u32 %d0, %r9;"
ROUTES = (
    ("local", _LOCAL, ".local"),
    ("local", _LOCAL + "cvta.local.u64 %d0, %d0;", ""),
    (
        "local",
        "mul.wide.u32 %d0, %r8, 4; cvta.local.u64 %d1, own; add.u64 %d0, %d0, %d1; cvta.to.local.u64 %d0, %d0;",
        ".local",
    ),
    ("shared", _SHARED, ".shared"),
    ("shared", _SHARED + "cvta.shared.u64 %d0, %d0;", ""),
    ("roaming", "mad.wide.u32 %d0, %r8, 4, %d7;", ""),
)


KINDS = (*["binary"] * 3, *["compare", "jump"] * 2, "divide", "select", "carry", "load", "store", "roam", "call")


class Thread:
    def __init__(self, index, word):
        self.registers = [word, index, *range(2, REGISTERS)]
        self.predicates = [bool(word >> bit & 1) for bit in range(PREDICATES)]
        self.memory = {"local": [0] * SLOTS, "shared": [0] * SLOTS}
        self.roaming = "local"  # what the generic pointer in %d7 points at
        self.fuel = FUEL
        self.carry = 0

    def value(self, operand):
        return self.registers[int(operand[2:])] if isinstance(operand, str) else operand

    def slots(self, space):
        return self.memory[self.roaming if space == "roaming" else space]


class Step(NamedTuple):
    """`effect` changes a thread, and may return the number of the block to jump to."""

    text: str
    effect: object


def _operand(random):
    if random.random() < 0.7:
        return f"%r{random.randrange(REGISTERS)}"
    return random.choice((0, 1, 2, 5, 31, 32, 33, 2**31, WORD - 1, random.randrange(WORD)))


def _step(random, blocks):
    d, p = random.randrange(REGISTERS), random.randrange(PREDICATES)
    a, b = _operand(random), _operand(random)
    space, address, suffix = random.choice(ROUTES)
    address = f"and.b32 %r8, {a}, {SLOTS - 1}; {address}"

    def assigning(text, compute):
        return Step(text, lambda t: t.registers.__setitem__(d, compute(t) % WORD))

    def add_with_carry(t):
        total = t.value(a) + t.value(b) + t.carry
        t.registers[d], t.carry = total % WORD, total >> 32

    def jump(t):
        t.fuel -= 1
        return target if t.fuel > 0 else None

    match random.choice(KINDS):
        case "binary":
            name = random.choice(list(BINARY))
            return assigning(f"{name} %r{d}, {a}, {b};", lambda t: BINARY[name](t.value(a), t.value(b)))
        case "divide":
            name = random.choice(list(DIVISIONS))
            text = f"and.b32 %r8, {b}, 0xfffff; add.u32 %r8, %r8, 1; {name} %r{d}, {a}, %r8;"
            return assigning(text, lambda t: DIVISIONS[name](t.value(a), t.value(b) % 2**20 + 1))
        case "compare":
            name = random.choice(list(COMPARISONS))
            holds = COMPARISONS[name]
            return Step(
                f"setp.{name} %p{p}, {a}, {b};", lambda t: t.predicates.__setitem__(p, holds(t.value(a), t.value(b)))
            )
        case "select":
            return assigning(f"selp.b32 %r{d}, {a}, {b}, %p{p};", lambda t: t.value(a if t.predicates[p] else b))
        case "carry":
            return Step(f"addc.cc.u32 %r{d}, {a}, {b};", add_with_carry)
        case "load":
            return assigning(f"{address} ld{suffix}.u32 %r{d}, [%d0];", lambda t: t.slots(space)[t.value(a) % SLOTS])
        case "store":
            text = f"{address} st{suffix}.u32 [%d0], {b};"
            return Step(text, lambda t: t.slots(space).__setitem__(t.value(a) % SLOTS, t.value(b)))
        case "roam":
            text = f"selp.b64 %d7, %d5, %d6, %p{p};"
            return Step(text, lambda t: setattr(t, "roaming", "local" if t.predicates[p] else "shared"))
        case "call":
            return assigning(f"call (%r{d}), mix, ({a}, {b});", lambda t: t.value(a) * 3 ^ t.value(b))
    target = random.randrange(blocks + 1)
    return Step(f"sub.s32 %fuel, %fuel, 1; setp.gt.s32 %p7, %fuel, 0; @%p7 bra B{target};", jump)


def _guarded(random, step, label):
    p, wanted = random.randrange(PREDICATES), random.random() < 0.5
    if "@" in step.text or random.random() < 0.2:
        text = f"@{'!' * wanted}%p{p} bra {label}; {step.text} {label}:"
    else:
        text = "".join(f"@{'!' * (not wanted)}%p{p} {part};" for part in step.text.split(";") if part.strip())
    return Step(text, lambda t: step.effect(t) if t.predicates[p] == wanted else None)


class Program:
    """Jumps go to any block, so loops may be irreducible. Each costs fuel, so every thread ends."""

    def __init__(self, random, blocks):
        self.blocks = [[_step(random, blocks) for _ in range(random.randint(1, 7))] for _ in range(blocks)]
        for number, steps in enumerate(self.blocks):
            for index, step in enumerate(steps):
                if random.random() < (0.8 if "bra" in step.text else 0.3):
                    steps[index] = _guarded(random, step, f"S{number}_{index}")

    @property
    def text(self):
        before = f""".shared .align 16 .b32 tile[{64 * SLOTS}];
        .func (.reg .b32 r) mix(.reg .b32 a, .reg .b32 b) {{ mul.lo.u32 r, a, 3; xor.b32 r, r, b; }}"""
        lines = [
            f".local .align 16 .b32 own[{SLOTS}]; .reg .s32 %fuel; mov.s32 %fuel, {FUEL}; add.cc.u32 %r0, %x, 0;",
            "cvta.local.u64 %d5, own; cvta.shared.u64 %d6, tile; mad.wide.u32 %d6, %t, 16, %d6; mov.b64 %d7, %d5;",
            "st.v4.u32 [%d5], {0, 0, 0, 0}; st.v4.u32 [%d6], {0, 0, 0, 0}; mov.u32 %r1, %t;",
            *(f"mov.u32 %r{index}, {index};" for index in range(2, REGISTERS)),
            *(f"and.b32 %r8, %x, {1 << bit}; setp.ne.u32 %p{bit}, %r8, 0;" for bit in range(PREDICATES)),
        ]
        for number, steps in enumerate([*self.blocks, []]):
            lines += [f"B{number}:", *(step.text for step in steps)]
        lines.append("mov.u32 %x, %r0;")
        lines += [f"mad.lo.u32 %x, %x, 31, %r{index};" for index in range(1, REGISTERS)]
        lines += [
            f"ld.u32 %r8, [%d{d}+{4 * slot}]; mad.lo.u32 %x, %x, 31, %r8;" for d in (5, 6) for slot in range(SLOTS)
        ]
        return kernel("\n".join(lines), before)

    def result(self, index, word):
        thread, number = Thread(index, word), 0
        while number < len(self.blocks):
            jumps = (step.effect(thread) for step in self.blocks[number])
            number = next((target for target in jumps if target is not None), number + 1)
        total = 0
        for value in (*thread.registers, *thread.memory["local"], *thread.memory["shared"]):
            total = (total * 31 + value) % WORD
        return total
