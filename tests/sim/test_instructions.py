"""Single instructions and modifiers that C++ does not reach, with results worked out from the manuals.

Each row is assembled by clang. It starts with its inputs in v1 and up and FILL in v0, and its result is in v0.
"""

import functools
import tempfile
from pathlib import Path

import numpy as np
import pytest
from support.clang_kernels import KERNELS, Loaded

from ptxc.sim.faults import KernelFault

FILL = 0xAAAA_BBBB
NAN, SIGNALLING, DENORMAL = 0x7FC0_0000, 0x7F80_0001, 0x0000_0100
FLUSH = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0"

ROWS = {
    "gfx1200": [
        ("v_mov_b16 v0.h, v1.l", [0x1111_2222], 0x2222_BBBB),
        ("v_add_f16_e64 v0.l, -v1.h, 0.5", [0x4000_0000], 0xAAAA_BE00),
        ("v_fma_f16 v0.h, v1.l, v1.l, v1.h", [0xBC02_3C01], 0x0010_BBBB),
        ("v_swap_b16 v0.l, v1.h", [0x1111_2222], 0xAAAA_1111),
        ("v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v0, v1", [5, 6], 5),
        ("v_add_f32_e64 v0, v1, v1 clamp", [0.75], 1.0),
        ("v_add_f32_e64 v0, v1, v1 clamp", [NAN], 0.0),
        ("v_add_f32_e64 v0, v1, v1 div:2", [3.0], 3.0),
        ("v_mul_f32 v0, 0.15915494, v1", [1.0], 0x3E22_F983),
        ("v_max_num_f32 v0, v1, v2", [SIGNALLING, 2.0], 2.0),
        ("v_min_num_f32 v0, v1, v2", [0.0, -0.0], -0.0),
        ("v_maximum_f32 v0, v1, v2", [NAN, 2.0], NAN),
        ("v_med3_num_f32 v0, v1, v2, v3", [3.0, NAN, 2.0], 2.0),
        ("v_cvt_i32_f32 v0, v1", [3e9], 0x7FFF_FFFF),
        ("v_cvt_u32_f32 v0, v1", [-3.0], 0),
        ("v_cvt_i32_f32 v0, v1", [NAN], 0),
        ("v_cvt_pk_rtz_f16_f32 v0, v1, v2", [1.0009, 1e9], 0x7BFF_3C00),
        ("v_cvt_pk_i16_i32 v0, v1, v2", [70000, 0xFFFF_FFFE], 0xFFFE_7FFF),
        ("v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]", [1.0, -448.0], 0xFE38_BBBB),
        ("v_cvt_f32_bf8_e64 v0, v1 byte_sel:1", [0x0000_3E00], 1.5),
        ("v_exp_f32 v0, v1", [-130.0], 0.0),
        ("v_log_f32 v0, v1", [DENORMAL], -np.inf),
        ("v_rcp_f32 v0, v1", [2.0**127], 0.0),
        ("v_sin_f32 v0, v1", [0.75], -1.0),
        ("v_cos_f32 v0, v1", [100.25], 0.0),
        ("v_fract_f32 v0, v1", [-1e-20], 0x3F7F_FFFF),
        ("v_readfirstlane_b32 s4, v1; v_s_sqrt_f32 s4, s4; v_mov_b32 v0, s4", [9.0], 3.0),
        ("v_dot4_i32_iu8 v0, v1, v1, 1 neg_lo:[1,0,0]", [0x0000_02FF], 0xFFFF_FF06),
        ("v_dot4_u32_u8 v0, v1, v1, -2 clamp", [0x0000_0002], 0xFFFF_FFFF),
        ("v_dot2_f32_f16 v0, v1, v1, v2 neg_hi:[1,0,0]", [0x4000_4200, 0.5], 5.5),
        ("v_dot2_f32_f16 v0, v1, v1, v2 op_sel:[1,0,0] op_sel_hi:[0,0,1]", [0x4000_4200, 0.5], 15.5),
        ("v_dot4_f32_fp8_bf8 v0, v1, v2, v3", [0x0000_4038, 0x0000_3E40, 0.25], 5.25),
        ("v_add_co_u32 v0, s4, v1, v1 clamp", [0x8000_0001], 0xFFFF_FFFF),
        ("v_sub_co_u32 v0, s4, v1, v2 clamp; v_add_nc_u32 v0, s4, v0", [3, 5], 1),
        ("v_mov_b32 v0, 0; v_pk_fmac_f16 v0, 2.0, v1", [0x4200_4000], 0x4600_4400),
        ("v_dot2_f32_bf16 v0, v1, v1, v2", [0x4000_4040, 0.5], 13.5),
        ("v_fma_mixhi_f16 v0, |v1|, v2, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,0]", [0xC000_0000, 1.5], 0x4400_BBBB),
        ("v_pk_add_f16 v0, v1, 1.0", [0x4000_4000], 0x4000_4200),
        ("v_pk_fma_f16 v0, v1, v1, v1 op_sel_hi:[1,0,1] neg_lo:[0,0,1]", [0x4200_4000], 0x4880_4000),
        ("v_pk_add_i16 v0, v1, v1 clamp", [0x8001_7000], 0x8000_7FFF),
        ("v_perm_b32 v0, v1, v2, v3", [0x1122_3344, 0x0000_8000, 0x0D0C_0805], 0xFF00_FF33),
        ("v_alignbyte_b32 v0, v1, v2, 5", [0x1122_3344, 0x5566_7788], 0x4455_6677),
        ("v_bfe_i32 v0, v1, 28, 8", [0x9000_0000], 0xFFFF_FFF9),
        ("v_bfe_i32 v0, v1, 4, 32", [0x1234_5678], 0),
        ("v_sad_u8 v0, v1, v2, 1", [0x00FF_1003, 0xFF00_0801], 521),
        ("v_msad_u8 v0, v1, v2, 1", [0x00FF_1003, 0xFF00_0801], 266),
        ("v_lerp_u8 v0, v1, v2, 1", [0xFF00_0101, 0xFF02_0202], 0xFF01_0102),
        ("v_mad_co_u64_u32 v[4:5], s4, v1, v1, -1; v_mov_b32 v0, s4", [2], 1),
        ("s_add_co_i32 s4, 0x7fffffff, 1; s_cselect_b32 s4, 7, 9; v_mov_b32 v0, s4", [], 7),
        ("s_bfe_i64 s[4:5], -16, 0x80001; v_mov_b32 v0, s5", [], 0xFFFF_FFFF),
        ("s_bfe_u32 s4, -16, 0x80001; v_mov_b32 v0, s4", [], 0xF8),
        ("s_bitset1_b32 s4, 0; s_cls_i32 s4, 0xfff00000; v_mov_b32 v0, s4", [], 12),
        ("s_pack_hl_b32_b16 s4, 0x12345678, 7; v_mov_b32 v0, s4", [], 0x0007_1234),
        ("s_cvt_hi_f32_f16 s4, 0x42003c00; v_mov_b32 v0, s4", [], 3.0),
        ("s_mov_b32 s5, 9; s_mov_b32 m0, 1; s_movrels_b32 s4, s4; v_mov_b32 v0, s4", [], 9),
        ("s_call_b64 s[4:5], 1; s_branch 2; v_mov_b32 v0, 7; s_setpc_b64 s[4:5]", [], 7),
        ("s_mov_b32 s4, 1; s_addk_co_i32 s4, 0xfffd; v_mov_b32 v0, s4", [], 0xFFFF_FFFE),
        ("v_add_lshl_u32 v0, v1, v2, 36", [1, 2], 48),
        ("v_subrev_nc_u32 v0, v1, v2", [1, 5], 4),
        ("v_min3_i32 v0, v1, v2, v3", [1, 2, 0xFFFF_FFFF], 0xFFFF_FFFF),
        ("v_swap_b32 v0, v1; v_sub_nc_u32 v0, v1, v0", [0xBBBB], 0xAAAA_0000),
        ("v_mad_i32_i16 v0, v1.h, v1.l, 1", [0xFFFE_0007], 0xFFFF_FFF3),
        ("v_cvt_floor_i32_f32 v0, v1", [-1.25], 0xFFFF_FFFE),
        ("v_cvt_nearest_i32_f32 v0, v1", [-1.5], 0xFFFF_FFFF),
        ("v_cvt_pk_u16_u32 v0, v1, v2", [70000, 5], 0x0005_FFFF),
        ("v_cvt_pk_u8_f32 v0, v1, 2, v0", [300.0], 0xAAFF_BBBB),
        ("v_cvt_pk_norm_u16_f32 v0, v1, v2", [2.0, 0.25], 0x4000_FFFF),
        ("v_sat_pk_u8_i16 v0.l, v1", [0xFFFE_0107], 0xAAAA_00FF),
        ("v_rsq_f32 v0, v1", [16.0], 0.25),
        ("v_mul_dx9_zero_f32 v0, v1, v2", [NAN, 0.0], 0.0),
        ("v_dot2_bf16_bf16 v0.l, v1, v1, v2.l", [0x4000_4040, 0x3F00], 0xAAAA_4158),
        ("v_trig_preop_f64 v[4:5], 1.0, 0; v_mov_b32 v0, v5", [], 0x3FE4_5F30),
        ("s_mov_b64 s[4:5], 0x80000000; v_mov_b32 v0, s5", [], 0),
        ("v_mov_b32 v0, src_shared_base", [], 0),
        ("s_round_mode 1; v_add_f32 v0, v1, v2", [1.0, 1e-20], 0x3F80_0001),
        ("s_round_mode 2; v_sub_f32 v0, v1, v1", [1.0], -0.0),
        ("s_round_mode 3; v_cvt_f32_u32 v0, v1", [0xFFFF_FFFF], 0x4F7F_FFFF),
        ("s_round_mode 4; v_cvt_f16_f32 v0.l, v1", [1.00001], 0xAAAA_3C01),
        ("v_mul_f32 v0, v1, v2", [DENORMAL, 2.0], 2 * DENORMAL),
        (f"{FLUSH}; v_mul_f32 v0, v1, v2", [DENORMAL, 2.0**100], 0.0),
        (f"{FLUSH}; v_mul_f32 v0, v1, v2", [2.0**-126, -0.5], -0.0),
        (f"{FLUSH}; v_add_f16 v0.l, v1.l, v1.l", [1], 0xAAAA_0002),
        (f"{FLUSH}; v_cmp_class_f32_e64 s4, v1, 0x80; v_mov_b32 v0, s4", [DENORMAL], 1),
    ],
    "gfx1030": [
        ("v_max_f32 v0, v1, v2", [SIGNALLING, 2.0], 0x7FC0_0001),
        ("v_max_f32 v0, v1, v2", [NAN, 2.0], 2.0),
        ("v_add_f16 v0, v1, v1", [0x3C00], 0xAAAA_4000),
        (
            "v_add_nc_u32_sdwa v0, sext(v1), v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_2 src1_sel:BYTE_0",
            [0xF0_0001],
            0xFFFF_F100,
        ),
        ("v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_3", [0x8100_0000], 0x0081_BBBB),
        ("v_dot2_i32_i16 v0, v1, v1, 1 op_sel:[1,0,0] op_sel_hi:[1,1,1]", [0xFFFE_0007], 0xFFFF_FFF7),
        ("v_mov_b32 v0, v2; v_dot2c_f32_f16 v0, v1, v1", [0x4000_4200, 0.5], 13.5),
        ("v_dot4c_i32_i8 v0, v1, v1", [0xFF02], FILL + 5),
    ],
    "gfx942": [
        ("v_add_f16 v0, v1, v1", [0x3C00], 0x0000_4000),
        ("v_fma_f16 v0, v1, v1, v1", [0x3C00], 0xAAAA_4000),
        ("v_cvt_pk_fp8_f32 v0, v1, v2", [1.0, -0.0], 0xAAAA_0040),
        ("v_cvt_pk_f32_fp8_sdwa v[4:5], v1 src0_sel:WORD_1; v_mov_b32 v0, v5", [0x4840_0000], 2.0),
        ("v_accvgpr_write_b32 a1, v1; v_mov_b32 v1, 0; v_accvgpr_read_b32 v0, a1", [77], 77),
        ("v_pk_mov_b32 v[0:1], v[2:3], v[2:3] op_sel:[1,0]", [1, 2, 3], 3),
    ],
    "gfx950": [
        ("v_bitop3_b32 v0, v1, v2, v3 bitop3:0x6c", [0xF0, 0xCC, 0xAA], 0x6C),
        ("v_cvt_f32_bf16_e64 v0, v1 clamp", [0x4040], 1.0),
        ("v_cvt_pk_bf16_f32 v0, v1, v2", [0x3F80_8000, 0x3F81_8000], 0x3F82_3F80),
        ("v_cvt_pk_fp8_f32 v0, v1, v2", [1.0, -0.0], 0xAAAA_8038),
        ("v_ashr_pk_i8_i32 v0, v1, v2, 4", [0x1000, 0xFFFF_FFE0], 0xAAAA_FE7F),
    ],
}
REFUSED = [
    ("ds_add_u32 v1, v2 gds", "modifier `gds`"),
    ("v_mov_b32 v0, src_pops_exiting_wave_id", "operand `src_pops_exiting_wave_id`"),
    ("s_getreg_b32 s4, hwreg(HW_REG_TRAPSTS)", "hardware register TRAPSTS"),
    ("v_mad_u64_u32 v[4:5], s4, v1, v2, 0 clamp", "modifier `clamp`"),
    ("global_load_dword_addtid v0, s[4:5]", "this form of `global_load_dword_addtid`"),
    ("v_mov_b32 v0, v200", "out-of-bounds register v200"),
    ("v_lshlrev_b64 v[200:201], 1, v[0:1]", "out-of-bounds register v.200:201"),
]


