"""Definitions of variables: locals, and those with an address in a state space of the module."""

from __future__ import annotations

import contextlib

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, ill_formed, outside
from ptxc.cuda.builtin.sema import (
    constants,
    conversions,
    expressions,
    initializers,
    mangling,
    memory,
    templates,
    type_names,
)
from ptxc.cuda.builtin.sema.context import Context, Operand
from ptxc.cuda.builtin.sema.entities import HostOnly, Variable
from ptxc.cuda.builtin.sema.layout import align_of, has_defaults, layout_of, size_of
from ptxc.cuda.builtin.sema.types import (
    CONST,
    VOLATILE,
    Array,
    FunctionType,
    Placeholder,
    Qualified,
    Record,
    Reference,
    Type,
    is_scalar,
    value_type,
)
from ptxc.diagnostics.catalog import inputs
from ptxc.ir import Const, Space

_SPACES = {
    "__shared__": Space.SHARED,
    "__constant__": Space.CONST,
    "__managed__": Space.GLOBAL,
    "__device__": Space.GLOBAL,
}
SPACE_WORDS = frozenset(_SPACES)
_LARGEST_SHARED = 1 << 30  # the limit of each GPU is checked later


class _Definition:
    def __init__(self, cx: Context, specifiers: syntax.Specifiers, declarator: syntax.Declarator) -> None:
        assert declarator.name
        self.cx = cx
        self.name: Token = declarator.name
        self.words = specifiers.words
        self.initializer = declarator.initializer
        self.space = next((space for word, space in _SPACES.items() if word in self.words), None)
        self.is_in_function = cx.scope.parent is not None and cx.scope.owner is None
        attributes = (*specifiers.attributes, *declarator.attributes)
        type_names.check_attributes(attributes, "aligned")
        self.align = type_names.alignment(cx, attributes)

    def define(self, type: Type, cv: int) -> None:
        if isinstance(type, FunctionType):
            raise outside("a function declared through a typedef")
        cv |= CONST if "constexpr" in self.words else 0
        is_automatic = self.is_in_function and self.space is None and self.words.isdisjoint(("static", "extern"))
        if isinstance(type, Reference):
            self._reference(type, is_automatic)
        elif self.space is Space.SHARED:
            self._shared(type, cv)
        elif is_automatic:
            self._automatic(type, cv)
        elif self.space or self.is_in_function or (_is_constant(cv) and self.initializer):
            self._static(type, cv)
        else:
            self.cx.scope.add(self.name.text, HostOnly("variable"))

    def _reference(self, type: Reference, is_automatic: bool) -> None:
        if not is_automatic:
            raise outside("references outside functions")
        if self.initializer is None:
            raise ill_formed("a reference must be initialised")
        source = expressions.operand(self.cx, initializers.single(self.initializer))
        target = conversions.bind(self.cx, source, type)
        self.cx.scope.declare(self.name, Variable(type.to, type.cv, target.value, target.align, is_reference=True))

    def _shared(self, type: Type, cv: int) -> None:
        is_dynamic = "extern" in self.words
        if self.initializer:
            raise ill_formed("a `__shared__` variable cannot be initialised")
        if is_dynamic and not _is_unbounded(type):
            raise outside("an `extern __shared__` variable that is not an array with no length")
        size, align = 0 if is_dynamic else max(size_of(type), 1), max(self.align, align_of(type))
        if size > _LARGEST_SHARED:
            raise Refusal(inputs.TOO_LARGE, f"a `__shared__` variable cannot have {size} bytes")
        earlier = self.cx.scope.declared_here(self.name.text)
        if not (is_dynamic and earlier and isinstance(earlier[0], Variable) and earlier[0].type == type):
            storage = ir.Global(self.name.text, Space.SHARED, size, align, self.name.span)
            self.cx.scope.declare(self.name, Variable(type, cv, storage, align))

    def _automatic(self, type: Type, cv: int) -> None:
        cx, initializer = self.cx, self.initializer
        if not is_scalar(type) and initializer and _is_constant(cv) and self._as_table(type, cv):
            return
        place = memory.allocate(
            cx, Array(type.element, 1) if isinstance(type, Array) and initializer else type, self.align
        )
        place.type, place.cv = type, cv & VOLATILE
        variable = Variable(type, cv, place.value, place.align)
        cx.scope.declare(self.name, variable)
        if is_scalar(type) and initializer and _is_constant(cv):
            variable.constant = self._constant_scalar(place, initializer)
            return
        variable.type = initializers.initialize(cx, place, initializer)
        if isinstance(type, Array) and isinstance(place.value, ir.Inst):
            place.value.args = memory.slot_shape(variable.type)

    def _as_table(self, type: Type, cv: int) -> bool:
        """A constant array or struct is kept once for all threads, if its value is known now."""
        if "constexpr" not in self.words and not isinstance(type, Array):
            return False
        storage = self.cx.unit.constant_data(self.name.text, 0, max(self.align, align_of(type)))
        variable = Variable(type, cv, storage, storage.align)
        inner = self.cx.aside(self.cx.scope.nested())
        inner.scope.declare(self.name, variable)
        try:
            variable.type = constants.fill(inner, storage, type, self.initializer)
        except Refusal:
            if "constexpr" in self.words:
                raise
            return False
        self.cx.scope.declare(self.name, variable)
        return True

    def _constant_scalar(self, place: Operand, initializer: syntax.Initializer) -> Const | None:
        cx, calls_before = self.cx, self.cx.constexpr_calls
        if "constexpr" in self.words and value_type(place.type).kind != "pointer":
            value: ir.Value = constants.scalar(cx, place.type, initializer)
        else:
            value = initializers.scalar_value(cx, place.type, initializer)
        memory.store(cx, place, value)
        if not isinstance(value, Const) and cx.constexpr_calls != calls_before:
            with contextlib.suppress(Refusal):
                return constants.scalar(cx, place.type, initializer)
        return value if isinstance(value, Const) else None

    def _static(self, type: Type, cv: int) -> None:
        cx, initializer = self.cx, self.initializer
        is_declaration = "extern" in self.words and initializer is None
        if self.is_in_function and "extern" in self.words:
            raise outside("`extern` variables inside functions")
        variable = self._declared_before() or self._new_static(type, cv)
        storage = variable.address
        assert isinstance(storage, ir.Global)
        if is_declaration:
            return
        if storage not in cx.unit.undefined:
            raise ill_formed(f"`{self.name}` is defined twice")
        storage.align = variable.align = max(storage.align, self.align)
        if initializer or has_defaults(type):
            type = constants.fill(cx, storage, type, initializer)
        variable.type, storage.size = type, max(size_of(type), 1)
        cx.unit.undefined.remove(storage)
        if not storage.read_only:
            cx.unit.visible_variables.append(storage)
        if is_scalar(type) and initializer and _is_constant(cv) and not storage.relocations:
            variable.constant = Const(value_type(type), int.from_bytes(storage.data, "little"))

    def _declared_before(self) -> Variable | None:
        earlier = [] if self.cx.scope.parent else self.cx.scope.declared_here(self.name.text)
        return next((entity for entity in earlier if isinstance(entity, Variable)), None)

    def _new_static(self, type: Type, cv: int) -> Variable:
        cx = self.cx
        is_private = self.space is None or self.is_in_function or cx.unit.is_library or "constexpr" in self.words
        is_read_only = is_private and _is_constant(cv)
        name = mangling.variable_symbol(self.name.text, () if '"C"' in self.words else cx.scope.path, cx.function)
        space = Space.CONST if is_read_only else self.space or Space.GLOBAL
        storage = ir.Global(name, space, 0, align_of(type), self.name.span)
        storage.read_only = is_read_only
        cx.unit.undefined.add(storage)
        variable = Variable(type, cv, storage, storage.align)
        cx.scope.declare(self.name, variable)
        return variable


