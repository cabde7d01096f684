"""What belongs to one translation unit: the user's file, or the library that many compilations share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ptxc import ir
from ptxc.cuda.builtin import limits
from ptxc.cuda.builtin.sema.scopes import Namespace
from ptxc.options import Options

if TYPE_CHECKING:
    from ptxc.cuda.builtin.parse.tokens import Token
    from ptxc.cuda.builtin.refusal import Refusal
    from ptxc.cuda.builtin.sema.entities import Function, Template
    from ptxc.cuda.builtin.sema.types import TemplateArgument


class Unit:
    def __init__(self, options: Options, *, is_library: bool = False) -> None:
        self.options = options
        self.is_library = is_library
        self.root = Namespace("", None, self)
        self.library: Unit | None = None
        self.functions: dict[ir.Function, Function] = {}
        self.visible_variables: list[ir.Global] = []  # the host may use them, though no kernel does
        self.undefined: set[ir.Global] = set()
        self.packs: dict[int, int] = {}  # by position, the limit that `#pragma pack` sets; 0 if it is not understood
        self.failures: dict[int, Refusal] = {}  # of declarations, by position
        self.strings: dict[bytes, ir.Global] = {}
        self.kernels: dict[Function | Template, None] = {}
        # Also those of the library's templates that name a type of this unit, which the library must not keep.
        self.instances: dict[tuple[Template, tuple[TemplateArgument, ...]], Function] = {}
        self.remarks = ir.Module()  # only for its diagnostics: the notes and warnings about `asm`
        self.latest: Token | None = None  # where the work is, should it pass a limit
        self._repeats = 0

    def count_repeat(self) -> None:
        """For syntax that is lowered more than once, as a default value is at each use."""
        self._repeats += not self.is_library
        if self._repeats > limits.MOST_REPEATS:
            message = f"default values and braced lists are expanded more than {limits.MOST_REPEATS:,} times"
            raise limits.exceeded(message, self.latest.span if self.latest else None)

    def function_of(self, symbol: ir.Function) -> Function | None:
        return self.functions.get(symbol) or (self.library.functions.get(symbol) if self.library else None)

    def constant_data(self, name: str, size: int, align: int) -> ir.Global:
        variable = ir.Global(name, ir.Space.CONST, size, align)
        variable.read_only = True
        return variable
