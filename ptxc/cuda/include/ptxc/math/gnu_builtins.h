// GCC's `__builtin_` spellings of the math functions, for the device. They are the library's own functions.
#pragma once

#define __PTXC_GNU(signature, name) signature(float, __builtin_##name##f, name##f) signature(double, __builtin_##name, name)

#ifdef __PTXC_BUILTIN__

__PTXC_GNU(__PTXC_UNARY, ceil) __PTXC_GNU(__PTXC_UNARY, fabs) __PTXC_GNU(__PTXC_UNARY, floor)
__PTXC_GNU(__PTXC_UNARY, nearbyint) __PTXC_GNU(__PTXC_UNARY, rint) __PTXC_GNU(__PTXC_UNARY, round)
__PTXC_GNU(__PTXC_UNARY, sqrt) __PTXC_GNU(__PTXC_UNARY, trunc) __PTXC_GNU(__PTXC_BINARY, copysign)
__PTXC_GNU(__PTXC_BINARY, fmax) __PTXC_GNU(__PTXC_BINARY, fmin) __PTXC_GNU(__PTXC_TERNARY, fma)

#define __PTXC_GNU_TEST(name) template <class _Number> __PTXC_MATH int __builtin_##name(_Number x) { return __ptxc_##name(x); }
__PTXC_GNU_TEST(isnan) __PTXC_GNU_TEST(isinf) __PTXC_GNU_TEST(isfinite) __PTXC_GNU_TEST(signbit)

#define __PTXC_GNU_CONSTANT(name, value, ...) \
    __PTXC_MATH constexpr float __builtin_##name##f(__VA_ARGS__) { return value; } \
    __PTXC_MATH constexpr double __builtin_##name(__VA_ARGS__) { return value; }
__PTXC_GNU_CONSTANT(inf, 1.0f / 0.0f) __PTXC_GNU_CONSTANT(huge_val, 1.0f / 0.0f)
__PTXC_MATH float __builtin_nanf(const char *tag) { return nanf(tag); }
__PTXC_MATH double __builtin_nan(const char *tag) { return nan(tag); }

#else

