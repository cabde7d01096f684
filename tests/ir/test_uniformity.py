"""The uniformity analysis against the truth: random programs, run one thread at a time.

Threads are together where they come to a block in the same turn of each loop around it, as in lockstep they would.
"""

import math
import operator
import random
from collections import Counter, defaultdict

import pytest
from support.ptx import examples

from ptxc.ir import I1, I16, I32, I64, Builder, Const, Function, Variable, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.launch import SMALL_GRID, Launch
from ptxc.ir.analysis.uniformity import Spread, Uniformity
from ptxc.ir.folding import fold_comparison
from ptxc.passes.ssa import build_ssa

REGISTERS = ("tid.x", "tid.x", "tid.x", "tid.y", "ntid.x", "ctaid.x", "laneid", "warpid")
NUMBERS = (0, 1, 5, 31, 32, 32, 48, 63, 64, 96, -1, -32, -64, 2**31 - 32)
BLOCKS = ((64, 1), (96, 1), (48, 1), (48, 2), (32, 2), (64, 2), (8, 8))
OPERATIONS = {
    ops.ADD: operator.add,
    ops.SUB: operator.sub,
    ops.MUL: operator.mul,
    ops.AND: operator.and_,
    ops.OR: operator.or_,
    ops.XOR: operator.xor,
    ops.SHL: operator.lshift,
    ops.LSHR: operator.rshift,
    ops.UDIV: operator.floordiv,
}


def expression(rng, b, variables, callee, depth=2):
    def operand():
        return expression(rng, b, variables, callee, depth - 1)

    kind = rng.randrange(3 if depth == 0 else 12)
    if kind == 0:
        return b.special(rng.choice(REGISTERS))
    if kind == 1:
        return Const(I32, rng.choice(NUMBERS))
    if kind == 2:
        return b.read(rng.choice(variables))
    if kind == 3:
        return b.add(b.mul(b.special("ctaid.x"), b.special("ntid.x")), b.special("tid.x"))
    if kind == 4:  # a signed division by 32, as compilers write it
        x = operand()
        return b.ashr(b.add(x, b.lshr(b.ashr(x, 31), 27)), 5)
    if kind == 5:
        return b.binary(rng.choice((ops.UDIV, ops.SDIV)), operand(), rng.choice((32, 64, 48, -32)))
    if kind == 6:
        return b.binary(rng.choice((ops.SHL, ops.LSHR, ops.ASHR)), operand(), rng.choice((1, 5, 5, 6, 31)))
    if kind == 7:
        return b.select(condition(rng, b, operand()), operand(), operand())
    if kind == 8:
        return b.resize(b.resize(operand(), rng.choice((I16, I64)), signed=True), I32, signed=rng.random() < 0.5)
    if kind == 9 and callee:
        return b.call(callee, I32, [operand(), operand()])
    return b.binary(rng.choice(list(OPERATIONS)[:6]), operand(), operand())


def condition(rng, b, value):
    if rng.random() < 0.05:
        return b.emit(ops.SHUFFLE_IN_RANGE, I1, [Const(I32, 4), Const(I32, 0)], "up")
    sides = [value, Const(I32, rng.choice(NUMBERS))]
    rng.shuffle(sides)
    return b.icmp(rng.choice(("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")), *sides)


def random_function(rng, count, callee=None):
    """Any graph, loops with several entries included. A jump back costs fuel."""
    function = Function("f", [I32, I32], I32, kernel=callee is not None)
    b, variables, fuel = Builder(function), [Variable(I32, "v") for _ in range(3)], Variable(I32, "fuel")
    blocks = [b.new_block() for _ in range(count + 1)]
    for variable, argument in zip(variables, function.arguments, strict=False):
        b.write(variable, argument)
    b.jump(blocks[0])
    for number, b.block in enumerate(blocks[:-1]):
        for _ in range(rng.randint(0, 2)):
            b.write(rng.choice(variables), expression(rng, b, variables, callee))
        test = condition(rng, b, expression(rng, b, variables, callee, rng.randint(0, 2)))
        if rng.random() < 0.25:
            b.write(fuel, b.add(b.read(fuel), 1))
            b.branch(b.and_(test, b.icmp("ult", b.read(fuel), 4)), rng.choice(blocks[: number + 1]), blocks[number + 1])
        else:
            b.branch(test, rng.choice(blocks[number + 1 : number + 4]), blocks[number + 1])
    b.block = blocks[-1]
    b.terminate(ops.RETURN, [b.read(rng.choice(variables))])
    build_ssa(function)
    return function


