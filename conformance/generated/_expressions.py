"""Random integer expressions over a thread's variables: `a` and `b` are unsigned, and `c` is an int.

The unsigned `u` is the same in all threads until their paths part, which tries the analysis of uniformity.
"""

import random

_CONSTANTS = (1, 3, 7, 31, 32, 33, 255, 1000, 65535, 0x7FFFFFFF, 0x80000000, 0x9E3779B9, 0xFFFFFFFF)
_MULTIPLIERS = (33, 65599, 1664525, 214013, 1103515245, 16777619)


class Dice:
    """Only `random()` is promised to give the same numbers in every version of Python."""

    def __init__(self, seed):
        self._next = random.Random(seed).random

    def number(self, low, high):
        return low + int(self._next() * (high - low + 1))

    def pick(self, *choices):
        return choices[self.number(0, len(choices) - 1)]

    def chance(self, percent):
        return self.number(0, 99) < percent

    def weighted(self, weights):
        return self.pick(*(choice for choice, weight in weights.items() for _ in range(weight)))


def variable(dice):
    return dice.pick("a", "b", "(unsigned)c")


def loaded(dice):
    """A word about which no compiler knows anything."""
    return f"in[({dice.pick('t', 'a', 'b')} + {dice.number(0, 999)}) & 4095]"


def unsigned(dice, depth=2):
    if depth == 0:
        return dice.pick(variable(dice), variable(dice), loaded(dice), "t", f"{dice.pick(*_CONSTANTS):#x}u")
    x, y, v = unsigned(dice, depth - 1), unsigned(dice, dice.number(0, depth - 1)), variable(dice)
    narrow = dice.pick("signed char", "unsigned char", "short", "unsigned short")
    return dice.pick(
        f"({v} {dice.pick('+', '-', '^', '*')} {x})",
        f"({v} {dice.pick('&', '|')} {x})",
        f"({x} {dice.pick('<<', '>>')} {dice.number(1, 31)})",
        f"({x} {dice.pick('<<', '>>')} ({y} & 31))",
        f"(unsigned)((int){x} >> ({y} & 31))",
        f"({x} {dice.pick('/', '%')} {dice.pick(*_CONSTANTS[1:]):#x}u)",
        f"({x} {dice.pick('/', '%')} ({y} >> {dice.number(0, 28)} | 1))",
        f"(unsigned)((int){x} {dice.pick('/', '%')} {dice.pick(2, 3, -7, 32, 1000, -65536)})",
        f"(unsigned)({narrow}){x}",
        f"({x} < {v} ? {y} : ~{v})",
        f"((int){x} < c ? {v} : {y})",
        f"{dice.pick('min', 'max', '__umulhi', '__umul24')}({v}, {x})",
        f"(unsigned){dice.pick('__popc', '__clz', '__ffs', '__brev')}({x})",
        f"{dice.pick('__funnelshift_l', '__funnelshift_rc')}({v}, {x}, {y} & 63)",
        f"(unsigned)((long long)(int){x} * (int){v} >> {dice.number(1, 40)})",
        f"(unsigned)(((unsigned long long){v} << 32 | {x}) {dice.pick('/', '%')} ({y} | 1ull))",
    )


def mix(dice, value):
    """A statement that folds `value` into a variable, so that a wrong bit reaches the output."""
    to = dice.pick("a", "b")
    return dice.pick(f"{to} += {value};", f"{to} = {to} * 33 ^ {value};", f"{to} = {value} - {to} * 5;")


def arithmetic(dice):
    return mix(dice, f"({unsigned(dice)} ^ {dice.number(1, 99)})")


def drift(dice):
    """Changes `u` in a way that keeps it uniform or not, depending on where this stands."""
    local = "{ unsigned cell[2] = {u, u + 1}; cell[in[5] & 1] += a & 4; u = cell[in[7] & 1]; }"
    counted = f"for (unsigned i = {variable(dice)} & 3; i; --i) u += 4;"
    return dice.pick("u = u * 5 + 4;", "u += 4;", "u ^= in[u % 100];", "u += t / 32 * 4;", counted, local)


def wrapping(dice):
    """Signed arithmetic that overflows, and a use that shows whether it wrapped."""
    # The start and the last term are unknown, or nvcc too would assume that nothing overflows.
    factor, start = dice.pick(*_MULTIPLIERS), dice.pick("c", f"(int)({variable(dice)} ^ {loaded(dice)})")
    step = dice.pick(
        f"c = {start} * {factor} + (int){loaded(dice)};",
        f"c = {start}; for (int i = 0; i < {dice.number(2, 5)}; ++i) c = c * {factor} + (int)({loaded(dice)} & 255);",
        f"c = {start}; c = (c << 5) + c + 12345; c = c * {factor} + (int){loaded(dice)};",
    )
    use = dice.pick("c % 1000", "c / 65536", "c >> 16", "c < 0 ? 7 : 9", "(long long)c >> 20", "(c >> 8) % 7")
    return f"{step} {mix(dice, f'(unsigned)({use})')}"


def out_of_range(dice):
    """What C++ leaves undefined, and NVIDIA's instructions do not."""
    x, y = variable(dice), loaded(dice)
    return mix(
        dice,
        dice.pick(
            f"({x} {dice.pick('<<', '>>')} ({y} & 63))",
            f"(unsigned)(c >> ({y} & 63))",
            f"(unsigned)((unsigned long long){x} * {x} >> ({y} & 127))",
            f"({x} {dice.pick('/', '%')} ({y} & 7))",
            f"(unsigned)(c {dice.pick('/', '%')} ((int){y} >> 29))",
            f"(unsigned)({dice.pick('int', 'unsigned')})((float)c * {dice.pick('0.5f', '4.0f', '-2.0f')})",
        ),
    )