// clang knows these names, and they cannot be declared again. For the device LLVM lacks the functions, or has them
// wrong: it computes fmod as x - trunc(x / y) * y. Host code of this pass is never run, but may name them.
#pragma push_macro("__PTXC_MATH")
#undef __PTXC_MATH
#define __PTXC_MATH __PTXC_HD
#define __builtin_acos __ptxc_builtin_acos
#define __builtin_acosf __ptxc_builtin_acosf
#define __builtin_acosh __ptxc_builtin_acosh
#define __builtin_acoshf __ptxc_builtin_acoshf
#define __builtin_asin __ptxc_builtin_asin
#define __builtin_asinf __ptxc_builtin_asinf
#define __builtin_asinh __ptxc_builtin_asinh
#define __builtin_asinhf __ptxc_builtin_asinhf
#define __builtin_atan __ptxc_builtin_atan
#define __builtin_atan2 __ptxc_builtin_atan2
#define __builtin_atan2f __ptxc_builtin_atan2f
#define __builtin_atanf __ptxc_builtin_atanf
#define __builtin_atanh __ptxc_builtin_atanh
#define __builtin_atanhf __ptxc_builtin_atanhf
#define __builtin_cbrt __ptxc_builtin_cbrt
#define __builtin_cbrtf __ptxc_builtin_cbrtf
#define __builtin_cos __ptxc_builtin_cos
#define __builtin_cosf __ptxc_builtin_cosf
#define __builtin_cosh __ptxc_builtin_cosh
#define __builtin_coshf __ptxc_builtin_coshf
#define __builtin_erf __ptxc_builtin_erf
#define __builtin_erfc __ptxc_builtin_erfc
#define __builtin_erfcf __ptxc_builtin_erfcf
#define __builtin_erff __ptxc_builtin_erff
#define __builtin_exp __ptxc_builtin_exp
#define __builtin_exp10 __ptxc_builtin_exp10
#define __builtin_exp10f __ptxc_builtin_exp10f
#define __builtin_exp2 __ptxc_builtin_exp2
#define __builtin_exp2f __ptxc_builtin_exp2f
#define __builtin_expf __ptxc_builtin_expf
#define __builtin_expm1 __ptxc_builtin_expm1
#define __builtin_expm1f __ptxc_builtin_expm1f
#define __builtin_fdim __ptxc_builtin_fdim
#define __builtin_fdimf __ptxc_builtin_fdimf
#define __builtin_fmod __ptxc_builtin_fmod
#define __builtin_fmodf __ptxc_builtin_fmodf
#define __builtin_frexp __ptxc_builtin_frexp
#define __builtin_frexpf __ptxc_builtin_frexpf
#define __builtin_hypot __ptxc_builtin_hypot
#define __builtin_hypotf __ptxc_builtin_hypotf
#define __builtin_ilogb __ptxc_builtin_ilogb
#define __builtin_ilogbf __ptxc_builtin_ilogbf
#define __builtin_ldexp __ptxc_builtin_ldexp
#define __builtin_ldexpf __ptxc_builtin_ldexpf
#define __builtin_lgamma __ptxc_builtin_lgamma
#define __builtin_lgammaf __ptxc_builtin_lgammaf
#define __builtin_llrint __ptxc_builtin_llrint
#define __builtin_llrintf __ptxc_builtin_llrintf
#define __builtin_llround __ptxc_builtin_llround
#define __builtin_llroundf __ptxc_builtin_llroundf
#define __builtin_log __ptxc_builtin_log
#define __builtin_log10 __ptxc_builtin_log10
#define __builtin_log10f __ptxc_builtin_log10f
#define __builtin_log1p __ptxc_builtin_log1p
#define __builtin_log1pf __ptxc_builtin_log1pf
#define __builtin_log2 __ptxc_builtin_log2
#define __builtin_log2f __ptxc_builtin_log2f
#define __builtin_logb __ptxc_builtin_logb
#define __builtin_logbf __ptxc_builtin_logbf
#define __builtin_logf __ptxc_builtin_logf
#define __builtin_lrint __ptxc_builtin_lrint
#define __builtin_lrintf __ptxc_builtin_lrintf
#define __builtin_lround __ptxc_builtin_lround
#define __builtin_lroundf __ptxc_builtin_lroundf
#define __builtin_modf __ptxc_builtin_modf
#define __builtin_modff __ptxc_builtin_modff
#define __builtin_nextafter __ptxc_builtin_nextafter
#define __builtin_nextafterf __ptxc_builtin_nextafterf
#define __builtin_pow __ptxc_builtin_pow
#define __builtin_powf __ptxc_builtin_powf
#define __builtin_powi __ptxc_builtin_powi
#define __builtin_powif __ptxc_builtin_powif
#define __builtin_remainder __ptxc_builtin_remainder
#define __builtin_remainderf __ptxc_builtin_remainderf
#define __builtin_remquo __ptxc_builtin_remquo
#define __builtin_remquof __ptxc_builtin_remquof
#define __builtin_scalbln __ptxc_builtin_scalbln
#define __builtin_scalblnf __ptxc_builtin_scalblnf
#define __builtin_scalbn __ptxc_builtin_scalbn
#define __builtin_scalbnf __ptxc_builtin_scalbnf
#define __builtin_sin __ptxc_builtin_sin
#define __builtin_sincos __ptxc_builtin_sincos
#define __builtin_sincosf __ptxc_builtin_sincosf
#define __builtin_sinf __ptxc_builtin_sinf
#define __builtin_sinh __ptxc_builtin_sinh
#define __builtin_sinhf __ptxc_builtin_sinhf
#define __builtin_tan __ptxc_builtin_tan
#define __builtin_tanf __ptxc_builtin_tanf
#define __builtin_tanh __ptxc_builtin_tanh
#define __builtin_tanhf __ptxc_builtin_tanhf
#define __builtin_tgamma __ptxc_builtin_tgamma
#define __builtin_tgammaf __ptxc_builtin_tgammaf