def evaluate(inst, args, registers):
    op = inst.op
    if op is ops.SPECIAL:
        return registers[inst.attrs]
    if op is ops.CALL:
        return run(inst.args[0], args[1:], registers, lambda block, values: None)
    if op is ops.SHUFFLE_IN_RANGE:
        return registers["laneid"] >= args[0].bits
    if op is ops.ICMP:
        return fold_comparison(inst.attrs, *args)
    if op is ops.SELECT:
        return args[1 if args[0].bits else 2].bits
    if op in (ops.SEXT, ops.ZEXT, ops.TRUNC):
        return args[0].signed if op is ops.SEXT else args[0].bits
    if op is ops.ASHR:
        return args[0].signed >> args[1].bits
    return int(args[0].signed / args[1].signed) if op is ops.SDIV else OPERATIONS[op](args[0].bits, args[1].bits)


def run(function, arguments, registers, observe):
    values = dict(zip(function.arguments, arguments, strict=True))
    previous, block = None, function.blocks[0]
    while True:
        incoming = {phi: phi.args[phi.blocks.index(previous)] for phi in block.phis}
        values.update({phi: values.get(arg, arg) for phi, arg in incoming.items()})
        *insts, end = block.insts[len(incoming) :]
        for inst in insts:
            values[inst] = Const(inst.type, evaluate(inst, [values.get(arg, arg) for arg in inst.args], registers))
        observe(block, values)
        operand = values.get(end.args[0], end.args[0]).bits if end.args else 1
        if end.op is ops.RETURN:
            return operand
        previous, block = block, end.blocks[not operand]


def registers_of(thread, width, height, block_index):
    shape = {"ntid.x": width, "ntid.y": height, "ntid.z": 1, "ctaid.x": block_index, "nctaid.x": block_index + 1}
    return {"tid.x": thread % width, "tid.y": thread // width, "laneid": thread % 32, "warpid": thread // 32, **shape}


def holds(launch, registers):
    """By the test that a kernel would run."""
    b = Builder(Function("test", []))
    b.terminate(ops.RETURN, [launch.test(b)])
    return run(b.function, [], registers, lambda block, values: None)


def visits(flow, arguments, registers):
    """For each block and turn, the values that its instructions make and use."""
    turns, found = {}, {}

    def observe(block, values):
        nonlocal turns
        turns = {loop: turns.get(loop, 0) + (loop.header is block) for loop in flow.loops_around(block)}
        used = (arg for inst in block.insts if inst.op is not ops.PHI for arg in inst.args)
        found[block, *turns.values()] = {each: values[each].bits for each in (*block.insts, *used) if each in values}

    run(flow.function, arguments, registers, observe)
    return found


def check(seed):
    """Returns how many claims of each kind it checked."""
    rng = random.Random(seed)
    flow = Flow(random_function(rng, rng.randint(1, 8), random_function(rng, rng.randint(0, 2))))
    group, (width, height) = rng.choice((32, 32, 64)), rng.choice(BLOCKS)
    block_index = rng.choice((0, 1, 3, SMALL_GRID - 1, 2**31 // width + 1, 2**32 // width - 1))
    launches = [Launch(row, step, small) for row in (1, 32, 64) for step in (1, 32) for small in (False, True)]
    true = [launch for launch in launches if holds(launch, registers_of(0, width, height, block_index))]
    uniformity = Uniformity(flow, flow.blocks, group, rng.choice((true[-1], *true)), asked=flow.function.insts())
    arguments = [Const(I32, rng.choice(NUMBERS)) for _ in range(2)]
    first = group * rng.randrange(math.ceil(width * height / group))
    threads = range(first, min(first + group, width * height))
    together, claims = defaultdict(list), Counter()
    for thread in threads:
        for place, values in visits(flow, arguments, registers_of(thread, width, height, block_index)).items():
            together[place].append(values)
    for (block, *_), lanes in together.items():
        assert len(lanes) == len(threads) or block in uniformity.divergent_blocks, seed
        claims[block in uniformity.divergent_blocks and "divergent"] += 1
        for value in lanes[0]:
            spread, seen = uniformity.spread(value), {lane[value] for lane in lanes}
            claims[spread.name] += 1
            assert spread is Spread.VARYING or len({bits // group for bits in seen}) == 1, (seed, value)
            assert spread > Spread.SAME or len(seen) == 1, (seed, value)
            assert spread > Spread.MULTIPLE or seen.pop() % group == 0, (seed, value)
    return claims


@pytest.mark.parametrize("first", [0, pytest.param(10_000, marks=pytest.mark.sweep)])
def test_what_is_called_uniform_is(first):
    claims = sum(map(check, range(first, first + examples(5000 if first else 250))), Counter())
    assert len(claims) == len(Spread) + 2 and min(claims.values()) > 100
