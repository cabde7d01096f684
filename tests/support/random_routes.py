"""Random graphs of short blocks that only move bits about, and a plain interpreter for them.

AMD's code must be structured, so LLVM rebuilds such a graph, and with it every value where paths join.
"""

from support.ptx import kernel

WORD, LONG = 2**32, 2**64
FUEL = 3
# Statements on two words (%r0, %r1) and two long words (%d0, %d1), and their effect on (a, b, p, q).
MOVES = (
    ("mov.b32 %r0, %r1;", lambda a, b, p, q: (b, b, p, q)),
    ("mov.b32 %r1, 7;", lambda a, b, p, q: (a, 7, p, q)),
    ("mov.b64 %d0, %d1;", lambda a, b, p, q: (a, b, q, q)),
    ("cvt.u32.u64 %r0, %d0;", lambda a, b, p, q: (p % WORD, b, p, q)),
    ("mov.b64 {_, %r1}, %d1;", lambda a, b, p, q: (a, q >> 32, p, q)),
    ("mov.b64 {%r1, %r0}, %d0;", lambda a, b, p, q: (p >> 32, p % WORD, p, q)),
    ("cvt.u64.u32 %d1, %r0;", lambda a, b, p, q: (a, b, p, a)),
    ("mov.b64 %d0, {%r0, %r1};", lambda a, b, p, q: (a, b, a | b << 32, q)),
    ("cvt.u32.u16 %r0, %r1;", lambda a, b, p, q: (b % 2**16, b, p, q)),
    ("mov.b32 {%h0, %h1}, %r0; mov.b32 %r1, {%h1, %h0};", lambda a, b, p, q: (a, (a >> 16 | a << 16) % WORD, p, q)),
    ("and.b32 %r0, %r1, 0xbfffffff; neg.f32 %r0, %r0;", lambda a, b, p, q: (b & 0xBFFFFFFF ^ 1 << 31, b, p, q)),
    ("add.u32 %r0, %r0, %r1;", lambda a, b, p, q: ((a + b) % WORD, b, p, q)),
    ("add.u64 %d1, %d0, 8;", lambda a, b, p, q: (a, b, p, (p + 8) % LONG)),
    ("shr.u64 %d0, %d1, 32;", lambda a, b, p, q: (a, b, q >> 32, q)),
    ("div.u32 %r1, %r0, 3;", lambda a, b, p, q: (a, a // 3, p, q)),
    *[("st.volatile.u32 [%own], %r0;", lambda *state: state)] * 5,
)


class Routes:
    def __init__(self, random, count):
        self.loops = random.random() < 0.4
        self.blocks = [self._block(random, number, count) for number in range(count)]

    def _block(self, random, number, count):
        """Its moves, its targets, and how it chooses: by which register, and whether through a table."""
        onward = range(number + 1, count + 1)
        targets = random.choices(onward, [1 / (to - number) for to in onward], k=random.choice((1, 1, 2, 2, 3, 4)))
        if self.loops and targets[1:] and random.random() < 0.3:
            targets[-1] = random.randrange(number + 1)
        chooser = random.choice(("%x", "%x", "%x", "%r0", "%ntid.x"))
        return random.choices(MOVES, k=random.choice((0, 1, 1, 2, 3))), targets, chooser, random.random() < 0.3

    @property
    def text(self):
        lines = [
            f"mov.b32 %r0, %t; not.b32 %r1, %x; mov.u32 %r2, {FUEL};",
            "mul.wide.u32 %d0, %x, 0x9e3779b1; mul.wide.u32 %d1, %r1, 0x85ebca6b;",
        ]
        for number, (moves, targets, chooser, by_table) in enumerate(self.blocks):
            lines += [f"B{number}:", *(text for text, _ in moves)]
            lines.append(f"mov.u32 %r3, {chooser}; bfe.u32 %r3, %r3, {2 * number % 30}, 2;")
            if targets[-1] <= number:
                lines.append("sub.s32 %r2, %r2, 1; setp.lt.s32 %p0, %r2, 0; @%p0 mov.u32 %r3, 0;")
            if by_table:
                labels = ", ".join(f"B{to}" for to in (targets + targets[:1] * 3)[:4])
                lines.append(f"T{number}: .branchtargets {labels}; brx.idx %r3, T{number};")
            else:
                lines += [f"setp.eq.u32 %p0, %r3, {case}; @%p0 bra B{to};" for case, to in enumerate(targets) if case]
                lines.append(f"bra B{targets[0]};")
        lines.append(f"B{len(self.blocks)}: mov.b64 {{%r4, %r5}}, %d0; mov.b64 {{%r6, %r7}}, %d1; mov.b32 %x, %r0;")
        return kernel("\n".join(lines + [f"mad.lo.u32 %x, %x, 31, %r{index};" for index in (1, 4, 5, 6, 7)]))

    def result(self, index, word, threads):
        other = word ^ WORD - 1
        state, fuel, number = (index, other, word * 0x9E3779B1, other * 0x85EBCA6B), FUEL, 0
        while number < len(self.blocks):
            moves, targets, chooser, _ = self.blocks[number]
            for _, move in moves:
                state = move(*state)
            choice = {"%x": word, "%r0": state[0], "%ntid.x": threads}[chooser] >> 2 * number % 30 & 3
            if targets[-1] <= number:
                fuel -= 1
                choice *= fuel >= 0
            number = targets[choice if choice < len(targets) else 0]
        a, b, p, q = state
        for part in (b, p % WORD, p >> 32, q % WORD, q >> 32):
            a = (a * 31 + part) % WORD
        return a