#endif

__PTXC_GNU(__PTXC_UNARY, acos) __PTXC_GNU(__PTXC_UNARY, acosh) __PTXC_GNU(__PTXC_UNARY, asin)
__PTXC_GNU(__PTXC_UNARY, asinh) __PTXC_GNU(__PTXC_UNARY, atan) __PTXC_GNU(__PTXC_UNARY, atanh)
__PTXC_GNU(__PTXC_UNARY, cbrt) __PTXC_GNU(__PTXC_UNARY, cos) __PTXC_GNU(__PTXC_UNARY, cosh)
__PTXC_GNU(__PTXC_UNARY, erf) __PTXC_GNU(__PTXC_UNARY, erfc) __PTXC_GNU(__PTXC_UNARY, exp)
__PTXC_GNU(__PTXC_UNARY, exp10) __PTXC_GNU(__PTXC_UNARY, exp2) __PTXC_GNU(__PTXC_UNARY, expm1)
__PTXC_GNU(__PTXC_UNARY, lgamma) __PTXC_GNU(__PTXC_UNARY, log) __PTXC_GNU(__PTXC_UNARY, log10)
__PTXC_GNU(__PTXC_UNARY, log1p) __PTXC_GNU(__PTXC_UNARY, log2) __PTXC_GNU(__PTXC_UNARY, logb)
__PTXC_GNU(__PTXC_UNARY, sin) __PTXC_GNU(__PTXC_UNARY, sinh) __PTXC_GNU(__PTXC_UNARY, tan)
__PTXC_GNU(__PTXC_UNARY, tanh) __PTXC_GNU(__PTXC_UNARY, tgamma) __PTXC_GNU(__PTXC_BINARY, atan2)
__PTXC_GNU(__PTXC_BINARY, fdim) __PTXC_GNU(__PTXC_BINARY, fmod) __PTXC_GNU(__PTXC_BINARY, hypot)
__PTXC_GNU(__PTXC_BINARY, nextafter) __PTXC_GNU(__PTXC_BINARY, pow) __PTXC_GNU(__PTXC_BINARY, remainder)
__PTXC_GNU(__PTXC_BY_INT, ldexp) __PTXC_GNU(__PTXC_BY_INT, scalbn) __PTXC_GNU(__PTXC_BY_LONG, scalbln)
__PTXC_GNU(__PTXC_TO_INT, ilogb) __PTXC_GNU(__PTXC_TO_LONG, lrint) __PTXC_GNU(__PTXC_TO_LONG, lround)
__PTXC_GNU(__PTXC_TO_LONG_LONG, llrint) __PTXC_GNU(__PTXC_TO_LONG_LONG, llround) __PTXC_GNU(__PTXC_FREXP, frexp)
__PTXC_GNU(__PTXC_MODF, modf) __PTXC_GNU(__PTXC_REMQUO, remquo) __PTXC_GNU(__PTXC_SINCOS, sincos)

// By squaring, as GCC does.
#define __PTXC_POWI(Real, name) \
    __PTXC_MATH Real name(Real x, int n) { \
        Real power = 1; \
        for (unsigned rest = n < 0 ? 0 - (unsigned)n : n; rest; rest >>= 1, x *= x) \
            if (rest & 1) power *= x; \
        return n < 0 ? 1 / power : power; \
    }
__PTXC_POWI(float, __builtin_powif) __PTXC_POWI(double, __builtin_powi)

#ifndef __PTXC_BUILTIN__
#pragma pop_macro("__PTXC_MATH")
#endif
