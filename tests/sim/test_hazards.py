"""Each rule about accesses in flight, on a few lines of assembly, for the simulator and the static check alike.

In a case, `^` marks the instruction that is still in flight and `!` the one that comes too early. A case without them
is correct. %0 and %1 point to global memory, from vector and scalar registers; %2 points to shared memory, %3 to the
stack, and %5 to shared memory as a generic address. %4 is the wave's number in its block.
"""

import functools
import re
import tempfile
from pathlib import Path

import pytest
from support.clang_kernels import KERNELS, build
from support.waits import FAMILIES, fault_of, load

from ptxc.objects import elf
from ptxc.sim.faults import KernelFault
from ptxc.sim.hazards.static import check
from ptxc.targets import find_target

KERNEL = """
KERNEL {name}(u32 *data) {{
    SHARED u32 tile[64];
    u32 own;
    asm volatile("{text}" ::"v"(data), "s"(data), "v"(tile), "v"((__attribute__((address_space(5))) u32 *)&own),
                 "s"(__builtin_amdgcn_readfirstlane(THREAD) / LANES), "v"((u32 *)tile)
                 : "v20", "v21", "v22", "v23", "s20", "s21", "s22", "s23", "s30", "s31", "vcc", "scc", "memory");
}}
"""
FUNCTION = 'asm(".text\\n.p2align 2\\n.type {name},@function\\n{name}:\\n{text}\\n.size {name}, . - {name}");\n'
LOAD, OTHER_LOAD = (f"global_load_dword {register}, %0, off" for register in ("v20", "v21"))
READ, OTHER_READ = (f"ds_read_b32 {register}, %2" for register in ("v20", "v21"))
SCALAR_LOAD, OTHER_SCALAR_LOAD = (f"s_load_dword {register}, %1, 0" for register in ("s20", "s21"))
STORE, WRITE = "global_store_dword %0, v22, off", "ds_write_b32 %2, v22"
FLAT_LOAD, FLAT_STORE = "flat_load_dword v20, %5", "flat_store_dword %5, v22"
ATOMIC, USE = "global_atomic_add %0, v22, off", "v_mov_b32 v22, v20"
RETURN = "s_setpc_b64 s[30:31]"


def address_of(name):
    return f"s_getpc_b64 s[22:23]; s_add_u32 s22, s22, {name}@rel32@lo+4; s_addc_u32 s23, s23, {name}@rel32@hi+12"


def call(name):
    return f"{address_of(name)}; s_swappc_b64 s[30:31], s[22:23]"


def only_if(condition, text):
    """The case, without its marks on the targets where it is correct."""
    return text if condition else re.sub("[!^]", "", text)


