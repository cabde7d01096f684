"""The operations. Those with LLVM's names have LLVM's meaning, poison included: front ends guard against it.

A signature lists operand types, then the result. `I`, `F` and `T` stand for one integer, float or any type, vectors
included; `int`, `float`, `ptr` and `any` for a type of that kind; `...` for more operands.
"""

from __future__ import annotations

import enum
from typing import Literal, NamedTuple


class Effect(enum.Flag):
    NONE = 0
    READS = enum.auto()  # may fault, so it cannot run where its guard is false
    WRITES = enum.auto()
    CONVERGENT = enum.auto()  # its result depends on which threads run it together
    TERMINATES = enum.auto()


OPS: dict[str, Op] = {}


class Op:
    __slots__ = ("attrs", "effects", "is_pure", "is_removable", "is_terminator", "name", "signature")

    def __init__(self, name: str, signature: str, effects: Effect = Effect.NONE, attrs: type | None = None) -> None:
        self.name = name
        self.signature = signature
        self.effects = effects
        self.attrs = attrs  # str, int, or a NamedTuple of literals
        self.is_pure = not effects
        self.is_terminator = Effect.TERMINATES in effects
        # A shuffle whose result is unused may still feed one in another branch.
        self.is_removable = not effects & (Effect.WRITES | Effect.CONVERGENT | Effect.TERMINATES)
        OPS[name] = self

    def __repr__(self) -> str:
        return self.name


Rounding = Literal["rn", "rz", "rm", "rp"]
Ordering = Literal["weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"]
Scope = Literal["warp", "cta", "gpu", "sys"]


class FloatMode(NamedTuple):
    rounding: Rounding = "rn"
    ftz: bool = False  # subnormal operands and results count as zero
    contract: bool = False  # may fuse with a neighbour, unless --fmad=false
    approx: bool = False  # LLVM's `afn`
    any_subnormals: bool = False  # flushing them or not makes no difference that matters


class Access(NamedTuple):
    align: int
    ordering: Ordering = "weak"
    scope: Scope = "gpu"
    invariant: bool = False  # nothing writes there while the kernel runs
    streaming: bool = False
    bounds: tuple[int, int] | None = None  # the least and the greatest integer that a load can give


class Atomic(NamedTuple):
    operation: str  # as LLVM's atomicrmw names it, or "cas"
    ordering: Ordering = "relaxed"
    scope: Scope = "gpu"


class Fence(NamedTuple):
    ordering: Ordering
    scope: Scope
    orders_global: bool = True  # or else only shared memory


class Barrier(NamedTuple):
    action: Literal["sync", "arrive", "popc", "and", "or"] = "sync"
    aligned: bool = True  # the promise that a warp's threads all run this very instruction
    releases_global: bool = True  # or else only shared memory
    acquires_global: bool = True


class Product(NamedTuple):
    left: str  # the factors' PTX types, such as "f16" or "u4"
    right: str
    half_addend: bool = False  # two f16 to a register; otherwise each is f32, s32 or f64, as the factors imply
    half_result: bool = False
    rounding: Rounding = "rn"  # only for f64


class Tiles(NamedTuple):
    element_bits: int
    transposed: bool  # a row in memory is a column of the tile
    align: int  # of each row in memory
    origins: tuple[tuple[int, int], ...] = ()  # with a stride: each tile's first row in memory, and its bytes into that


class Branch(NamedTuple):
    unroll: int | None = None  # on a loop's back edge: 1 never, 0 fully, or a count
    likely: bool | None = None  # what the condition nearly always is


_MEMORY = Effect.READS | Effect.WRITES
_SYNCHRONISES = _MEMORY | Effect.CONVERGENT

# Integer arithmetic. The attribute is None or LLVM's flags, such as "nsw".
ADD, SUB, MUL, AND, OR, XOR, SHL, LSHR, ASHR, UDIV, SDIV, UREM, SREM = (
    Op(name, "I I -> I", attrs=str)
    for name in ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem")
)
# CUDA C++'s `/` and `%`, with a result for every operand. The attribute is "sdiv", "udiv", "srem" or "urem".
DIVIDE = Op("divide", "I I -> I", attrs=str)
ICMP = Op("icmp", "T T -> int", attrs=str)
SELECT = Op("select", "int T T -> T")
FREEZE = Op("freeze", "T -> T")

FADD, FSUB, FMUL, FDIV = (Op(name, "F F -> F", attrs=FloatMode) for name in ("fadd", "fsub", "fmul", "fdiv"))
FMA = Op("fma", "F F F -> F", attrs=FloatMode)
SQRT = Op("sqrt", "F -> F", attrs=FloatMode)
FNEG = Op("fneg", "F -> F")
FLUSH = Op("flush", "F -> F")  # a subnormal becomes a zero of its sign
FCMP = Op("fcmp", "F F -> int", attrs=str)

TRUNC, ZEXT, SEXT = (Op(name, "int -> int") for name in ("trunc", "zext", "sext"))
FPTRUNC, FPEXT = (Op(name, "float -> float") for name in ("fptrunc", "fpext"))
SITOFP, UITOFP = (Op(name, "int -> float") for name in ("sitofp", "uitofp"))
FPTOSI, FPTOUI = (Op(name, "float -> int") for name in ("fptosi", "fptoui"))
BITCAST = Op("bitcast", "any -> any")

PACK = Op("pack", "... -> any")  # a vector, array or struct from its members
EXTRACT = Op("extract", "any -> any", attrs=int)
ELEMENT = Op("extractelement", "any i32 -> any")  # of a vector, at an index that need not be constant
WITH_ELEMENT = Op("insertelement", "T any i32 -> T")

