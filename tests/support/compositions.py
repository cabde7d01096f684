"""Random trees of PTX instructions, and their values when each instruction runs in a kernel of its own.

The conformance suite holds single instructions to NVIDIA's results. A code generator also merges neighbours, folds
constants and moves uniform work to the scalar unit, and none of that may change a bit.
"""

import functools
import random
from typing import NamedTuple

import numpy as np

import ptxc
from ptxc.conformance.coverage import every_spelling
from ptxc.conformance.operands import FORMATS, edges, tuples, width
from ptxc.ptx.forms import all_forms

BLOCKS, BLOCK = 16, 32
THREADS = BLOCKS * BLOCK
FAMILIES = ("integer", "logic", "bit_fields", "compare", "floating", "half", "conversions")
COMMON = ("add", "sub", "mul", "mad", "fma", "and", "or", "xor", "shl", "shr", "min", "max", "selp", "setp", "cvt")
KINDS = ("pred", "u16", "u32", "u32", "u32", "u64", "u64", "f32", "f32", "f64", "f16", "bf16", "f16x2", "bf16x2")
START = f""".version 8.8
.target sm_100
.address_size 64
.visible .entry k(.param .u64 inputs, .param .u64 outputs) .reqntid {BLOCK}
{{
.reg .b32 %first, %t, %word; .reg .b64 %in, %varying, %uniform, %out;
mov.u32 %first, %ctaid.x; mul.lo.u32 %first, %first, {BLOCK}; mov.u32 %t, %tid.x; add.u32 %t, %t, %first;
ld.param.u64 %in, [inputs]; mad.wide.u32 %varying, %t, 8, %in; mad.wide.u32 %uniform, %first, 8, %in;
ld.param.u64 %out, [outputs]; mad.wide.u32 %out, %t, 8, %out;
"""


class Step(NamedTuple):
    """`code` has {0} for its result and {1}, {2}, ... for its operands. A kind is a float type, `uN` or `pred`."""

    code: str
    kind: str
    operands: tuple[str, ...]
    reads_signs: bool = False  # of NaNs, which PTX leaves open once they are results


class Leaf(NamedTuple):
    kind: str
    source: str  # "varying", "uniform" or "constant"
    values: tuple[int, ...]

    def __repr__(self):
        return f"{self.values[0]:#x}" if self.source == "constant" else self.source


class Tree(NamedTuple):
    step: Step
    operands: tuple

    @property
    def kind(self):
        return self.step.kind

    def __repr__(self):
        return f"{self.step.code.split()[0]}{self.operands}"


def _kind(type):
    return type.name if type.kind in ("f", "pred") else f"u{max(type.bits, 16)}"


def _steps_of(spelling):
    m = spelling.modifiers
    (result,), sources = spelling.form.operand_specs(m)
    may_fuse = m["opcode"] in ("add", "sub", "mul") and result.type.kind == "f" and "RND" not in m
    if may_fuse or any(spec.kind == "literal" or spec.type.name == "f32x2" for spec in (result, *sources)):
        return
    code = f"{spelling.text} {', '.join(f'{{{i}}}' for i in range(len(sources) + 1))};"
    kinds = tuple(_kind(spec.type) for spec in sources)
    yield Step(code, _kind(result.type), kinds, m["opcode"] == "copysign" or "xorsign" in m)


def _moves():
    for bits in (16, 32):
        half, whole = f"u{bits}", f"u{2 * bits}"
        yield Step(f"mov.b{2 * bits} {{0}}, {{{{{{1}}, {{2}}}}}};", whole, (half, half))
        yield Step(f"mov.b{2 * bits} {{{{{{0}}, _}}}}, {{1}};", half, (whole,))
        yield Step(f"mov.b{2 * bits} {{{{_, {{0}}}}}}, {{1}};", half, (whole,))
    for kind in ("f16", "bf16"):
        yield Step("mov.b32 {0}, {{{1}, {2}}};", f"{kind}x2", (kind, kind))
        yield Step("mov.b32 {{{0}, _}}, {1};", kind, (f"{kind}x2",))
        yield Step("mov.b32 {{_, {0}}}, {1};", kind, (f"{kind}x2",))
    for kind in dict.fromkeys(KINDS):
        if "f" in kind:
            yield Step(f"mov.b{width(kind)} {{0}}, {{1}};", kind, (f"u{width(kind)}",))
            yield Step(f"selp.b{width(kind)} {{0}}, {{1}}, {{2}}, {{3}};", kind, (kind, kind, "pred"))


@functools.cache
def catalogue():
    """The steps by kind of result, then by opcode."""
    spellings = (one for form in all_forms() if form.family in FAMILIES for one in every_spelling(form))
    found = {}
    for step in (*(step for one in spellings for step in _steps_of(one)), *_moves()):
        found.setdefault(step.kind, {}).setdefault(step.code.partition(".")[0], []).append(step)
    return found


@functools.cache
def _pool(kind):
    return [0, 1] if kind == "pred" else tuples([kind], 1024)[0]


def _constant(chance, kind):
    if kind[0] == "u" and chance.random() < 0.7:
        bits = width(kind)
        power = 1 << chance.randrange(bits)
        choices = (chance.randrange(bits + 2), chance.choice((8, 16, 24)), power, power - 1, -power, 0xFF * power)
        return chance.choice(choices) % 2**bits
    if kind in FORMATS and chance.random() < 0.6:
        return FORMATS[kind].encode(chance.choice((0.5, 1.0, 2.0, 4.0))) | FORMATS[kind].sign * chance.getrandbits(1)
    return chance.choice(edges(kind)[:20] if kind in FORMATS else _pool(kind))


