// The machine operations that the library is made of, each overloaded for float and double.
#pragma once

// AMD instructions that PTX lacks; ptxc knows these names. The fraction is in [0.5, 1). A zero, an infinity or a NaN
// is its own fraction, with exponent 0.
__PTXC_AMD float __ptxc_ldexpf(float, int);
__PTXC_AMD double __ptxc_ldexp(double, int);
__PTXC_AMD float __ptxc_frexp_mantf(float);
__PTXC_AMD double __ptxc_frexp_mant(double);
__PTXC_AMD int __ptxc_frexp_expf(float);
__PTXC_AMD int __ptxc_frexp_exp(double);
__PTXC_AMD double __ptxc_rcp_seed(double);
__PTXC_AMD double __ptxc_rsqrt_seed(double);

__PTXC_MATH float __ptxc_scale(float x, int exponent) { return __ptxc_ldexpf(x, exponent); }
__PTXC_MATH double __ptxc_scale(double x, int exponent) { return __ptxc_ldexp(x, exponent); }
__PTXC_MATH float __ptxc_fraction(float x) { return __ptxc_frexp_mantf(x); }
__PTXC_MATH double __ptxc_fraction(double x) { return __ptxc_frexp_mant(x); }
__PTXC_MATH int __ptxc_exponent(float x) { return __ptxc_frexp_expf(x); }
__PTXC_MATH int __ptxc_exponent(double x) { return __ptxc_frexp_exp(x); }
__PTXC_MATH double __ptxc_reciprocal_estimate(double x) { return __ptxc_rcp_seed(x); }
__PTXC_MATH double __ptxc_rsqrt_estimate(double x) { return __ptxc_rsqrt_seed(x); }

#define __PTXC_OPERATION1(name, type, kind, opcode)                                                                    \
    __PTXC_MATH type name(type a) {                                                                                    \
        type result;                                                                                                   \
        asm(opcode " %0, %1;" : "=" kind(result) : kind(a));                                                           \
        return result;                                                                                                 \
    }
#define __PTXC_OPERATION2(name, type, kind, opcode)                                                                    \
    __PTXC_MATH type name(type a, type b) {                                                                            \
        type result;                                                                                                   \
        asm(opcode " %0, %1, %2;" : "=" kind(result) : kind(a), kind(b));                                              \
        return result;                                                                                                 \
    }
#define __PTXC_OPERATION3(name, type, kind, opcode)                                                                    \
    __PTXC_MATH type name(type a, type b, type c) {                                                                    \
        type result;                                                                                                   \
        asm(opcode " %0, %1, %2, %3;" : "=" kind(result) : kind(a), kind(b), kind(c));                                 \
        return result;                                                                                                 \
    }
#define __PTXC_BOTH(define, name, opcode)                                                                              \
    define(name, float, "f", opcode __PTXC_FTZ ".f32") define(name, double, "d", opcode ".f64")
#define __PTXC_ROUNDING(name, opcode)                                                                                  \
    __PTXC_OPERATION1(name, float, "f", opcode __PTXC_FTZ ".f32.f32")                                                  \
    __PTXC_OPERATION1(name, double, "d", opcode ".f64.f64")

__PTXC_BOTH(__PTXC_OPERATION1, __ptxc_fabs, "abs")
__PTXC_BOTH(__PTXC_OPERATION1, __ptxc_sqrt, "sqrt.rn")
__PTXC_BOTH(__PTXC_OPERATION1, __ptxc_rsqrt, "rsqrt.approx")
__PTXC_BOTH(__PTXC_OPERATION2, __ptxc_add, "add.rn")
__PTXC_BOTH(__PTXC_OPERATION2, __ptxc_mul, "mul.rn")
__PTXC_BOTH(__PTXC_OPERATION2, __ptxc_div, "div.rn")
__PTXC_BOTH(__PTXC_OPERATION2, __ptxc_fmin, "min")
__PTXC_BOTH(__PTXC_OPERATION2, __ptxc_fmax, "max")
__PTXC_BOTH(__PTXC_OPERATION3, __ptxc_fma, "fma.rn")
__PTXC_ROUNDING(__ptxc_rint, "cvt.rni")
__PTXC_ROUNDING(__ptxc_trunc, "cvt.rzi")
__PTXC_ROUNDING(__ptxc_floor, "cvt.rmi")
__PTXC_ROUNDING(__ptxc_ceil, "cvt.rpi")

// The sign of the first operand on the magnitude of the second.
__PTXC_OPERATION2(__ptxc_give_sign, float, "f", "copysign.f32")
__PTXC_OPERATION2(__ptxc_give_sign, double, "d", "copysign.f64")

__PTXC_OPERATION1(__ptxc_reciprocal_estimate, float, "f", "rcp.approx.ftz.f32")
__PTXC_OPERATION1(__ptxc_rsqrt_estimate, float, "f", "rsqrt.approx.ftz.f32")
__PTXC_OPERATION1(__ptxc_sqrt_estimate, float, "f", "sqrt.approx.ftz.f32")
__PTXC_OPERATION1(__ptxc_exp2_estimate, float, "f", "ex2.approx.ftz.f32")
__PTXC_OPERATION1(__ptxc_log2_estimate, float, "f", "lg2.approx.ftz.f32")

// These keep subnormals, except under --use-fast-math.
__PTXC_OPERATION1(__ptxc_exp2, float, "f", "ex2.approx" __PTXC_FTZ ".f32")
__PTXC_OPERATION1(__ptxc_log2, float, "f", "lg2.approx" __PTXC_FTZ ".f32")
__PTXC_OPERATION1(__ptxc_fast_sin, float, "f", "sin.approx" __PTXC_FTZ ".f32")
__PTXC_OPERATION1(__ptxc_fast_cos, float, "f", "cos.approx" __PTXC_FTZ ".f32")
__PTXC_OPERATION2(__ptxc_fast_div, float, "f", "div.approx" __PTXC_FTZ ".f32")

#undef __PTXC_ROUNDING
#undef __PTXC_BOTH
#undef __PTXC_OPERATION3
#undef __PTXC_OPERATION2
#undef __PTXC_OPERATION1
