"""A function's instructions as LLVM text. The passes have left only operations that LLVM has."""

from __future__ import annotations

from collections.abc import Callable

from ptxc.amdgpu.llvm_syntax import Metadata, constant_text, quoted, type_text
from ptxc.diagnostics import Span
from ptxc.ir import F32, VOID, Block, Const, Function, Inst, Space, Symbol, Value, ops
from ptxc.ir.analysis.cfg import block_order
from ptxc.ir.ops import Access, Atomic, Branch, FloatMode, Op
from ptxc.options import Options

_ORDERINGS = {"relaxed": "monotonic", "acquire": "acquire", "release": "release", "acq_rel": "acq_rel", "sc": "seq_cst"}
_ON_FAILURE = {"release": "monotonic", "acq_rel": "acquire"}
_SHARED_ONLY = '!{!"amdgpu-synchronize-as", !"local"}'
_SCOPES = {"warp": 'syncscope("wavefront") ', "cta": 'syncscope("workgroup") ', "gpu": 'syncscope("agent") ', "sys": ""}
# CUDA's limits on a grid, which let LLVM narrow index arithmetic.
_RESULT_RANGES = {
    "amdgcn.workgroup.id.x": "range(i32 0, 2147483647) ",
    "amdgcn.workgroup.id.y": "range(i32 0, 65535) ",
    "amdgcn.workgroup.id.z": "range(i32 0, 65535) ",
}


class _Names(dict[Value | Block, str]):
    def __missing__(self, value: Value | Block) -> str:
        if isinstance(value, Const):
            return constant_text(value)
        name = self[value] = f"@{quoted(value.name)}" if isinstance(value, Symbol) else f"%v{len(self)}"
        return name


