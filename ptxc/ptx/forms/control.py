"""Branches, calls and the ways in which a thread ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ptxc.diagnostics.catalog import inputs
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import VOID, Block, Const, Function, Space, Value, ops
from ptxc.ir.types import pointer
from ptxc.ptx import syntax
from ptxc.ptx.constants import describe
from ptxc.ptx.declarations import (
    Shape,
    argument_type,
    from_passed,
    passing_type,
    result_type,
    signature_shapes,
    to_passed,
)
from ptxc.ptx.forms.table import Modifiers, form
from ptxc.ptx.names import Callee, Meaning, Storage
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.syntax import Name, Operand
from ptxc.ptx.types import B64, U32

_MOST_TARGETS = 1 << 16


@contextmanager
def ending_block(b: PtxBuilder) -> Iterator[Block]:
    """Build a terminator under the instruction's guard. What follows it goes in a new block, reachable or not."""
    guard, b.guard = b.guard, None
    following = b.new_block()
    if guard is not None:
        taken = b.new_block()
        b.branch(guard, taken, following)
        b.block = taken
    try:
        yield following
    finally:
        b.block = following


def _go_to(b: PtxBuilder, target: Block) -> None:
    guard, b.guard = b.guard, None
    following = b.new_block()
    if guard is None:
        b.jump(target)
    else:
        b.branch(guard, target, following)
    b.block = following


def _expect_operands(b: PtxBuilder, m: Modifiers, operands: Sequence[Operand], count: int) -> None:
    if len(operands) != count:
        raise b.error(codes.OPERAND_COUNT, f"`{m['opcode']}` takes {count} operands, not {len(operands)}")


def _meaning(b: PtxBuilder, node: Operand) -> Meaning | None:
    return b.meaning(node) if isinstance(node, Name) else None


def _label(b: PtxBuilder, node: Operand) -> Block:
    found = _meaning(b, node)
    if not isinstance(found, Block):
        raise b.error(codes.BAD_OPERAND, f"`{describe(node)}` is not a label", node)
    return found


