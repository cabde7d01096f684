"""Gathers into the module all that the kernels reach, lowering each function as it is first met."""

from __future__ import annotations

import copy

from ptxc import ir
from ptxc.cuda.builtin.refusal import Refusal
from ptxc.cuda.builtin.sema import functions, inlining, mangling
from ptxc.cuda.builtin.sema.entities import Function
from ptxc.cuda.builtin.sema.unit import Unit
from ptxc.diagnostics import Span
from ptxc.diagnostics.catalog import cuda_subset as codes
from ptxc.job import Job


class Linker:
    def __init__(self, unit: Unit, job: Job) -> None:
        self.module = ir.Module()
        self._unit = unit
        self._job = job
        self._names: set[str] = set()
        self._linked: dict[ir.Value, ir.Symbol] = {}  # a symbol of the library maps to its copy
        self._ptx_functions: dict[str, ir.Function] = {}
        self._pending: list[tuple[ir.Symbol, Span | None]] = []  # with the place of the first use

    def add_root(self, symbol: ir.Function | ir.Global, name: str) -> None:
        """A kernel, or a variable that the host can see. All come before `finish`, so that they keep their names."""
        if name in self._names:
            message = f"two kernels or variables have the symbol `{name}`"
            self.report(symbol, Refusal(codes.ILL_FORMED, message), symbol.span)
        self._linked[symbol] = self._register(symbol, name)
        self._pending.insert(0, (symbol, symbol.span))

    def add_broken(self, symbol: ir.Function | ir.Global, refusal: Refusal) -> None:
        """What stands for a root whose declaration was refused."""
        self.report(self._register(symbol, symbol.name), refusal, symbol.span)

    def report(self, symbol: ir.Symbol, refusal: Refusal, use: Span | None) -> None:
        refusal.span = refusal.span or use
        self.module.report(symbol, refusal.diagnostic())

    def finish(self) -> ir.Module:
        while self._pending:
            self._job.time_left()
            symbol, use = self._pending.pop()
            try:
                if isinstance(symbol, ir.Function):
                    self._complete_function(symbol, use)
                elif isinstance(symbol, ir.Global):
                    self._complete_variable(symbol, use)
            except Refusal as refusal:
                self.report(symbol, refusal, use)
        self.module.diagnostics += [found for found in self._unit.remarks.diagnostics if found[0] in self._linked]
        return self.module

    def _register(self, symbol: ir.Function | ir.Global, name: str) -> ir.Symbol:
        symbol.name = f"{name}${len(self._names)}" if name in self._names else name
        self._names.add(symbol.name)
        if isinstance(symbol, ir.Function):
            self.module.functions.append(symbol)
        else:
            self.module.globals.append(symbol)
        return symbol

    def _link(self, symbol: ir.Symbol, use: Span | None) -> ir.Symbol:
        if symbol not in self._linked:
            if isinstance(symbol, ir.Global):
                own = copy.copy(symbol) if symbol.read_only and symbol not in self._unit.undefined else symbol
                self._linked[symbol] = self._register(own, symbol.name)
            elif isinstance(symbol, ir.Function) and (function := self._unit.function_of(symbol)):
                self._linked[symbol] = self._link_function(function, symbol, use)
            else:
                return self._from_ptx_library(symbol.name)
            self._pending.append((self._linked[symbol], use))
        return self._linked[symbol]

    def _link_function(self, function: Function, symbol: ir.Function, use: Span | None) -> ir.Symbol:
        if function.unit.is_library:
            functions.define(function)
            symbol = inlining.copied(symbol, use)
        return self._register(symbol, mangling.device_function_symbol(function))

    def _from_ptx_library(self, name: str) -> ir.Symbol:
        from ptxc.ptx.frontend import library_function

        if name not in self._ptx_functions:
            self._ptx_functions[name] = library_function(self.module, name, self._job)
        return self._ptx_functions[name]

    def _complete_function(self, symbol: ir.Function, use: Span | None) -> None:
        try:
            if function := self._unit.functions.get(symbol):
                functions.define(function)
            self._link_uses(symbol, use)
        except Refusal:
            symbol.blocks = []
            raise

    def _link_uses(self, function: ir.Function, use: Span | None) -> None:
        for block in function.blocks:
            for inst in block.insts:
                inst.span = inst.span or use
                for index, arg in enumerate(inst.args):
                    if isinstance(arg, ir.Symbol):
                        inst.args[index] = self._link(arg, inst.span)
            for variable, value in block.writes.items():
                if isinstance(value, ir.Symbol):
                    block.writes[variable] = self._link(value, use)

    def _complete_variable(self, variable: ir.Global, use: Span | None) -> None:
        relocations, variable.relocations = variable.relocations, []
        if variable in self._unit.undefined:
            raise Refusal(codes.UNDEFINED, f"`{variable.name}` is declared but not defined in this file")
        variable.relocations = [item._replace(symbol=self._link(item.symbol, use)) for item in relocations]
