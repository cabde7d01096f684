"""Statements that use memory or other threads. Each is one line, and leaves a program valid when it is deleted.

`t` is the thread's rank in its block. Between statements, a thread alone writes `slots[t]`, `flags[t]` and its array
`mine`; no flag is 0; `table` is constant; and `cells` holds a free lock, the total that it guards, and two tickets.
A mask names the lanes that will come to the statement, and perhaps some that have exited or never existed.
"""

from _expressions import loaded, mix, unsigned, variable

FULL = "0xffffffffu"
UNALIGNED_BARRIER = 'asm volatile("barrier.sync 0;" ::: "memory");'
ROW = 8  # the words that a pointer may roam over
# NVIDIA's compiler may put a constant array at address 0, and also a local one to which no generic pointer leads.
_HIGH_ARRAYS = ("table", "table", "table + 8", "in", f"in + t * {ROW}", "fixed", "constants + 4")


def member(mask, lane):
    return f"({mask} >> ({lane}) & 1)"


def shuffle(dice, mask):
    width, distance = dice.pick(32, 32, 32, 16, 8, 4), dice.pick(1, 1, 2, 3, 4, 8, 16, 20)
    step = dice.pick(distance, distance, f"(int)({variable(dice)} & 31)")
    call, source = dice.pick(
        ("__shfl_sync", f"lane & {32 - width} | d % {width}"),
        ("__shfl_up_sync", f"lane % {width} >= d ? lane - d : lane"),
        ("__shfl_down_sync", f"lane % {width} + d < {width} ? lane + d : lane"),
        ("__shfl_xor_sync", f"(lane ^ d) <= (lane | {width - 1}) ? lane ^ d : lane"),
    )
    value = dice.pick(variable(dice), variable(dice), f"(unsigned long long){variable(dice)} * b")
    use = mix(dice, "(unsigned)(got ^ got >> 31 >> 1)")
    use = use if mask == FULL else f"if {member(mask, source)} {use}"
    return f"{{ int d = {step}; unsigned long long got = {call}({mask}, {value}, d, {width}); {use} }}"


def warp_sum(dice, mask):
    call, source = dice.pick(("__shfl_down_sync", "lane + d < 32 ? lane + d : lane"), ("__shfl_xor_sync", "lane ^ d"))
    add = "a += got;" if mask == FULL else f"if {member(mask, source)} a += got;"
    return f"for (int d = {dice.pick(16, 16, 4)}; d; d /= 2) {{ unsigned got = {call}({mask}, a, d); {add} }}"


def _collective(dice):
    return dice.pick(
        f"__{dice.pick('ballot', 'ballot', 'any', 'all')}_sync({{mask}}, {{value}} & {dice.pick(1, 4, 31, 96)})",
        f"__match_any_sync({{mask}}, {{value}} & {dice.pick(1, 3, 12)})",
        f"__reduce_{dice.pick('add', 'min', 'max', 'xor')}_sync({{mask}}, {{value}})",
    )


def vote(dice, mask):
    return mix(dice, _collective(dice).format(mask=mask, value=variable(dice)))


def broadcast(dice, mask):
    """Gives `u` a value that is uniform in a warp only if the mask and the width cover it."""
    leader = f"__ffs(__ballot_sync({mask}, 1)) - 1"
    halves = [f"__shfl_sync({mask}, a, 0, 16)"] if mask == FULL else []
    return f"u += {dice.pick(f'__ballot_sync({mask}, a & 8)', f'__shfl_sync({mask}, b, {leader})', *halves)};"


def meeting(dice, mask, condition):
    """One warp operation, reached from both sides of a branch."""
    call = _collective(dice)
    one, other = (mix(dice, call.format(mask=mask, value=value)) for value in ("a", "(b * 3)"))
    return f"if ({condition}) {{ {one} }} else {{ c ^= (int)a; {other} }}"


def matrix_product(dice):
    instruction = "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
    return f'asm volatile("{instruction}" : "+r"(a), "+r"(b) : "r"(c), "r"({loaded(dice)}));'


def warp_exchange(dice, mask):
    partner = dice.pick("lane ^ 1", "lane ^ 16", "31 - lane", "(lane + 5) % 32", f"{variable(dice)} % 32")
    read = f"{{ unsigned p = {partner}; if {member(mask, 'p')} {mix(dice, 'slots[t - lane + p]')} }}"
    return f"slots[t] = {variable(dice)}; __syncwarp({mask}); {read} __syncwarp({mask});"


