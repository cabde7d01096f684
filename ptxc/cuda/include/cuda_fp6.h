// The 6-bit float formats E2M3 and E3M2, singly and in twos and fours. Each element has a byte.
#pragma once

#include "cuda_fp8.h"

#ifndef __PTXC_BUILTIN__

typedef __nv_fp8_storage_t __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus

#define __CUDA_FP6_TYPES_EXIST__

__PTXC_HD __nv_fp6_storage_t __ptxc_to_fp6(float x, __nv_fp6_interpretation_t format, cudaRoundMode rounding) {
    return format == __NV_E2M3 ? __ptxc_encode_finite(x, 2, 3, rounding) : __ptxc_encode_finite(x, 3, 2, rounding);
}

__PTXC_TINY_FROM_ALL(fp6, __nv_fp6, 8, __nv_fp6_interpretation_t, cudaRoundMode)

__PTXC_HD __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t x, __nv_fp6_interpretation_t format) {
    return __float2half(format == __NV_E2M3 ? __ptxc_decode(x, 2, 3) : __ptxc_decode(x, 3, 2));
}
__PTXC_HD __half2_raw __nv_cvt_fp6x2_to_halfraw2(__nv_fp6x2_storage_t pair, __nv_fp6_interpretation_t format) {
    return {__nv_cvt_fp6_to_halfraw(pair & 0x3f, format).x, __nv_cvt_fp6_to_halfraw(pair >> 8 & 0x3f, format).x};
}

__PTXC_TINY_CLASSES(__nv_fp6, e2m3, 8, __ptxc_to_fp6(x, __NV_E2M3, cudaRoundNearest), __ptxc_decode(code, 2, 3))
__PTXC_TINY_CLASSES(__nv_fp6, e3m2, 8, __ptxc_to_fp6(x, __NV_E3M2, cudaRoundNearest), __ptxc_decode(code, 3, 2))

#endif
#endif
