"""Typed SSA for what LLVM cannot know: warps, predication, state spaces, rounding and which integers are pointers.

Front ends write to `Variable`s and may guard instructions. The first passes remove both, which leaves plain SSA.
"""

from ptxc.ir.builder import Builder
from ptxc.ir.module import Function, Global, Module, Parameter, Relocation, Symbol
from ptxc.ir.types import BF16, F16, F32, F64, I1, I8, I16, I32, I64, I128, VOID, Space, Type
from ptxc.ir.values import Argument, Block, Const, Inst, Value, Variable

__all__ = [
    "BF16",
    "F16",
    "F32",
    "F64",
    "I1",
    "I8",
    "I16",
    "I32",
    "I64",
    "I128",
    "VOID",
    "Argument",
    "Block",
    "Builder",
    "Const",
    "Function",
    "Global",
    "Inst",
    "Module",
    "Parameter",
    "Relocation",
    "Space",
    "Symbol",
    "Type",
    "Value",
    "Variable",
]
