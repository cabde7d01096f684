"""Special registers, clocks and sleeping. Offsets are those of code object version 5 and of HSA's dispatch packet."""

from __future__ import annotations

from ptxc.ir import I16, I32, I64, VOID, Builder, Const, Function, Global, Inst, Module, Space, Type, Value, ops
from ptxc.ir.analysis.references import References
from ptxc.ir.ops import Access
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import pointer
from ptxc.options import Options
from ptxc.passes.lanes import Lanes
from ptxc.targets import MAX_BLOCK_THREADS, Target

_HIDDEN_BLOCK_COUNTS, _HIDDEN_GROUP_SIZES = 0, 12
_PACKET_SHARED_BYTES = 28
_MOST_BLOCKS = (2**31 - 1, 65535, 65535)
_CYCLES_PER_NANOSECOND = 2
_RESERVED_SHARED_BYTES = 1024  # all that sm_80 sets aside. Cooperative groups keep their tiles of several warps there.


def run(module: Module, target: Target, options: Options) -> None:
    need_their_kernel: list[Function] = []
    reserved = Global("ptxc.reserved_shared", Space.SHARED, _RESERVED_SHARED_BYTES, 16)

    def special(b: Builder, inst: Inst) -> Value:
        if inst.attrs == "reserved_smem_offset_1":
            if reserved not in module.globals:
                module.globals.append(reserved)
            return b.cast(ops.PTRTOINT, reserved, I32)
        if inst.attrs == "dynamic_smem_size" and not b.function.is_kernel:
            need_their_kernel.append(b.function)
        return _special(b, target, inst.attrs)

    expansions = {ops.SPECIAL: special, ops.CLOCK: lambda b, inst: _clock(b, target, inst.attrs), ops.SLEEP: _sleep}
    for function in module.functions:
        rewrite(function, expansions)
    for caller in References(module).reaching(need_their_kernel) if need_their_kernel else ():
        if isinstance(caller, Function) and not caller.is_kernel:
            caller.inline = "always"  # LLVM knows the static size of shared memory only in a kernel


def _special(b: Builder, target: Target, name: str) -> Value:
    register, _, axis = name.partition(".")
    if axis:
        return _geometry(b, register, axis)
    if name == "laneid":
        return Lanes(b, target).in_warp()
    if name.startswith("lanemask_"):
        own = b.shl(Const(I32, 1), Lanes(b, target).in_warp())
        relation = name.removeprefix("lanemask_")
        if relation == "eq":
            return own
        below = b.sub(own if relation in ("lt", "ge") else b.shl(own, 1), 1)
        return below if relation in ("lt", "le") else b.not_(below)
    if name == "warpid":
        return b.lshr(flat_thread_index(b), 5)
    if name == "gridid":
        return b.intrinsic("amdgcn.dispatch.id", I64)
    total = _launch_field(b, "dispatch.ptr", _PACKET_SHARED_BYTES, I32)
    return total if name == "total_smem_size" else b.sub(total, b.intrinsic("amdgcn.groupstaticsize", I32))


def flat_thread_index(b: Builder) -> Value:
    index = _geometry(b, "tid", "z")
    for axis in "yx":
        index = b.add(b.mul(index, _geometry(b, "ntid", axis)), _geometry(b, "tid", axis))
    return index


def _geometry(b: Builder, register: str, axis: str) -> Value:
    index = "xyz".index(axis)
    if register == "tid":
        return b.intrinsic(f"amdgcn.workitem.id.{axis}", I32)
    if register == "ctaid":
        return b.intrinsic(f"amdgcn.workgroup.id.{axis}", I32)
    if register == "nctaid":
        return _launch_field(b, "implicitarg.ptr", _HIDDEN_BLOCK_COUNTS + 4 * index, I32, (1, _MOST_BLOCKS[index]))
    if b.function.required_block:
        return Const(I32, b.function.required_block[index])
    most = b.function.max_threads or MAX_BLOCK_THREADS
    return b.resize(_launch_field(b, "implicitarg.ptr", _HIDDEN_GROUP_SIZES + 2 * index, I16, (1, most)), I32)


def _launch_field(b: Builder, table: str, offset: int, type: Type, bounds: tuple[int, int] | None = None) -> Value:
    address = b.ptradd(b.intrinsic(f"amdgcn.{table}", pointer(Space.CONST)), offset, inbounds=True)
    return b.load(type, address, Access(type.size, invariant=True, bounds=bounds))


def _clock(b: Builder, target: Target, clock: str) -> Value:
    # RDNA3's cycle counter has 20 bits, so a wait on it might never end. Its steady clock stands in.
    if clock == "cycles" and target.wide_cycle_counter:
        return b.intrinsic("readcyclecounter", I64, op=ops.EFFECT_INTRINSIC)
    scale = target.tick_nanoseconds * (_CYCLES_PER_NANOSECOND if clock == "cycles" else 1)
    return b.mul(b.intrinsic("readsteadycounter", I64, op=ops.EFFECT_INTRINSIC), scale)


def _sleep(b: Builder, inst: Inst) -> None:
    """PTX allows any time from none at all. The shortest pause is enough to let other waves run."""
    b.intrinsic("amdgcn.s.sleep", VOID, Const(I32, 1), op=ops.EFFECT_INTRINSIC)
