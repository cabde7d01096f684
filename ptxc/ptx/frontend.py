"""PTX files to one IR module. Names are linked across files, and only what the wanted kernels reach is lowered."""

from __future__ import annotations

import functools
import os
import re
from collections import deque
from collections.abc import Callable, Sequence

from ptxc.diagnostics import Diagnostic, Source
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, placed, refuse
from ptxc.ir import I32, Builder, Function, Global, Module, Space, Symbol, Value, ops
from ptxc.job import Job
from ptxc.ptx import syntax
from ptxc.ptx.bodies import Surroundings
from ptxc.ptx.builtins import BUILTINS
from ptxc.ptx.declarations import from_passed, passing_type, shape_of, to_passed
from ptxc.ptx.initialisers import Initialiser, sized
from ptxc.ptx.names import Callee, DynamicStack, Meaning, Storage
from ptxc.ptx.routines import declare_routine, lower_routine
from ptxc.ptx.units import Named, Unit, is_definition
from ptxc.symbols.selection import select_kernels

_LIBRARY = os.path.join(os.path.dirname(__file__), "library")
_STACK_ALIGNMENT = 16
_REFUSED_CALLS = (
    (r"malloc|free|__nv_aligned_device_malloc|_Z(n[wa]m|d[la]Pv)\w*", codes.DEVICE_MALLOC, "device `malloc` is"),
    (r"cudaCG\w+", codes.GRID_SYNC, "grid-wide synchronisation is"),
    (r"(__)?cuda[A-Z]\w+|cnp[A-Z]\w+", codes.DEVICE_LAUNCH, "device-side launch, and the device runtime, are"),
)


def translate(sources: Sequence[Source], kernels: Sequence[str], job: Job) -> Module:
    """These kernels, or all for none. Errors inside a function or a variable are left in the module's diagnostics."""
    with job.stage("parse"):
        units = [Unit(source) for source in sources]
    with job.stage("lower"):
        module = Module()
        _Linker(module, units, job).lower_program(kernels)
    return module


def library_function(module: Module, name: str, job: Job) -> Function:
    """Add a function of ptxc's PTX library, such as `vprintf`, to a module that another front end is building."""
    unit = _library_unit(name)
    assert unit is not None, f"the library has no {name}"
    linker = _Linker(module, [], job)
    found = linker.find(unit, name)
    linker.finish()
    assert isinstance(found, Callee) and isinstance(found.function, Function)
    return found.function


@functools.cache
def _library_names() -> frozenset[str]:
    return frozenset(name.removesuffix(".ptx") for name in os.listdir(_LIBRARY))


def _library_unit(name: str) -> Unit | None:
    return _read_library(name) if name in _library_names() else None


@functools.cache
def _read_library(name: str) -> Unit:
    with open(os.path.join(_LIBRARY, f"{name}.ptx"), encoding="utf-8") as file:
        return Unit(Source(f"<ptxc>/{name}.ptx", file.read()))


def _is_exported(item: Named) -> bool:
    return is_definition(item) and any(word in item.qualifiers for word in ("visible", "weak", "common"))


def _may_repeat(item: Named) -> bool:
    """Weak definitions may, and so may a C++ template's instances, which nvcc does not mark weak."""
    from ptxc.symbols.demangle import source_name

    return "visible" not in item.qualifiers or "<" in source_name(item.name)


