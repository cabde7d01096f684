"""Random kernels that mix exact matrix products with control flow, and what each must compute.

A statement is its PTX and a function that does the same to arrays of all threads, where a mask is true.
"""

import random
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from support.fragments import decode, places
from support.ptx import HEADER

SUMS = [[f"c{block}{i}" for i in range(4)] for block in range(4)]
LEFT = [[f"a{block}{i}" for i in range(4)] for block in range(2)]
RIGHT = [[f"b{block}{i}" for i in range(2)] for block in range(4)]
REGISTERS = [name for block in (*SUMS, *LEFT, *RIGHT) for name in block] + ["x", "y", "log"]
WARP_WORDS = 256  # of shared memory
_OPERATIONS = {"add.s32": np.add, "xor.b32": np.bitwise_xor, "mul.lo.s32": np.multiply, "max.s32": np.maximum}
_PLACES = places(16, 8, 32, "s8")
_STORE_ALL = "\n".join(f"st.global.b32 [%own+{4 * index}], %{name};" for index, name in enumerate(REGISTERS))


class Statement(NamedTuple):
    text: str
    run: Any


def _braces(names):
    return "{" + ", ".join(f"%{name}" for name in names) + "}"


def _sequence(statements):
    def run(state, mask):
        for statement in statements:
            statement.run(state, mask & state.alive)

    return Statement("\n".join(statement.text for statement in statements), run)


def _warps(mask):
    return [slice(start, start + 32) for start in range(0, len(mask), 32) if mask[start]]


def _assign(name, operation, left, right):
    def run(state, mask):
        other = np.int32(right) if isinstance(right, int) else state.values[right]
        state.values[name] = np.where(mask, _OPERATIONS[operation](state.values[left], other), state.values[name])

    return Statement(f"{operation} %{name}, %{left}, {right if isinstance(right, int) else '%' + right};", run)


def _product(result, left, right, addend):
    def run(state, mask):
        for warp in _warps(mask):
            a, b, c = np.zeros((16, 32), int), np.zeros((32, 8), int), np.zeros((16, 8), int)
            held = [np.stack([state.values[name][warp] for name in names], 1) for names in (left, right, addend)]
            a[_PLACES[0]], b[_PLACES[1]], c[_PLACES[2]] = decode(held[0], "s8"), decode(held[1], "s8"), held[2]
            for name, column in zip(result, (a @ b + c).astype(np.int32)[_PLACES[2]].T, strict=True):
                state.values[name][warp] = column

    operands = ", ".join(map(_braces, (result, left, right, addend)))
    return Statement(f"mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {operands};", run)


