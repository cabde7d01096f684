"""Gives nvcc's meaning to what C++ leaves undefined, in clang's LLVM text and before any optimiser has seen it.

Programs that work on NVIDIA's GPUs divide by zero and throw the result away, shift by 32, and keep 255 in a `bool`.
LLVM would take it that none of this happens, and delete code. `FLAGS` stop what clang has a flag for.
"""

from __future__ import annotations

import re

from ptxc.cuda.clang.dynamic_shared import with_one_dynamic_array
from ptxc.cuda.clang.llvm_types import structs_of
from ptxc.cuda.clang.pure_functions import without_purity
from ptxc.cuda.clang.spare_elements import with_spare_elements
from ptxc.cuda.clang.unions import with_whole_unions
from ptxc.ir.integers import exact_division_steps

FLAGS = (
    *("-fwrapv", "-fwrapv-pointer", "-relaxed-aliasing", "-fno-delete-null-pointer-checks", "-fno-finite-loops"),
    *("-no-enable-noundef-analysis", "-fno-strict-return", "-disable-lifetime-markers"),
    *("-ftrivial-auto-var-init=zero", "-ftrivial-auto-var-init-max-size=64"),
    "-fno-strict-float-cast-overflow",  # or else clang folds a constant that is out of range to poison
)

_FUNCTION = re.compile(r"^define .*?^}$", re.MULTILINE | re.DOTALL)
_RESULT_TYPE = re.compile(r"(i\d+|float|double|ptr|%\S+) @")
# A reference or an object with a destructor. clang lets no function of these end without `return`, whatever its flags.
_STRICT_RESULT = re.compile(r"define [^@]*\bptr @|.* sret\(")
_FIRST_ZERO = re.compile(r"  (?:store \w+ \S+, ptr|call void @llvm\.memset\S+ align \d+) (%\d+), .*!annotation ")
_BOOL_PARAMETER = re.compile(r"\bi1 zeroext (%\d+)")
_INSTRUCTION = re.compile(r"  (?:(%\S+) = )?((\w+).*?)(, !dbg !\d+)?((?:, ![\w.]+ !\d+)*)")
_BINARY = re.compile(r"(\w+) (exact )?i(\d+) ([^\s,]+), ([^\s,]+)")
_CAST = re.compile(r"\w+ (?:nuw )?(\w+) (%\S+) to (\w+)")
_CONVERSION = re.compile(r"call i(\d+) @llvm\.fpto([su])i\.sat\.\w+\.f(32|64)\((\w+ \S+)\)")
_ASM = re.compile(r'(call .*?\basm) ("([^"]*)".*) #\d+')
_COPY = re.compile(r"call void @llvm\.memcpy\S+\(.*, i64 (\d+), i1 \w+\)")
_SHORTEST_COPY_LOOP = 128  # bytes. A loop copies forwards, as under nvcc; a shorter copy goes in any order
_BASE = re.compile(r"getelementptr .*?, ptr (%\d+),")
_LOAD = re.compile(r"load (\w+), ptr (%\d+|getelementptr)")
# That a reference can be read and is aligned, and `__restrict__`, which LLVM would let reach across a barrier.
_PROMISES = re.compile(r"(?<=\bptr) noalias\b|(?: align \d+)? dereferenceable(?:_or_null)?\(\d+\)")
_ZERO_IS_POISON = re.compile(r"(@llvm\.(?:ctlz|cttz|abs)\.\w+\([^()]*, i1) true\)")
_RANGE = re.compile(r", !range !\d+")
# Memory, the carry flag, time, and other threads.
_STATEFUL_PTX = re.compile(r"\[|\.cc\b|\b(?:addc|subc|madc|activemask|call)\b|%(?:clock|globaltimer)|\.sync\b")
_NAMED_OPERAND = re.compile(r"(?:,|@!?)\s*%?[A-Za-z_]")
_CONVERSION_NAMES = {(32, "s"): "i", (32, "u"): "ui", (64, "s"): "ll", (64, "u"): "ull"}


def with_defined_behaviour(llvm: str) -> str:
    declarations: dict[str, None] = {}
    structs = structs_of(llvm)
    llvm = _FUNCTION.sub(
        lambda found: _Function(with_spare_elements(found[0], structs), declarations).rewritten(), llvm
    )
    llvm = with_one_dynamic_array(without_purity(with_whole_unions(llvm)))
    return "\n".join((llvm, *declarations, ""))