def block_exchange(dice, threads):
    partner = dice.pick(f"{threads - 1} - t", f"(t + {dice.number(1, 40)}) % {threads}", f"b % {threads}", "0")
    return f"slots[t] = {variable(dice)}; __syncthreads(); {mix(dice, f'slots[{partner}]')} __syncthreads();"


def block_meeting(dice, threads, condition, barrier):
    """An exchange whose barrier is reached from both sides of a branch."""
    one = f"slots[t] = a; {barrier} b += slots[{threads - 1} - t];"
    other = f"slots[t] = b * 3; {barrier} a ^= slots[(t + {dice.number(1, 40)}) % {threads}];"
    return f"if ({condition}) {{ {one} }} else {{ {other} }} {barrier}"


def named_barrier(dice):
    """An exchange between the first two warps."""
    barrier = f'asm volatile("bar.sync {dice.number(1, 15)}, 64;" ::: "memory");'
    return f"if (t < 64) {{ slots[t] = {variable(dice)}; {barrier} {mix(dice, 'slots[63 - t]')} {barrier} }}"


def block_vote(dice):
    return mix(dice, f"__syncthreads_{dice.pick('count', 'count', 'and', 'or')}({variable(dice)} & {dice.pick(1, 63)})")


def atomic(dice, totals):
    """Each word gets one commutative operation."""
    index = dice.number(0, 2)
    return f"{('atomicAdd', 'atomicXor', 'atomicMax')[index]}(out + {totals + index}, {unsigned(dice, 1)});"


def _wait(dice, pointer, holds):
    """Spins until `seen`, the word at `pointer`, satisfies `holds`."""
    load = dice.pick(f"*(volatile unsigned *)({pointer})", f"atomicAdd({pointer}, 0u)", f"atomicOr({pointer}, 0u)")
    return "unsigned seen; " + dice.pick(
        f"do seen = {load}; while (!({holds}));",
        f"while (seen = {load}, !({holds})) __nanosleep(20);",
        f"for (int i = 0; i < 1 << 30; ++i) {{ seen = {load}; if ({holds}) break; }}",
        f"for (bool done = false; !done;) {{ seen = {load}; done = {holds}; }}",
    )


def _publish(dice, pointer, value):
    return dice.pick(f"*(volatile unsigned *)({pointer}) = {value};", f"atomicExch({pointer}, {value});")


def _relay(dice, sync, waits, source):
    """Each thread waits for another's flag and then raises its own. Some also hand on a slot, between fences."""
    fence = dice.pick("", "__threadfence_block();", "__threadfence();")
    receive = f"{fence} b ^= slots[from];" if fence else ""
    send = f"slots[t] = b; {fence}" if fence else ""
    wait = f"if ({waits}) {{ {_wait(dice, 'flags + from', 'seen != 0')} a += seen; {receive} }}"
    raised = _publish(dice, "flags + t", "a | 1")
    return f"{{ unsigned from = {source}; flags[t] = 0; {sync} {wait} {send} {raised} {sync} }}"


def warp_relay(dice, mask):
    step = dice.pick(3, 8, 16)
    waits, source = dice.pick(
        (f"lane >= {step}", f"t - {step}"), (f"lane < {32 - step}", f"t + {step}"), ("lane", "t - lane + lane / 2")
    )
    return _relay(dice, f"__syncwarp({mask});", f"{waits} && {member(mask, 'from % 32')}", source)


def block_relay(dice, threads):
    step = dice.pick(11, 16, 32, 33)
    waits, source = dice.pick(
        (f"t >= {step}", f"t - {step}"),
        (f"t + {step} < {threads}", f"t + {step}"),
        ("t", "t / 2"),
        (f"t < {threads // 2}", f"{threads - 1} - t"),
    )
    # Before a bare barrier, ptxas may gather the warp ahead of the flag's store, and then NVIDIA's GPU hangs. It does
    # so often for `__syncthreads()`, and seldom for the unaligned one.
    return _relay(dice, dice.pick("__syncwarp(); __syncthreads();", UNALIGNED_BARRIER), waits, source)


def turns(dice, mask):
    """Some lanes update one slot in the order of their ranks."""
    chosen = f"__ballot_sync({mask}, {variable(dice)} % 4 == 0)"
    names = "first = t - lane + __ffs(chosen) - 1, turn = __popc(chosen & ((1u << lane) - 1)) + 1"
    update = "__threadfence_block(); a += slots[first] = slots[first] * 3 + b; __threadfence_block();"
    body = f"{_wait(dice, 'flags + first', 'seen == turn')} {update} {_publish(dice, 'flags + first', 'turn + 1')}"
    start = f"if (t == first) flags[t] = 1; __syncwarp({mask});"
    rest = f"if {member('chosen', 'lane')} {{ {body} }} __syncwarp({mask});"
    return f"{{ unsigned chosen = {chosen}, {names}; {start} {rest} }}"


