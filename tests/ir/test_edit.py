"""The edits that passes share. Dead code and dead edges are in `tests/passes/cases/`."""

from ptxc.ir import Builder, Const, Function, Module, ops
from ptxc.ir.analysis.users import users_of
from ptxc.ir.edit import clone_blocks, inline_body, join_returns, remove_unreachable
from ptxc.ir.printer import print_module
from ptxc.ir.reader import read_module
from ptxc.ir.verifier import verify

LOOP = """
function i32 @"f" i32 %0 i1 %1
^0:
  branch void %1 ^1 ^3
^1:
  %2 = phi i32 %0 %3 ^0 ^1
  %3 = mul i32 %2 %2
  %4 = icmp i1 %3 %0 with 'ult'
  %5 = add i32 %3 %0 if %4
  branch void %4 ^1 ^2
^2:
  return void %3
^3:
  return void %0
"""


def test_users_are_listed_for_each_operand():
    (function,) = read_module(LOOP).functions
    users, phi = users_of(function), function.blocks[1].insts[0]
    assert [user.op for user in users[function.arguments[0]]] == [ops.PHI, ops.ICMP, ops.ADD, ops.RETURN]
    assert [user.op for user in users[phi]] == [ops.MUL, ops.MUL]


def test_clones_use_each_other_and_what_lies_outside():
    module = read_module(LOOP)
    (function,) = module.functions
    entry, *rest, last = function.blocks
    clones = clone_blocks(rest)
    assert {inst for block in clones for inst in block.insts}.isdisjoint(function.insts())
    function.blocks, entry.insts[-1].blocks = [entry, *clones, last], (clones[0], last)
    verify(module)
    assert print_module(module) == LOOP


def test_inlining_follows_the_blocks_that_an_instruction_adds():
    (source,) = read_module(LOOP).functions
    module, copy = Module(), Function("g", [source.arguments[1].type], source.result)
    module.functions.append(copy)
    b = Builder(copy)

    def copy_inst(inst, args):
        if inst.op is ops.MUL:
            b.jump(following := b.new_block())
            b.block = following
        return b.emit(inst.op, inst.type, args, inst.attrs)

    returns = inline_body(b, source, [Const(source.result, 9), *copy.arguments], copy_inst, keep_spans=True)
    b.terminate(ops.RETURN, [join_returns(b, returns, source.result)])
    remove_unreachable(copy)
    verify(module)
    assert print_module(module).splitlines()[1:] == [
        'function i32 @"g" i1 %0',
        *("^0:", "  branch void %0 ^1 ^4"),
        *("^1:", "  %1 = phi i32 i32:0x9 %2 ^0 ^2", "  jump void ^2"),
        *("^2:", "  %2 = mul i32 %1 %1", "  %3 = icmp i1 %2 i32:0x9 with 'ult'", "  %4 = add i32 %2 i32:0x9 if %3"),
        "  branch void %3 ^1 ^3",
        *("^3:", "  jump void ^5"),
        *("^4:", "  jump void ^5"),
        *("^5:", "  %5 = phi i32 %2 i32:0x9 ^3 ^4", "  return void %5"),
    ]
