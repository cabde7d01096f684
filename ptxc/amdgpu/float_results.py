"""Float results as on NVIDIA's GPUs: which products fuse, a NaN's bits, and what a clamp makes of a NaN.

All depend on all the uses of a value, which are known only after LLVM has inlined. So these are edits of optimised
text. They run in the worker, which loads this file by its path, so it imports nothing from ptxc.
"""

from __future__ import annotations

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

_NAME = r"%[-\w.$]+"
_F32 = r"float|<\d+ x float>"
_VALUE = re.compile(_NAME)
_LINE = re.compile(rf"^  (?:({_NAME}) = )?(?:tail )?(\w+) (.*)", re.MULTILINE)
_INTRINSIC = re.compile(r"@llvm\.([\w.]+?)\.(?:v\d+)?[fi]\d+\b")
_PRODUCT = re.compile(rf"^(  ({_NAME}) = fmul [a-z ]*)contract ", re.MULTILINE)
_BITS_READ = re.compile(
    rf"^  (?P<name>{_NAME}) = (?:bitcast|(?P<sign>.*@llvm\.copysign\.[^,\n]+,)) (?P<type>{_F32}) (?P<value>{_NAME})"
    r"(?= to (?:<\d+ x )?i32|\))",
    re.MULTILINE,
)
_SATURABLE = "half|float|double|<2 x float>"  # not bf16, nor a pair of halves
_BOUNDED = re.compile(rf"@llvm\.m..imumnum\.\w+\((?P<type>{_SATURABLE}) (?P<value>{_NAME}), (?P=type) (?P<bound>[^%])")
_NUMBERS = re.compile(r"(?:splat \(float |<float )?(-?\d[\w.+-]*)(?:, float (-?\d[\w.+-]*))?[>)]|zeroinitializer")
_MOVE = re.compile(r"<2 x float> (?P<first>[^ ,]+|<[^>]*>), (?:(?:float|<2 x float>) (?P<second>[^ ,]+), )?(?P<at>.*)")
_PLACE = re.compile(r", !dbg !\d+")
_SUFFIXES = {"half": "f16", "float": "f32", "double": "f64"}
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
    if not any(pattern.search(text) for pattern in (_PRODUCT, _BITS_READ, _BOUNDED)):
        return text
    function = _Function(text)
    text = _LINE.sub(function.with_saturation, text)
    text = _PRODUCT.sub(lambda product: product[1] if function.must_round(product[2]) else product[0], text)
    return _BITS_READ.sub(function.with_nvidias_nan, text)


class _Line(NamedTuple):
    name: str
    opcode: str  # or the intrinsic
    rest: str
    operands: list[str]


class _Element(NamedTuple):
    """A scalar, or half of one of the pairs into which LLVM joins f32 operations on CDNA."""

    name: str
    half: int | None = None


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

    def with_saturation(self, line: re.Match[str]) -> str:
        """NVIDIA's assembler turns `max(min(x, 1), 0)` into `.sat`, which gives 0 for a NaN. So we swap the steps."""
        name, call = line[1], _BOUNDED.search(line[3])
        if not call or self._is_chosen_against(name, call["value"]):
            return line[0]
        if call["type"] in _SUFFIXES:
            source = self._saturated(_Element(name))
            return _saturation(name, call["type"], source) + "".join(_PLACE.findall(line[3])) if source else line[0]
        sources = {index: source for index in (0, 1) if (source := self._saturated(_Element(name, index)))}
        names = [*(f"%before{index}.{name[1:]}" for index in sources), name]
        lines = [line[0].replace(name, names[0], 1)]
        for (index, source), old, new in zip(sources.items(), names, names[1:], strict=False):
            lines.append(_saturation(f"{old}.sat", "float", source))
            lines.append(f"  {new} = insertelement {call['type']} {old}, float {old}.sat, i32 {index}")
        return "\n".join(lines)

    def _saturated(self, result: _Element) -> _Element | None:
        """The x, if this is `max(min(x, 1), 0)`. Earlier minimums with larger bounds count for nothing."""
        lower = self._bounded(result, "maximumnum")
        upper = self._bounded(lower[0], "minimumnum") if lower and lower[1] == 0 else None
        if not upper or upper[1] != 1:
            return None
        while (earlier := self._bounded(upper[0], "minimumnum")) and earlier[1] >= 1:
            upper = earlier
        return upper[0]

    def _bounded(self, result: _Element, opcode: str) -> tuple[_Element, float] | None:
        """The operand and the constant, if it is such a minimum or maximum."""
        while (line := self._definitions.get(result.name)) and (source := _moved(line, result.half)):
            result = source
        call = _BOUNDED.search(line.rest) if line and line.opcode == opcode else None
        if not call or not (numbers := _NUMBERS.match(call.string, call.start("bound"))):
            return None
        number = (numbers[2] if result.half else None) or numbers[1] or "0"
        return _Element(call["value"], result.half), _number(number)

    def _is_chosen_against(self, maximum: str, minimum: str) -> bool:
        """The assembler puts such a maximum under a predicate, and then leaves it as it is."""
        if (line := self._definitions.get(minimum)) and line.opcode == "canonicalize" and line.operands:
            minimum = line.operands[0]
        choices = [use for use in self._uses(maximum, _MOVES) if use.opcode in ("select", "phi")]
        return any(use in choices for use in self._uses(minimum, _MOVES))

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


def _moved(line: _Line, half: int | None) -> _Element | None:
    """Where the line's result, or that half of it, is copied from."""
    if line.opcode == "canonicalize" and line.operands:
        return _Element(line.operands[0], half)
    if line.opcode not in _MOVES or not (move := _MOVE.match(line.rest)):
        return None
    places = re.findall(r"i(?:32|64) (\w+|%)", move["at"]) or ["0", "0"]
    place = places[half or 0] if line.opcode == "shufflevector" else places[0]
    if not place.isdecimal():
        return None
    if line.opcode == "insertelement":
        return _Element(move["second"]) if int(place) == half else _Element(move["first"], half)
    return _Element(move["second" if int(place) > 1 else "first"], int(place) % 2)


def _saturation(name: str, type: str, source: _Element) -> str:
    value, raised, suffix, lines = source.name, f"%raised.{name[1:]}", _SUFFIXES[type], []
    if source.half is not None:
        value = f"{raised}.source"
        lines.append(f"  {value} = extractelement <2 x float> {source.name}, i32 {source.half}")
    lines.append(f"  {raised} = call {type} @llvm.maximumnum.{suffix}({type} {value}, {type} 0.0)")
    lines.append(f"  {name} = call {type} @llvm.minimumnum.{suffix}({type} {raised}, {type} 1.0)")
    return "\n".join(lines)


def _number(text: str) -> float:
    if not text.startswith("0x"):
        return float(text)
    format, digits = (">e", text[3:]) if text[2] == "H" else (">d", text[2:].zfill(16))
    return float(struct.unpack(format, bytes.fromhex(digits))[0])


def _reads_sign(use: _Line) -> bool:
    return use.opcode in _READ_THE_SIGN or (use.opcode == "and" and "-2147483648" in use.rest)


def _copied(line: _Line) -> list[str]:
    if line.opcode == "phi":
        return re.findall(rf"\[ ({_NAME}), ", line.rest)
    return re.findall(rf"(?:{_F32}) ({_NAME})", line.rest)
