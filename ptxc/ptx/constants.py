"""Literals and constant expressions, by the rules of the PTX manual: 64-bit integers, signed or not, and doubles."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from ptxc.ir import F32, F64, Const
from ptxc.ir.values import float_bits, float_value
from ptxc.ptx import syntax
from ptxc.ptx.syntax import Integer, Operand, Real
from ptxc.ptx.types import PtxType
from ptxc.targets import WARP_SIZE

_WRAP = 1 << 64
_LONGEST_LITERAL = 1100
_COMPARISONS = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


class ConstantError(Exception):
    """The caller knows the place."""


def make_integer(value: int, unsigned: bool = False) -> Integer:
    value %= _WRAP
    return Integer(value if unsigned or value < _WRAP // 2 else value - _WRAP, unsigned)


def parse_number(text: str) -> Integer | Real:
    if text == "WARP_SZ":
        return Integer(WARP_SIZE)
    lowered = text.lower()
    if len(text) > _LONGEST_LITERAL:
        raise ConstantError("this literal is too long")
    if lowered.startswith(("0f", "0d")):
        return Real(int(text[2:], 16), 32 if lowered[1] == "f" else 64)
    if "x" not in lowered and ("." in text or "e" in lowered):
        return real(float(text))
    digits = lowered.removesuffix("u")
    try:
        value = int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
    except ValueError:
        raise ConstantError(f"`{text}` is not an octal number") from None
    if value >= _WRAP:
        raise ConstantError(f"`{text}` does not fit 64 bits")
    return Integer(value, digits != lowered or value >= _WRAP // 2)


def real(number: float) -> Real:
    return Real(float_bits(F64, number), 64)


def _number(node: Integer | Real) -> float:
    if isinstance(node, Integer):
        return float(node.value)
    return float_value(Const(F32 if node.width == 32 else F64, node.bits))


def literal_bits(node: Integer | Real, wanted: PtxType) -> int:
    if isinstance(node, Integer):
        if wanted.kind == "f":
            raise ConstantError(f"the integer {node.value} is not a {wanted} operand; write a floating-point literal")
        return node.value != 0 if wanted.kind == "pred" else node.value
    if wanted.kind in "bf" and wanted.bits == node.width and wanted.ir.kind != "vector":
        return node.bits
    if wanted.ir.kind == "float":
        return float_bits(wanted.ir, _number(node))
    if wanted.kind == "b" and wanted.bits in (32, 64):
        return float_bits(F32 if wanted.bits == 32 else F64, _number(node))
    raise ConstantError(f"a floating-point literal is not a {wanted} operand")


def unary(symbol: str, node: Operand) -> Operand:
    if isinstance(node, Integer):
        if symbol == "!":
            return Integer(int(node.value == 0))
        if symbol in "+-":
            return make_integer(-node.value if symbol == "-" else node.value, node.unsigned)
        return make_integer(~node.value if symbol == "~" else node.value, symbol != ".s64")
    if isinstance(node, Real) and symbol in "+-":
        return node._replace(bits=node.bits ^ (symbol == "-") << (node.width - 1))
    if isinstance(node, syntax.Name) and symbol in "!-":
        return syntax.Negated(symbol, node)
    raise ConstantError(f"`{symbol}` cannot be applied to `{describe(node)}`")


def binary(symbol: str, left: Operand, right: Operand) -> Operand:
    if isinstance(left, Integer) and isinstance(right, Integer):
        return _integer_binary(symbol, left, right)
    if isinstance(left, Integer | Real) and isinstance(right, Integer | Real):
        return _real_binary(symbol, _number(left), _number(right))
    if symbol == "+" and isinstance(left, Integer):
        left, right = right, left
    if symbol in ("+", "-") and isinstance(right, Integer):
        offset = right.value if symbol == "+" else -right.value
        if isinstance(left, syntax.Offset) and not left.in_elements:
            return syntax.Offset(left.base, left.offset + offset)
        if isinstance(left, syntax.Name | syntax.Generic | syntax.Offset):
            return syntax.Offset(left, offset)
    if symbol == "|" and isinstance(left, syntax.Name | syntax.Braces) and isinstance(right, syntax.Name):
        return syntax.Pair(left, right)
    raise ConstantError(f"`{symbol}` needs constants, not `{describe(left)}` and `{describe(right)}`")


def _integer_binary(symbol: str, left: Integer, right: Integer) -> Integer:
    if symbol in ("<<", ">>"):
        count = min(right.value % 2**32, 64)
        return make_integer(left.value << count if symbol == "<<" else left.value >> count, left.unsigned)
    if symbol in ("&&", "||"):
        return Integer(int((all if symbol == "&&" else any)((left.value, right.value))))
    unsigned = left.unsigned or right.unsigned or symbol == "%"
    a, b = (make_integer(side.value, unsigned).value for side in (left, right))
    if symbol in _COMPARISONS:
        return Integer(int(_COMPARISONS[symbol](a, b)))
    if symbol in _BITWISE:
        return make_integer(_BITWISE[symbol](a, b), unsigned)
    if symbol in _ARITHMETIC:
        return make_integer(_ARITHMETIC[symbol](a, b), unsigned)
    if b == 0:
        raise ConstantError("this constant expression divides by zero")
    if symbol == "%":
        return make_integer(a % b)
    return make_integer(abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1), unsigned)


def _real_binary(symbol: str, a: float, b: float) -> Integer | Real:
    if symbol in _COMPARISONS:
        return Integer(int(_COMPARISONS[symbol](a, b)))
    if symbol in _ARITHMETIC:
        return real(_ARITHMETIC[symbol](a, b))
    if symbol == "/":
        return real(a / b if b else a * math.copysign(math.inf, b))
    raise ConstantError(f"`{symbol}` needs integers")


def conditional(condition: Operand, if_true: Operand, if_false: Operand) -> Operand:
    if not isinstance(condition, Integer):
        raise ConstantError("`?:` needs an integer constant as its condition")
    chosen = if_true if condition.value else if_false
    if isinstance(if_true, Integer) and isinstance(if_false, Integer) and isinstance(chosen, Integer):
        return make_integer(chosen.value, if_true.unsigned or if_false.unsigned)
    return chosen


def describe(node: Operand) -> str:
    """An operand, briefly, for a message."""
    while isinstance(node, syntax.Offset | syntax.Element | syntax.Generic | syntax.Masked):
        node = node.base if isinstance(node, syntax.Offset | syntax.Element) else node.operand
    match node:
        case syntax.Name(text, suffix):
            return f"{text}.{suffix}" if suffix else text
        case Integer(value):
            return str(value)
        case Real():
            return repr(_number(node))
        case syntax.Negated(symbol, operand):
            return symbol + describe(operand)
        case syntax.Pair(first, second):
            return f"{describe(first)}|{describe(second)}"
        case syntax.Address():
            return "[...]"
        case syntax.Group():
            return "(...)"
        case _:
            return "{...}"
