"""PTX inside another language: the `asm` statements of the built-in CUDA front end."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from ptxc.diagnostics import Source
from ptxc.errors import CompileError
from ptxc.ir import I1, Builder, Module, Type, Value, Variable
from ptxc.ptx import syntax
from ptxc.ptx.bodies import BodyLowering
from ptxc.ptx.names import Register, Scopes
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.parser import parse_fragment
from ptxc.ptx.types import PRED, PtxType


@functools.lru_cache(maxsize=1024)
def _parsed(text: str) -> syntax.Scope:
    return parse_fragment(Source("<asm>", text))


def lower_asm(b: Builder, module: Module, text: str, registers: Mapping[str, Variable]) -> None:
    """Lower PTX statements at the builder's place. `registers` binds names such as "%0" to number variables.

    Everything gets the builder's span. The builder may end up in another block. Raises CompileError.
    """
    try:
        body = _parsed(text)
    except CompileError as error:
        raise CompileError(found.moved_to(b.span) for found in error.diagnostics) from None
    scopes = Scopes(lambda name: None)
    for name, variable in registers.items():
        bits = variable.type.bits
        untyped = PRED if variable.type is I1 else PtxType(f"b{bits}", "b", variable.type)
        scopes.declare(name, Register(variable, untyped))
    inner = PtxBuilder(module, b.function, b.block, scopes)
    inner.span = b.span
    if errors := BodyLowering(inner, None).lower(body):
        raise CompileError(errors)
    b.block = inner.block


def lower_operation(b: Builder, module: Module, spelling: str, result: Type, *sources: Value) -> Value:
    """One instruction with one result, such as "cvt.rzi.s32.f32", with exactly PTX's meaning."""
    registers = {f"%{index}": Variable(value.type, "operand") for index, value in enumerate(sources, 1)}
    for variable, value in zip(registers.values(), sources, strict=True):
        b.write(variable, value)
    registers = {"%0": Variable(result, "result"), **registers}
    lower_asm(b, module, f"{spelling} {', '.join(registers)};", registers)
    return b.read(registers["%0"])