class _Function:
    def __init__(self, text: str, declarations: dict[str, None]) -> None:
        self._heading, *self._body = text.split("\n")
        self._declarations = declarations
        self._lines = [_PROMISES.sub("", self._heading)]
        self._place = ""
        self._bool_bytes: dict[str, str] = {}
        self._in_arrays: set[str] = set()  # addresses in the function's own arrays
        self._variables: set[str] = set()  # addresses of its whole variables
        if " ptx_kernel " in self._heading:  # the host passes a whole byte
            self._bool_bytes = {name: name for name in _BOOL_PARAMETER.findall(self._heading)}
            self._lines[0] = _BOOL_PARAMETER.sub(r"i8 \1", self._lines[0])

    def rewritten(self) -> str:
        for line in _zeroed_once(self._body):
            if found := _INSTRUCTION.fullmatch(line):
                name, text, opcode, self._place, notes = found.groups("")
                text = self._instruction(name, opcode, text)
                line = f"  {name and name + ' = '}{text}{self._place}{_RANGE.sub('', notes)}"
            self._lines.append(line)
            if len(self._lines) == 2:
                self._clear_result(line)
        return "\n".join(self._lines)

    def _clear_result(self, first_line: str) -> None:
        """For a function that may end without `return`. clang makes room for the result first."""
        if (result := _RESULT_TYPE.search(self._heading)) and f" = alloca {result[1]}," in first_line:
            self._lines.append(f"  store {result[1]} zeroinitializer, ptr {first_line.split()[0]}, align 1")

    def _step(self, text: str) -> str:
        """A line before the instruction's own; returns the name of its value."""
        name = f"%s{len(self._lines)}"
        self._lines.append(f"  {name} = {text}{self._place}")
        return name

    def _instruction(self, name: str, opcode: str, text: str) -> str:
        if opcode in ("shl", "lshr", "ashr") and (found := _BINARY.fullmatch(text)):
            return self._shift(opcode, int(found[3]), found[4], found[5])
        if opcode in ("sdiv", "udiv", "srem", "urem") and (found := _BINARY.fullmatch(text)):
            is_safe = found[5].lstrip("-").isdecimal() and found[5] not in ("0", "-1")
            if found[2] and is_safe:  # pointers are subtracted, and may not be a whole number of elements apart
                shift, factor = exact_division_steps(int(found[5]), int(found[3]))
                steps = self._step(f"ashr i{found[3]} {found[4]}, {shift}")
                return f"mul i{found[3]} {self._step(f'freeze i{found[3]} {steps}')}, {factor}"
            return text if is_safe else self._division(opcode, int(found[3]), found[4], found[5])
        if opcode in ("trunc", "zext", "uitofp") and (found := _CAST.fullmatch(text)):
            return self._cast_of_bool(name, *found.groups()) or text
        if opcode == "call":
            return self._call(text)
        if opcode == "unreachable" and (found := _STRICT_RESULT.match(self._heading)):
            return "ret ptr null" if found[0].endswith("@") else "ret void"
        return self._memory(name, opcode, text)

    def _shift(self, opcode: str, bits: int, value: str, count: str) -> str:
        """A count of the width or more shifts every bit out. Only its low 32 bits matter."""
        type = f"i{bits}"
        if count.isdecimal() and int(count) < bits:
            return f"{opcode} {type} {value}, {count}"
        if bits > 32:
            count = self._step(f"and {type} {count}, {2**32 - 1}")
        if opcode == "ashr":
            count = self._step(f"call {type} @llvm.umin({type} {count}, {type} {bits - 1})")
            return f"ashr {type} {value}, {count}"
        fits, result = self._step(f"icmp ult {type} {count}, {bits}"), self._step(f"{opcode} {type} {value}, {count}")
        return f"select i1 {fits}, {type} {result}, {type} 0"

    def _division(self, opcode: str, bits: int, dividend: str, divisor: str) -> str:
        """LLVM divides only by what it finds to be a harmless constant. The rest is `passes/zero_divisors.py`'s."""
        type, is_signed = f"i{bits}", opcode[0] == "s"
        shifted = self._step(f"add {type} {divisor}, {int(is_signed)}")
        is_harmless = self._step(f"icmp ugt {type} {shifted}, {int(is_signed)}")  # neither 0 nor -1
        if bits in (32, 64):
            function, register = f"__ptxc_{opcode}{bits}", "r" if bits == 32 else "l"
            heading = f"(.reg .b{bits} result) {function}(.reg .b{bits} dividend, .reg .b{bits} divisor)"
            self._declarations[f'module asm ".extern .func {heading};"'] = None
            # As `asm`, the call has its operands in registers, where the passes can see them.
            call = f'asm "call ($0), {function}, ($1, $2);", "={register},{register},{register}"'
            is_constant = self._step(f"call i1 @llvm.is.constant({type} {divisor})")
            is_harmless = self._step(f"and i1 {is_harmless}, {is_constant}")
            other = self._step(
                f"call {type} {call}({type} {dividend}, {type} {divisor}) nounwind willreturn memory(none)"
            )
        else:
            by_minus_one = self._step(f"sub {type} 0, {dividend}") if opcode == "sdiv" else "0"
            is_zero = self._step(f"icmp eq {type} {divisor}, 0")
            other = self._step(f"select i1 {is_zero}, {type} -1, {type} {by_minus_one}")
        safe = self._step(f"select i1 {is_harmless}, {type} {divisor}, {type} 1")
        result = self._step(f"{opcode} {type} {dividend}, {safe}")
        return f"select i1 {is_harmless}, {type} {result}, {type} {other}"

    def _cast_of_bool(self, name: str, source: str, value: str, target: str) -> str | None:
        """Any byte but 0 is true. Under nvcc, a copy of it or a conversion to a number is that very byte, not 1."""
        if target == "i1":
            if source == "i8":
                self._bool_bytes[name] = value
            return f"icmp ne {source} {value}, 0"
        if byte := self._bool_bytes.get(value):
            return f"{'bitcast' if target == 'i8' else 'sext' if target[0] == 'i' else 'sitofp'} i8 {byte} to {target}"
        return None

    def _call(self, text: str) -> str:
        if found := _ASM.fullmatch(text):
            if _is_pure(found[3]):
                return text
            return f"{found[1]} sideeffect {found[2]} convergent nounwind"
        if found := _CONVERSION.fullmatch(text):
            return self._conversion(int(found[1]), *found.group(2, 3, 4))
        if (found := _COPY.match(text)) and int(found[1]) < _SHORTEST_COPY_LOOP:
            return text.replace("@llvm.memcpy", "@llvm.memmove", 1)
        return text if " asm " in text else _ZERO_IS_POISON.sub(r"\1 false)", _PROMISES.sub("", text))

    def _conversion(self, bits: int, sign: str, float_bits: str, operand: str) -> str:
        """PTX's `cvt.rzi`. nvcc converts to a char or a short by way of an int, so a value out of range wraps."""
        wide = max(bits, 32)
        if (wide, sign) not in _CONVERSION_NAMES:
            return f"freeze i{bits} {self._step(f'fpto{sign}i {operand} to i{bits}')}"
        name = f"{'f' if float_bits == '32' else 'd'}2{_CONVERSION_NAMES[wide, sign]}"
        call = f"call i{wide} @llvm.nvvm.{name}.rz({operand})"
        return call if bits == wide else f"trunc i32 {self._step(call)} to i{bits}"

    def _memory(self, name: str, opcode: str, text: str) -> str:
        """An element or member that is unset, or beside its array, is any one value. LLVM would delete its uses."""
        if opcode == "alloca":
            (self._in_arrays if text.startswith(("alloca [", "alloca { [")) else self._variables).add(name)
        elif opcode == "getelementptr":
            base = _BASE.match(text)
            if base and base[1] in self._in_arrays:
                self._in_arrays.add(name)
        elif opcode == "load" and (found := _LOAD.match(text)):
            type, address = found.groups()
            if address in self._in_arrays or (address not in self._variables and type != "ptr"):
                return f"freeze {type} {self._step(text)}"
        return text


def _zeroed_once(body: list[str]) -> list[str]:
    """Clears unset variables at the function's start, so one that a loop declares keeps its value for the next turn."""
    slots = {line.split()[0]: index for index, line in enumerate(body) if " = alloca " in line}

    def place(index: int) -> int:
        found = _FIRST_ZERO.match(body[index])
        return slots.get(found[1], index) if found else index

    return [body[index] for index in sorted(range(len(body)), key=place)]


def _is_pure(ptx: str) -> bool:
    """Whether an `asm` that is not volatile may be moved or merged. A register may have been set by another one."""
    return not _STATEFUL_PTX.search(ptx) and (".reg" in ptx or not _NAMED_OPERAND.search(ptx))
