"""Each row of `TARGETS`: that it describes its chip, that code for it runs, and that the manual names its cards."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.ptx import emitted, kernel, launch, run

import ptxc
from ptxc.sim.faults import KernelFault
from ptxc.sim.hazards.static import check
from ptxc.support import toolchain
from ptxc.targets import TARGETS

WORDS = np.random.default_rng(0).integers(0, 2**32, 128, np.uint32)
THREADS = np.arange(128)
# Thread ids in three dimensions, a dot product, a barrier at a loop's top, a shuffle across rows, and the stack.
TOUR = kernel(
    """
    mov.u32 %r1, %tid.y; mov.u32 %r2, %tid.z; mad.lo.u32 %r1, %r2, 4, %r1; mad.lo.u32 %t, %r1, 8, %t;
    mad.wide.u32 %own, %t, 4, %base; ld.u32 %x, [%own];
    dp4a.s32.u32 %x, %x, %x, %t;
    mov.u32 %r3, tile; mad.lo.u32 %r4, %t, 4, %r3; xor.b32 %r5, %t, 127; mad.lo.u32 %r5, %r5, 4, %r3;
    st.shared.u32 [%r4], %x; mov.u32 %r6, %nctaid.x; add.u32 %r6, %r6, 1;
    again: bar.sync 0; ld.shared.u32 %r7, [%r5]; bar.sync 0; mad.lo.u32 %x, %x, 3, %r7; st.shared.u32 [%r4], %x;
    sub.u32 %r6, %r6, 1; setp.ne.u32 %p1, %r6, 0; @%p1 bra again;
    shfl.sync.bfly.b32 %x, %x, 16, 31, -1;
    .local .align 4 .u32 stack[128];
    mov.u64 %d1, stack; mad.wide.u32 %d1, %t, 4, %d1; st.volatile.local.u32 [%d1], %x; ld.volatile.local.u32 %x, [%d1];
    """,
    before=".shared .align 4 .u32 tile[128];",
)


def dot_products(words, left, right):
    return (words.view(left).astype(np.int64) * words.view(right)).reshape(-1, 4).sum(axis=1)


@pytest.mark.parametrize("arch", TARGETS)
def test_a_kernel_runs_with_no_hazard(arch):
    code, device = ptxc.compile(TOUR, arch=arch), ptxc.open_device(f"sim:{arch}")
    data = device.to_device(WORDS)
    device.load(code).kernel().launch(1, (8, 4, 4), [data])
    expected = dot_products(WORDS, np.int8, np.uint8) + THREADS
    for _ in range(2):
        expected = 3 * expected + expected[::-1]
    np.testing.assert_array_equal(data.numpy(), expected[THREADS ^ 16].astype(np.uint32))
    assert list(check(code.hsaco)) == []


@pytest.mark.parametrize(("kind", "bytes_as"), [("s32", np.int8), ("u32", np.uint8)])
@pytest.mark.parametrize("arch", ["gfx1010", "gfx1012", "gfx906"])
def test_dp4a_is_one_instruction_where_there_is_one(arch, kind, bytes_as):
    text = kernel(f"dp4a.{kind}.{kind} %x, %x, %x, %t;")
    assert run(text, WORDS, arch) == (dot_products(WORDS, bytes_as, bytes_as) + THREADS).tolist()
    assert ("v_dot4" in emitted(text, "asm", arch)) == (arch != "gfx1010")


@pytest.mark.parametrize("arch", TARGETS)
def test_capabilities_agree_with_the_assembler(arch):
    target = TARGETS[arch]
    exists = {
        "v_dot4_u32_u8 v0, v0, v0, v0": target.dot_products,
        "v_permlanex16_b32 v0, v0, s0, s0": target.row_permutes,
        "v_accvgpr_read_b32 v0, a0": target.accumulators is not None,
        "v_accvgpr_mov_b32 a0, a1": target.accumulators == "unified",
    }
    command = [*toolchain.clang_command(), "--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-xassembler", "-c", "-"]
    errors = subprocess.run([*command, "-o-"], input="\n".join(exists).encode(), capture_output=True).stderr.decode()
    assert {line: line not in errors for line in exists} == exists


def test_rdna1_gets_misaligned_wide_shared_accesses_wrong():
    text = kernel(
        """mov.u32 %r1, tile; add.u32 %r1, %r1, %x; mov.b64 %d1, {%t, %t};
        st.volatile.shared.u64 [%r1], %d1; ld.volatile.shared.u32 %x, [%r1+4];""",
        before=".shared .align 8 .u32 tile[8];",
    )
    rdna1 = ptxc.compile(text, arch="gfx1010")
    assert launch(rdna1, [8, 16]) == run(text, [4, 12], "gfx1030") == [0, 1]
    with pytest.raises(KernelFault, match="misaligned 8-byte shared store"):
        launch(rdna1, [4, 12])


def test_the_manual_gives_cards_for_every_target():
    manual = (Path(__file__).parents[1] / "docs" / "compiling.md").read_text()
    rows = re.findall(r"^\| [^|]+ \| (gfx\w+) \| ([\w.]+) \|$", manual, re.MULTILINE)
    assert dict(rows) == {name: target.family for name, target in TARGETS.items()}