class BodyWriter:
    def __init__(
        self, function: Function, metadata: Metadata, options: Options, locate: Callable[[Span | None], str] | None
    ) -> None:
        self.names = _Names()
        self._function = function
        self._metadata = metadata
        self._options = options
        self._locate = locate
        self._lines: list[str] = []
        self._block = function.blocks[0]
        self._reachable: set[Block] = set()

    def write(self) -> list[str]:
        names, lines, order = self.names, self._lines, block_order(self._function)
        self._reachable.update(order)
        for self._block in order:
            lines.append(f"{names[self._block][1:]}:")
            for inst in self._block.insts:
                text = _WRITERS[inst.op](self, inst)
                if self._locate:
                    text += f", !dbg {self._locate(inst.span)}"
                lines.append(f"  {text}" if inst.type is VOID else f"  {names[inst]} = {text}")
        return lines

    def _typed(self, value: Value) -> str:
        return f"{type_text(value.type)} {self.names[value]}"

    def _all_typed(self, values: list[Value]) -> str:
        return ", ".join(map(self._typed, values))

    def _step(self, inst: Inst, text: str) -> str:
        """A line before the instruction's own; returns the name of its value."""
        name = f"%s{len(self._lines)}"
        self._lines.append(f"  {name} = {text}" + (f", !dbg {self._locate(inst.span)}" if self._locate else ""))
        return name

    def _binary(self, inst: Inst) -> str:
        """Also comparisons: the attribute is the predicate, where otherwise it is the flags."""
        left, right = inst.args
        name = f"{inst.op.name} {inst.attrs}" if inst.attrs else inst.op.name
        return f"{name} {type_text(left.type)} {self.names[left]}, {self.names[right]}"

    def _float(self, inst: Inst) -> str:
        mode: FloatMode = inst.attrs
        assert mode.rounding == "rn", "a pass should have removed directed rounding"
        flags = ("contract " if mode.contract and self._options.fmad else "") + ("afn " if mode.approx else "")
        if len(inst.args) == 2:
            return f"{inst.op.name} {flags}{self._typed(inst.args[0])}, {self.names[inst.args[1]]}"
        return f"call {flags}{type_text(inst.type)} @llvm.{inst.op.name}({self._all_typed(inst.args)})"

    def _negation(self, inst: Inst) -> str:
        """LLVM folds it into a product, which may then fuse only if both could."""
        x = inst.args[0]
        may_fuse = isinstance(x, Inst) and x.op is ops.FMUL and x.attrs.contract and self._options.fmad
        return f"fneg {'contract ' if may_fuse else ''}{self._typed(x)}"

    def _plain(self, inst: Inst) -> str:
        return f"{inst.op.name} {self._all_typed(inst.args)}"

    def _cast(self, inst: Inst) -> str:
        if inst.op is ops.PTRTOINT and inst.type.bits > inst.args[0].type.bits:
            narrow = self._step(inst, f"ptrtoint {self._typed(inst.args[0])} to i32")
            return f"sext i32 {narrow} to {type_text(inst.type)}"
        source = inst.args[0]
        if inst.op is ops.PTRTOINT and isinstance(source, Inst) and source.op is ops.CAST_SPACE:
            # A global address is its own generic one, and InstCombine can abort on a phi of the latter's numbers.
            source = source.args[0] if source.args[0].type.space is Space.GLOBAL else source
        name = "addrspacecast" if inst.op is ops.CAST_SPACE else inst.op.name
        return f"{name} {self._typed(source)} to {type_text(inst.type)}"

    def _pack(self, inst: Inst) -> str:
        insert, index_type = ("insertelement", "i32 ") if inst.type.kind == "vector" else ("insertvalue", "")
        text = ""
        for index, member in enumerate(inst.args):
            so_far = self._step(inst, text) if text else "poison"
            text = f"{insert} {type_text(inst.type)} {so_far}, {self._typed(member)}, {index_type}{index}"
        return text

    def _extract(self, inst: Inst) -> str:
        if inst.args[0].type.kind == "vector":
            return f"extractelement {self._typed(inst.args[0])}, i32 {inst.attrs}"
        return f"extractvalue {self._typed(inst.args[0])}, {inst.attrs}"

    def _intrinsic(self, inst: Inst) -> str:
        """LLVM declares an intrinsic, and adds the type suffixes to its name, by itself."""
        result = _RESULT_RANGES.get(inst.attrs, "") + type_text(inst.type)
        return f"call {result} @llvm.{inst.attrs}({self._all_typed(inst.args)})"

    def _opaque(self, inst: Inst) -> str:
        return (
            f'call {type_text(inst.type)} asm "", "=v,0"({self._typed(inst.args[0])}) convergent nounwind memory(none)'
        )

    def _skip_if_idle(self, inst: Inst) -> str:
        return 'call void asm sideeffect "", ""() convergent nomerge nounwind memory(inaccessiblemem: readwrite)'

    def _clobber(self, inst: Inst) -> str:
        return 'call void asm sideeffect "", "~{memory}"() nounwind'

    def _ptradd(self, inst: Inst) -> str:
        """LLVM keeps an array in registers only if it sees the size of the elements here."""
        (base, offset), element = inst.args, "i8"
        if isinstance(offset, Inst) and offset.op is ops.MUL and offset.attrs == "nsw":
            index, stride = offset.args
            if isinstance(stride, Const) and 0 < stride.bits < 2**31:
                offset, element = index, f"[{stride.bits} x i8]"
        flags = f"{inst.attrs} " if inst.attrs else ""
        return f"getelementptr {flags}{element}, {self._typed(base)}, {self._typed(offset)}"

    def _alloca(self, inst: Inst) -> str:
        element, count = inst.args
        return f"alloca [{self.names[count]} x {type_text(element.type)}], align {inst.attrs}, addrspace(5)"

    def _kernel_arguments(self, inst: Inst) -> str:
        return f"call {type_text(inst.type)} @llvm.amdgcn.kernarg.segment.ptr()"

    def _access(self, inst: Inst) -> str:
        access: Access = inst.attrs
        verb, what = ("store", self._typed(inst.args[1])) if inst.op is ops.STORE else ("load", type_text(inst.type))
        operands = f"{what}, {self._typed(inst.args[0])}"
        if access.ordering == "volatile":
            return f"{verb} volatile {operands}, align {access.align}"
        if access.ordering != "weak":
            return (
                f"{verb} atomic {operands} {_SCOPES[access.scope]}{_ORDERINGS[access.ordering]}, align {access.align}"
            )
        text = f"{verb} {operands}, align {access.align}"
        if access.invariant:
            text += ", !invariant.load !{}"
        if access.streaming:
            text += ", !nontemporal !{i32 1}"
        if access.bounds:
            text += f", !range !{{{what} {access.bounds[0]}, {what} {access.bounds[1] + 1}}}, !noundef !{{}}"
        return text

    def _atomic(self, inst: Inst) -> str:
        atomic: Atomic = inst.attrs
        ordering, notes = _ORDERINGS[atomic.ordering], self._atomic_notes(inst)
        operands = f"{self._all_typed(inst.args)} {_SCOPES[atomic.scope]}{ordering}"
        if atomic.operation != "cas":
            return f"atomicrmw {atomic.operation} {operands}, align {inst.type.size}{notes}"
        outcome = self._step(inst, f"cmpxchg {operands} {_ON_FAILURE.get(ordering, ordering)}{notes}")
        return f"extractvalue {{{type_text(inst.type)}, i1}} {outcome}, 0"

    def _atomic_notes(self, inst: Inst) -> str:
        """What LLVM must know before it picks a native instruction instead of a compare-and-swap loop."""
        space, notes = inst.args[0].type.space, ""
        if space is Space.GENERIC:  # PTX has no atomics on local memory
            notes += ", !noalias.addrspace !{i32 5, i32 6}"
        if space is not Space.SHARED and inst.type is F32:  # PTX flushes subnormals there
            notes += ", !amdgpu.ignore.denormal.mode !{}"
        if self._options.device_memory_atomics:  # on fine-grained memory, a native atomic can do nothing at all
            notes += ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.no.remote.memory !{}"
        return notes

    def _fence(self, inst: Inst) -> str:
        only = "" if inst.attrs.orders_global else f", !mmra {self._metadata.node(_SHARED_ONLY)}"
        return f"fence {_SCOPES[inst.attrs.scope]}{_ORDERINGS[inst.attrs.ordering]}{only}"

    def _call(self, inst: Inst) -> str:
        """A function may be named as a library's is. Marked `nobuiltin` itself, it would not be analysed."""
        callee, *args = inst.args
        flags = " nobuiltin" if isinstance(callee, Function) else " nobuiltin convergent nounwind"
        return f"call {type_text(inst.type)} {self.names[callee]}({self._all_typed(args)}){flags}"

    def _phi(self, inst: Inst) -> str:
        """LLVM wants an entry for each edge, where we have one for each predecessor."""
        entries = [
            f"[{self.names[value]}, {self.names[source]}]"
            for value, source in zip(inst.args, inst.blocks, strict=True)
            if source in self._reachable
            for _ in range(source.successors.count(self._block))
        ]
        return f"phi {type_text(inst.type)} {', '.join(entries)}"

    def _branch(self, inst: Inst) -> str:
        text = "br " + ", ".join((*map(self._typed, inst.args), *(f"label {self.names[b]}" for b in inst.blocks)))
        hint: Branch = inst.attrs or Branch()
        if hint.likely is not None and inst.args:
            weights = "i32 2000, i32 1" if hint.likely else "i32 1, i32 2000"
            text += f', !prof !{{!"branch_weights", {weights}}}'
        if hint.unroll is not None:
            request = {0: '!"llvm.loop.unroll.enable"', 1: '!"llvm.loop.unroll.disable"'}.get(
                hint.unroll, f'!"llvm.loop.unroll.count", i32 {hint.unroll}'
            )
            text += f", !llvm.loop {self._metadata.distinct(f'!{{{request}}}', refers_to_itself=True)}"
        return text

    def _switch(self, inst: Inst) -> str:
        head, *cases = (
            f"{self._typed(value)}, label {self.names[block]}"
            for value, block in zip(inst.args, inst.blocks, strict=True)
        )
        return f"switch {head} [{' '.join(cases)}]"

    def _return(self, inst: Inst) -> str:
        return f"ret {self._all_typed(inst.args) or 'void'}"

    def _trap(self, inst: Inst) -> str:
        self._lines.append("  call void @llvm.trap()" + (f", !dbg {self._locate(inst.span)}" if self._locate else ""))
        return "unreachable"


