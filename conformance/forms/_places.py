"""Puts each thread's slot of the buffer `%m` into a state space, so that one probe serves every space."""

THREADS = 64


def places_for(m):
    """A generic address is tried with one space throughout, and with neighbouring threads in different ones."""
    if "SPACE" in m:
        return [m["SPACE"]]
    global_only = any(name in m for name in ("L1", "L2", "L2::cache_hint", "PREFETCH", "mmio"))
    is_atomic = m["opcode"] in ("atom", "red")
    if global_only or (is_atomic and "V" in m):
        return ["generic global"]
    if is_atomic or m.get("ORDER", "weak") != "weak":
        return ["generic global shared", "generic shared"]
    return ["generic global shared local"]


def in_place(place, slot, code, *, writes):
    """Run `code` with `%at` pointing at the thread's `slot` bytes. If it `writes`, they are copied back."""
    lines = [
        ".reg .b64 %home, %other; .reg .b32 %w<4>, %turn; .reg .pred %chosen;",
        f"mad.wide.u32 %home, %t, {slot}, %m;",
    ]
    if place.startswith("generic"):
        lines += _generic(place.split()[1:], slot)
    elif place == "shared::cta":  # a shared address also fits in 32 bits
        lines += [f".shared .align 16 .b8 slots[{THREADS * slot}];", ".reg .b32 %at; mov.u32 %at, slots;"]
        lines += [f"mad.lo.u32 %at, %t, {slot}, %at;"]
    else:
        lines += [".reg .b64 %at;", _address("%at", place, slot)]
    if place in ("global", "generic global"):
        return "\n".join([*lines, code])
    space = "" if place.startswith("generic") else f".{place}"
    copied_back = _copy(f"ld{space}", "%at", "st.global", "%home", slot) if writes else []
    return "\n".join([*lines, *_copy("ld.global", "%home", f"st{space}", "%at", slot), code, *copied_back])


def _address(register, space, slot):
    if space == "global":
        return f"cvta.to.global.u64 {register}, %home;"
    if space == "shared":
        declared = f".shared .align 16 .b8 slots[{THREADS * slot}];"
        return f"{declared} mov.u64 {register}, slots; mad.wide.u32 {register}, %t, {slot}, {register};"
    # An index that varies keeps the array out of registers.
    declared = f".local .align 16 .b8 frame[{2 * slot}]; and.b32 %turn, %t, 1;"
    return f"{declared} mov.u64 {register}, frame; mad.wide.u32 {register}, %turn, {slot}, {register};"


def _generic(spaces, slot):
    lines = [".reg .b64 %at; mov.u64 %at, 0;"]
    for turn, space in enumerate(spaces):
        lines += [_address("%other", space, slot), f"cvta.{space}.u64 %other, %other;"]
        lines += [f"rem.u32 %turn, %t, {len(spaces)}; setp.eq.u32 %chosen, %turn, {turn};"]
        lines += ["selp.b64 %at, %other, %at, %chosen;"]
    return lines


def _copy(load, source, store, target, size):
    words = "{%w0, %w1, %w2, %w3}"
    return [
        f"{load}.v4.b32 {words}, [{source}+{offset}]; {store}.v4.b32 [{target}+{offset}], {words};"
        for offset in range(0, size, 16)
    ]


def with_policy(m, instruction):
    """The whole statement, with a cache policy if the spelling asks for one."""
    if "L2::cache_hint" not in m:
        return f"{instruction};"
    return f".reg .b64 %policy; createpolicy.fractional.L2::evict_last.b64 %policy, 0.5;\n{instruction}, %policy;"