def cases(arch):
    """Kernels by name. A name that starts with `function` is one that they call."""
    target = find_target(arch)
    generation, has_scopes = target.generation, target.family in ("CDNA3", "CDNA4")

    def wait(kind, count=0):
        if generation == 12:
            return f"s_wait_{kind}cnt {count}"
        if kind == "store" and generation > 9:
            return f"s_waitcnt_vscnt null, {count}"
        return f"s_waitcnt {'vm' if kind in ('load', 'store') else 'lgkm'}cnt({count})"

    barrier = "s_barrier_signal -1; s_barrier_wait -1" if generation == 12 else "s_barrier"
    fence = {9: "buffer_inv sc1" if has_scopes else "buffer_wbinvl1_vol", 12: "global_inv scope:SCOPE_DEV"}.get(
        generation, "buffer_gl1_inv; buffer_gl0_inv"
    )
    coherent = "scope:SCOPE_DEV" if generation == 12 else "sc1" if has_scopes else "glc"
    returning = "th:TH_ATOMIC_RETURN" if generation == 12 else "sc0" if has_scopes else "glc"
    exchange = f"global_atomic_swap v20, %0, v22, off {returning}"
    has_flat_scratch = has_scopes or generation >= 11
    spill = "scratch_store_dword %3, v22, off" if has_flat_scratch else "buffer_store_dword v22, %3, s[0:3], 0 offen"
    found = {
        "load": f"^{LOAD}; !{USE}",
        "load_waited_for": f"{LOAD}; {wait('load')}; {USE}",
        "load_and_the_wrong_counter": f"^{LOAD}; {wait('ds')}; !{USE}",
        "load_at_the_end": LOAD,
        "older_load": f"{LOAD}; {OTHER_LOAD}; {wait('load', 1)}; {USE}",
        "younger_load": f"{OTHER_LOAD}; ^{LOAD}; {wait('load', 1)}; !{USE}",
        "load_behind_a_store": only_if(generation > 9, f"^{LOAD}; {STORE}; {wait('load', 1)}; !{USE}"),
        "second_word": "^global_load_dwordx2 v[20:21], %0, off; !v_add_f32 v22, v23, v21",
        "stored_before_it_arrives": f"^{LOAD}; !ds_write_b32 %2, v20",
        "overwritten": f"^{LOAD}; !v_mov_b32 v20, 0",
        "loaded_twice": only_if(generation == 12, f"^{LOAD}; !{LOAD}"),
        "read_twice": f"{READ}; {READ}",
        "loaded_from_two_memories": f"^{LOAD}; !{READ}",
        "scalar_loaded_twice": f"^{SCALAR_LOAD}; !{SCALAR_LOAD}",
        "scalar_loads_overtake": f"^{SCALAR_LOAD}; {OTHER_SCALAR_LOAD}; {wait('km', 1)}; !s_mov_b32 s22, s20",
        "scalar_load_overtakes_a_read": f"^{READ}; {SCALAR_LOAD}; {wait('ds', 1)}; !{USE}",
        "reads_keep_their_order": f"{READ}; {SCALAR_LOAD}; {OTHER_READ}; {wait('ds', 1)}; {USE}",
        "implicit_vcc": "^s_load_dwordx2 vcc, %1, 0; !s_cbranch_vccz 1f; 1:",
        "shuffle": f"^ds_bpermute_b32 v20, v22, v22; !{USE}",
        "atomic_result": f"^{exchange}; !{USE}",
        "flat_without_vector_counter": f"^{FLAT_LOAD}; {wait('ds')}; !{USE}",
        "flat_without_shared_counter": f"^{FLAT_LOAD}; {wait('load')}; !{USE}",
        "flat_with_both": f"{FLAT_LOAD}; {wait('load')}; {wait('ds')}; {USE}",
        "flat_overtakes": only_if(generation == 9, f"^{LOAD}; flat_load_dword v21, %5; {wait('load', 1)}; !{USE}"),
        "barrier_after_write": f"^{WRITE}; !{barrier}",
        "barrier_after_shared_atomic": f"^ds_add_rtn_u32 v20, %2, v22; !{barrier}",
        "barrier_after_flat_store": f"^{FLAT_STORE}; {wait('store')}; !{barrier}",
        "barrier_after_store": only_if(generation > 9, f"^{STORE}; !{barrier}"),
        "barrier_after_atomic": only_if(generation > 9, f"^{exchange}; {wait('store')}; !{barrier}"),
        "barrier_after_waits": f"{WRITE}; {STORE}; {wait('ds')}; {wait('store')}; {barrier}",
        "barrier_after_loads": f"{LOAD}; {OTHER_LOAD} {coherent}; {SCALAR_LOAD}; {barrier}",
        "barrier_after_prefetch": f"{WRITE}; {LOAD}; {wait('ds')}; {barrier}; {wait('load')}; {USE}",
        "barrier_after_read": f"^{READ}; !{barrier}",
        "barrier_after_shuffle": f"ds_bpermute_b32 v20, v22, v22; {barrier}",
        "barrier_after_an_older_write": f"{WRITE}; ds_swizzle_b32 v20, v22; {wait('ds', 1)}; {barrier}",
        "stack": f"{spill}; {barrier}; {fence}",
        "fence_after_store": f"^{STORE}; !{fence}",
        "fence_after_write": f"^{WRITE}; !{fence}",
        "fence_after_plain_load": f"{LOAD}; {fence}",
        "fence_after_coherent_load": f"^{LOAD} {coherent}; s_mov_b32 s20, 0; !{fence}",
        "fence_is_no_acquire": f"{LOAD}; ^{STORE}; {wait('load', int(generation == 9))}; !{fence}",
        "acquire": f"{WRITE}; {STORE}; {LOAD} {coherent}; {wait('load')}; {fence}; {ATOMIC}",
        "acquire_too_early": f"^{LOAD} {coherent}; !{fence}",
        "acquire_by_atomic_too_early": f"^{ATOMIC}; !{fence}",
        "back_edge": f"s_mov_b32 s20, 2; 1: !{USE}; ^{LOAD}; s_sub_u32 s20, s20, 1; s_cbranch_scc0 1b",
        "long_branch": f"^{LOAD}; s_getpc_b64 s[22:23]; 1: s_add_u32 s22, s22, 2f - 1b; s_addc_u32 s23, s23, 0;"
        f"s_setpc_b64 s[22:23]; {wait('load')}; 2: !{USE}",
        "function_nothing": RETURN,
        "function_waits": f"{wait('load')}; {wait('ds')}; {RETURN}",
        "function_uses": f"!{USE}; {RETURN}",
        "function_writes": f"v_mov_b32 v23, 0; ^ds_write_b32 v23, v22; {RETURN}",
        "function_passes_on": f"{address_of('function_writes')}; s_setpc_b64 s[22:23]",
        "callee_waits": f"{LOAD}; {WRITE}; {call('function_waits')}; {USE}; {barrier}",
        "callee_does_not_wait": f"^{LOAD}; {call('function_uses')}",
        "write_outlives_a_call": f"^{WRITE}; {call('function_nothing')}; !{barrier}",
        "another_callers_write": f"{call('function_nothing')}; {barrier}",
        "write_in_a_tail_call": f"{call('function_passes_on')}; !{barrier}",
        "indirect_call": f"{address_of('function_writes')}; s_mov_b64 s[20:21], s[22:23];"
        f"s_swappc_b64 s[30:31], s[20:21]; !{barrier}",
        # The waves part, one of them loads, and they meet again.
        "second_wave": f"s_cmp_eq_u32 %4, 0; s_cbranch_scc1 1f; ^{LOAD}; 1: {barrier}; !{USE}",
    }
    if generation in (10, 11, 12):
        block_fence = "global_inv scope:SCOPE_SE" if generation == 12 else "buffer_gl0_inv"
        found["acquire_from_shared"] = f"{STORE}; {READ}; {wait('ds')}; {block_fence}"
        found["shared_cannot_acquire_for_the_device"] = f"^{STORE}; {READ}; {wait('ds')}; !{fence}"
    if generation >= 11:
        first, second = (f"s_sendmsg_rtn_b64 s[{pair}], sendmsg(MSG_RTN_GET_REALTIME)" for pair in ("20:21", "22:23"))
        found["older_message"] = f"{first}; {second}; {wait('km', 1)}; v_mov_b32 v22, s20"
        found["younger_message"] = f"{first}; ^{second}; {wait('km', 1)}; !v_mov_b32 v22, s22"
    if generation == 12:
        found["wait_after_the_signal"] = f"^{WRITE}; !s_barrier_signal -1; {wait('ds')}; s_barrier_wait -1"
        found["write_after_the_signal"] = f"s_barrier_signal -1; {WRITE}; s_barrier_wait -1"
        found["two_counters_at_once"] = f"{OTHER_LOAD}; ^{LOAD}; s_wait_loadcnt_dscnt 0x100; v_mov_b32 v22, v21; !{USE}"
    if write_back := {"CDNA2": "buffer_wbl2", "RDNA4": "global_wb scope:SCOPE_SYS"}.get(
        target.family, has_scopes and "buffer_wbl2 sc1"
    ):
        found["write_back_and_atomic"] = f"^{write_back}; !{ATOMIC}"
        found["write_back_and_coherent_store"] = f"^{write_back}; !{STORE} {coherent}"
        found["write_back_and_plain_store"] = only_if(target.family == "CDNA2", f"^{write_back}; !{STORE}")
        found["write_back_and_barrier"] = f"^{write_back}; !{barrier}"
        found["write_back_waited_for"] = f"{STORE}; {write_back}; {wait('store')}; {ATOMIC}"
        found["write_before_write_back"] = f"^{WRITE}; {write_back}; {wait('store')}; !{ATOMIC}"
        found["write_after_write_back"] = f"{write_back}; {WRITE}; {wait('store')}; {ATOMIC}"
    return found