@form("bra{.uni} label", raw=True)
def lower_bra(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    _expect_operands(b, m, operands, 1)
    _go_to(b, _label(b, operands[0]))


@form("brx.idx{.uni} index, targets", raw=True)
def lower_brx(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    _expect_operands(b, m, operands, 2)
    table = _meaning(b, operands[1])
    if not isinstance(table, syntax.Directive) or table.name != "branchtargets":
        raise b.error(codes.BAD_OPERAND, f"`{describe(operands[1])}` is not a list of branch targets", operands[1])
    targets = [_label(b, Name(name)) for name in _listed_names(b, table.arguments)]
    with ending_block(b):
        b.switch(b.value(operands[0], U32), targets[-1], dict(enumerate(targets[:-1])))


def _listed_names(b: PtxBuilder, words: Sequence[str]) -> list[str]:
    """`L<3>` stands for L0, L1, L2."""
    names: list[str] = []
    for index, word in enumerate(words):
        if words[index - 1] == "<":
            if not word.isdigit() or len(word) > 9 or not 0 < int(word) <= _MOST_TARGETS - len(names):
                raise b.error(inputs.TOO_LARGE, f"a list of targets holds 1 to {_MOST_TARGETS}")
            names[-1:] = [f"{names[-1]}{number}" for number in range(int(word))]
        elif word not in ("<", ">"):
            names.append(word)
    return names


@form("ret{.uni}")
def lower_ret(b: PtxBuilder, m: Modifiers) -> None:
    if b.return_block is None:
        raise b.error(codes.UNSUPPORTED_INSTRUCTION, "`ret` in inline PTX is not supported")
    _go_to(b, b.return_block)


@form("exit")
@form("trap")
@form("brkpt")
def lower_exit(b: PtxBuilder, m: Modifiers) -> None:
    """No debugger can take a breakpoint, so it is a trap."""
    with ending_block(b):
        b.terminate(ops.EXIT if m["opcode"] == "exit" else ops.TRAP)


@form("call{.uni} (results)?, function, (arguments)?, prototype?", raw=True)
def lower_call(b: PtxBuilder, m: Modifiers, *operands: Operand) -> None:
    rest = list(operands)
    results = _items(rest.pop(0)) if rest and not isinstance(rest[0], Name) else ()
    if not rest:
        raise b.error(codes.OPERAND_COUNT, "`call` needs a function")
    target = rest.pop(0)
    arguments = _items(rest.pop(0)) if rest and not isinstance(rest[0], Name) else ()
    callee, signature = _callee(b, target, rest)
    result_shapes, parameter_shapes = signature_shapes(signature, b.span)
    omits_rest = len(arguments) == len(parameter_shapes) - 1 and parameter_shapes[-1].is_unsized
    if len(arguments) + omits_rest != len(parameter_shapes) or len(results) not in (0, len(result_shapes)):
        message = f"`{describe(target)}` takes {len(parameter_shapes)} arguments, and has {len(result_shapes)} results"
        raise b.error(codes.OPERAND_COUNT, message, target)
    args = [_argument(b, node, shape) for node, shape in zip(arguments, parameter_shapes, strict=False)]
    if omits_rest:
        args.append(Const(argument_type(parameter_shapes[-1]), 0))
    if isinstance(callee, Function) and not _agrees(callee, args, result_shapes):
        raise b.error(codes.TYPE_MISMATCH, f"`{callee.name}` is declared with the wrong parameters", target)
    if isinstance(found := _meaning(b, target), Callee) and found.builtin:
        typed = (from_passed(b, *pair) for pair in zip(args, found.builtin.parameters, strict=True))
        returned = to_passed(b, found.builtin.build(b, *typed))
    else:
        b.save_module_registers()
        returned = b.call(callee, result_type(result_shapes), args)
        b.restore_module_registers()
    values = [] if returned.type is VOID else b.unpack(returned) if len(result_shapes) > 1 else [returned]
    for node, shape, value in zip(results, result_shapes, values, strict=False):
        if storage := _param(b, node, shape):
            b.store(storage.address, value)
        else:
            b.assign(node, from_passed(b, value, shape.element_type.ir), shape.element_type, wider=True)


def _agrees(callee: Function, args: Sequence[Value], results: list[Shape]) -> bool:
    same_arguments = [arg.type for arg in args] == [argument.type for argument in callee.arguments]
    return same_arguments and callee.result is result_type(results)


def _items(node: Operand) -> tuple[Operand, ...]:
    return node.items if isinstance(node, syntax.Group) else (node,)


def _callee(b: PtxBuilder, target: Operand, rest: Sequence[Operand]) -> tuple[Value, syntax.Signature]:
    found = _meaning(b, target)
    if isinstance(found, Callee) and not rest:
        return b.address_of(found), found.signature
    if len(rest) != 1:
        raise b.error(codes.BAD_OPERAND, f"`{describe(target)}` is not a function, and no prototype follows", target)
    prototype = _meaning(b, rest[0])
    if isinstance(prototype, syntax.Directive) and prototype.name == "calltargets":
        prototype = b.meaning(Name(_listed_names(b, prototype.arguments)[0]))
    elif isinstance(prototype, Storage) and prototype.first_name:
        prototype = b.meaning(Name(prototype.first_name))
    signature = prototype.signature if isinstance(prototype, Callee) else prototype
    if not isinstance(signature, syntax.Signature):
        raise b.error(codes.BAD_OPERAND, f"`{describe(rest[0])}` is no prototype and no list of functions", rest[0])
    return b.cast(ops.INTTOPTR, b.value(target, B64), pointer(Space.GENERIC)), signature


def _param(b: PtxBuilder, node: Operand, shape: Shape) -> Storage | None:
    """The `.param` variable that the operand names, if it names one."""
    found = b.scopes.find(node.text) if isinstance(node, Name) else None
    if isinstance(found, Storage) and found.is_param:
        if not shape.is_unsized and passing_type(found.size) is not passing_type(shape.size):
            message = f"`{describe(node)}` has {found.size} bytes, but the function's parameter has {shape.size}"
            raise b.error(codes.TYPE_MISMATCH, message, node)
        return found
    if shape.dimensions:
        size = "array" if shape.is_unsized else f"of {shape.size} bytes"
        raise b.error(codes.TYPE_MISMATCH, f"`{describe(node)}` must be a .param {size}", node)
    return None


def _argument(b: PtxBuilder, node: Operand, shape: Shape) -> Value:
    if storage := _param(b, node, shape):
        return storage.address if shape.is_unsized else b.load(passing_type(shape.size), storage.address)
    return to_passed(b, b.value(node, shape.element_type, wider=True))


@form("nanosleep.u32 t")
def lower_nanosleep(b: PtxBuilder, m: Modifiers, nanoseconds: Value) -> None:
    b.emit(ops.SLEEP, VOID, [nanoseconds])


@form("pmevent{.mask} #event")
@form("griddepcontrol.ACTION", ACTION="launch_dependents wait")
def lower_without_effect(b: PtxBuilder, m: Modifiers, *operands: int) -> None:
    """Profiler events have no reader here, and HIP starts a kernel only after the one before it has finished."""
