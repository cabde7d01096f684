"""Symbols as the Itanium C++ ABI spells them, which is how nvcc names kernels and variables."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from ptxc.cuda.builtin.refusal import Refusal, outside
from ptxc.cuda.builtin.sema.entities import Function
from ptxc.cuda.builtin.sema.types import (
    CONST,
    RESTRICT,
    VOLATILE,
    Array,
    Constant,
    FunctionType,
    Fundamental,
    Placeholder,
    Pointer,
    Reference,
    Tagged,
    TemplateArgument,
    Type,
)

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _source_name(name: str) -> str:
    return f"{len(name.encode(errors='replace'))}{name}"


def kernel_symbol(function: Function) -> str:
    name = function.name.text
    return name if function.has_c_linkage else "_Z" + _Mangler().encoding(function)


def device_function_symbol(function: Function) -> str:
    """Nothing outside the module knows it, so where the true one is not known, any name will do."""
    try:
        return "operator" if not function.name.text.isidentifier() else kernel_symbol(function)
    except Refusal:
        return function.name.text


def variable_symbol(name: str, path: tuple[str, ...] | None, function: Function | None) -> str:
    if path is None and function:
        owner = device_function_symbol(function)
        return f"_ZZ{owner[2:] if owner.startswith('_Z') else _source_name(owner)}E{_source_name(name)}"
    return f"_ZN{''.join(map(_source_name, (*path, name)))}E" if path else name


class _Mangler:
    def __init__(self) -> None:
        self._substitutions: dict[Hashable, int] = {}

    def encoding(self, function: Function) -> str:
        path = function.namespace.path
        name = self._prefix(path) + _source_name(function.name.text)
        if function.template is None:
            return (f"N{name}E" if path else name) + self._parameters(function.type)
        self._substitutions[function.template] = len(self._substitutions)
        name += f"I{''.join(map(self._argument, function.arguments))}E"
        pattern = function.template.type
        return (f"N{name}E" if path else name) + self._type(pattern.result) + self._parameters(pattern)

    def _substitutable(self, key: Hashable, spell: Callable[[], str]) -> str:
        if key not in self._substitutions:
            text = spell()
            self._substitutions[key] = len(self._substitutions)
            return text
        number, digits = self._substitutions[key] - 1, ""
        while number >= 0:
            digits, number = _DIGITS[number % 36] + digits, number // 36 or -1
        return f"S{digits}_"

    def _prefix(self, path: tuple[str, ...]) -> str:
        return self._substitutable(path, lambda: self._prefix(path[:-1]) + _source_name(path[-1])) if path else ""

    def _parameters(self, type: FunctionType) -> str:
        return "".join(map(self._type, type.parameters)) + "z" * type.is_variadic or "v"

    def _argument(self, argument: TemplateArgument) -> str:
        if isinstance(argument, Constant):
            return f"L{self._type(argument.type)}{str(argument.value).replace('-', 'n')}E"
        return self._type(*argument)

    def _type(self, type: Type, cv: int = 0) -> str:
        if isinstance(type, Array):
            return self._substitutable((type, cv), lambda: f"A{_length(type.length)}_{self._type(type.element, cv)}")
        if cv:
            letters = "".join(letter for bit, letter in ((RESTRICT, "r"), (VOLATILE, "V"), (CONST, "K")) if cv & bit)
            return self._substitutable((type, cv), lambda: letters + self._type(type))
        if isinstance(type, Fundamental):
            return type.code
        if isinstance(type, Tagged):
            return self._tagged(type)
        return self._substitutable(type, lambda: self._compound(type))

    def _tagged(self, type: Tagged) -> str:
        path = type.path
        if path is None:
            raise outside("a kernel with a parameter of an unnamed type")
        return self._prefix(path) if len(path) == 1 or path in self._substitutions else f"N{self._prefix(path)}E"

    def _compound(self, type: Type) -> str:
        if isinstance(type, Pointer | Reference):
            return ("P" if isinstance(type, Pointer) else "R") + self._type(type.to, type.cv)
        if isinstance(type, FunctionType):
            return f"F{self._type(type.result)}{self._parameters(type)}E"
        assert isinstance(type, Placeholder)
        return _length(type)


def _length(length: int | Placeholder | None) -> str:
    if not isinstance(length, Placeholder):
        return "" if length is None else str(length)
    if length.index is None:
        raise outside("a kernel template with an expression of its parameters in its signature")
    return f"T{length.index - 1 if length.index else ''}_"
