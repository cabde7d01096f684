"""Seeded CUDA programs that have no race, and one result on NVIDIA's GPUs. This file makes their control flow.

A kernel is `k<seed>(const unsigned *in, unsigned *out)`, as for an idiom. Programs can be joined into one file.
A change here or in the files that it imports changes the programs, which must then be recorded again.
"""

import math
import re
from typing import NamedTuple

import _expressions as expressions
import _statements as statements
from _expressions import Dice, loaded, mix, variable
from _statements import FULL, ROW

_BLOCKS = (
    *((width, 1, 1) for width in (32, 64, 64, 96, 128, 7, 24, 33, 40, 48, 80, 100)),
    *((x, y, 1) for x, y in ((32, 2), (32, 3), (64, 2), (16, 4), (8, 8), (48, 2), (24, 3), (33, 2), (5, 9), (1, 40))),
    *((4, 4, 4), (16, 2, 3), (32, 1, 2), (6, 3, 3)),
)
_TOTALS = 3  # the words of `out` that `statements.atomic` updates
_MAX_DEPTH = 3
PROGRAMS_PER_FILE = 20  # where many are compiled


class Program(NamedTuple):
    seed: int
    text: str
    grid: int
    block: tuple[int, int, int]
    shared_bytes: int
    words: int  # of `out`

    @property
    def kernel(self):
        return f"k{self.seed}"


class Place(NamedTuple):
    """What is known about the threads that come to a statement."""

    mask: str | None  # their lanes, if the program knows them
    is_block: bool  # they are all of the block's that have not exited
    is_whole: bool  # they are whole warps
    can_yield: bool = True  # false where ptxc cannot inline, and may refuse to wait
    in_helper: bool = False
    depth: int = 0

    def among(self, mask):
        return self._replace(mask=mask, is_block=False, is_whole=False)

    def admits(self, needs):
        """Whether a helper that was written for `needs` may be called here."""
        has = (self.mask, self.is_block, self.is_whole, self.can_yield, self.mask == FULL)
        wants = (needs.mask, needs.is_block, needs.is_whole, needs.can_yield, needs.mask == FULL)
        return all(have or not want for have, want in zip(has, wants, strict=True))


def generate(seed):
    return _Writer(seed).program()


def _indented(lines):
    return [f"    {line}" for line in lines]


def _mentions(lines, name):
    return any(re.search(rf"\b{name}\b", line) for line in lines)