def lock(dice):
    who = dice.pick("threadIdx.x == 0", "lane == 0", "t % 16 == 3", "a % 8 == 0", "threadIdx.x < 2")
    total = dice.pick("cells[1]", "*(volatile unsigned *)(cells + 1)")
    guarded = f"__threadfence(); {total} = {total} + {variable(dice)}; __threadfence();"
    take = dice.pick("atomicCAS(cells, 0u, 1u)", "atomicExch(cells, 1u)", "atomicOr(cells, 1u)")
    free = _publish(dice, "cells", "0u")
    ticket = f"unsigned ticket = atomicAdd(cells + 2, 1u); {_wait(dice, 'cells + 3', 'seen == ticket')}"
    body = dice.pick(
        f"while ({take}) {{}} {guarded} {free}",
        f"for (bool done = false; !done;) if (!{take}) {{ {guarded} {free} done = true; }}",
        f"{ticket} while ({take}) {{}} {guarded} {free} atomicAdd(cells + 3, 1u);",
    )
    return f"if ({who}) {{ {body} }}"


def _array(dice, spaces=(*_HIGH_ARRAYS, "mine", "constants")):
    one, other = dice.pick(*spaces), dice.pick("mine", "table", "in", "fixed", "constants + 4")
    return dice.pick(one, one, f"{variable(dice)} & 2 ? (const unsigned *)({one}) : {other}")


def pointer_walk(dice):
    index, back = f"({variable(dice)} % {ROW})", dice.pick(1, 1, 3, 100)
    body = dice.pick(
        f"for (const unsigned *p = x + {ROW}; p-- > x;) b = b * 5 + *p;",
        f"const unsigned *p = x - {back}; for (int i = {back}; i < {back} + (int){index}; ++i) a += p[i] * i;",
        f"const unsigned *p = x; while (p < x + {ROW - 1} && *p & 3) ++p; a += ({_array(dice)})[p - x];",
        f"a += *(const unsigned *)((size_t)((const char *)x + {variable(dice)} % {4 * ROW}) & ~(size_t)3);",
        f"b += ((const {dice.pick('signed', 'unsigned')} char *)(x + {ROW}))[-1 - (int)(a % {4 * ROW})];",
    )
    return f"{{ const unsigned *x = {_array(dice)}; {body} }}"


def pointer_before_array(dice):
    index = f"({variable(dice)} % {ROW})"
    body = dice.pick(
        f"for (const unsigned *p = x + {index}; p >= x; p -= {dice.pick(1, 1, 2, 3)}) a = a * 3 + *p;",
        f"const unsigned *p = x + {index} - 3; a += p >= x ? *p : 77; b += (unsigned)(p - x);",
        f"b ^= {dice.pick('sum_back', 'sum_recursively')}(x, {index});",
    )
    return f"{{ const unsigned *x = {_array(dice, _HIGH_ARRAYS)}; {body} }}"


def pointer_difference(dice):
    """Moves an address from one array to another in the same memory, by an offset that is stored or selected."""
    start, ends = dice.pick(
        ("in", ("fixed", "in + 40")), ("fixed", ("in", "in + t")), ("table", ("slots + t", "table + 3"))
    )
    end = f"({variable(dice)} & 8 ? (const unsigned *)({ends[0]}) : {ends[1]})" if dice.chance(50) else f"({ends[0]})"
    offset = f"{dice.pick('', 'volatile ')}ptrdiff_t d = (const char *){end} - (const char *){start};"
    return f"{{ {offset} {mix(dice, f'*(const unsigned *)((const char *){start} + d)')} }}"


def pointer_store(dice):
    places = (f"mine + {variable(dice)} % {ROW}", "mine", "slots + t")
    one, other = dice.pick(*places), dice.pick(*places)
    store = dice.pick("*p += a;", "(p - 5)[5] ^= b;", "((unsigned char *)p)[b % 4] = a;", "add_to(p + 1, b);")
    place = dice.pick(one, f"{variable(dice)} & 4 ? {one} : {other}")
    return f"{{ unsigned *p = {place}; {store} {mix(dice, f'*({other})')} }}"
