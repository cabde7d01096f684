// What the float formats of 8, 6 and 4 bits share. They only convert: there is no arithmetic.
#pragma once

#include "../cuda_bf16.h"
#include "../driver_types.h"
#include "narrow_floats.h"

__PTXC_HD float __ptxc_round_to_odd(__half_raw x) { return __half2float(x); }
__PTXC_HD float __ptxc_round_to_odd(__nv_bfloat16_raw x) { return __bfloat162float(x); }

// For the formats with neither infinities nor NaN. A NaN becomes the largest positive number.
__PTXC_HD unsigned char __ptxc_encode_finite(float x, int exponent_bits, int fraction_bits, cudaRoundMode rounding) {
    unsigned sign = 1u << (exponent_bits + fraction_bits);
    if (x != x) return (unsigned char)(sign - 1);
    unsigned code = __ptxc_encode_magnitude(x, exponent_bits, fraction_bits, (__ptxc_rounding)rounding);
    return (unsigned char)((code < sign ? code : sign - 1) | (__ptxc_bits_of(x) >> 31 ? sign : 0));
}

// The conversions of one type and of its pairs, from `__ptxc_to_NAME` of a float. That takes a `First` and a `Second`,
// which say how. Elements are `width` bits apart.
#define __PTXC_TINY_FROM(single, Single, pair, Pair, name, storage, width, First, Second) \
    __PTXC_HD storage##_storage_t __nv_cvt_##single##_to_##name(Single x, First first, Second second) { \
        return __ptxc_to_##name(__ptxc_round_to_odd(x), first, second); \
    } \
    __PTXC_HD storage##x2_storage_t __nv_cvt_##pair##_to_##name##x2(Pair x, First first, Second second) { \
        return (storage##x2_storage_t)(__nv_cvt_##single##_to_##name(Single{x.x}, first, second) | \
                                       __nv_cvt_##single##_to_##name(Single{x.y}, first, second) << width); \
    }
#define __PTXC_TINY_FROM_ALL(...) \
    __PTXC_TINY_FROM(float, float, float2, float2, __VA_ARGS__) \
    __PTXC_TINY_FROM(double, double, double2, double2, __VA_ARGS__) \
    __PTXC_TINY_FROM(halfraw, __half_raw, halfraw2, __half2_raw, __VA_ARGS__) \
    __PTXC_TINY_FROM(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw, __VA_ARGS__)

#define __PTXC_IF_INTEGER template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type>

// The classes of one, two and four elements. `encode` is an expression of the float `x`, and `decode` one of `code`.
#define __PTXC_TINY_CLASSES(family, format, width, encode, decode) \
    struct family##_##format { \
        family##_storage_t __x; \
        family##_##format() = default; \
        __PTXC_HD_METHOD explicit family##_##format(float x) : __x(encode) {} \
        __PTXC_HD_METHOD explicit family##_##format(double x) : family##_##format(__ptxc_round_to_odd(x)) {} \
        __PTXC_HD_METHOD explicit family##_##format(__half x) : family##_##format(__half2float(x)) {} \
        __PTXC_HD_METHOD explicit family##_##format(__nv_bfloat16 x) : family##_##format(__bfloat162float(x)) {} \
        __PTXC_IF_INTEGER __PTXC_HD_METHOD explicit family##_##format(Integer x) : family##_##format(__ptxc_round_to_odd(x)) {} \
        __PTXC_HD_METHOD explicit operator float() const { return __decode(__x); } \
        __PTXC_HD_METHOD explicit operator double() const { return __decode(__x); } \
        __PTXC_HD_METHOD explicit operator __half() const { return __float2half(__decode(__x)); } \
        __PTXC_HD_METHOD explicit operator __nv_bfloat16() const { return __float2bfloat16(__decode(__x)); } \
        __PTXC_IF_INTEGER __PTXC_HD_METHOD explicit operator Integer() const { return __ptxc_saturated<Integer>(__decode(__x)); } \
        __PTXC_HD float __decode(unsigned elements, int index = 0) { \
            family##_storage_t code = (family##_storage_t)(elements >> width * index); \
            return decode; \
        } \
    }; \
    __PTXC_TINY_VECTORS(family##_##format, family##x2_##format, family##x4_##format, family##x2_storage_t, family##x4_storage_t, width)

#define __PTXC_TINY_VECTORS(One, Two, Four, Storage2, Storage4, width) \
    struct Two { \
        Storage2 __x; \
        Two() = default; \
        __PTXC_HD_METHOD explicit Two(float2 x) : __x((Storage2)(One(x.x).__x | One(x.y).__x << width)) {} \
        __PTXC_HD_METHOD explicit Two(double2 x) : __x((Storage2)(One(x.x).__x | One(x.y).__x << width)) {} \
        __PTXC_HD_METHOD explicit Two(__half2 x) : Two(__half22float2(x)) {} \
        __PTXC_HD_METHOD explicit Two(__nv_bfloat162 x) : Two(__bfloat1622float2(x)) {} \
        __PTXC_HD_METHOD explicit operator float2() const { return make_float2(One::__decode(__x, 0), One::__decode(__x, 1)); } \
        __PTXC_HD_METHOD explicit operator __half2() const { return __float22half2_rn(operator float2()); } \
        __PTXC_HD_METHOD explicit operator __nv_bfloat162() const { return __float22bfloat162_rn(operator float2()); } \
    }; \
    struct Four { \
        Storage4 __x; \
        Four() = default; \
        __PTXC_HD_METHOD explicit Four(__half2 low, __half2 high) : Four(Two(low), Two(high)) {} \
        __PTXC_HD_METHOD explicit Four(__nv_bfloat162 low, __nv_bfloat162 high) : Four(Two(low), Two(high)) {} \
        __PTXC_HD_METHOD explicit Four(float4 x) : Four(Two(make_float2(x.x, x.y)), Two(make_float2(x.z, x.w))) {} \
        __PTXC_HD_METHOD explicit Four(double4 x) : Four(Two(make_double2(x.x, x.y)), Two(make_double2(x.z, x.w))) {} \
        __PTXC_HD_METHOD explicit operator float4() const { \
            return make_float4(One::__decode(__x, 0), One::__decode(__x, 1), One::__decode(__x, 2), One::__decode(__x, 3)); \
        } \
\
      private: \
        __PTXC_HD_METHOD Four(Two low, Two high) : __x((Storage4)(low.__x | (unsigned)high.__x << 2 * width)) {} \
    };
