// Rounding to float formats of 16 bits and fewer, in plain C++: for the host, and for what PTX has no instruction.
#pragma once

#include <type_traits>

#include "macros.h"

enum __ptxc_rounding { __ptxc_rn, __ptxc_rz, __ptxc_rp, __ptxc_rm };  // in the order of cudaRoundMode

__PTXC_HD unsigned __ptxc_bits_of(float x) {
    unsigned bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}
__PTXC_HD float __ptxc_float_of(unsigned bits) {
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

// The number as a float, with the last bit set if anything was lost. Rounding that again gives what one rounding would.
__PTXC_HD float __ptxc_round_to_odd(float x) { return x; }
__PTXC_HD float __ptxc_round_to_odd(double x) {
    float nearest = (float)x;
    unsigned truncated = __ptxc_bits_of(nearest) - (__builtin_fabs((double)nearest) > __builtin_fabs(x));
    return __ptxc_float_of(truncated | ((double)nearest != x));
}
template <class Integer> __PTXC_HD float __ptxc_round_to_odd(Integer x) {
    bool negative = std::is_signed<Integer>::value && (long long)x < 0;
    unsigned long long magnitude = negative ? 0 - (unsigned long long)x : (unsigned long long)x;
    if (magnitude >> 53) magnitude = (magnitude & ~0x7ffull) | (magnitude & 0x7ff ? 0x800 : 0);
    return __ptxc_round_to_odd(negative ? -(double)magnitude : (double)magnitude);
}

__PTXC_HD bool __ptxc_rounds_away(float x, __ptxc_rounding rounding) {
    return rounding == (__ptxc_bits_of(x) >> 31 ? __ptxc_rm : __ptxc_rp);
}

// The code of |x|, which is no NaN. Past the format's range the codes go on counting.
__PTXC_HD unsigned __ptxc_encode_magnitude(float x, int exponent_bits, int fraction_bits, __ptxc_rounding rounding) {
    unsigned bits = __ptxc_bits_of(x) & 0x7fffffff;
    int exponent = bits >> 23 ? (int)(bits >> 23) : 1;
    unsigned significand = bits - ((unsigned)(exponent - 1) << 23);
    int binade = exponent - 129 + (1 << (exponent_bits - 1));  // 0 for the smallest normal numbers
    int shift = 23 - fraction_bits - (binade < 0 ? binade : 0);
    if (shift > 31) shift = 31;
    unsigned kept = significand >> shift, rest = significand - (kept << shift);
    bool up = rounding == __ptxc_rn ? rest + (kept & 1) > 1u << (shift - 1) : rest && __ptxc_rounds_away(x, rounding);
    return ((unsigned)(binade < 0 ? 0 : binade) << fraction_bits) + kept + up;
}

// The value of a finite number's code, in a format with a narrower range than float's.
__PTXC_HD float __ptxc_decode(unsigned code, int exponent_bits, int fraction_bits) {
    unsigned exponent = code >> fraction_bits & ((1u << exponent_bits) - 1), fraction = code & ((1u << fraction_bits) - 1);
    float significand = (float)(exponent ? fraction | 1u << fraction_bits : fraction);
    float unit = __ptxc_float_of(((exponent ? exponent : 1) + 128 - (1u << (exponent_bits - 1)) - (unsigned)fraction_bits) << 23);
    return code >> (exponent_bits + fraction_bits) & 1 ? -significand * unit : significand * unit;
}

// Half has 10 bits of fraction, and bfloat16 has 7.
__PTXC_HD unsigned short __ptxc_encode16(float x, int fraction_bits, __ptxc_rounding rounding) {
    unsigned magnitude = __ptxc_bits_of(x) & 0x7fffffff, infinity = 0x8000 - (1u << fraction_bits);
    if (magnitude > 0x7f800000) return 0x7fff;
    unsigned code = __ptxc_encode_magnitude(x, 15 - fraction_bits, fraction_bits, rounding);
    bool may_overflow = magnitude == 0x7f800000 || rounding == __ptxc_rn || __ptxc_rounds_away(x, rounding);
    if (code >= infinity) code = may_overflow ? infinity : infinity - 1;
    return (unsigned short)(code | (__ptxc_bits_of(x) >> 16 & 0x8000));
}
__PTXC_HD float __ptxc_decode16(unsigned code, int fraction_bits) {
    if (fraction_bits == 7) return __ptxc_float_of(code << 16);
    if ((code & 0x7c00) != 0x7c00) return __ptxc_decode(code, 5, 10);
    return __ptxc_float_of(code & 0x3ff ? 0x7fffffff : code << 16 | 0x7f800000);
}

// Truncates and saturates. A NaN gives what it does on NVIDIA's GPUs.
template <class Integer> __PTXC_HD_METHOD Integer __ptxc_saturated(float x) {
    const int bits = 8 * sizeof(Integer), digits = bits - std::is_signed<Integer>::value;
    const Integer largest = (Integer)(~0ull >> (64 - digits)), smallest = (Integer)~largest;
    if (x != x) return (Integer)(bits == 64 ? 1ull << 63 : 0);
    return x >= (float)largest ? largest : x <= (float)smallest ? smallest : (Integer)x;
}
template <> __PTXC_HD_METHOD bool __ptxc_saturated<bool>(float x) { return (__ptxc_bits_of(x) & 0x7fffffff) != 0; }
