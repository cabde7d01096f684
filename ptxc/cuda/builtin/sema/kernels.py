"""Which kernels and variables a file offers, and which of them were asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.outline import function_name
from ptxc.cuda.builtin.parse.parser import parse
from ptxc.cuda.builtin.parse.tokens import tokenize
from ptxc.cuda.builtin.refusal import Refusal
from ptxc.cuda.builtin.sema import functions, mangling, templates, top_level
from ptxc.cuda.builtin.sema.context import Context
from ptxc.cuda.builtin.sema.entities import Function, Template
from ptxc.cuda.builtin.sema.linking import Linker
from ptxc.cuda.builtin.sema.scopes import END, Scope
from ptxc.cuda.builtin.sema.top_level import Filed
from ptxc.cuda.builtin.sema.unit import Unit
from ptxc.diagnostics.catalog import cuda_subset as codes
from ptxc.diagnostics.catalog import inputs
from ptxc.symbols.selection import select_kernels

_VISIBLE_VARIABLES = frozenset(("__device__", "__constant__", "__managed__"))
_TEMPLATE_ID = re.compile(r"\s*(?:::)?([A-Za-z_][\w:]*)\s*<[\w:<>,*&()\[\]+\-|~!=/%^?' ]*>\s*", re.ASCII)


def add_roots(linker: Linker, unit: Unit, filed: Sequence[Filed]) -> None:
    broken = dict(_read_roots(unit, filed))
    wanted: list[str] = []
    symbols: dict[str, Function] = {}
    for name in unit.options.kernels:
        instance = _instance_named(unit, name)
        wanted.append(_symbol_or_broken(instance, symbols, broken) if instance else name)
    for kernel in list(unit.kernels):
        if isinstance(kernel, Function) and (kernel.template or any(heading.body for heading in kernel.headings)):
            _symbol_or_broken(kernel, symbols, broken)
    if not all(name in symbols for name in wanted) or not wanted:
        broken |= _templates_for_the_host(unit, filed, has_kernels=bool(symbols))
    stand_ins = {symbol.name: symbol for symbol in broken if isinstance(symbol, ir.Function)}
    chosen = _chosen(wanted, symbols, stand_ins)
    for name, kernel in symbols.items():
        if name in chosen:
            linker.add_root(root := functions.symbol_of(kernel), name)
            spellings = zip(unit.options.kernels, wanted, strict=True)
            root.compiled_as = tuple(written for written, symbol in spellings if symbol == name != written)
    for variable in unit.visible_variables:
        linker.add_root(variable, variable.name)
    for symbol, refusal in broken.items():
        if isinstance(symbol, ir.Global) or symbol.name in chosen:
            linker.add_broken(symbol, refusal)


def _chosen(wanted: list[str], symbols: dict[str, Function], stand_ins: dict[str, ir.Function]) -> set[str]:
    """A name also asks for a refused kernel that it may stand for, so that the user learns why that is missing."""
    if not wanted:
        return {*symbols, *stand_ins}
    refused = {name: _identifier(name) for name in wanted if name not in symbols and _identifier(name) in stand_ins}
    others = [name for name in wanted if name not in refused]
    return {*refused.values(), *(select_kernels(dict.fromkeys((*symbols, *stand_ins)), others) if others else ())}


def _identifier(name: str) -> str:
    from ptxc.symbols.demangle import source_name

    return source_name(name).partition("<")[0].rpartition("::")[2].strip()


def _read_roots(unit: Unit, filed: Sequence[Filed]) -> Iterator[tuple[ir.Function | ir.Global, Refusal]]:
    """Reads the declarations that matter even if nothing uses them. Yields a stand-in for each that is refused."""
    for entry in filed:
        piece, scope, names = entry
        words = top_level.execution_words(piece)
        is_variable = piece.body is None and not words.isdisjoint(_VISIBLE_VARIABLES)
        if "__global__" in words or is_variable:
            for name in names:
                scope.namespace.own(name.text)
            if not names:
                top_level.read(entry)
        elif piece.head[0].text == "static_assert":
            top_level.read(entry)
            if (refusal := unit.failures.get(scope.position)) and refusal.code is codes.STATIC_ASSERTION:
                raise refusal  # any other refusal most likely means that it is about host code
    kernel_names = {
        name.text for entry in filed if "__global__" in top_level.execution_words(entry.piece) for name in entry.names
    }
    for position, refusal in sorted(unit.failures.items()):
        piece, _, names = filed[position]
        words, name = top_level.execution_words(piece), (names or piece.head)[0]
        if "__global__" in words or (words >= {"template"} and name.text in kernel_names):
            yield ir.Function(name.text, [], kernel=True, span=name.span), refusal
        elif (
            not words.isdisjoint(_VISIBLE_VARIABLES)
            and top_level.function_kind(piece) is None
            and "template" not in words
        ):
            yield ir.Global(name.text, ir.Space.GLOBAL, 1, 1, name.span), refusal


def _symbol_or_broken(
    kernel: Function, symbols: dict[str, Function], broken: dict[ir.Function | ir.Global, Refusal]
) -> str:
    try:
        name = mangling.kernel_symbol(kernel)
        if symbols.setdefault(name, kernel) is not kernel:
            raise Refusal(codes.ILL_FORMED, f"two kernels have the symbol `{name}`")
    except Refusal as refusal:
        name = kernel.name.text
        broken[ir.Function(name, [], kernel=True, span=kernel.name.span)] = refusal
    return name


def _instance_named(unit: Unit, name: str) -> Function | None:
    """For a name such as `scan<float, 256>`. Namespaces may be left out."""
    spelled = _TEMPLATE_ID.fullmatch(name)
    if spelled is None:
        return None
    *path, identifier = spelled[1].split("::")
    overloads = [
        kernel
        for kernel in unit.kernels
        if isinstance(kernel, Template) and kernel.name.text == identifier
        and kernel.namespace.path[len(kernel.namespace.path) - len(path) :] == tuple(path)
    ]  # fmt: skip
    overloads = [kernel for kernel in overloads if kernel.namespace.path == tuple(path)] or overloads
    try:
        instances = [found for kernel in overloads if (found := _instance_of(unit, kernel, name[spelled.end(1) :]))]
    except Refusal as refusal:
        message = f"`{name}` is no instance of a kernel template: {refusal.message}"
        raise Refusal(inputs.NO_SUCH_KERNEL, message, overloads[0].name) from None
    if overloads and not instances:
        message = f"the arguments of `{name}` do not fit the template's parameters"
        raise Refusal(inputs.NO_SUCH_KERNEL, message, overloads[0].name)
    if len(instances) > 1:
        places = ", ".join(str(instance.name.span) for instance in instances)
        raise Refusal(inputs.NO_SUCH_KERNEL, f"`{name}` fits {len(instances)} kernel templates, at {places}")
    return instances[0] if instances else None


def _instance_of(unit: Unit, template: Template, arguments: str) -> Function | None:
    scope = Scope(template.namespace, END).nested()
    scope.add("kernel", template)
    statements = parse(tokenize(f"{{ kernel {arguments}; }}"), scope).statements
    if len(statements) != 1 or not isinstance(node := statements[0], syntax.Name):
        return None
    cx = Context(unit, scope)
    return templates.for_call(cx, template, templates.explicit_arguments(cx, node.arguments) or (), ())


def _templates_for_the_host(
    unit: Unit, filed: Sequence[Filed], *, has_kernels: bool
) -> dict[ir.Function | ir.Global, Refusal]:
    """The kernel templates that host code may launch. In a file with no other kernel, all of them are meant for use."""
    candidates = [kernel.name for kernel in unit.kernels if isinstance(kernel, Template)]
    if not candidates:
        return {}
    mentioned: set[str] = set()
    for piece, _, _ in filed:
        if "__global__" not in top_level.execution_words(piece):
            declared = function_name(piece.outer)  # an explicit instantiation may leave `__global__` out
            mentioned.update(token.text for token in piece.head if not declared or token.text != declared.text)
            mentioned.update(token.text for token in piece.body or ())
    message = "only host code can say which instances of `{}` are wanted"
    advice = "name each with `--kernel '{}<...>'`, or use `--frontend clang` or `auto`"
    return {
        ir.Function(name.text, [], kernel=True, span=name.span): Refusal(
            codes.HOST_INSTANCES, message.format(name), name, help=advice.format(name)
        )
        for name in candidates
        if name.text in mentioned or not has_kernels
    }