class _Writer:
    def __init__(self, seed):
        self.seed, self.dice = seed, (dice := Dice(seed))
        self.grid, self.block = dice.pick(1, 1, 2), dice.pick(*_BLOCKS)
        self.threads = math.prod(self.block)
        self.padded = -(-self.threads // 32) * 32
        self.totals = self.grid * self.threads  # `out` has a word for each thread, the totals, and then any arrays
        self.exits = dice.pick(None, None, "warps", "lanes", "lanes")
        self.storage = dice.pick("file", "kernel", "dynamic", "global")
        self.sizes = {"table": 2 * ROW, "slots": self.padded, "flags": self.padded, "cells": 4}
        # A program stresses only some features, or nearly every one would be scheduled in software.
        self.emphasis = {kind: dice.pick(0, 1, 2) for kind in ("warps", "barriers", "pointers", "calls")}
        self.emphasis |= {"waits": dice.pick(0, 0, 1), "meetings": dice.pick(0, 0, 1)}
        self.budget, self.names = dice.number(6, 14), 0
        self.helpers, self.definitions = [], []

    def program(self):
        dice, start = self.dice, []
        mask = FULL
        if self.threads % 32 and dice.chance(50):
            mask = "m"
            start = [f"unsigned m = t < {self.padded - 32} ? {FULL} : {(1 << self.threads % 32) - 1:#x}u;"]
        place = Place(mask, True, self.threads % 32 == 0 and self.exits != "lanes")
        body = []
        while self.budget > 0:
            body += self.statement(place)
        own = [line for line in (*self.definitions, *body) if "unsigned *out" not in line and "in, out" not in line]
        used = [name for name in self.sizes if _mentions(own, name)]  # more than passed along
        seeds = "unsigned a = in[gid], b = in[gid + 300], u = in[blockIdx.x]; int c = in[gid + 600];"
        end = ["__syncthreads(); a += cells[1];"] if "cells" in used else []
        lines = [*self.arrays_of_kernel(), *self.locals([seeds], body), *start, *self.initialise(used), *body, *end]
        bounds = dice.pick("", "", "", f"__launch_bounds__({self.threads}) ")
        head = f'extern "C" __global__ void {bounds}k{self.seed}(const unsigned *in, unsigned *out) {{'
        kernel = [head, *_indented([*lines, "out[gid] = a ^ b * 3 ^ c ^ u;"]), "}"]
        lines = [*self.definitions, *kernel]
        text = "\n".join([f"namespace program{self.seed} {{", *self.library(lines), *lines, "}", ""])
        array_words = sum(self.sizes.values())
        words = self.totals + _TOTALS + (self.grid * array_words if self.storage == "global" else 0)
        shared_bytes = 4 * array_words if self.storage == "dynamic" else 0
        return Program(self.seed, text, self.grid, self.block, shared_bytes, words)

    # Declarations

    def library(self, lines):
        dice = self.dice
        words, others = (", ".join(str(dice.number(0, 9999)) for _ in range(ROW + 4)) for _ in range(2))
        inlining = dice.pick("", "__noinline__ ")
        known = {
            "fixed": f"__device__ unsigned fixed[] = {{{words}}};",
            "constants": f"__constant__ unsigned constants[] = {{{others}}};",
            "add_to": f"__device__ {inlining}void add_to(unsigned *after, unsigned x) {{ after[-1] += x; }}",
            "sum_back": f"__device__ {inlining}unsigned sum_back(const unsigned *x, int n) "
            "{ unsigned sum = 0; for (const unsigned *p = x + n; p >= x; --p) sum = sum * 7 + *p; return sum; }",
            "sum_recursively": "__device__ __noinline__ unsigned sum_recursively(const unsigned *x, int n) "
            "{ return x + n < x ? 1 : sum_recursively(x, n - 1) % 999 + x[n]; }",
        }
        arrays = [self.static_arrays()] if self.storage == "file" else []
        return [*arrays, *(text for name, text in known.items() if _mentions(lines, name))]

    def static_arrays(self):
        return f"__shared__ unsigned {', '.join(f'{name}[{size}]' for name, size in self.sizes.items())};"

    def arrays_of_kernel(self):
        if self.storage in ("file", "kernel"):
            return [self.static_arrays()] if self.storage == "kernel" else []
        base = f"unsigned *base = out + {self.totals + _TOTALS} + blockIdx.x * {sum(self.sizes.values())};"
        sizes = list(self.sizes.values())
        parts = ", ".join(f"*{name} = base + {sum(sizes[:index])}" for index, name in enumerate(self.sizes))
        return ["extern __shared__ unsigned base[];" if self.storage == "dynamic" else base, f"unsigned {parts};"]

    def locals(self, variables, body):
        _, rows, layers = self.block
        rank = "threadIdx.x" + (" + blockDim.x * threadIdx.y" if rows > 1 else "")
        rank += " + blockDim.x * blockDim.y * threadIdx.z" if layers > 1 else ""
        threads = "blockDim.x" if rows * layers == 1 else self.threads
        lines = [f"const unsigned t = {rank}, lane = t % 32, gid = blockIdx.x * {threads} + t;", *variables]
        if _mentions(body, "mine"):
            lines.append(f"unsigned mine[{ROW}]; for (int i = 0; i < {ROW}; ++i) mine[i] = a * i + b;")
        return lines

    def initialise(self, used):
        values = {"table": "in[i + 900]", "slots": "i", "flags": "1", "cells": "0"}
        loop = "for (unsigned i = t; i < {}; i += {}) {}[i] = {};"
        loops = [loop.format(self.sizes[name], self.threads, name, values[name]) for name in used]
        return [" ".join([*loops, "__syncthreads();"])] if used else []

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    # Conditions

    def block_condition(self):
        dice = self.dice
        return dice.pick(
            "blockIdx.x == 0", f"in[{dice.number(0, 99)}] & 3", f"in[blockIdx.x + {dice.number(0, 99)}] & 1"
        )

    def warp_condition(self):
        choices = ["t / 32 == 0", "t >> 5 & 1", "t >= 32", f"in[t / 32 + {self.dice.number(0, 99)}] & 1"]
        if self.block[0] % 32 == 0:
            choices += ["threadIdx.y & 1", "threadIdx.x < 32"] if self.block[1] > 1 else ["gid / 32 & 1"]
        return self.dice.pick(*choices)

    def lane_condition(self):
        """Several of these look as if they kept a warp together, and do so for some shapes of block."""
        dice = self.dice
        return dice.pick(
            *("threadIdx.x / 32 & 1", "threadIdx.x < 32", "threadIdx.y & 1", "gid / 32 & 1", "((int)t - 32) / 32 < 0"),
            *(f"t < {dice.number(1, self.threads)}", "lane & 1", "t % 3", "c < 0", "a < b", *["u & 4"] * 5),
            *(f"{value} & {dice.pick(1, 6, 64)}" for value in (variable(dice), variable(dice), loaded(dice))),
        )

    # Statements: each method gives a list of lines

    def statement(self, place):
        self.budget -= 1
        dice, mask, weight = self.dice, place.mask, self.emphasis
        warps, barriers = weight["warps"] if mask else 0, weight["barriers"] * place.is_block
        waits, nests = weight["waits"] * place.can_yield, int(place.depth < _MAX_DEPTH and self.budget > 0)
        meetings, has_two_warps = weight["meetings"] * place.can_yield, self.threads >= 64 and not self.exits
        made = dice.weighted(
            {
                (lambda: expressions.arithmetic(dice)): 3,
                (lambda: expressions.drift(dice)): 2 + 2 * weight["meetings"],
                (lambda: expressions.wrapping(dice)): 2,
                (lambda: expressions.out_of_range(dice)): 1,
                (lambda: statements.atomic(dice, self.totals)): 1,
                (lambda: statements.pointer_walk(dice)): weight["pointers"],
                (lambda: statements.pointer_before_array(dice)): weight["pointers"],
                (lambda: statements.pointer_difference(dice)): weight["pointers"] // 2,
                (lambda: statements.pointer_store(dice)): weight["pointers"],
                (lambda: statements.shuffle(dice, mask)): 3 * warps,
                (lambda: statements.warp_sum(dice, mask)): warps,
                (lambda: statements.vote(dice, mask)): 2 * warps,
                (lambda: statements.broadcast(dice, mask)): warps,
                (lambda: statements.warp_exchange(dice, mask)): warps,
                (lambda: statements.matrix_product(dice)): 2 * warps * place.is_whole,
                (lambda: statements.meeting(dice, mask, self.lane_condition())): 4 * meetings * bool(mask),
                (lambda: self.block_meeting()): 2 * meetings * place.is_block,
                (lambda: statements.named_barrier(dice)): meetings * place.is_block * has_two_warps,
                (lambda: statements.block_exchange(dice, self.threads)): 2 * barriers,
                (lambda: statements.block_vote(dice)): barriers,
                (lambda: statements.lock(dice)): 2 * waits,
                (lambda: statements.warp_relay(dice, mask)): 2 * waits * bool(mask),
                (lambda: statements.turns(dice, mask)): waits * bool(mask),
                (lambda: statements.block_relay(dice, self.threads)): 2 * waits * place.is_block,
                (lambda: self.exit(place)): 2 * bool(self.exits),
                (lambda: self.branch(place)): 6 * nests,
                (lambda: self.switch(place)): nests,
                (lambda: self.loop(place)): 3 * nests,
                (lambda: self.call(place)): 3 * nests * weight["calls"],
                (lambda: self.indirect_call(place)): nests * weight["calls"],
            }
        )()
        return [made] if isinstance(made, str) else made

    def body(self, place):
        inner = place._replace(depth=place.depth + 1)
        return _indented(line for _ in range(self.dice.number(1, 3)) for line in self.statement(inner))

    def exit(self, place):
        dice = self.dice
        condition = dice.pick(f"t >= {dice.number(self.threads // 2, self.threads)}", "a % 4 == 0", "lane % 8 == 0")
        if self.exits == "warps":
            if not place.is_whole:  # or part of a warp would exit, and the rest come to where whole ones are expected
                return expressions.arithmetic(dice)
            condition = f"t / 32 == {dice.number(0, 2)}"
        farewell = dice.pick("", "", "slots[t] = b; ")
        leave = 'asm volatile("exit;");' if place.in_helper else "return;"
        return f"if ({condition}) {{ {farewell}out[gid] = a + b + c; {leave} }}"

    def block_meeting(self):
        aligned = self.warp_condition(), "__syncthreads();"
        sides = self.dice.pick(aligned, (self.lane_condition(), statements.UNALIGNED_BARRIER))
        return statements.block_meeting(self.dice, self.threads, *sides)

    def split(self, place):
        """A declaration, a condition, and the places on its two sides."""
        dice, mask, kind = (
            self.dice,
            place.mask,
            self.dice.pick("block", "warp", "warp", "known", "ballot", "ballot", ""),
        )
        if kind == "block":
            return "", self.block_condition(), place, place
        if kind == "warp":
            return "", self.warp_condition(), *[place._replace(is_block=False)] * 2
        if not (kind and mask):
            return "", self.lane_condition(), *[place.among(None)] * 2
        if kind == "known":
            condition, lanes = dice.pick(("lane < 16", 0xFFFF), ("lane & 1", 0xAAAAAAAA), ("lane >= 5", 0xFFFFFFE0))
            return "", condition, place.among(f"({mask} & {lanes:#x}u)"), place.among(f"({mask} & ~{lanes:#x}u)")
        name, condition = self.fresh("m"), self.lane_condition()
        declaration = f"unsigned {name} = __ballot_sync({mask}, {condition}); "
        return declaration, condition, place.among(name), place.among(f"({mask} & ~{name})")

    def branch(self, place):
        declaration, condition, taken, other = self.split(place)
        otherwise = ["} else {", *self.body(other)] if self.dice.chance(50) else []
        return [f"{declaration}if ({condition}) {{", *self.body(taken), *otherwise, "}"]

    def switch(self, place):
        key, name = f"{variable(self.dice)} % 4", self.fresh("m")
        declaration = f"unsigned {name} = __match_any_sync({place.mask}, {key}); " if place.mask else ""
        inner = place.among(place.mask and name)
        first, second = self.body(inner), self.body(inner)
        return [f"{declaration}switch ({key}) {{ case 0: {{", *first, "} case 2: case 3: {", *second, "} }"]

    def loop(self, place):
        dice, i = self.dice, self.fresh("i")
        count, inner = dice.pick(
            (dice.pick("2", f"in[{dice.number(0, 99)}] % 3 + 1"), place),
            (f"in[t / 32 + {dice.number(0, 99)}] % 4", place._replace(is_block=False)),
            (f"{variable(dice)} % 4", place.among(None)),
        )
        head = f"for (unsigned {i} = 0, {i}_end = {count}; {i} < {i}_end; ++{i}) {{"
        if place.mask and not inner.mask and dice.chance(70):
            inner = place.among(name := self.fresh("m"))
            head = f"for (unsigned {i} = {count}, {name} = {place.mask}; "
            head += f"{name} = __ballot_sync({name}, {i}), {i}; --{i}) {{"
        body = self.body(inner)
        if not inner.mask and dice.chance(50):
            body.insert(0, f"    if ({self.lane_condition()}) {dice.pick('break', 'continue')};")
        return [head, *body, "}"]

    # Helpers

    def parameters(self, declared):
        arrays = [] if self.storage == "file" else list(self.sizes)
        if declared:
            arrays = [f"unsigned *{name}" for name in arrays]
            return ", ".join(
                ["unsigned a, unsigned &b, int c, unsigned u, unsigned m, const unsigned *in, unsigned *out", *arrays]
            )
        return ", ".join(["in, out", *arrays])

    def helper(self, place, attribute):
        dice, name = self.dice, self.fresh("helper")
        mask = place.mask if place.mask == FULL and dice.chance(50) else place.mask and "m"
        inner = place._replace(mask=mask, in_helper=True)
        body = self.body(inner)
        if dice.chance(30):
            declaration, condition, _, rest = self.split(inner)
            body += [f"    {declaration}if ({condition}) return {dice.pick('a', 'u + 4')};", *self.body(rest)]
        head = f"__device__ {attribute}unsigned {name}({self.parameters(True)}) {{"
        self.definitions += [
            head,
            *_indented(self.locals([], body)),
            *body,
            "    return u;" if dice.chance(30) else "    return a ^ c;",
            "}",
        ]
        self.helpers.append((name, inner))
        return name

    def invoke(self, function, mask):
        call = f"{function}(a, b, c, u, {mask or 0}, {self.parameters(False)})"
        return f"{{ unsigned result = {call}; {mix(self.dice, 'result')}{self.dice.pick('', ' u = result;')} }}"

    def call(self, place):
        dice = self.dice
        known = [name for name, needs in self.helpers if place.admits(needs)]
        if known and dice.chance(50):
            return self.invoke(dice.pick(*known), place.mask)
        return self.invoke(self.helper(place, dice.pick("", "__forceinline__ ", *["__noinline__ "] * 2)), place.mask)

    def indirect_call(self, place):
        declaration, condition, taken, skipped = self.split(place)
        inner = taken._replace(can_yield=False)
        one, other = (self.helper(inner, "__noinline__ ") for _ in range(2))
        table = self.fresh("functions")
        self.definitions.append(f"__device__ unsigned (*{table}[])({self.parameters(True)}) = {{{one}, {other}}};")
        mask = taken.mask if taken.mask in (place.mask, None) else f"({condition}) ? {taken.mask} : {skipped.mask}"
        return f"{declaration}{self.invoke(f'{table}[!({condition})]', mask)}"