@functools.cache
def assembled(arch, *snippets):
    kernels = [
        f"""KERNEL row{number}(u32 *values) {{
            u32 a = values[0], b = values[1], c = values[2], d = values[3];
            asm volatile("{snippet}" : "+{{v0}}"(a), "+{{v1}}"(b), "+{{v2}}"(c), "+{{v3}}"(d)
                         :: "v4", "v5", "s4", "s5", "scc"{', "a1"' * ("a1" in snippet)});
            *values = a;
        }}"""
        for number, snippet in enumerate(snippet.replace(";", r"\n") for snippet in snippets)
    ]
    true16 = ("-Xclang", "-target-feature", "-Xclang", "+real-true16") if arch == "gfx1200" else ()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "rows.cpp")
        source.write_text("\n".join(['#include "common.h"', *kernels]))
        return Loaded(source, arch, f"-I{KERNELS}", *true16)


def bits(value):
    return int(np.float32(value).view(np.uint32)) if isinstance(value, float) else value


@pytest.mark.parametrize(
    ("arch", "number"),
    [pytest.param(arch, n, id=f"{arch} {row[0]}") for arch, rows in ROWS.items() for n, row in enumerate(rows)],
)
def test_instruction(arch, number):
    _, inputs, expected = ROWS[arch][number]
    values = np.array([FILL, *map(bits, inputs), 0, 0, 0], np.uint32)
    assembled(arch, *(row[0] for row in ROWS[arch])).run(f"row{number}", 1, 1, values)
    assert hex(values[0]) == hex(bits(expected))


@pytest.mark.parametrize("number", range(len(REFUSED)), ids=[snippet for snippet, _ in REFUSED])
def test_what_is_not_understood_stops_the_kernel(number):
    gpu = assembled("gfx1030", *(snippet for snippet, _ in REFUSED))
    with pytest.raises(KernelFault, match=REFUSED[number][1]):
        gpu.run(f"row{number}", 1, 1, np.zeros(4, np.uint32))
