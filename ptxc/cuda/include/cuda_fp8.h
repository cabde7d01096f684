// The 8-bit float formats E4M3 and E5M2, singly and in twos and fours. They only convert: there is no arithmetic.
#pragma once

#include "ptxc/full_cxx.h"

#ifndef __PTXC_BUILTIN__

#include "cuda_bf16.h"

#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#define __PTXC_FP8_MANNER __nv_saturation_t saturation, __nv_fp8_interpretation_t format

__PTXC_HD __nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, __PTXC_FP8_MANNER) {
    unsigned short pair;
    if (format == __NV_E4M3) asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
    else asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
    // PTX always saturates. Past the midpoint above the largest number, E4M3 has NaN and E5M2 infinity: the next code.
    bool overflows = format == __NV_E4M3 ? fabsf(x) > 464.0f : fabsf(x) >= 61440.0f;
    return (__nv_fp8_storage_t)(pair + (saturation == __NV_NOSAT && overflows));
}

// Rounding to odd first keeps the second rounding right.
__PTXC_HD __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __PTXC_FP8_MANNER) {
    float truncated = __double2float_rz(x);
    return __nv_cvt_float_to_fp8(__uint_as_float(__float_as_uint(truncated) | (truncated != x)), saturation, format);
}
__PTXC_HD __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw x, __PTXC_FP8_MANNER) {
    return __nv_cvt_float_to_fp8(__half2float(x), saturation, format);
}
__PTXC_HD __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw x, __PTXC_FP8_MANNER) {
    return __nv_cvt_float_to_fp8(__bfloat162float(x), saturation, format);
}

#define __PTXC_FP8_PAIR(name, Pair, single) \
    __PTXC_HD __nv_fp8x2_storage_t __nv_cvt_##name##_to_fp8x2(Pair x, __PTXC_FP8_MANNER) { \
        return __nv_cvt_##single##_to_fp8({x.x}, saturation, format) | __nv_cvt_##single##_to_fp8({x.y}, saturation, format) << 8; \
    }

__PTXC_FP8_PAIR(float2, float2, float)
__PTXC_FP8_PAIR(double2, double2, double)
__PTXC_FP8_PAIR(halfraw2, __half2_raw, halfraw)
__PTXC_FP8_PAIR(bfloat16raw2, __nv_bfloat162_raw, bfloat16raw)

__PTXC_HD __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t pair, __nv_fp8_interpretation_t format) {
    unsigned word;
    if (format == __NV_E4M3) asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(word) : "h"(pair));
    else asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(word) : "h"(pair));
    return __builtin_bit_cast(__half2_raw, word);
}
__PTXC_HD __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8x2_to_halfraw2(x, format).x};
}

#define __PTXC_FP8_CLASSES(Single, Pair, Four, format) \
    struct Single { \
        __nv_fp8_storage_t __x; \
        Single() = default; \
        __PTXC_HD_METHOD explicit Single(double x) : __x(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, format)) {} \
        __PTXC_HD_METHOD explicit Single(float x) : __x(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, format)) {} \
        __PTXC_HD_METHOD explicit Single(__half x) : Single(__half2float(x)) {} \
        __PTXC_HD_METHOD explicit Single(__nv_bfloat16 x) : Single(__bfloat162float(x)) {} \
        template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type> \
        __PTXC_HD_METHOD explicit Single(Integer x) : Single((float)x) {} \
        __PTXC_HD_METHOD explicit operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, format); } \
        __PTXC_HD_METHOD explicit operator float() const { return __half2float(operator __half()); } \
        __PTXC_HD_METHOD explicit operator double() const { return operator float(); } \
        __PTXC_HD_METHOD explicit operator __nv_bfloat16() const { return __float2bfloat16(operator float()); } \
        template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type> \
        __PTXC_HD_METHOD explicit operator Integer() const { return (Integer) operator __half(); } \
    }; \
    struct Pair { \
        __nv_fp8x2_storage_t __x; \
        Pair() = default; \
        __PTXC_HD_METHOD explicit Pair(double2 x) : __x(__nv_cvt_double2_to_fp8x2(x, __NV_SATFINITE, format)) {} \
        __PTXC_HD_METHOD explicit Pair(float2 x) : __x(__nv_cvt_float2_to_fp8x2(x, __NV_SATFINITE, format)) {} \
        __PTXC_HD_METHOD explicit Pair(__half2 x) : Pair(__half22float2(x)) {} \
        __PTXC_HD_METHOD explicit Pair(__nv_bfloat162 x) : Pair(__bfloat1622float2(x)) {} \
        __PTXC_HD_METHOD explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); } \
        __PTXC_HD_METHOD explicit operator float2() const { return __half22float2(operator __half2()); } \
    }; \
    struct Four { \
        __nv_fp8x4_storage_t __x; \
        Four() = default; \
        template <class Two> __PTXC_HD_METHOD Four(Two low, Two high) : __x(Pair(low).__x | (unsigned)Pair(high).__x << 16) {} \
        __PTXC_HD_METHOD explicit Four(float4 x) : Four(make_float2(x.x, x.y), make_float2(x.z, x.w)) {} \
        __PTXC_HD_METHOD explicit Four(double4 x) : Four(make_double2(x.x, x.y), make_double2(x.z, x.w)) {} \
        __PTXC_HD_METHOD explicit operator float4() const { \
            float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, format)); \
            float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, format)); \
            return make_float4(low.x, low.y, high.x, high.y); \
        } \
    };

__PTXC_FP8_CLASSES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__PTXC_FP8_CLASSES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

#endif