class Forest:
    """`flavour` is a modifier that most steps should have: with `ftz`, a whole kernel may run in flush mode."""

    def __init__(self, seed, count):
        self.chance = random.Random(seed)
        self.flavour = self.chance.choice((None, None, None, ".ftz"))
        self.trees = [self._root() for _ in range(count)]

    def _root(self):
        self._made = []
        self._sources = self.chance.choice((("varying",), ("varying",), ("uniform",), ("varying", "uniform")))
        return self._tree(self.chance.choice(KINDS), self.chance.choice((2, 2, 3, 3, 4)))

    def _tree(self, kind, depth):
        chance, opcodes = self.chance, catalogue()[kind]
        (opcode,) = chance.choices(list(opcodes), [4 if name in COMMON else 1 for name in opcodes])
        steps = chance.choices(opcodes[opcode], k=8 if self.flavour else chance.choice((1, 4, 12)))
        if self.flavour:
            steps = [step for step in steps if self.flavour in step.code] or steps
        step = min(steps, key=lambda one: one.code.count(".") + any(word in one.code for word in ("rz", "rm", "rp")))
        return Tree(step, tuple(self._operand(one, 1 if step.reads_signs else depth) for one in step.operands))

    def _operand(self, kind, depth):
        chance = self.chance
        earlier = [node for node in self._made if node.kind == kind and (depth > 1 or isinstance(node, Leaf))]
        if earlier and chance.random() < 0.25:
            return chance.choice(earlier)
        if depth > 1 and chance.random() < 0.55:
            node = self._tree(kind, depth - 1)
        elif kind != "pred" and chance.random() < 0.35:
            node = Leaf(kind, "constant", (_constant(chance, kind),) * THREADS)
        else:
            source, pool = chance.choice(self._sources), _pool(kind)
            repeats = BLOCK if source == "uniform" else 1
            values = chance.choices(pool[:20] + pool[:20] + chance.choices(pool, k=40), k=THREADS // repeats)
            node = Leaf(kind, source, tuple(value for value in values for _ in range(repeats)))
        self._made.append(node)
        return node


class _Kernel:
    def __init__(self, trees):
        self.lines, self.columns, self._names = [], [], {}
        for index, tree in enumerate(trees):
            name, place = self._register(tree), f"[%out+{8 * THREADS * index}]"
            if tree.kind == "pred":
                self.lines.append(f"selp.b32 %word, 1, 0, {name}; st.global.b32 {place}, %word;")
            else:
                self.lines.append(f"st.global.b{width(tree.kind)} {place}, {name};")
        self.text = START + "\n".join(self.lines) + "\nret;\n}\n"

    def _register(self, node):
        if id(node) not in self._names:
            name = self._names[id(node)] = f"%v{len(self._names)}"
            type = "pred" if node.kind == "pred" else f"b{width(node.kind)}"
            self.lines.append(f".reg .{type} {name}; {self._statement(node, type, name)}")
        return self._names[id(node)]

    def _statement(self, node, type, name):
        if isinstance(node, Tree):
            return node.step.code.format(name, *map(self._register, node.operands))
        if node.source == "constant":
            return f"mov.{type} {name}, {node.values[0]:#x};"
        place = f"[%{node.source}+{8 * THREADS * len(self.columns)}]"
        self.columns.append(node.values)
        if type == "pred":
            return f"ld.global.nc.b32 %word, {place}; setp.ne.u32 {name}, %word, 0;"
        return f"ld.global.nc.{type} {name}, {place};"


def _load(text, arch):
    device = ptxc.open_device(f"sim:{arch}")
    return device, device.load(ptxc.compile(text, arch=arch, lang="ptx", cache=False)).kernel("k")


def _launch(device, kernel, columns, count):
    outputs = device.to_device(np.zeros((count, THREADS), np.uint64))
    kernel.launch(BLOCKS, BLOCK, [device.to_device(np.array(columns or [[0]], np.uint64)), outputs])
    return outputs.numpy()


@functools.lru_cache(maxsize=2000)
def _single(step):
    leaves = tuple(Leaf(kind, "varying", ()) for kind in step.operands)
    return _load(_Kernel([Tree(step, leaves)]).text, "gfx1200")


def stepwise(node):
    if isinstance(node, Leaf):
        return np.array(node.values, np.uint64)
    return _launch(*_single(node.step), [stepwise(operand) for operand in node.operands], 1)[0]


def together(trees, arch):
    kernel = _Kernel(trees)
    return _launch(*_load(kernel.text, arch), kernel.columns, len(trees))


def _without_payloads(values, kind):
    if kind.endswith("x2"):
        return _without_payloads(values >> 16, kind[:-2]) << 16 | _without_payloads(values & 0xFFFF, kind[:-2])
    if kind not in FORMATS:
        return values
    largest = np.uint64(FORMATS[kind].sign - 1)
    return np.where(values & largest > FORMATS[kind].infinity, largest, values)


def _leaves(node):
    return [node] if isinstance(node, Leaf) else [leaf for operand in node.operands for leaf in _leaves(operand)]


def differences(trees, archs):
    """A line for each tree that one kernel computes differently."""
    expected = [_without_payloads(stepwise(tree), tree.kind) for tree in trees]
    for arch in archs:
        for tree, wanted, found in zip(trees, expected, together(trees, arch), strict=True):
            for thread in np.flatnonzero(_without_payloads(found, tree.kind) != wanted)[:1]:
                inputs = " ".join(f"{leaf.values[thread]:#x}" for leaf in _leaves(tree))
                yield f"{arch}: {tree} of {inputs} is {found[thread]:#x}, not {wanted[thread]:#x}"
