// Part of half.h: multiply-adds and math functions, which only device code has.

#define __PTXC_HALF_FMA(suffix, instruction) \
    __PTXC_INLINE __PTXC_SMALL __hfma##suffix(__PTXC_SMALL x, __PTXC_SMALL y, __PTXC_SMALL z) { \
        unsigned short bits; \
        asm(instruction __PTXC_TYPE " %0, %1, %2, %3;" : "=h"(bits) : "h"(x.__x), "h"(y.__x), "h"(z.__x)); \
        return __PTXC_FROM_BITS(bits); \
    } \
    __PTXC_INLINE __PTXC_SMALL2 __hfma2##suffix(__PTXC_SMALL2 x, __PTXC_SMALL2 y, __PTXC_SMALL2 z) { \
        unsigned word; \
        asm(instruction __PTXC_TYPE "x2 %0, %1, %2, %3;" \
            : "=r"(word) : "r"(__ptxc_word(x)), "r"(__ptxc_word(y)), "r"(__ptxc_word(z))); \
        return __PTXC_FROM_WORD(word); \
    }

__PTXC_HALF_FMA(, "fma.rn")
__PTXC_HALF_FMA(_relu, "fma.rn.relu")

__PTXC_INLINE __PTXC_SMALL __hfma_sat(__PTXC_SMALL x, __PTXC_SMALL y, __PTXC_SMALL z) { return __ptxc_saturate(__hfma(x, y, z)); }
__PTXC_INLINE __PTXC_SMALL2 __hfma2_sat(__PTXC_SMALL2 x, __PTXC_SMALL2 y, __PTXC_SMALL2 z) {
    return __ptxc_saturate(__hfma2(x, y, z));
}

// x * y + z, with each pair a complex number.
__PTXC_INLINE __PTXC_SMALL2 __hcmadd(__PTXC_SMALL2 x, __PTXC_SMALL2 y, __PTXC_SMALL2 z) {
    return __PTXC_PAIR(__hfma(__hneg(x.y), y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y)));
}

#define __PTXC_HALF_MATH(name, in_float) \
    __PTXC_INLINE __PTXC_SMALL h##name(__PTXC_SMALL x) { return __PTXC_FROM_FLOAT(in_float(__PTXC_TO_FLOAT(x))); } \
    __PTXC_INLINE __PTXC_SMALL2 h2##name(__PTXC_SMALL2 x) { return __PTXC_PAIR(h##name(x.x), h##name(x.y)); }

__PTXC_HALF_MATH(ceil, ceilf)
__PTXC_HALF_MATH(floor, floorf)
__PTXC_HALF_MATH(rint, rintf)
__PTXC_HALF_MATH(trunc, truncf)
__PTXC_HALF_MATH(rcp, __frcp_rn)
__PTXC_HALF_MATH(sqrt, sqrtf)
__PTXC_HALF_MATH(rsqrt, rsqrtf)
__PTXC_HALF_MATH(exp, expf)
__PTXC_HALF_MATH(exp2, exp2f)
__PTXC_HALF_MATH(exp10, exp10f)
__PTXC_HALF_MATH(log, logf)
__PTXC_HALF_MATH(log2, log2f)
__PTXC_HALF_MATH(log10, log10f)
__PTXC_HALF_MATH(sin, sinf)
__PTXC_HALF_MATH(cos, cosf)
__PTXC_HALF_MATH(tanh, tanhf)
__PTXC_HALF_MATH(tanh_approx, tanhf)