@functools.cache
def assemble(arch, **kernels):
    """The marks become the labels `NAME_in_flight` and `NAME_early`."""
    source = f'#include "{KERNELS / "common.h"}"\n'
    for name, text in kernels.items():
        lines = text.replace("^", f"{name}_in_flight: ").replace("!", f"{name}_early: ").replace(";", "\\n")
        source += (FUNCTION if name.startswith("function") else KERNEL).format(name=name, text=lines)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "cases.cpp")).write_text(source)
        return build(path, arch)


def marks(hsaco, kernels):
    """For each faulty kernel, the addresses of `!` and `^`."""
    labels = {symbol.name: symbol.address for symbol in elf.Elf(hsaco).symbols()}
    labels["callee_does_not_wait_early"] = labels["function_uses_early"]
    for name in ("write_in_a_tail_call", "indirect_call"):
        labels[f"{name}_in_flight"] = labels["function_writes_in_flight"]
    faulty = [name for name in kernels if f"{name}_early" in labels and not name.startswith("function")]
    return {name: (labels[f"{name}_early"], labels[f"{name}_in_flight"]) for name in faulty}


@pytest.mark.parametrize("arch", FAMILIES)
def test_the_static_check(arch):
    hsaco = assemble(arch, **cases(arch))
    expected = marks(hsaco, cases(arch))
    names = {addresses: name for name, addresses in expected.items()}
    found = [names.get((one.at.address, one.in_flight.address), str(one)) for one in check(hsaco) if one.in_flight]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("arch", FAMILIES)
