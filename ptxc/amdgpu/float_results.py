"""Float results as on NVIDIA's GPUs: which products fuse, a NaN's bits, and what a clamp makes of a NaN.

All depend on all the uses of a value, which are known only after LLVM has inlined. So these are edits of optimised
text. They run in the worker, which loads this file by its path, so it imports nothing from ptxc.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

_NAME = r"%[-\w.$]+"
_F32 = r"float|<\d+ x float>"
_VALUE = re.compile(_NAME)
_LINE = re.compile(rf"^  (?:({_NAME}) = )?(?:tail )?(\w+) (.*)", re.MULTILINE)
_INTRINSIC = re.compile(r"@llvm\.([\w.]+?)\.(?:v\d+)?[fi]32\b")
_PRODUCT = re.compile(rf"^(  ({_NAME}) = fmul [a-z ]*)contract ", re.MULTILINE)
_BITS_READ = re.compile(
    rf"^  (?P<name>{_NAME}) = (?:bitcast|(?P<sign>.*@llvm\.copysign\.[^,\n]+,)) (?P<type>{_F32}) (?P<value>{_NAME})"
    r"(?= to (?:<\d+ x )?i32|\))",
    re.MULTILINE,
)
_ONE, _ZERO = r"1\.000000e\+00|splat \(float 1\.000000e\+00\)", r"0\.000000e\+00|zeroinitializer"
_AT_MOST_ONE, _AT_LEAST_ZERO = (
    re.compile(rf"@llvm\.{name}\.(?P<operand>\w+\((?:{_F32}) {_NAME}, (?:{_F32})) (?P<bound>{bound})\)")
    for name, bound in (("minimumnum", _ONE), ("maximumnum", _ZERO))
)
_ODD_NAN = re.compile(r"0x[7F]FF(?!0{13}|80{12})")  # not infinity, nor the NaN of a library or of LLVM's folding
_NVIDIAS_NAN = "0x7FFFFFFFE0000000"  # 0x7fffffff, as LLVM writes a float

_ARITHMETIC = (
    *("fadd", "fsub", "fmul", "fdiv", "fma", "sqrt", "ldexp", "sin", "cos"),
    *("floor", "ceil", "trunc", "roundeven", "minimum", "maximum", "minimumnum", "maximumnum"),
    *("amdgcn.rcp", "amdgcn.rsq", "amdgcn.sqrt", "amdgcn.exp2", "amdgcn.log", "amdgcn.sin", "amdgcn.cos"),
)
_MOVES = ("extractelement", "insertelement", "shufflevector")
_COPIES = (*_MOVES, "phi", "select", "fneg", "freeze", "fabs", "canonicalize", "amdgcn.softwqm")
_READ_THE_SIGN = ("icmp", "ashr", "lshr", "xor", "sext", "atomicrmw", "smin", "smax", "umin", "umax")


def edited(module: str) -> str:
    first, *functions = module.split("\ndefine ")
    return "\ndefine ".join([first, *map(_edited_function, functions)])


def _edited_function(text: str) -> str:
    if not any(pattern.search(text) for pattern in (_PRODUCT, _BITS_READ, _AT_MOST_ONE)):
        return text
    function = _Function(text)
    if steps := function.saturating_steps():
        text = _LINE.sub(lambda line: line[0].replace(*steps[line[1]]) if line[1] in steps else line[0], text)
    text = _PRODUCT.sub(lambda product: product[1] if function.must_round(product[2]) else product[0], text)
    return _BITS_READ.sub(function.with_nvidias_nan, text)


class _Line(NamedTuple):
    name: str
    opcode: str  # or the intrinsic
    rest: str
    operands: list[str]


class _Function:
    def __init__(self, text: str) -> None:
        self._definitions: dict[str, _Line] = {}
        self._users: dict[str, list[_Line]] = defaultdict(list)
        for name, opcode, rest in _LINE.findall(text):
            intrinsic = _INTRINSIC.search(rest) if opcode == "call" else None
            line = self._definitions[name] = _Line(
                name, intrinsic[1] if intrinsic else opcode, rest, _VALUE.findall(rest)
            )
            for operand in line.operands:
                self._users[operand].append(line)

    def _uses(self, value: str, through: tuple[str, ...]) -> Iterator[_Line]:
        seen, pending = {value}, [value]
        while pending:
            for user in self._users[pending.pop()]:
                if user.opcode not in through:
                    yield user
                elif user.name not in seen:
                    seen.add(user.name)
                    pending.append(user.name)

    def must_round(self, product: str) -> bool:
        """A product fuses only if all its uses are sums. Otherwise they would see two values, as in `x - floorf(x)`."""
        uses = list(self._uses(product, (*_MOVES, "fneg")))
        sums = [use for use in uses if use.opcode in ("fadd", "fsub")]
        return bool(sums) and (len(sums) < len(uses) or any(use.operands == [product] * 2 for use in sums))

    def saturating_steps(self) -> dict[str, tuple[str, str]]:
        """NVIDIA's assembler turns `max(min(x, 1), 0)` into `.sat`, which gives 0 for a NaN. So we swap the steps.

        Returns the old and the new call of each.
        """
        steps = {}
        for name, line in self._definitions.items():
            if upper := _AT_MOST_ONE.search(line.rest):
                uses = list(self._uses(name, ("canonicalize",)))
                if len(uses) == 1 and (lower := _AT_LEAST_ZERO.search(uses[0].rest)):
                    steps[name] = upper[0], f"@llvm.maximumnum.{upper['operand']} {lower['bound']})"
                    steps[uses[0].name] = lower[0], f"@llvm.minimumnum.{lower['operand']} {upper['bound']})"
        return steps

    def with_nvidias_nan(self, read: re.Match[str]) -> str:
        """NVIDIA's f32 arithmetic makes only one NaN, a positive one. It replaces AMD's where the sign counts."""
        name, type, value = read.group("name", "type", "value")
        if not (read["sign"] or any(map(_reads_sign, self._uses(name, _MOVES)))) or not self._is_computed(value):
            return read[0]
        new, truth = f"%nan.{name[1:]}", type.replace("float", "i1")
        nan = _NVIDIAS_NAN if type == "float" else f"splat (float {_NVIDIAS_NAN})"
        test = f"  {new}.is = fcmp uno {type} {value}, zeroinitializer\n"
        choice = f"  {new} = select {truth} {new}.is, {type} {nan}, {type} {value}\n"
        return test + choice + read[0].removesuffix(value) + new

    def _is_computed(self, value: str) -> bool:
        """Whether any NaN in it comes from arithmetic. One that is only copied keeps its bits: they may be an int's."""
        seen, pending, is_computed = {value}, [value], False
        while pending:
            line = self._definitions.get(pending.pop())
            if line and line.opcode in _ARITHMETIC:
                is_computed = True
            elif line and line.opcode in _COPIES and not _ODD_NAN.search(line.rest):
                sources = set(_copied(line)) - seen
                seen |= sources
                pending += sources
            elif not line or line.opcode not in ("sitofp", "uitofp"):
                return False
        return is_computed


def _reads_sign(use: _Line) -> bool:
    return use.opcode in _READ_THE_SIGN or (use.opcode == "and" and "-2147483648" in use.rest)


def _copied(line: _Line) -> list[str]:
    if line.opcode == "phi":
        return re.findall(rf"\[ ({_NAME}), ", line.rest)
    return re.findall(rf"(?:{_F32}) ({_NAME})", line.rest)