class _Linker:
    def __init__(self, module: Module, units: Sequence[Unit], job: Job) -> None:
        self._module = module
        self._units = units
        self._job = job
        self._exports: dict[str, tuple[Unit, Named]] = {}
        self._meanings: dict[int, Meaning] = {}  # by the id of their definition
        self._symbols: dict[str, Symbol] = {symbol.name: symbol for symbol in (*module.functions, *module.globals)}
        self._pending: deque[tuple[Symbol, Callable[[], None]]] = deque()
        self._stack: DynamicStack | None = None
        for unit in units:
            for item in filter(_is_exported, unit.items.values()):
                self._export(unit, item)

    def _export(self, unit: Unit, item: Named) -> None:
        first_unit, first = self._exports.setdefault(item.name, (unit, item))
        if first is item or _may_repeat(item):
            return
        if not _may_repeat(first):
            help = f"the other definition is at {first_unit.span(first)}"
            raise refuse(codes.DUPLICATE, f"`{item.name}` is defined in two files", unit.span(item), help=help)
        self._exports[item.name] = unit, item

    def lower_program(self, names: Sequence[str]) -> None:
        chosen = [
            (unit, item)
            for unit in self._units
            for item in unit.items.values()
            if is_definition(item) and (not _is_exported(item) or self._exports[item.name][1] is item)
        ]
        kernels = [(unit, item) for unit, item in chosen if isinstance(item, syntax.Routine) and item.is_kernel]
        wanted = select_kernels(dict.fromkeys(item.name for _, item in kernels), names)
        for unit, kernel in kernels:
            if kernel.name in wanted:
                self._add_kernel(unit, kernel)
        for unit, item in chosen:
            if isinstance(item, syntax.Declaration):
                self._add_variable(unit, item)
        self.finish()

    def _add_kernel(self, unit: Unit, routine: syntax.Routine) -> None:
        try:
            self._define(unit, routine)
        except CompileError as error:
            broken = Function(self._unused_name(routine), [], kernel=True, span=unit.span(routine))
            self._register(broken)
            self._report(broken, error)

    def _add_variable(self, unit: Unit, declaration: syntax.Declaration) -> None:
        """The host may use a variable that no kernel names. One that is unsupported matters only where it is used."""
        try:
            self._define(unit, declaration)
        except CompileError as error:
            if not all(diagnostic.unsupported for diagnostic in error.diagnostics):
                raise

    def finish(self) -> None:
        while self._pending:
            self._job.time_left()
            symbol, complete = self._pending.popleft()
            try:
                complete()
            except CompileError as error:
                self._report(symbol, error)

    def _report(self, symbol: Symbol, error: CompileError) -> None:
        for diagnostic in error.diagnostics:
            self._module.report(symbol, diagnostic)

    def find(self, unit: Unit, name: str) -> Meaning | None:
        """What a module-level name means in this file. An error here has no place: the name's user gives it one."""
        item = unit.items.get(unit.aliases.get(name, name))
        if item is None:
            return None
        if is_definition(item) and not (_is_exported(item) and item.name in self._exports):
            return self._define(unit, item)
        if item.name in self._exports:
            return self._define(*self._exports[item.name])
        if isinstance(item, syntax.Routine):
            if library := _library_unit(item.name):
                return self._define(library, library.items[item.name])
            if item.name in BUILTINS:
                function = self._symbols.get(item.name) or self._add_builtin(unit, item)
                return Callee(function, item.signature, BUILTINS[item.name])
        raise _unresolved(item)

    def _define(self, unit: Unit, item: Named) -> Meaning:
        if id(item) not in self._meanings:
            # The library's files share their buffer, and a module may link the library more than once.
            shared = self._symbols.get(item.name) if unit not in self._units and _is_exported(item) else None
            if isinstance(item, syntax.Routine):
                self._meanings[id(item)] = Callee(shared or self._add_routine(unit, item), item.signature)
            elif isinstance(shared, Global):
                self._meanings[id(item)] = Storage(shared, shared.size, shape_of(item, None).index_unit)
            else:
                self._meanings[id(item)] = self._add_storage(unit, item)
        return self._meanings[id(item)]

    def _unused_name(self, item: Named) -> str:
        owner = self._exports.get(item.name)
        name, attempt = item.name, 0
        while name in self._symbols or (name in self._exports and (attempt or owner is None or owner[1] is not item)):
            attempt = max(attempt + 1, len(self._symbols))
            name = f"{item.name}${attempt}"
        return name

    def _register(self, symbol: Function | Global) -> None:
        self._symbols[symbol.name] = symbol
        if isinstance(symbol, Function):
            self._module.functions.append(symbol)
        else:
            self._module.globals.append(symbol)

    def _add_routine(self, unit: Unit, routine: syntax.Routine) -> Function:
        function = declare_routine(routine, self._unused_name(routine), unit.source)
        self._register(function)
        if function.is_kernel and function.name != routine.name:
            message = f"this kernel is named `{function.name}` in the code object"
            self._module.report(function, Diagnostic.at(codes.RENAMED, message, function.span))
        surroundings = Surroundings(
            unit.source,
            unit.files,
            unit.header,
            unit.registers,
            functools.partial(self._add_storage, unit),
            functools.partial(self._register_home, unit),
            self._dynamic_stack,
        )
        find = functools.partial(self.find, unit)
        self._pending.append((function, lambda: lower_routine(self._module, function, routine, surroundings, find)))
        return function

    def _register_home(self, unit: Unit, register: syntax.Declaration) -> Value:
        if id(register) not in self._meanings:
            shape = shape_of(register, unit.span(register))
            home = self._add_local(f"register.{len(self._symbols)}", shape.size, shape.align)
            self._meanings[id(register)] = Storage(home, shape.size, shape.index_unit)
        found = self._meanings[id(register)]
        assert isinstance(found, Storage)
        return found.address

    def _dynamic_stack(self) -> DynamicStack:
        if self._stack is None:
            size = self._job.options.stack_size
            used = self._add_local("stack.used", I32.size, I32.size)
            used.data = bytes(I32.size)
            self._stack = DynamicStack(self._add_local("stack.memory", max(size, 1), _STACK_ALIGNMENT), size, used)
        return self._stack

    def _add_local(self, name: str, size: int, align: int) -> Global:
        """The name has a dot, so it is no user's."""
        variable = Global(name, Space.LOCAL, size, align, None)
        self._register(variable)
        return variable

    def _add_storage(self, unit: Unit, declaration: syntax.Declaration) -> Storage:
        span, initialiser = unit.span(declaration), declaration.initialiser
        shape = sized(shape_of(declaration, span), initialiser)
        if shape.space == "param":
            raise refuse(codes.BAD_DECLARATION, "a .param variable belongs in a function", span)
        if shape.space == "local" and shape.size >= 2**31:
            raise refuse(codes.BAD_DECLARATION, f"`{declaration.name}` cannot have {shape.size} bytes", span)
        if not is_definition(declaration):
            raise _unresolved(declaration)
        if None in shape.dimensions and "extern" not in declaration.qualifiers:
            raise refuse(codes.BAD_DECLARATION, f"`{declaration.name}` needs a size", span)
        size = shape.size if "extern" in declaration.qualifiers else max(shape.size, 1)
        variable = Global(self._unused_name(declaration), Space[shape.space.upper()], size, shape.align, span)
        variable.is_managed = shape.space == "global" and "managed" in declaration.qualifiers
        self._register(variable)
        if initialiser is not None:
            filler = Initialiser(variable, shape, functools.partial(self._address_in_data, unit, variable))
            self._pending.append((variable, lambda: filler.fill(initialiser)))
        first = initialiser.items[0] if isinstance(initialiser, syntax.Braces) and initialiser.items else None
        return Storage(variable, size, shape.index_unit, False, first.text if isinstance(first, syntax.Name) else None)

    def _address_in_data(self, unit: Unit, holder: Global, name: str) -> Symbol:
        try:
            found = self.find(unit, name)
        except CompileError as error:
            raise placed(error, holder.span) from None
        if found is None:
            raise refuse(codes.UNDEFINED, f"`{name}` is not defined", holder.span)
        symbol = found.function if isinstance(found, Callee) else found.address if isinstance(found, Storage) else None
        if not isinstance(symbol, Symbol) or symbol.type.space in (Space.SHARED, Space.LOCAL):
            raise refuse(codes.BAD_DECLARATION, f"an initialiser cannot hold the address of `{name}`", holder.span)
        if isinstance(symbol, Function) and symbol.is_kernel:
            raise refuse(codes.DEVICE_LAUNCH, "device-side launch is not supported", holder.span)
        return symbol

    def _add_builtin(self, unit: Unit, declared: syntax.Routine) -> Function:
        builtin = BUILTINS[declared.name]
        parameters = [passing_type(type.size) for type in builtin.parameters]
        function = Function(declared.name, parameters, passing_type(builtin.result.size), span=unit.span(declared))
        function.inline = "always"
        b = Builder(function)
        args = [from_passed(b, *pair) for pair in zip(function.arguments, builtin.parameters, strict=True)]
        b.terminate(ops.RETURN, [to_passed(b, builtin.build(b, *args))])
        self._register(function)
        return function


def _unresolved(item: Named) -> CompileError:
    from ptxc.symbols.demangle import source_name

    for pattern, code, subject in _REFUSED_CALLS if isinstance(item, syntax.Routine) else ():
        if re.fullmatch(pattern, item.name):
            return refuse(code, f"`{source_name(item.name)}`: {subject} not supported")
    help = "pass the file that defines it to the same command"
    if item.name.startswith("__nv_"):
        help = "it is one of NVIDIA's libdevice functions, which the producer of this PTX must link in"
    name = source_name(item.name)
    return refuse(codes.UNRESOLVED, f"`{name}` is declared but never defined", help=help, subject=name)
