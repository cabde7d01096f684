"""A kernel or a device function: its parameters, its directives, and how it returns."""

from __future__ import annotations

import math
from collections.abc import Callable

from ptxc.diagnostics import Source, Span
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import refuse
from ptxc.ir import F32, F64, I32, I64, Function, Module, Parameter, Space, Type, Value, ops
from ptxc.ir.types import integer, pointer, vector
from ptxc.ptx import syntax
from ptxc.ptx.bodies import BodyLowering, Surroundings
from ptxc.ptx.constants import ConstantError, parse_number
from ptxc.ptx.declarations import (
    argument_type,
    from_passed,
    passing_type,
    result_type,
    shape_of,
    signature_shapes,
    to_passed,
)
from ptxc.ptx.frames import split_frame
from ptxc.ptx.names import KernelParameter, Meaning, Register, Scopes, Storage, VectorRegister
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.syntax import instructions_in, span_of
from ptxc.targets import MAX_BLOCK_THREADS

# Advice on NVIDIA's registers and calling convention, which changes no result.
_ADVICE = (
    *("maxnreg", "minnctapersm", "maxnctapersm", "noreturn", "pragma"),
    *("abi_preserve", "abi_preserve_control", "maxclusterrank"),
)
_CLUSTER_DIRECTIVES = ("reqnctapercluster", "explicitcluster", "blocksareclusters")


def declare_routine(routine: syntax.Routine, name: str, source: Source) -> Function:
    """The function, with no body yet."""
    span = span_of(source, routine)
    if not routine.is_kernel:
        results, parameters = signature_shapes(routine.signature, span)
        return Function(name, [argument_type(shape) for shape in parameters], result_type(results), span=span)
    if routine.signature.results:
        raise refuse(codes.BAD_DECLARATION, "a kernel cannot return a value", span)
    described = [_kernel_parameter(item, span_of(source, item)) for item in routine.signature.parameters]
    kernel = Function(name, [type for _, type in described], kernel=True, span=span)
    kernel.parameters = [parameter for parameter, _ in described]
    for directive in routine.signature.directives:
        _apply_directive(kernel, directive, span_of(source, directive))
    return kernel


def _kernel_parameter(declaration: syntax.Declaration, span: Span) -> tuple[Parameter, Type]:
    shape, words = shape_of(declaration, span), declaration.qualifiers
    if shape.space != "param" or shape.size == 0:
        raise refuse(codes.BAD_DECLARATION, "a kernel's parameter is a .param with a size", span)
    if "ptr" in words and ("shared" in words or "local" in words):
        raise refuse(codes.UNSUPPORTED_DECLARATION, "the host cannot pass a shared or local pointer", span)
    plain = shape.is_scalar and shape.size <= 8 and shape.type.ir.kind != "vector"
    kind = "bytes" if not plain else "pointer" if "ptr" in words and shape.size == 8 else shape.type.name
    if not plain or shape.align != shape.size:
        type = pointer(Space.CONST)
    elif kind == "pointer":
        type = pointer(Space.GLOBAL)
    else:
        type = shape.type.ir if shape.type.ir in (F32, F64) else integer(shape.type.bits)
    return Parameter(declaration.name, kind, shape.size, shape.align), type


def _apply_directive(kernel: Function, directive: syntax.Directive, span: Span) -> None:
    if directive.name in ("maxntid", "reqntid"):
        x, y, z = extents = _extents(directive, span)
        if directive.name == "reqntid":
            if x * y * z > MAX_BLOCK_THREADS:
                message = f"a block of {x * y * z} threads is beyond the limit of {MAX_BLOCK_THREADS}"
                raise refuse(codes.BAD_DECLARATION, message, span)
            kernel.required_block = extents
        kernel.max_threads = min(math.prod(kernel.required_block or extents), MAX_BLOCK_THREADS)
    elif directive.name in _CLUSTER_DIRECTIVES:
        if not directive.arguments or math.prod(_extents(directive, span)) > 1:
            raise refuse(codes.CLUSTERS, "thread block clusters are not supported", span)
    elif directive.name not in _ADVICE:
        raise refuse(codes.BAD_DECLARATION, f"unknown directive `.{directive.name}`", span)


