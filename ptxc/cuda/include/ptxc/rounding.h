// Arithmetic with a named rounding. None of it is ever fused into a multiply-add.
#pragma once

#define __PTXC_ROUNDINGS(define, name, operation, type, Float, out, in) \
    define(name##_rn, operation ".rn" type, Float, out, Float, in) \
    define(name##_rz, operation ".rz" type, Float, out, Float, in) \
    define(name##_ru, operation ".rp" type, Float, out, Float, in) \
    define(name##_rd, operation ".rm" type, Float, out, Float, in)

#define __PTXC_ROUNDED(define, single_name, double_name, operation) \
    __PTXC_ROUNDINGS(define, single_name, operation, __PTXC_FTZ ".f32", float, "=f", "f") \
    __PTXC_ROUNDINGS(define, double_name, operation, ".f64", double, "=d", "d")

__PTXC_ROUNDED(__PTXC_ASM2, __fadd, __dadd, "add")
__PTXC_ROUNDED(__PTXC_ASM2, __fsub, __dsub, "sub")
__PTXC_ROUNDED(__PTXC_ASM2, __fmul, __dmul, "mul")
__PTXC_ROUNDED(__PTXC_ASM2, __fdiv, __ddiv, "div")
__PTXC_ROUNDED(__PTXC_ASM1, __frcp, __drcp, "rcp")
__PTXC_ROUNDED(__PTXC_ASM1, __fsqrt, __dsqrt, "sqrt")
__PTXC_ROUNDED(__PTXC_ASM3, __fmaf, __fma, "fma")
__PTXC_ROUNDINGS(__PTXC_ASM3, __fmaf_ieee, "fma", ".f32", float, "=f", "f")

__PTXC_ASM1(__saturatef, "cvt" __PTXC_FTZ ".sat.f32.f32", float, "=f", float, "f")

// No float's reciprocal root is so near a tie that the two roundings in double change the float result.
__PTXC_INLINE float __frsqrt_rn(float x) { return __double2float_rn(__drcp_rn(__dsqrt_rn((double)x))); }
