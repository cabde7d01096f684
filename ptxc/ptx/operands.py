"""Operands as parsed, to IR values and back. Every check on an operand's kind and type is here."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ptxc.diagnostics import Code, Diagnostic, Span
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, refuse
from ptxc.ir import I1, I8, I16, I32, I64, Block, Builder, Const, Function, Module, Space, Value, Variable, ops
from ptxc.ir.types import integer, pointer, vector
from ptxc.ptx import syntax
from ptxc.ptx.constants import ConstantError, describe, literal_bits
from ptxc.ptx.header import Header
from ptxc.ptx.names import Callee, DynamicStack, KernelParameter, Meaning, Register, Scopes, Storage, VectorRegister
from ptxc.ptx.special_registers import GEOMETRY, read_special
from ptxc.ptx.syntax import Name, Operand
from ptxc.ptx.types import PRED, TYPES, PtxType, fits

_ELEMENTS = {"x": 0, "y": 1, "z": 2, "w": 3, "r": 0, "g": 1, "b": 2, "a": 3}
SINK = Name("_")
_NEWEST = Header()


class PtxBuilder(Builder):
    """What a form's lowering builds with. `span` is that of the instruction being lowered."""

    def __init__(
        self, module: Module, function: Function, block: Block | None, scopes: Scopes, header: Header = _NEWEST
    ) -> None:
        super().__init__(function, block)
        self.module = module
        self.scopes = scopes
        self.return_block: Block | None = None  # inline PTX has none
        self.header = header
        self.takes_param_address = False
        self.stack: DynamicStack | None = None  # in a function that uses it
        self.module_registers: dict[Variable, Value] = {}  # each with its home in local memory
        self.workspace_halves: set[str] = set()  # the `%envreg` read so far that `grid.sync()` needs

    def save_module_registers(self) -> None:
        for variable, home in self.module_registers.items():
            value = self.read(variable)
            self.store(home, self.resize(value, I8) if value.type is I1 else value)

    def restore_module_registers(self) -> None:
        for variable, home in self.module_registers.items():
            type = variable.type
            self.write(variable, self.resize(self.load(I8, home), I1) if type is I1 else self.load(type, home))

    def error(self, code: Code, message: str, at: Operand | None = None, *, help: str | None = None) -> CompileError:
        """For `raise b.error(...)`. It points at the operand `at` where that stands on the instruction's line."""
        return refuse(code, message, self._span_of(describe(at)) if at else self.span, help=help)

    def remark(self, code: Code, message: str, *, help: str | None = None) -> None:
        """A warning or a note about this instruction."""
        self.module.report(self.function, Diagnostic.at(code, message, self.span, help=help))

    def narrow_address(self, message: str, at: Operand | None = None) -> CompileError:
        """For an address of 32 bits where one of 64 is needed."""
        if self.header.has_address_size:
            return self.error(codes.TYPE_MISMATCH, message, at)
        return self.error(codes.ADDRESS_SIZE, "32-bit addressing is not supported", at, help=message)

    def _span_of(self, text: str) -> Span | None:
        span = self.span
        line = span.source.line(span.line) if span else None
        if span is None or line is None:
            return span
        found = re.compile(rf"(?<![\w$%.]){re.escape(text)}(?![\w$])").search(line, span.column - 1 + span.length)
        return span._replace(column=found.start() + 1, length=len(text)) if found else span

    # Names

    def meaning(self, name: Name) -> Meaning:
        found = self.scopes.find(name.text)
        if found is None:
            raise self.error(codes.UNDEFINED, f"`{name.text}` is not defined", name)
        if not name.suffix:
            return found
        if isinstance(found, VectorRegister) and _ELEMENTS.get(name.suffix, 8) < len(found.elements):
            return found.elements[_ELEMENTS[name.suffix]]
        raise self.error(codes.BAD_OPERAND, f"`{name.text}` has no element `.{name.suffix}`", name)

    def register(self, node: Operand) -> Register:
        found = self.meaning(node) if isinstance(node, Name) else None
        if not isinstance(found, Register):
            raise self.error(codes.BAD_OPERAND, f"expected a scalar register, found `{describe(node)}`", node)
        return found

    def _check(self, node: Operand, register: Register, wanted: PtxType, wider: bool) -> None:
        if not fits(register.type, wanted, wider=wider):
            message = f"`{describe(node)}` is a {register.type} register, but a {wanted} operand is needed"
            raise self.error(codes.TYPE_MISMATCH, message, node)

    # Sources

    def value(self, node: Operand, wanted: PtxType, wider: bool = False) -> Value:
        """A source operand, in the IR type of `wanted`."""
        if type(node) is Name:
            found = self.scopes.find(node.text)
            if type(found) is Register and not node.suffix:
                if found.type is wanted:
                    return self.read(found.variable)
                return self._register_value(node, found, wanted, wider)
            if found is None and (special := read_special(self, node)):
                return self._special_value(node, special, wanted)
            if braces := self._in_braces(node):
                return self.value(braces, wanted)
            if isinstance(found, Register | VectorRegister):
                return self._register_value(node, self.register(node), wanted, wider)
        elif isinstance(node, syntax.Integer | syntax.Real):
            try:
                return Const(wanted.ir, literal_bits(node, wanted))
            except ConstantError as error:
                raise self.error(codes.TYPE_MISMATCH, str(error)) from None
        elif isinstance(node, syntax.Negated) and node.operator == "!" and wanted is PRED:
            return self.not_(self.value(node.operand, PRED))
        elif isinstance(node, syntax.Braces):
            return self.bitcast(self._packed(node, wanted), wanted.ir)
        elif isinstance(node, syntax.Group) and len(node.items) == 1:
            return self.value(node.items[0], wanted, wider)
        return self._address_value(node, wanted)

    def _register_value(self, node: Operand, register: Register, wanted: PtxType, wider: bool) -> Value:
        self._check(node, register, wanted, wider)
        value = self.read(register.variable)
        if value.type.bits != wanted.bits:
            value = self.resize(self.as_bits(value), integer(wanted.bits))
        return self.bitcast(value, wanted.ir)

    def _special_value(self, node: Name, value: Value, wanted: PtxType) -> Value:
        if wanted.kind in ("f", "pred"):
            raise self.error(codes.TYPE_MISMATCH, f"`{describe(node)}` is an integer, not a {wanted}", node)
        return self.bitcast(self.resize(value, integer(wanted.bits)), wanted.ir)

    def _packed(self, node: syntax.Braces, wanted: PtxType) -> Value:
        part = self._part_type(node, wanted)
        parts = [self.value(item, part) for item in node.items]
        return parts[0] if len(parts) == 1 else self.pack(parts)

    def _part_type(self, node: syntax.Braces, whole: PtxType) -> PtxType:
        """Of each element, where a braced list stands for one scalar."""
        count = len(node.items)
        if any(isinstance(item, syntax.Braces) for item in node.items):
            raise self.error(codes.BAD_OPERAND, "braced lists do not nest here")
        if count == 1:
            return whole
        if count not in (2, 4, 8) or whole.bits < 8 * count:
            raise self.error(codes.OPERAND_COUNT, f"a {whole} cannot be split into {count} elements")
        return PtxType(f"b{whole.bits // count}", "b", integer(whole.bits // count))

    def _address_value(self, node: Operand, wanted: PtxType) -> Value:
        """`name` or `name+4` as a number."""
        base, offset = self._split(node)
        found = self._addressed(base)
        if isinstance(found, Register) and wanted.kind in "bus":
            return self.add(self.value(base, wanted), offset)
        if not isinstance(found, Storage | KernelParameter | Callee):
            raise self.error(codes.BAD_OPERAND, f"expected a {wanted} value, found `{describe(node)}`", node)
        address = self.address_of(found)
        narrowest = 32 if address.type.space in (Space.SHARED, Space.LOCAL, Space.CONST) else 64
        if wanted.ir is I16 and narrowest == 32:
            raise self.error(codes.UNSUPPORTED_INSTRUCTION, "an address of 16 bits is not supported", base)
        if wanted.ir not in (I32, I64) or wanted.bits < narrowest:
            raise self.narrow_address(f"the address of `{describe(base)}` is not a {wanted}", base)
        self.takes_param_address |= isinstance(found, Storage) and found.is_param
        return self.cast(ops.PTRTOINT, self.ptradd(address, offset), wanted.ir)

    def values(self, node: Operand, wanted: PtxType, count: int, wider: bool = False) -> list[Value]:
        """A braced list, or a vector register."""
        return [self.value(item, wanted, wider) for item in self._elements(node, count)]

    def values_or_sinks(self, node: Operand, wanted: PtxType, count: int, wider: bool) -> list[Value | None]:
        return [None if item == SINK else self.value(item, wanted, wider) for item in self._elements(node, count)]

    def _elements(self, node: Operand, count: int) -> Sequence[Operand]:
        items: Sequence[Operand] = (node,)
        if isinstance(node, syntax.Braces):
            items = node.items if count > 1 or len(node.items) == 1 else items
        elif count > 1 and (braces := self._in_braces(node)):
            items = braces.items
        if len(items) != count:
            raise self.error(codes.OPERAND_COUNT, f"expected {count} elements in braces, found {len(items)}", node)
        return items

    def _in_braces(self, node: Operand) -> syntax.Braces | None:
        """A whole vector register, as the list of its elements."""
        if isinstance(node, Name) and not node.suffix:
            found = self.scopes.find(node.text)
            count = len(found.elements) if isinstance(found, VectorRegister) else 4 if node.text in GEOMETRY else 0
            if 0 < count <= 4:
                return syntax.Braces(tuple(Name(node.text, suffix) for suffix in "xyzw"[:count]))
        return None

    def literal(self, node: Operand) -> int:
        if not isinstance(node, syntax.Integer):
            raise self.error(codes.BAD_OPERAND, f"expected an integer literal, found `{describe(node)}`", node)
        return node.value

    # Addresses

    def _split(self, node: Operand) -> tuple[Operand, int]:
        """The base and the byte offset of `a`, `a+4` or `a[1]`."""
        offset = 0
        while isinstance(node, syntax.Offset):
            scale = 1
            if node.in_elements:
                found = self.meaning(node.base) if isinstance(node.base, Name) else None
                if not isinstance(found, Storage | KernelParameter):
                    raise self.error(codes.BAD_OPERAND, f"`{describe(node.base)}` is not an array", node.base)
                scale = found.index_unit
            offset += node.offset * scale
            node = node.base
        return node, offset

    def _addressed(self, base: Operand) -> Meaning | None:
        if isinstance(base, syntax.Element):
            return self.element(base)
        return self.meaning(base) if isinstance(base, Name) else None

    def element(self, node: syntax.Element) -> Storage:
        """As in ptxas, an index is signed whatever its register's type."""
        array, register = self.meaning(node.base), self.scopes.find(node.register.text)
        if not isinstance(array, Storage | KernelParameter):
            raise self.error(codes.BAD_OPERAND, f"`{describe(node.base)}` is not an array", node.base)
        type = register.type if isinstance(register, Register) and register.type.kind in "bus" else TYPES["s32"]
        start = self.address_of(array)
        index = self.resize(self.value(node.register, type), integer(start.type.bits), signed=True)
        address = self.ptradd(start, self.mul(self.add(index, node.offset), array.index_unit))
        return Storage(address, array.index_unit, array.index_unit, isinstance(array, Storage) and array.is_param)

    def split_address(self, node: Operand) -> tuple[Operand, int]:
        if isinstance(node, syntax.Address) and len(node.items) == 1:
            return self._split(node.items[0])
        if isinstance(node, syntax.Element) or (isinstance(node, syntax.Offset) and node.in_elements):
            return self._split(node)
        raise self.error(codes.BAD_OPERAND, f"expected an address in brackets, found `{describe(node)}`", node)

    def address_of(self, found: Storage | KernelParameter | Callee) -> Value:
        if isinstance(found, Storage):
            return found.address
        if isinstance(found, KernelParameter):
            return self.ptradd(self.emit(ops.KERNEL_ARGUMENTS, pointer(Space.CONST), []), found.offset)
        if isinstance(found.function, Function) and found.function.is_kernel:
            raise self.error(codes.DEVICE_LAUNCH, "device-side launch is not supported")
        return found.function

    def address(self, node: Operand, space: Space) -> Value:
        """`[a+4]` as a pointer into this space."""
        return self.pointer_to(*self.split_address(node), space)

    def pointer_to(self, base: Operand, offset: int, space: Space) -> Value:
        if isinstance(base, syntax.Integer):
            return self.cast(ops.INTTOPTR, Const(I64, base.value + offset), pointer(space))
        found = self._addressed(base)
        if isinstance(found, Storage | KernelParameter):
            address = self.ptradd(self.address_of(found), offset)
            if space not in (Space.GENERIC, address.type.space):
                message = f"`{describe(base)}` is not in the .{space.name.lower()} state space"
                raise self.error(codes.BAD_OPERAND, message, base)
            return self.cast_space(address, space)
        register = self.register(base)
        narrowest = {Space.SHARED: 16, Space.LOCAL: 16, Space.CONST: 32}.get(space, 64)
        if register.type.ir is I16 and space is Space.CONST:
            raise self.error(codes.UNSUPPORTED_INSTRUCTION, "an address of 16 bits is not supported", base)
        if register.type.kind not in "bus" or not narrowest <= register.type.bits <= 64:
            message = f"`{describe(base)}` is a {register.type} register, which cannot hold this address"
            raise self.narrow_address(message, base)
        return self.ptradd(self.cast(ops.INTTOPTR, self.as_bits(self.read(register.variable)), pointer(space)), offset)

    # Results

    def assign(self, node: Operand, value: Value, type: PtxType, wider: bool = False) -> None:
        """Write a result. A wider register gets it extended as its type's sign says."""
        register = self.scopes.find(node.text) if isinstance(node, Name) and not node.suffix else None
        if not isinstance(register, Register):
            if braces := node if isinstance(node, syntax.Braces) else self._in_braces(node):
                return self._assign_parts(braces, value, type, wider)
            if node == SINK:
                return None
            register = self.register(node)
        if register.type is not type:
            self._check(node, register, type, wider)
        stored = register.variable.type
        if value.type.bits != stored.bits:
            value = self.resize(self.as_bits(value), integer(stored.bits), signed=type.signed)
        return self.write(register.variable, self.bitcast(value, stored))

    def _assign_parts(self, node: syntax.Braces, value: Value, type: PtxType, wider: bool) -> None:
        part = self._part_type(node, type)
        parts = [value] if part is type else self.unpack(self.bitcast(value, vector(part.ir, len(node.items))))
        for item, piece in zip(node.items, parts, strict=True):
            self.assign(item, piece, part, wider and part is type)

    def assign_all(self, node: Operand, values: Sequence[Value], type: PtxType, wider: bool = False) -> None:
        if node == SINK:
            return
        for item, value in zip(self._elements(node, len(values)), values, strict=True):
            self.assign(item, value, type, wider)