def test_the_simulator(arch):
    hsaco = assemble(arch, **cases(arch))
    module = load(hsaco, arch)
    faults = {name: fault_of(module, name) for name in cases(arch) if not name.startswith("function")}
    addresses = {name: re.findall(r"(?:instruction|since) (0x\w+)", str(one)) for name, one in faults.items() if one}
    assert {name: tuple(int(text, 16) for text in pair) for name, pair in addresses.items()} == marks(hsaco, faults)
    assert faults["second_wave"].thread == (find_target(arch).wave_size, 0, 0)
    assert "v21 is used while the load into it is still in flight" in str(faults["second_word"])
    assert "vcc is used" in str(faults["implicit_vcc"])


@pytest.mark.parametrize("seed", [0, 1])
def test_waves_that_run_together_keep_their_own_histories(seed):
    """The first wave loads, and only the others use the register. Only the static check assumes the worst."""
    text = f"s_cmp_lg_u32 %4, 0; s_cbranch_scc1 1f; {LOAD}; 1: s_barrier; s_cbranch_scc0 2f; {USE}; 2:"
    hsaco = assemble("gfx1100", parted=text)
    assert fault_of(load(hsaco, "gfx1100", seed=seed), "parted") is None
    assert [finding.at.instruction for finding in check(hsaco) if finding.in_flight] == ["v_mov_b32_e32 v22, v20"]


def test_a_new_wave_inherits_nothing_from_the_one_that_ended_in_its_slot():
    hsaco = assemble("gfx1100", ends_early=f"{USE}; {LOAD}")
    assert fault_of(load(hsaco, "gfx1100"), "ends_early", threads=1024, blocks=40) is None


def test_an_earlier_fault_comes_first():
    hsaco = assemble("gfx1100", overrun=f"{LOAD} offset:-4; {USE}")
    with pytest.raises(KernelFault, match="out-of-bounds 4-byte global load"):
        fault_of(load(hsaco, "gfx1100"), "overrun")


DUAL_ISSUE = {
    "first_sources": "v_dual_add_f32 v20, v0, v1 :: v_dual_add_f32 v21, v2, v2",
    "second_sources": "v_dual_add_f32 v20, v0, v1 :: v_dual_mul_f32 v21, v1, v3",
    "moves": "v_dual_mov_b32 v20, v1 :: v_dual_mov_b32 v21, v3",
    "fine_other_parity": "v_dual_add_f32 v20, v0, v1 :: v_dual_add_f32 v21, v3, v2",
    "fine_across_positions": "v_dual_add_f32 v20, s0, v1 :: v_dual_mov_b32 v21, v3",
    "fine_third_source": "v_dual_fmamk_f32 v20, v0, 0x1234, v1 :: v_dual_add_f32 v21, v1, v3",
}


@pytest.mark.parametrize("arch", ["gfx1100", "gfx1150", "gfx1200"])
def test_the_dual_issue_hazard(arch):
    findings = check(assemble(arch, **DUAL_ISSUE))
    found = [finding.function for finding in findings if DUAL_ISSUE[finding.function] == finding.at.instruction]
    assert found == ([] if arch == "gfx1200" else [name for name in DUAL_ISSUE if not name.startswith("fine")])


def test_an_instruction_that_is_not_described_is_not_passed_over():
    (finding,) = check(assemble("gfx942", to_shared="global_load_lds_dword %0, off"))
    assert "does not know" in finding.reason and finding.at.instruction.startswith("global_load_lds_dword")
