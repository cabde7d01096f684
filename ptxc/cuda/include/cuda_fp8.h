// The 8-bit float formats E4M3 and E5M2, and the scale factors E8M0, singly and in twos and fours.
#pragma once

#include "ptxc/full_cxx.h"

#ifndef __PTXC_BUILTIN__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

#include "ptxc/tiny_floats.h"

#define __CUDA_FP8_TYPES_EXIST__

__PTXC_HD __nv_fp8_storage_t __ptxc_to_finite_fp8(float x, __nv_fp8_interpretation_t format) {
#ifdef __CUDA_ARCH__
    unsigned short pair;
    if (format == __NV_E4M3) asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
    else asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
    return (__nv_fp8_storage_t)pair;
#else
    if (x != x) return 0x7f;
    unsigned code = format == __NV_E4M3 ? __ptxc_encode_magnitude(x, 4, 3, __ptxc_rn) : __ptxc_encode_magnitude(x, 5, 2, __ptxc_rn);
    unsigned largest = format == __NV_E4M3 ? 0x7e : 0x7b;
    return (__nv_fp8_storage_t)((code < largest ? code : largest) | (__ptxc_bits_of(x) >> 24 & 0x80));
#endif
}

// Past the midpoint above the largest number, E4M3 has NaN and E5M2 infinity: the next code.
__PTXC_HD __nv_fp8_storage_t __ptxc_to_fp8(float x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
    bool overflows = format == __NV_E4M3 ? __builtin_fabsf(x) > 464.0f : __builtin_fabsf(x) >= 61440.0f;
    return (__nv_fp8_storage_t)(__ptxc_to_finite_fp8(x, format) + (saturation == __NV_NOSAT && overflows));
}

__PTXC_TINY_FROM_ALL(fp8, __nv_fp8, 8, __nv_saturation_t, __nv_fp8_interpretation_t)

__PTXC_HD __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t pair, __nv_fp8_interpretation_t format) {
#ifdef __CUDA_ARCH__
    unsigned word;
    if (format == __NV_E4M3) asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(word) : "h"(pair));
    else asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(word) : "h"(pair));
    return __builtin_bit_cast(__half2_raw, word);
#else
    auto value = [format](unsigned code) {
        if (format == __NV_E5M2) return __ptxc_decode16(code << 8, 10);
        return (code & 0x7f) == 0x7f ? __builtin_nanf("") : __ptxc_decode(code, 4, 3);
    };
    return __floats2half2_rn(value(pair & 0xffu), value(pair >> 8 & 0xffu));
#endif
}
__PTXC_HD __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8x2_to_halfraw2(x, format).x};
}

// E8M0 is a float's exponent field alone, in which 0 stands for 2^-127 and 255 for NaN. The sign is dropped.
__PTXC_HD __nv_fp8_storage_t __ptxc_to_e8m0(float x, __nv_saturation_t saturation, cudaRoundMode rounding) {
    unsigned bits = __ptxc_bits_of(x) & 0x7fffffff;
    if (bits > 0x7f800000) return 0xff;
    unsigned code = (rounding == cudaRoundPosInf && bits > 0x400000 ? bits + 0x7fffff : bits) >> 23;
    return (__nv_fp8_storage_t)(code - (code == 0xff && saturation == __NV_SATFINITE));
}

#define __PTXC_E8M0_FROM(...) __PTXC_TINY_FROM(__VA_ARGS__, e8m0, __nv_fp8, 8, __nv_saturation_t, cudaRoundMode)
__PTXC_E8M0_FROM(float, float, float2, float2)
__PTXC_E8M0_FROM(double, double, double2, double2)
__PTXC_E8M0_FROM(bfloat16raw, __nv_bfloat16_raw, bfloat162raw, __nv_bfloat162_raw)

__PTXC_HD __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
    return {(unsigned short)(x == 0 ? 0x0040 : x == 0xff ? 0x7fff : x << 7)};
}
__PTXC_HD __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t pair) {
    return {__nv_cvt_e8m0_to_bf16raw((__nv_fp8_storage_t)pair).x, __nv_cvt_e8m0_to_bf16raw((__nv_fp8_storage_t)(pair >> 8)).x};
}

__PTXC_TINY_CLASSES(__nv_fp8, e4m3, 8, __ptxc_to_finite_fp8(x, __NV_E4M3), __half2float(__nv_cvt_fp8_to_halfraw(code, __NV_E4M3)))
__PTXC_TINY_CLASSES(__nv_fp8, e5m2, 8, __ptxc_to_finite_fp8(x, __NV_E5M2), __half2float(__nv_cvt_fp8_to_halfraw(code, __NV_E5M2)))
__PTXC_TINY_CLASSES(__nv_fp8, e8m0, 8, __ptxc_to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf),
                    __bfloat162float(__nv_cvt_e8m0_to_bf16raw(code)))

#endif
#endif
