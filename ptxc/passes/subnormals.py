"""Gives `.ftz` its effect. Afterwards no operation has `ftz` set, and no FLUSH is left.

PTX flushes by instruction, AMD by wave. A kernel runs with the hardware flushing f32 if nothing that it reaches would
notice but the operations that ask for it. Anywhere else, operands and results are flushed by selects.
"""

from __future__ import annotations

from collections.abc import Iterable

from ptxc.ir import BF16, F16, F32, I32, Builder, Const, Function, Inst, Module, Space, Value, floats, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.references import References
from ptxc.ir.rewrite import rewrite
from ptxc.ir.values import float_value
from ptxc.options import Options
from ptxc.passes.native_arithmetic import hidden
from ptxc.targets import Target

# Operations go by their op's name here, and intrinsics by their own.
_ARITHMETIC = frozenset((ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FMA, ops.SQRT))
_ALWAYS_FLUSH = frozenset(("flush", *floats.FLUSHING_INTRINSICS))
_COPIES = frozenset(("phi", "select", "bitcast", "freeze", "fneg", "fabs"))
_EXTREMES = frozenset(("minimumnum", "maximumnum", "minimum", "maximum", "minnum", "maxnum"))
_WHOLE_RESULTS = frozenset(("sitofp", "uitofp", "trunc", "roundeven", "round", "floor", "ceil"))
# These move bits, or give the same for a subnormal as for a zero of its sign.
_INDIFFERENT = (
    _ALWAYS_FLUSH
    | _COPIES
    | (_WHOLE_RESULTS - {"floor", "ceil"})
    | {"load", "ordered_load", "store", "alloca", "pack", "extract", "call", "return", "opaque", "copysign"}
    | {"fptosi", "fptoui", "fptosi.sat", "fptoui.sat", "is.fpclass", "cos", "amdgcn.cvt.pkrtz"}
)
_MAKE_NO_SUBNORMAL = _EXTREMES | {"fcmp", "floor", "ceil", "sin"}  # out of operands that are not


def run(module: Module, target: Target, options: Options) -> None:
    asking = {function: None for function in module.functions if any(map(_asks_to_flush, function.insts()))}
    if not asking:
        return
    facts = {function: _Facts(function) for function in module.functions}
    references = References(module)
    keeping = _sharing_a_mode(references, (f for f in module.functions if not facts[f].can_flush()))
    for function in _sharing_a_mode(references, asking):
        function.flushes_f32 = function not in keeping
    for function in asking:
        rewrite(function, dict.fromkeys((*_ARITHMETIC, ops.FLUSH), facts[function].expand))
    for function in module.functions:
        if function.flushes_f32:
            rewrite(function, {ops.FCMP: facts[function].keep_from_becoming_extreme})


def _asks_to_flush(inst: Inst) -> bool:
    return inst.op is ops.FLUSH or (inst.op in _ARITHMETIC and inst.attrs is not None and inst.attrs.ftz)


def _sharing_a_mode(references: References, functions: Iterable[Function]) -> dict[Function, None]:
    """A function runs in its caller's mode."""
    group, size = dict.fromkeys(functions), 0
    while len(group) > size:
        size = len(group)
        group = {f: None for f in references.reached_from(references.reaching(group)) if isinstance(f, Function)}
    return group


def _name(inst: Inst) -> str:
    return str(inst.attrs) if inst.op is ops.INTRINSIC else inst.op.name


def _copied(inst: Inst) -> list[Value]:
    """The operands whose magnitude this instruction passes on."""
    name = _name(inst)
    if name not in _COPIES or (name == "bitcast" and inst.type.scalar.bits != inst.args[0].type.scalar.bits):
        return []
    return inst.args[1:] if name == "select" else inst.args


