"""Random loads and stores of every width on a thread's own arrays, and a plain interpreter for them."""

from support.ptx import kernel

WORD = 2**32
# A type, its size, and the registers that a load writes or a store reads.
SHAPES = (
    *((f"{sign}{8 * size}", size, "%r1") for sign in "us" for size in (1, 2, 4)),
    ("v2.u8", 2, "{%r1, %r2}"),
    ("v2.s16", 4, "{%r1, %r2}"),
    ("v4.u8", 4, "{%r1, %r2, %r3, %r4}"),
    ("v2.b32", 8, "{%r1, %r2}"),
    ("b64", 8, "{%r1, %r2}"),
    ("v4.b32", 16, "{%r1, %r2, %r3, %r4}"),
)
# The distance from %d1 comes into %d0, out of an index in %r0. It may be negative.
STEPS = (
    "mad.wide.s32 %d0, %r0, SIZE, %d1;",
    "cvt.s64.s32 %d0, %r0; mul.lo.s64 %d0, %d0, SIZE; add.s64 %d0, %d0, %d1;",
    "mul.lo.s32 %r0, %r0, -SIZE; cvt.s64.s32 %d0, %r0; sub.s64 %d0, %d1, %d0;",
)


class Accesses:
    def __init__(self, random):
        self.size = random.choice((16, 32, 48, 64, 128))
        self.spaces = random.choices(("local", "local", "shared", "global"), k=2)
        shapes = random.sample(SHAPES, random.choice((1, 2, 4, len(SHAPES))))
        self.steps = [self._step(random, random.choice(shapes)) for _ in range(random.randint(3, 16))]

    def _step(self, random, shape):
        count = self.size // shape[1]
        return {
            "shape": shape,
            "stores": random.random() < 0.5,
            "array": random.choice((0, 0, 1, "either")),
            "index": random.choice(("%x", "%t", "%ntid.x", random.randrange(count), random.randrange(count))),
            "bias": random.choice((0, 0, 1, -2, count)),  # in elements: in the index, and out again by the offset
            "generic": random.random() < 0.3,
            "guard": random.choice((None, None, random.randrange(6))),
            "text": random.choice(STEPS),
        }

    @property
    def text(self):
        before, lines = "", []
        for number, space in enumerate(self.spaces):
            if space == "local":
                lines.append(f".local .align 16 .b8 a{number}[{self.size}]; mov.u64 %d{4 + number}, a{number};")
            else:
                before += f".{space} .align 16 .b8 a{number}[{64 * self.size}];\n"
                lines.append(f"mov.u64 %d0, a{number}; mad.wide.u32 %d{4 + number}, %t, {self.size}, %d0;")
            lines += [
                f"st.{space}.u32 [%d{4 + number}+{at}], {at * 0x01030507 % WORD};" for at in range(0, self.size, 4)
            ]
            lines.append(f"cvta.{space}.u64 %d{6 + number}, %d{4 + number};")
        for number, step in enumerate(self.steps):
            if step["guard"] is not None:
                lines.append(f"bfe.u32 %r0, %t, {step['guard']}, 1; setp.eq.u32 %p0, %r0, 0; @%p0 bra S{number};")
            lines += [*self._statements(step), f"S{number}:"]
        for number, space in enumerate(self.spaces):
            for at in range(0, self.size, 4):
                lines.append(f"ld.{space}.u32 %r0, [%d{4 + number}+{at}]; mad.lo.u32 %x, %x, 31, %r0;")
        return kernel("\n".join(lines), before)

    def _statements(self, step):
        type, size, registers = step["shape"]
        if step["array"] == "either":
            space = ""
            yield "setp.lt.s32 %p1, %x, 0; selp.b64 %d1, %d7, %d6, %p1;"
        else:
            space = "" if step["generic"] else f".{self.spaces[step['array']]}"
            yield f"mov.b64 %d1, %d{(4 if space else 6) + step['array']};"
        yield f"mov.u32 %r0, {step['index']}; rem.u32 %r0, %r0, {self.size // size}; sub.s32 %r0, %r0, {step['bias']};"
        yield step["text"].replace("SIZE", str(size))
        place, count = f"[%d0+{step['bias'] * size}]", registers.count("%")
        if step["stores"]:
            yield from (f"mad.lo.u32 %r{1 + at}, %x, {3 + 2 * at}, 1;" for at in range(count))
            yield f"st{space}.{type} {place}, {registers};"
        else:
            yield f"ld{space}.{type} {registers}, {place};"
            yield from (f"mad.lo.u32 %x, %x, 31, %r{1 + at};" for at in range(count))

    def result(self, index, x):
        start = b"".join((at * 0x01030507 % WORD).to_bytes(4, "little") for at in range(0, self.size, 4))
        arrays = [bytearray(start), bytearray(start)]
        for step in self.steps:
            if step["guard"] is not None and not index >> step["guard"] & 1:
                continue
            type, size, registers = step["shape"]
            array = arrays[x >> 31 if step["array"] == "either" else step["array"]]
            first = {"%x": x, "%t": index, "%ntid.x": 64}.get(step["index"], step["index"]) % (self.size // size) * size
            part = size // registers.count("%")
            for number, at in enumerate(range(first, first + size, part)):
                if step["stores"]:
                    array[at : at + part] = ((x * (3 + 2 * number) + 1) % 256**part).to_bytes(part, "little")
                else:
                    x = (x * 31 + int.from_bytes(array[at : at + part], "little", signed="s" in type)) % WORD
        for array in arrays:
            for at in range(0, self.size, 4):
                x = (x * 31 + int.from_bytes(array[at : at + 4], "little")) % WORD
        return x