# An LLVM intrinsic, named without "llvm." and without its type suffixes.
INTRINSIC = Op("intrinsic", "... -> any", attrs=str)
WAVE_INTRINSIC = Op("wave_intrinsic", "... -> any", Effect.CONVERGENT, attrs=str)
EFFECT_INTRINSIC = Op("effect_intrinsic", "... -> any", _SYNCHRONISES, attrs=str)
OPAQUE = Op("opaque", "T -> T", Effect.CONVERGENT)  # its operand, in a vector register, hidden from LLVM
# LLVM drops the jump over a short block that has no active lane. With this in the block, it does not.
SKIP_IF_IDLE = Op("skip_if_idle", "-> void", Effect.WRITES)
CLOBBER = Op("clobber", "-> void", _MEMORY)  # no instruction, but LLVM takes it to write all memory

INTTOPTR = Op("inttoptr", "int -> ptr")
PTRTOINT = Op("ptrtoint", "ptr -> int")  # a shared or local address is signed: one before the first array is negative
PTRADD = Op("ptradd", "T int -> T", attrs=str)  # in bytes; the attribute is None or "inbounds"
CAST_SPACE = Op("cast_space", "ptr -> ptr")  # to or from generic space
IN_SPACE = Op("in_space", "ptr -> i1", attrs=str)  # whether a generic pointer is "GLOBAL", "SHARED"...
ALLOCA = Op("alloca", "any i32 -> ptr", attrs=int)  # a zero of the element type, a count; the attribute aligns it
KERNEL_ARGUMENTS = Op("kernel_arguments", "-> ptr")
LOAD = Op("load", "ptr -> any", Effect.READS, attrs=Access)
ORDERED_LOAD = Op("ordered_load", "ptr -> any", _MEMORY, attrs=Access)  # volatile or atomic
STORE = Op("store", "ptr any -> void", Effect.WRITES, attrs=Access)
ATOMIC = Op("atomic", "ptr T ... -> T", _MEMORY, attrs=Atomic)  # gives the old value; "cas" takes expected, then new
FENCE = Op("fence", "-> void", _MEMORY, attrs=Fence)

SPECIAL = Op("special", "-> int", attrs=str)  # a PTX special register, such as "tid.x" or "laneid"
CLOCK = Op("clock", "-> i64", _MEMORY, attrs=str)  # "cycles" or "nanoseconds"
SLEEP = Op("sleep", "i32 -> void", _MEMORY)  # at most twice this many nanoseconds

# Warp operations see a 32-thread warp on every target. Their last operand is PTX's member mask.
SHUFFLE = Op("shuffle", "i32 i32 i32 i32 -> i32", Effect.CONVERGENT, attrs=str)  # value, b, c; "up", "idx"...
SHUFFLE_IN_RANGE = Op("shuffle_in_range", "i32 i32 -> i1", attrs=str)  # b, c: the predicate that `shfl` gives
ACTIVE_MASK = Op("active_mask", "-> i32", Effect.CONVERGENT)
VOTE = Op("vote", "i1 i32 -> int", Effect.CONVERGENT, attrs=str)  # "ballot" gives an i32; "any", "all", "uni" an i1
MATCH = Op("match", "int i32 -> i32", Effect.CONVERGENT)  # the members that hold the same value
WARP_REDUCE = Op("warp_reduce", "i32 i32 -> i32", Effect.CONVERGENT, attrs=str)  # "add", "smin", "umax", "xor"...
WARP_SYNC = Op("warp_sync", "i32 -> void", _SYNCHRONISES)
# Number, thread count (0 for the whole block), predicate. A reduction gives an i32.
BARRIER = Op("barrier", "i32 i32 i1 -> any", _SYNCHRONISES, attrs=Barrier)

# A tile is 8 rows of 4 words, in one register: lane 4g + t has word t of row g. Words are i32, or i64 for f64.
# The operands of a 16 x 8 product are as PTX's `mma` lists them: 2n tiles of A, n of B, then C. It gives an array.
MMA = Op("mma", "... -> any", Effect.CONVERGENT, attrs=Product)
# An array of tiles, from a base and a stride in bytes. With no stride, lane 8i + r points at row r of tile i.
LOAD_TILES = Op("load_tiles", "ptr ... -> any", Effect.READS | Effect.CONVERGENT, attrs=Tiles)
# To, from, and how many bytes to read. The attribute is how many to write; the rest are zero.
ASYNC_COPY = Op("async_copy", "ptr ptr i32 -> void", _MEMORY, attrs=int)
ASYNC_WAIT = Op("async_wait", "... -> void", _MEMORY)  # for all the thread's copies; only its own pass adds operands

CALL = Op("call", "ptr ... -> any", _SYNCHRONISES)
PHI = Op("phi", "... -> any")
READ = Op("read", "T -> T")  # of a Variable; only in Block.reads
MERGE = Op("merge", "T T -> T")  # a guarded write: the first operand where the guard holds, else the second

JUMP = Op("jump", "-> void", Effect.TERMINATES, attrs=Branch)
BRANCH = Op("branch", "i1 -> void", Effect.TERMINATES, attrs=Branch)
SWITCH = Op("switch", "I ... -> void", Effect.TERMINATES)  # the default block, then one block a constant
RETURN = Op("return", "... -> void", Effect.TERMINATES)
EXIT = Op("exit", "-> void", Effect.TERMINATES)  # ends the thread, from any depth of calls
TRAP = Op("trap", "-> void", Effect.TERMINATES)
UNREACHABLE = Op("unreachable", "-> void", Effect.TERMINATES)