_GROUPS: dict[Callable[[BodyWriter, Inst], str], tuple[Op, ...]] = {
    BodyWriter._binary: (
        *(ops.ADD, ops.SUB, ops.MUL, ops.AND, ops.OR, ops.XOR, ops.SHL, ops.LSHR, ops.ASHR),
        *(ops.UDIV, ops.SDIV, ops.UREM, ops.SREM, ops.ICMP, ops.FCMP),
    ),
    BodyWriter._float: (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FMA, ops.SQRT),
    BodyWriter._negation: (ops.FNEG,),
    BodyWriter._plain: (ops.SELECT, ops.FREEZE, ops.ELEMENT, ops.WITH_ELEMENT, ops.UNREACHABLE),
    BodyWriter._cast: (
        *(ops.TRUNC, ops.ZEXT, ops.SEXT, ops.FPTRUNC, ops.FPEXT, ops.SITOFP, ops.UITOFP, ops.FPTOSI, ops.FPTOUI),
        *(ops.BITCAST, ops.INTTOPTR, ops.PTRTOINT, ops.CAST_SPACE),
    ),
    BodyWriter._pack: (ops.PACK,),
    BodyWriter._extract: (ops.EXTRACT,),
    BodyWriter._intrinsic: (ops.INTRINSIC, ops.WAVE_INTRINSIC, ops.EFFECT_INTRINSIC),
    BodyWriter._opaque: (ops.OPAQUE,),
    BodyWriter._skip_if_idle: (ops.SKIP_IF_IDLE,),
    BodyWriter._clobber: (ops.CLOBBER,),
    BodyWriter._ptradd: (ops.PTRADD,),
    BodyWriter._alloca: (ops.ALLOCA,),
    BodyWriter._kernel_arguments: (ops.KERNEL_ARGUMENTS,),
    BodyWriter._access: (ops.LOAD, ops.ORDERED_LOAD, ops.STORE),
    BodyWriter._atomic: (ops.ATOMIC,),
    BodyWriter._fence: (ops.FENCE,),
    BodyWriter._call: (ops.CALL,),
    BodyWriter._phi: (ops.PHI,),
    BodyWriter._branch: (ops.JUMP, ops.BRANCH),
    BodyWriter._switch: (ops.SWITCH,),
    BodyWriter._return: (ops.RETURN,),
    BodyWriter._trap: (ops.TRAP,),
}
_WRITERS = {op: writer for writer, group in _GROUPS.items() for op in group}