class _Facts:
    """Which values of one function are never subnormal, and of which it matters whether they are flushed."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.clean = self._find_clean()
        self.observed = self._find_observed()
        self.flushed: set[Value] = set()  # the new results of arithmetic

    def is_clean(self, value: Value) -> bool:
        if not isinstance(value, Const):
            return value in self.clean
        constant = Const(F32, value.bits) if value.type is I32 else value  # many compilers keep floats in .b32
        if constant.type.kind != "float":
            return constant.bits == 0
        return not 0 < abs(float_value(constant)) < floats.MIN_NORMAL[constant.type]

    def _find_clean(self) -> set[Value]:
        """Copies count as clean until an operand is found not to be, which settles loops too."""
        self.clean = set()
        passed_to: dict[Value, list[Value]] = {}
        for inst in self.function.insts():
            name = _name(inst)
            sources = inst.args if name in _EXTREMES else _copied(inst)
            if name == "bitcast" and BF16 in (inst.type.scalar, inst.args[0].type.scalar):
                continue  # f16 and bf16 disagree on which bits are subnormal
            for source in sources:
                passed_to.setdefault(source, []).append(inst)
            widens_f16 = name == "fpext" and inst.args[0].type.scalar is F16
            if sources or widens_f16 or name in _WHOLE_RESULTS or _flushes(inst):
                self.clean.add(inst)
        doubtful = [value for value in passed_to if not self.is_clean(value)]
        return self.clean.difference(reachable(doubtful, lambda value: passed_to.get(value, ())))

    def _find_observed(self) -> dict[Value, None]:
        """The values that reach something other than an operation that flushes them itself, in flush mode."""
        roots = (
            arg
            for inst in self.function.insts()
            if not (_flushes(inst) or _copied(inst) or inst.op is ops.FCMP)
            for arg in inst.args
        )
        return reachable(roots, lambda value: _copied(value) if isinstance(value, Inst) else ())

    def can_flush(self) -> bool:
        return all(
            self._is_unaffected(inst)
            for inst in self.function.insts()
            if any(value.type.scalar in (F32, BF16) for value in (inst, *inst.args))
        )

    def _is_unaffected(self, inst: Inst) -> bool:
        """By the hardware's flushing. bf16 is computed in f32, and so is affected like it."""
        name = _name(inst)
        if name in _INDIFFERENT:
            return True
        if inst.op in _ARITHMETIC:
            return _flushes(inst) or (inst.attrs is not None and inst.attrs.any_subnormals)
        if inst.op is ops.ATOMIC:
            return inst.attrs.operation == "fadd" and inst.type is F32 and inst.args[0].type.space is Space.GLOBAL
        if inst.op is ops.FCMP and _ignores_subnormals(inst):
            return True
        if inst.op in (ops.FPEXT, ops.FPTRUNC):
            source = inst.args[0]
            if {source.type.scalar, inst.type.scalar} == {F16, F32}:
                return True
            if source.type.scalar is F32:
                return self.is_clean(source)
            return inst.op is ops.FPTRUNC and inst.type is F32 and inst not in self.observed
        return name in _MAKE_NO_SUBNORMAL and all(map(self.is_clean, inst.args))

    def expand(self, b: Builder, inst: Inst) -> Value:
        if not _asks_to_flush(inst):
            return inst
        in_hardware = self.function.flushes_f32 and inst.type.scalar is F32
        if inst.op is ops.FLUSH:
            result = inst.args[0]
        else:
            operands = [arg if in_hardware and not isinstance(arg, Const) else self._flush(b, arg) for arg in inst.args]
            result = b.emit(inst.op, inst.type, operands, inst.attrs._replace(ftz=False))
        if not in_hardware:
            return self._flush(b, result)
        # Flush mode only permits flushing: LLVM still folds x * 1 to x. This promises it, and is free after arithmetic.
        result = b.intrinsic("canonicalize", inst.type, result) if inst in self.observed else result
        if result is not inst.args[0]:
            self.flushed.add(result)
        return result

    def keep_from_becoming_extreme(self, b: Builder, comparison: Inst) -> Value:
        """LLVM would turn `x > 1 ? x : 1` into a maximum, which flushes x where the choice does not."""
        is_ordering = comparison.attrs[1:] in ("lt", "le", "gt", "ge")
        if is_ordering and comparison.args[0].type is F32 and 0 not in map(floats.number_in, comparison.args):
            for index, operand in enumerate(comparison.args):
                if operand not in self.flushed and not isinstance(operand, Const) and not self.is_clean(operand):
                    comparison.args[index] = hidden(b, operand)
        return comparison

    def _flush(self, b: Builder, value: Value) -> Value:
        if self.is_clean(value):
            return value
        if floats.number_in(value) is not None:
            return floats.flushed(b, value)
        tiny = b.fcmp("olt", floats.magnitude(b, value), floats.MIN_NORMAL[value.type.scalar])
        result = b.select(tiny, floats.with_sign(b, b.like(value, 0.0), value), value)
        self.clean.add(result)
        return result


def _flushes(inst: Inst) -> bool:
    return _asks_to_flush(inst) or (inst.type is F32 and _name(inst) in _ALWAYS_FLUSH)


def _ignores_subnormals(comparison: Inst) -> bool:
    bounds = (abs(floats.number_in(operand) or 0) for operand in comparison.args)
    return comparison.attrs in ("uno", "ord") or any(bound >= floats.MIN_NORMAL[F32] for bound in bounds)
