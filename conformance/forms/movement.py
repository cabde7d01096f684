"""Special registers, packing moves, and addresses between state spaces."""

import math

import numpy as np

from ptxc import Case, Output
from ptxc.conformance.coverage import every_spelling, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 64
WORDS = Dice("words").array(THREADS, np.uint32)
VARIABLES = "\n".join(
    f".{space} .align 4 .u32 in_{space}[{THREADS}] = {{{', '.join(map(str, WORDS))}}};" for space in ("global", "const")
)
SPACES = ("global", "shared", "local", "const")


def cases():
    for grid, block in (
        ((3, 1, 1), (256, 1, 1)),
        ((2, 3, 2), (5, 3, 7)),
        ((1, 2, 1), (32, 32, 1)),
        ((2, 1, 3), (2, 1, 39)),
    ):
        yield special_registers(grid, block)
    yield from pack(
        "movement", [packing(whole, parts) for whole in (16, 32, 64, 128) for parts in (2, 4) if whole > 4 * parts]
    )
    yield from pack("movement", unpredictable_registers())
    conversions = [one for form in forms_of("cvta") for one in every_spelling(form) if "to" in one.modifiers]
    yield from pack("movement", [round_trip(one.modifiers["SPACE"]) for one in conversions])
    tests = [one for form in forms_of("isspacep") for one in every_spelling(form)]
    yield from pack("movement", [space_test(one.text, one.modifiers["SPACE"]) for one in tests])


def expecting(reference, name=None):
    return Output(unwritten(reference.shape, reference.dtype), reference=reference, name=name)


def special_registers(grid, block):
    block_z, block_y, block_x, z, y, x = (axis.ravel() for axis in np.indices((*grid[::-1], *block[::-1])))
    lane = np.arange(x.size) % math.prod(block) % 32
    own = 1 << lane
    expected = {"%laneid": lane, "WARP_SZ": 32, "%dynamic_smem_size": 1000}
    for name, values in (("tid", (x, y, z)), ("ntid", block), ("ctaid", (block_x, block_y, block_z)), ("nctaid", grid)):
        expected.update({f"%{name}.{axis}": value for axis, value in zip("xyz", values, strict=True)})
    masks = {"eq": own, "lt": own - 1, "le": 2 * own - 1, "ge": -own, "gt": -2 * own}
    expected.update({f"%lanemask_{name}": mask for name, mask in masks.items()})
    lines = [".reg .b32 index, size, value; .reg .b64 at; mov.u32 index, 0;"]
    for size, position in (("nctaid", "ctaid"), ("ntid", "tid")):
        for axis in "zyx":
            lines += [f"mov.u32 size, %{size}.{axis}; mov.u32 value, %{position}.{axis};"]
            lines += ["mad.lo.u32 index, index, size, value;"]
    for number, register in enumerate(expected):
        lines += [f"ld.param.u64 at, [p{number}]; mad.wide.u32 at, index, 4, at;"]
        lines += [f"mov.u32 value, {register}; st.global.u32 [at], value;"]
    parameters = ", ".join(f".param .u64 p{number}" for number in range(len(expected)))
    header = f".version 8.8\n.target sm_90\n.address_size 64\n.visible .entry special({parameters})"
    return Case(
        name=f"movement/special registers ({'x'.join(map(str, block))})",
        text="\n".join([header, "{", *lines, "ret;", "}"]),
        grid=grid,
        block=block,
        shared_bytes=1000,
        args=[expecting((value + 0 * x).astype(np.uint32), name) for name, value in expected.items()],
    )


def unpredictable_registers():
    """Their values depend on the GPU or the moment. Each must still keep what the manual promises of it."""
    promises = {
        "%warpid": "mov.u32 %x, %warpid; mov.u32 %y, %nwarpid; setp.lt.u32 %d, %x, %y;",
        "%smid": "mov.u32 %x, %smid; mov.u32 %y, %nsmid; setp.lt.u32 %d, %x, %y;",
        "%total_smem_size": "mov.u32 %x, %total_smem_size; mov.u32 %y, %dynamic_smem_size; setp.ge.u32 %d, %x, %y;",
        # Cooperative groups keep their own data there.
        "%reserved_smem_offset_1": """mov.u32 %x, %reserved_smem_offset_1; st.shared.u32 [%x], 77; bar.sync 0;
            ld.shared.u32 %y, [%x]; setp.eq.u32 %d, %y, 77;""",
        "%gridid": "mov.u64 %first, %gridid; cvt.u32.u64 %x, %first; match.all.sync.b32 %y|%d, %x, -1;",
    }
    for clock in ("%clock", "%clock_hi", "%globaltimer_lo", "%globaltimer_hi"):
        promises[clock] = f"mov.u32 %x, {clock}; mov.u32 %y, {clock}; sub.s32 %y, %y, %x; setp.ge.s32 %d, %y, 0;"
    for clock in ("%clock64", "%globaltimer"):
        promises[clock] = f"mov.u64 %first, {clock}; mov.u64 %second, {clock}; setp.le.u64 %d, %first, %second;"
    for name, code in promises.items():
        results = {"d": ("pred", expecting(np.ones(THREADS, np.uint8)))}
        yield Probe(name, f".reg .b32 %x, %y; .reg .b64 %first, %second;\n{code}", results=results, threads=THREADS)