def _extents(directive: syntax.Directive, span: Span) -> tuple[int, int, int]:
    try:
        numbers = [parse_number(text) for text in directive.arguments]
    except ConstantError as error:
        raise refuse(codes.BAD_CONSTANT, str(error), span) from None
    extents = [number.value for number in numbers if isinstance(number, syntax.Integer) and number.value > 0]
    if not 1 <= len(extents) == len(numbers) <= 3:
        raise refuse(codes.BAD_DECLARATION, f"`.{directive.name}` takes one to three positive integers", span)
    x, y, z = (*extents, 1, 1)[:3]
    return x, y, z


def lower_routine(
    module: Module,
    function: Function,
    routine: syntax.Routine,
    surroundings: Surroundings,
    find: Callable[[str], Meaning | None],
) -> None:
    """Give the function its body. `find` looks up module-level names."""
    assert routine.body is not None
    b = PtxBuilder(module, function, None, Scopes(find), surroundings.header)
    b.return_block = b.new_block()
    lowering = BodyLowering(b, surroundings)
    _bind_module_registers(b, lowering, surroundings)
    if any(one.spelling.startswith(("alloca", "stack")) for one in instructions_in(routine.body)):
        b.stack = surroundings.dynamic_stack()
    used_on_entry = b.load(I32, b.stack.used) if b.stack else None
    results = [lowering.declare(declaration) for declaration in routine.signature.results]
    if function.is_kernel:
        _bind_kernel_parameters(b, routine)
    else:
        for declaration, argument in zip(routine.signature.parameters, function.arguments, strict=True):
            if None in declaration.dimensions:
                _bind_unsized(b, declaration, argument)
            else:
                _receive(b, lowering.declare(declaration), argument)
    for diagnostic in lowering.lower(split_frame(routine.body)):
        module.report(function, diagnostic)
    b.jump(b.return_block)
    b.block = b.return_block
    b.save_module_registers()
    if b.stack and used_on_entry:
        b.store(b.stack.used, used_on_entry)
    values = [_passed(b, result) for result in results]
    b.terminate(ops.RETURN, [b.pack(values, function.result)] if len(values) > 1 else values)


def _bind_module_registers(b: PtxBuilder, lowering: BodyLowering, surroundings: Surroundings) -> None:
    """Each function works on copies, which go through local memory at calls and returns."""
    for declaration in surroundings.registers:
        place, home = lowering.declare(declaration), surroundings.register_home(declaration)
        assert isinstance(place, Register | VectorRegister)
        for index, (variable, _) in enumerate([place] if isinstance(place, Register) else place.elements):
            b.module_registers[variable] = b.ptradd(home, index * variable.type.size)
    if b.function.is_kernel:
        b.save_module_registers()
    b.restore_module_registers()
    b.scopes.enter()


def _bind_unsized(b: PtxBuilder, declaration: syntax.Declaration, address: Value) -> None:
    storage = Storage(address, 0, shape_of(declaration, b.span).index_unit, is_param=True)
    if not b.scopes.declare(declaration.name, storage):
        raise b.error(codes.DUPLICATE, f"two parameters are named `{declaration.name}`")


def _bind_kernel_parameters(b: PtxBuilder, routine: syntax.Routine) -> None:
    kernel = b.function
    for declaration, argument, offset in zip(
        routine.signature.parameters, kernel.arguments, kernel.parameter_offsets(), strict=True
    ):
        shape = shape_of(declaration, b.span)
        value = b.cast(ops.PTRTOINT, argument, I64) if argument.type is pointer(Space.GLOBAL) else argument
        if not b.scopes.declare(declaration.name, KernelParameter(value, offset, shape.size, shape.index_unit)):
            raise b.error(codes.DUPLICATE, f"two parameters are named `{declaration.name}`")


def _receive(b: PtxBuilder, place: object, argument: Value) -> None:
    if isinstance(place, Register):
        b.write(place.variable, from_passed(b, argument, place.variable.type))
    elif isinstance(place, VectorRegister):
        whole = from_passed(b, argument, vector(place.elements[0].variable.type, len(place.elements)))
        for element, value in zip(place.elements, b.unpack(whole), strict=True):
            b.write(element.variable, value)
    else:
        assert isinstance(place, Storage)
        b.store(place.address, argument)


def _passed(b: PtxBuilder, place: object) -> Value:
    if isinstance(place, Register):
        return to_passed(b, b.read(place.variable))
    if isinstance(place, VectorRegister):
        return to_passed(b, b.pack([b.read(element.variable) for element in place.elements]))
    assert isinstance(place, Storage)
    return b.load(passing_type(place.size), place.address)
