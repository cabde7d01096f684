"""Reading code objects: ours, clang's, and damaged ones."""

import pickle
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.runtime_kernels import FOREIGN, HEADER, MODULE, built_by_clang, compiled

import ptxc
from ptxc.targets import TARGETS


def test_our_own_object_describes_itself_from_its_bytes_alone():
    code = ptxc.CodeObject(compiled(MODULE).hsaco)
    assert (code.arch, code.version, code.producer) == ("gfx1200", 5, f"ptxc {ptxc.__version__}")
    assert set(code.kernels) == {"saxpy", "count", "weigh", "echo", "geometry", "reverse"}
    assert code.kernels["echo"].parameters == (
        ("small", "u8", 0, 1),
        ("triple", "bytes", 4, 12),
        ("half", "s16", 16, 2),
        ("real", "f64", 24, 8),
        ("out", "u64", 32, 8),
    )
    assert (code.kernels["saxpy"].max_block, code.kernels["reverse"].max_block) == (1024, 128)
    assert code.variables["weights"] == ("weights", "weights", 16, "const", False, ())


def test_required_block_shared_memory_and_scratch():
    body = """.shared .align 4 .b8 tile[1000]; .local .align 4 .b8 own[4000]; .reg .u32 %r; .reg .u64 %a;
        mov.u32 %r, %tid.x; st.volatile.shared.u32 [tile], %r;
        mov.u64 %a, own; mad.wide.u32 %a, %r, 4, %a; st.volatile.local.u32 [%a], %r; ret;"""
    kernel = compiled(f"{HEADER}.entry k() .reqntid 8, 4 {{ {body} }}", "gfx942").kernels["k"]
    assert (kernel.required_block, kernel.max_block, kernel.shared_bytes, kernel.wave_size) == ((8, 4, 1), 32, 1000, 64)
    assert kernel.scratch_bytes >= 4000


def test_a_foreign_object_has_sizes_but_no_number_types():
    code = ptxc.CodeObject(built_by_clang(FOREIGN))
    assert code.producer is None
    assert [one[1:] for one in code.kernels["fill<float, 2>"].parameters] == [("pointer", 0, 8), ("b32", 8, 4)]
    assert [(one.symbol, one.size) for one in code.variables.values()] == [("total", 4)]


def test_an_ambiguous_or_unknown_name_lists_the_candidates():
    kernels = ptxc.CodeObject(built_by_clang(FOREIGN)).kernels
    with pytest.raises(
        ptxc.UsageError, match=r"^`fill` names 2 kernels; choose from fill<float, 2> \(_Z.*fill<int, 3>"
    ):
        kernels["fill"]
    with pytest.raises(KeyError, match=r"^there is no kernel `fil`; choose from fill<float"):
        kernels["fil"]
    assert "fil" not in kernels
    assert kernels["fill<int>"].symbol == "_Z4fillIiLi3EEvPT_S0_"


def test_it_survives_pickling_and_saving(tmp_path):
    code = compiled(MODULE)
    assert dict(code.kernels) == dict(pickle.loads(pickle.dumps(code)).kernels)
    code.save(tmp_path / "k.hsaco")
    assert (tmp_path / "k.hsaco").read_bytes() == code.hsaco


def patched(data, offset, replacement):
    return data[:offset] + replacement + data[offset + len(replacement) :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a code object"),
        (lambda data: MODULE.encode(), "not a code object"),
        (lambda data: data[:40], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: patched(data, 18, b"\xbe\0"), "NVIDIA cubin"),
        (lambda data: patched(data, 18, b"\x3e\0"), "not a code object for AMD"),
        (lambda data: patched(data, 8, b"\5"), "version 7 code object"),
        (lambda data: data.replace(b"AMDGPU\0", b"AMDGPX\0"), "no AMDGPU metadata"),
        (lambda data: data.replace(b".vgpr_count", b".vgpr_cOunt"), "metadata cannot be read"),
        (lambda data: data.replace(b'{"version":1', b'{"version":2'), "note version 2.*upgrade ptxc"),
        (lambda data: data.replace(b'{"version":1', b'["version":1'), "note cannot be read"),
        (lambda data: data.replace(b'"offset":32', b'"offset":-2'), "metadata cannot be read"),
        (lambda data: built_by_clang(FOREIGN, stage="relocatable"), "has not been linked"),
    ],
)
def test_bad_bytes_are_explained(damage, message):
    with pytest.raises(ptxc.CodeObjectError, match=message):
        len(ptxc.CodeObject(damage(compiled(MODULE).hsaco)).kernels)


@pytest.mark.skipif(sys.platform != "linux", reason="needs an ELF program")
def test_a_host_program_is_not_a_code_object():
    with pytest.raises(ptxc.CodeObjectError, match="not a code object for AMD"):
        len(ptxc.CodeObject(Path(sys.executable).read_bytes()).kernels)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**20), st.binary(min_size=1, max_size=4))
def test_any_damage_gives_an_answer_or_our_error(place, noise):
    data = compiled(MODULE).hsaco
    try:
        kernels = ptxc.CodeObject(patched(data, place % len(data), noise)).kernels
    except ptxc.CodeObjectError as error:
        assert "code object" in str(error) or "AMDGPU" in str(error)
    else:
        assert all(isinstance(kernel.max_block, int) for kernel in kernels.values())


@pytest.mark.parametrize("arch", ["gfx1200", "gfx1102", "gfx1030", "gfx1010", "gfx906", "gfx908", "gfx942"])
def test_occupancy_agrees_with_llvms_own_figure(arch):
    demands = [("v5", 0), ("v70", 0), ("v100", 0), ("v130", 0), ("v250", 0), ("v5", 20000), ("v5", 60000)]
    source = "".join(
        f"""extern "C" __attribute__((global, amdgpu_flat_work_group_size({block}, {block}))) void k{index}() {{
            asm volatile("" ::: "{register}");
            {f"static __attribute__((shared)) volatile char tile[{shared}]; tile[0] = 0;" if shared else ""}
        }}"""
        for index, (register, shared, block) in enumerate([*((*demand, 128) for demand in demands), ("v5", 0, 256)])
    )
    code = ptxc.CodeObject(built_by_clang(source, arch))
    llvm = [int(found) for found in re.findall(rb"; Occupancy: (\d+)", built_by_clang(source, arch, stage="assembly"))]
    assert [kernel.occupancy for kernel in code.kernels.values()] == llvm
    assert max(llvm) == TARGETS[arch].waves_per_simd
