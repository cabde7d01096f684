// The 4-bit float format E2M1, singly and in twos and fours. Two elements share a byte.
#pragma once

#include "cuda_fp6.h"

#ifndef __PTXC_BUILTIN__

typedef __nv_fp8_storage_t __nv_fp4_storage_t;
typedef __nv_fp8_storage_t __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus

#define __CUDA_FP4_TYPES_EXIST__

__PTXC_HD __nv_fp4_storage_t __ptxc_to_fp4(float x, __nv_fp4_interpretation_t, cudaRoundMode rounding) {
    return __ptxc_encode_finite(x, 2, 1, rounding);
}

__PTXC_TINY_FROM_ALL(fp4, __nv_fp4, 4, __nv_fp4_interpretation_t, cudaRoundMode)

__PTXC_HD __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x, __nv_fp4_interpretation_t) {
    return __float2half(__ptxc_decode(x, 2, 1));
}
__PTXC_HD __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t pair, __nv_fp4_interpretation_t) {
    return __floats2half2_rn(__ptxc_decode(pair, 2, 1), __ptxc_decode(pair >> 4 & 0xfu, 2, 1));
}

__PTXC_TINY_CLASSES(__nv_fp4, e2m1, 4, __ptxc_to_fp4(x, __NV_E2M1, cudaRoundNearest), __ptxc_decode(code, 2, 1))

#endif
#endif