def packing(whole, parts):
    """Take a register apart, and put it together in the other order."""
    data = Dice("packed").array((THREADS, parts, whole // parts // 8), np.uint8)
    names = [f"%part{index}" for index in range(parts)]
    code = f""".reg .b{whole // parts} %part<{parts}>;
        mov.b{whole} {{{", ".join(names)}}}, %a; mov.b{whole} %d, {{{", ".join(names[::-1])}}};"""
    results = {"d": (f"b{whole}", expecting(data[:, ::-1].copy()))}
    return Probe(f"mov.b{whole} ({parts} parts)", code, {"a": (f"b{whole}", data)}, results, threads=THREADS)


def word_in(space, register):
    """Statements that point `register` at this thread's element of WORDS, in a state space."""
    if space in ("global", "const"):
        return f"mov.u64 {register}, in_{space}; mad.wide.u32 {register}, %t, 4, {register};"
    declared = f".{space} .align 4 .u32 in_{space}[{THREADS}];"
    address = f"mov.u64 {register}, in_{space}; mad.wide.u32 {register}, %t, 4, {register};"
    return f"{declared} {address} st.{space}.u32 [{register}], %a;"


def round_trip(spelled):
    """Read through the generic address, and again after converting it back."""
    space = spelled.partition("::")[0]
    if space == "param":  # the first parameter is the address of WORDS
        code = f"""
            .reg .b64 %at, %words; mov.u64 %at, p0; cvta.{spelled}.u64 %at, %at;
            ld.u64 %words, [%at]; mad.wide.u32 %words, %t, 4, %words; ld.u32 %generic, [%words];
            cvta.to.{spelled}.u64 %at, %at;
            ld.{spelled}.u64 %words, [%at]; mad.wide.u32 %words, %t, 4, %words; ld.u32 %back, [%words];"""
    else:
        code = f"""
            .reg .b64 %at; {word_in(space, "%at")}
            cvta.{spelled}.u64 %at, %at; ld.u32 %generic, [%at];
            cvta.to.{spelled}.u64 %at, %at; ld.{spelled}.u32 %back, [%at];"""
    results = {name: ("b32", expecting(WORDS)) for name in ("generic", "back")}
    return Probe(f"cvta.{spelled}.u64", code, {"a": ("b32", WORDS)}, results, declarations=VARIABLES, threads=THREADS)


def space_test(text, spelled):
    """Neighbouring threads hold generic addresses from different spaces."""
    space, turn = spelled.partition("::")[0], np.arange(THREADS) % len(SPACES)
    lines = [f".reg .b64 %at, %other; .reg .b32 %turn; .reg .pred %mine; rem.u32 %turn, %t, {len(SPACES)};"]
    lines += ["mov.u64 %at, 0;"]
    for number, other in enumerate(SPACES):
        lines += [word_in(other, "%other"), f"cvta.{other}.u64 %other, %other; setp.eq.u32 %mine, %turn, {number};"]
        lines += ["selp.b64 %at, %other, %at, %mine;"]
    is_inside = np.array(SPACES)[turn] == space
    if space == "param":
        lines += [f"mov.u64 %other, p0; cvta.{spelled}.u64 %other, %other; selp.b64 %at, %other, %at, %mine;"]
        is_inside = turn == len(SPACES) - 1
    # Constant memory may lie inside the window of global memory.
    specified = np.array(SPACES)[turn] != "const" if space == "global" else None
    results = {"d": ("pred", Output(unwritten(THREADS, np.uint8), reference=is_inside, mask=specified))}
    code = "\n".join([*lines, f"{text} %d, %at;"])
    return Probe(text, code, {"a": ("b32", WORDS)}, results, declarations=VARIABLES, threads=THREADS)
