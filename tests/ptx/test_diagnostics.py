import pytest
from support.ptx import HEADER, kernel, launch, refusals

import ptxc
from ptxc.diagnostics.catalog import all_codes

TEXTURE = "tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%d0, {%t}];"


@pytest.mark.parametrize(
    ("code", "marked", "statement"),
    [
        ("P0101", ")", "add.u32 %x, %x, );"),
        ("P0102", "/", "mov.u32 %x, 1 / 0;"),
        ("P0201", "addd.u32", "addd.u32 %x, %x, 1;"),
        ("P0202", ".rq", "add.rq.f32 %f0, %f1, %f2;"),
        ("P0203", "add.u32", "add.u32 %x, %x;"),
        ("P0204", "%x", "bra %x;"),
        ("P0205", "%f0", "add.u32 %x, %f0, 1;"),
        ("P0205", "%d0", "add.u32 %x, %d0, 1;"),
        ("P0206", "multimem.st.global.u32", "multimem.st.global.u32 [%own], %x;"),
        ("P0301", "%r16", "add.u32 %x, %r16, 1;"),
        ("P0301", "NOWHERE", "bra NOWHERE;"),
        ("P0302", "twice", ".reg .b32 once; .reg .b32 twice, twice;"),
        ("P0303", "odd", ".local .align 3 .b8 odd[4];"),
        ("P0401", "tex.1d.v4.u32.s32", TEXTURE),
        ("P0402", "%clusterid.x", "mov.u32 %x, %clusterid.x;"),
        ("P0403", "%envreg1", "mov.u32 %x, %envreg2; mov.u32 %x, %envreg1;"),
        ("P0404", "cp.async.bulk.commit_group", "cp.async.bulk.commit_group;"),
        ("P0405", "wgmma.fence.sync.aligned", "wgmma.fence.sync.aligned;"),
    ],
)
def test_a_statement_is_refused_at_its_place(code, marked, statement):
    (found,) = refusals(kernel(statement))
    start, length = found.marked
    assert (found.code, found.file, found.line) == (code, "test.ptx", 9)
    assert (found.column, found.excerpt[start : start + length]) == (start + 1, marked)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("P0103", kernel("").replace(".target sm_90", "")),
        ("P0105", kernel("").replace("8.5", "12.0")),
        ("P0304", kernel("call missing;", ".extern .func missing();")),
        ("P0406", kernel("call cudaLaunchDevice;", ".extern .func cudaLaunchDevice();")),
        ("P0407", kernel("call (%d0), malloc, (8);", ".extern .func (.param .b64 r) malloc(.param .b64 n);")),
    ],
)
def test_a_module_is_refused(code, text):
    assert {found.code for found in refusals(text)} == {code}


def test_rendering():
    assert str(ptxc.CompileError(refusals(kernel("    add.rq.f32 %f0, %f1, %f2;")))).splitlines()[:5] == [
        "error[P0202]: `add` has no `.rq` modifier",
        " --> test.ptx:9:8",
        "9 |     add.rq.f32 %f0, %f1, %f2;",
        "  |        ^^^",
        "  = blocks: k",
    ]
    assert str(ptxc.CompileError(refusals(kernel(TEXTURE)))).startswith("unsupported[P0401]")


def three_kernels():
    helper = ".func helper() { wgmma.fence.sync.aligned; }"
    parts = [kernel(f"{TEXTURE}\n{TEXTURE}\ncall helper;", name="a"), kernel(TEXTURE, name="b"), kernel("", name="k")]
    return HEADER + helper + "".join(part.removeprefix(HEADER) for part in parts)


def test_one_run_groups_every_problem_and_names_the_kernels():
    in_helper, texture = refusals(three_kernels())
    assert (in_helper.code, in_helper.kernels) == ("P0405", ("a",))
    assert (texture.code, texture.kernels, texture.notes) == ("P0401", ("a", "b"), ("also at line 10, line 20",))


def test_an_unsupported_kernel_does_not_block_a_chosen_one():
    code = ptxc.compile(three_kernels(), arch="gfx1200", kernels=["k"])
    assert (list(code.kernels), code.diagnostics, launch(code, [5])) == (["k"], (), [5])
    assert "choose from a, b, k" in refusals(three_kernels(), kernels=["c"])[0].help


def test_keep_going_lists_what_it_left_out():
    code = ptxc.compile(three_kernels(), arch="gfx1200", keep_going=True)
    assert list(code.kernels) == ["k"]
    assert code.diagnostics[-1].message == "left out 2 of 3 kernels: a, b"
    assert refusals(kernel(TEXTURE), keep_going=True)[0].code == "P0401"


def test_too_much_shared_memory_gives_both_numbers():
    text = kernel("st.volatile.shared.u32 [tile], %x;", ".shared .align 4 .b8 tile[98304];")
    (found,) = refusals(text)
    assert found.code == "T0001" and "98304" in found.message and "65536" in found.message
    assert ptxc.compile(text, arch="gfx950").kernels["k"].shared_bytes == 98304


def test_padding_can_be_what_takes_too_much_shared_memory():
    before = ".shared .align 32768 .b8 a[4], b[4], c[4];"
    (found,) = refusals(kernel("".join(f"st.volatile.shared.u32 [{name}], %x;" for name in "abc"), before))
    assert (found.code, found.kernels) == ("T0001", ("k",))


def test_launch_bounds():
    text = kernel("mov.u32 %x, %ntid.x;").replace("data)", "data) .maxntid 64, 2")
    assert ptxc.compile(text, arch="gfx1200").kernels["k"].max_block == 128
    assert ptxc.compile(text, arch="gfx1200", block=(8, 4)).kernels["k"].required_block == (8, 4, 1)
    assert refusals(text, block=256)[0].code == "T0003"


def test_spills_get_a_note():
    loads = "".join(f"ld.volatile.global.u32 %v{i}, [%own];" for i in range(220))
    stores = "".join(f"st.volatile.global.u32 [%own], %v{i};" for i in range(220))
    text = kernel(f".reg .b32 %v<220>; {loads} {stores}")
    assert [found.code for found in ptxc.compile(text, arch="gfx1200").diagnostics] == ["T0004"]
    assert ptxc.compile(text, arch="gfx1200", max_block=256).diagnostics == ()


def test_warnings(tmp_path):
    assert [found.code for found in ptxc.compile(kernel("mov.u32 %x, %smid;"), arch="gfx1200").diagnostics] == ["P0408"]
    paths = [tmp_path / "a.ptx", tmp_path / "b.ptx"]
    for path in paths:
        path.write_text(kernel("").replace(".visible", ""))
    code = ptxc.compile_file(paths, arch="gfx1200")
    assert len(code.kernels) == 2 and [found.code for found in code.diagnostics] == ["P0306"]


def test_every_code_is_explained():
    assert all(code.title and code.explanation.rstrip("`").endswith(".") for code in all_codes().values())