def _is_constant(cv: int) -> bool:
    return cv & (CONST | VOLATILE) == CONST


def _is_unbounded(type: Type) -> bool:
    return isinstance(type, Array) and type.length is None


def declare_anonymous(cx: Context, specifiers: syntax.Specifiers, base: Qualified) -> None:
    """`union { ... };` makes a variable of each member."""
    is_local = cx.scope.parent is not None and cx.scope.owner is None and not specifiers.words
    if not (is_local and isinstance(base.type, Record) and base.type.is_union):
        raise outside("an anonymous struct or union that is neither a member nor a local union")
    whole = memory.allocate(cx, base.type)
    for name, field in layout_of(base.type).by_name.items():
        if field.bits or field.offset:
            raise outside("an anonymous union with bit-fields or an anonymous struct in it")
        cx.scope.declare(
            specifiers.token.respelled("name", name), Variable(field.type, field.cv, whole.value, whole.align)
        )


def declare(
    cx: Context, specifiers: syntax.Specifiers, base: Qualified, declarator: syntax.Declarator, *, has_c_linkage: bool
) -> None:
    definition = _Definition(cx, specifiers, declarator)
    definition.words |= {'"C"'} if has_c_linkage else set()
    if specifiers.base != "auto":
        return definition.define(*type_names.derived(cx, base, declarator))
    if declarator.initializer is None:
        raise ill_formed("an `auto` variable must be initialised")
    pattern = type_names.derived(cx, Qualified(Placeholder(0), base.cv), declarator)
    source = expressions.operand(cx.aside(), initializers.single(declarator.initializer))
    return definition.define(*templates.deduced_type(pattern, source))
