// CUDA's fast, approximate float functions.
#pragma once

__PTXC_MATH float __expf(float x) { return __ptxc_exp2(__ptxc_mul(x, __PTXC_LOG2_E_F)); }
__PTXC_MATH float __exp10f(float x) { return __ptxc_exp2(__ptxc_mul(x, __PTXC_LOG2_10_F)); }
__PTXC_MATH float __logf(float x) { return __ptxc_mul(__ptxc_log2(x), __PTXC_LN2_F); }
__PTXC_MATH float __log2f(float x) { return __ptxc_log2(x); }
__PTXC_MATH float __log10f(float x) { return __ptxc_mul(__ptxc_log2(x), __PTXC_LOG10_2_F + __PTXC_LOG10_2_LOW_F); }
__PTXC_MATH float __powf(float x, float y) { return __ptxc_exp2(__ptxc_mul(y, __ptxc_log2(x))); }
__PTXC_MATH float __fdividef(float x, float y) { return __ptxc_fast_div(x, y); }
__PTXC_MATH float __sinf(float x) { return __ptxc_fast_sin(x); }
__PTXC_MATH float __cosf(float x) { return __ptxc_fast_cos(x); }
__PTXC_MATH float __tanf(float x) { return __ptxc_mul(__sinf(x), __ptxc_reciprocal_estimate(__cosf(x))); }
__PTXC_MATH void __sincosf(float x, float *sine, float *cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

// AMD has no instruction for it, and 11 good bits near zero need the polynomial as well.
__PTXC_MATH float __tanhf(float x) { return __ptxc_tanh(x); }