def _load(names, transposed, swizzle, step, offset):
    """Lane i points at row (i ^ swizzle) + step + offset of its warp's 64."""

    def run(state, mask):
        for warp in _warps(mask):
            rows = (np.arange(32) ^ swizzle) + (state.values[step][warp] & 7) + offset
            tiles = state.shared[warp.start // 32].view(np.int16).reshape(64, 8)[rows].reshape(4, 8, 8)
            for name, tile in zip(names, tiles, strict=False):
                state.values[name][warp] = (tile.T if transposed else tile).copy().view(np.int32).ravel()

    text = f"""and.b32 %r1, %{step}, 7; mad.lo.s32 %r0, %r1, 16, %row{swizzle};
ldmatrix.sync.aligned.m8n8.x{len(names)}{".trans" * transposed}.shared.b16 {_braces(names)}, [%r0+{16 * offset}];"""
    return Statement(text, run)


def _store(name, word):
    def run(state, mask):
        for warp in _warps(mask):
            state.shared[warp.start // 32, word : word + 32] = state.values[name][warp]

    text = f"mad.lo.s32 %r0, %lane, 4, %tiles; st.shared.b32 [%r0+{4 * word}], %{name};"
    return Statement(f"bar.warp.sync -1; {text} bar.warp.sync -1;", run)


def _leave(stores):
    def run(state, mask):
        if stores:
            state.records[mask] = np.stack([state.values[name] for name in REGISTERS], 1)[mask]
        state.alive &= ~mask

    return Statement(f"{_STORE_ALL * stores}\nret;", run)


class Program:
    def __init__(self, seed, threads):
        self.threads = threads
        self._random = random.Random(seed)
        self._labels = 0
        self._divergence = self._random.choice([0, 0.3, 0.6])  # how often warps take different ways
        start = [_assign(name, "mul.lo.s32", "zero", 0) for block in SUMS[: seed % 5] for name in block]
        body = self._block(3, "whole" if threads % 32 == 0 else "partial", ["n"], size=5)
        self._body = _sequence([*start, body, _leave(stores=True)])

    def text(self):
        names = ", ".join(f"%{name}" for name in (*REGISTERS, "t", "lane", "warp", "n", "zero", "whole", "tiles"))
        loads = "\n".join(f"ld.global.b32 %{name}, [%own+{4 * index}];" for index, name in enumerate(REGISTERS))
        fill = "\n".join(f"st.shared.b32 [%r0+{128 * i}], %{REGISTERS[-4 - i]};" for i in range(WARP_WORDS // 32))
        return f"""{HEADER}
.visible .entry k(.param .u64 records, .param .u32 count)
{{
.shared .align 16 .b32 memory[{4 * WARP_WORDS}];
.reg .b32 {names}, %r<2>, %row<6>, %i<{self._labels + 1}>; .reg .b64 %own; .reg .pred %p;
ld.param.u64 %own, [records]; ld.param.u32 %n, [count]; mov.u32 %t, %tid.x; mov.u32 %zero, 0;
shr.u32 %warp, %t, 5; and.b32 %lane, %t, 31; mad.wide.u32 %own, %t, {4 * len(REGISTERS)}, %own;
set.lt.u32.u32 %whole, %warp, {self.threads // 32};
mov.u32 %tiles, memory; mad.lo.s32 %tiles, %warp, {4 * WARP_WORDS}, %tiles; mad.lo.s32 %r0, %lane, 4, %tiles;
mad.lo.s32 %row0, %lane, 16, %tiles; xor.b32 %r1, %lane, 5; mad.lo.s32 %row5, %r1, 16, %tiles;
{loads}
{fill}
bar.sync 0;
{self._body.text}
}}
"""

    def expected(self, records, count):
        thread = np.arange(self.threads, dtype=np.int32)
        values = dict(zip(REGISTERS, records.T.copy(), strict=True))
        values |= {"lane": thread % 32, "warp": thread // 32, "n": thread * 0 + count, "zero": thread * 0}
        values["whole"] = -(values["warp"] < self.threads // 32).astype(np.int32)
        filled = records[: self.threads // 32 * 32, -4 : -4 - WARP_WORDS // 32 : -1]
        shared = filled.reshape(-1, 32, WARP_WORDS // 32).swapaxes(1, 2).reshape(-1, WARP_WORDS).copy()
        state = SimpleNamespace(values=values, shared=shared, records=records.copy(), alive=thread >= 0)
        self._body.run(state, state.alive.copy())
        return state.records

    def _block(self, depth, warps, steps, size=3):
        """`warps` is "whole", "partial" where one may lack threads, or "split" where lanes have parted."""
        kinds = [self._arithmetic] * 3 + [self._observe] + [self._branch, self._loop] * (2 if depth else 0)
        if warps == "whole":
            kinds += [self._products] * 6 + [self._memory] * 2
        count = self._random.randint(1, size) + (size > 3)
        return _sequence([self._random.choice(kinds)(depth, warps, steps) for _ in range(count)])

    def _arithmetic(self, depth, warps, steps):
        pick = self._random.choice
        block, operation = pick(SUMS), pick(list(_OPERATIONS))
        result = pick([block, block, block, pick(SUMS), pick(LEFT)])
        others = pick([[3] * 4, ["n"] * 4, ["warp"] * 4, ["x"] * 4, ["x", "x", "y", "y"], [1, 2, 3, 4], pick(SUMS)])
        order = pick([range(4), range(4), (0, 2, 1, 3), (3, 2, 1, 0), (0, 1), (0, 2)])
        sources = pick([block, block, block, block[::-1]])
        return _sequence([_assign(result[i], operation, sources[i], others[i]) for i in order])

    def _observe(self, depth, warps, steps):
        name = self._random.choice(self._random.choice(SUMS + LEFT))
        return _sequence([_assign("log", "mul.lo.s32", "log", 31), _assign("log", "add.s32", "log", name)])

    def _products(self, depth, warps, steps):
        pick, left = self._random.choice, self._random.choice(LEFT)
        blocks = pick([(0, 1), (2, 3), (0, 1, 2, 3), (1, 0), (2,), (1, 2, 3), (0, 0)])
        loads = [self._memory(depth, warps, steps) for _ in range(pick([0, 0, 2]))]
        addends = pick([SUMS, SUMS, SUMS, SUMS[::-1], [["zero"] * 4] * 4])
        products = [_product(SUMS[i], left, RIGHT[i], addends[i]) for i in blocks]
        return _sequence(pick([loads + products, products + loads]))

    def _memory(self, depth, warps, steps):
        pick = self._random.choice
        if self._random.random() < 0.2:
            return _store(pick(REGISTERS), pick([0, 32, 100]))
        interleaved = [RIGHT[0][0], RIGHT[1][0], RIGHT[0][1], RIGHT[1][1]]
        targets = pick([[LEFT[0]], [LEFT[1]], [RIGHT[0] + RIGHT[1]], [interleaved], RIGHT[2:], [LEFT[0][:2]]])
        transposed, step = pick([False, True]), pick([*steps, "zero", "zero", "lane", "warp"])
        return _sequence([_load(names, transposed, pick([0, 5]), step, pick([0, 8, 24])) for names in targets])

    def _selector(self, warps):
        """What a branch depends on, and the state of the warps on its first side."""
        if warps == "partial" and self._random.random() < 0.6:
            return "whole", "whole"
        if self._random.random() < 0.25:
            return self._random.choice(["lane", "x", SUMS[0][0]]), "split"
        return "warp" if self._random.random() < self._divergence else "n", warps

    def _branch(self, depth, warps, steps):
        (name, inside), pick = self._selector(warps), self._random.choice
        bit, other_warps = pick([1, 2]), warps if name == "whole" else inside
        first = self._block(depth - 1, inside, steps)
        second = pick([_sequence([]), _sequence([]), self._block(depth - 1, other_warps, steps)])
        if name == "warp" and inside != "split" and self._random.random() < 0.3:
            second = _leave(pick([False, True]))
        self._labels += 1
        label = self._labels

        def run(state, mask):
            taken = state.values[name] & bit != 0
            first.run(state, mask & taken)
            second.run(state, mask & ~taken)

        test = f"and.b32 %r0, %{name}, {bit}; setp.eq.b32 %p, %r0, 0; @%p bra else{label};"
        return Statement(f"{test}\n{first.text}\nbra end{label};\nelse{label}:\n{second.text}\nend{label}:", run)

    def _loop(self, depth, warps, steps):
        name, inside = self._selector(warps)
        self._labels += 1
        label, counter = self._labels, f"i{self._labels}"
        body = self._block(depth - 1, inside, [*steps, counter])

        def run(state, mask):
            turns = state.values[name] & 3
            for turn in range(3):
                state.values[counter] = turns - turn
                body.run(state, mask & (turns > turn))

        text = f"""and.b32 %{counter}, %{name}, 3; setp.eq.b32 %p, %{counter}, 0; @%p bra end{label};
loop{label}:
{body.text}
sub.s32 %{counter}, %{counter}, 1; setp.ne.b32 %p, %{counter}, 0; @%p bra loop{label};
end{label}:"""
        return Statement(text, run)
