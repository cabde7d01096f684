// Building blocks: constants by type, signs, pairs, and division and square root for operands of moderate size.
#pragma once

#define __PTXC_GENERIC template <typename _Real> __PTXC_MATH
#define __PTXC_IS_FLOAT (sizeof(_Real) == sizeof(float))
#define __PTXC_PICK(for_float, for_double) (__PTXC_IS_FLOAT ? (_Real)(for_float) : (_Real)(for_double))
#define __PTXC_CONST(name) __PTXC_PICK(__PTXC_##name##_F, __PTXC_##name##_D)
#define __PTXC_HALF ((_Real)0.5f)
#define __PTXC_INFINITY ((_Real)__int_as_float(0x7f800000))
#define __PTXC_NAN ((_Real)__int_as_float(0x7fc00000))

__PTXC_GENERIC _Real __ptxc_copysign(_Real magnitude, _Real sign) { return __ptxc_give_sign(sign, magnitude); }

// The word that holds the sign bit.
__PTXC_MATH unsigned __ptxc_high_word(float x) { return __float_as_uint(x); }
__PTXC_MATH unsigned __ptxc_high_word(double x) { return (unsigned)__double2hiint(x); }

// x, negated if the top bit of `word` is set.
__PTXC_MATH float __ptxc_flip_sign(float x, unsigned word) {
    return __uint_as_float(__float_as_uint(x) ^ (word & 0x80000000u));
}
__PTXC_MATH double __ptxc_flip_sign(double x, unsigned word) {
    return __hiloint2double((int)(__ptxc_high_word(x) ^ (word & 0x80000000u)), __double2loint(x));
}

__PTXC_GENERIC bool __ptxc_signbit(_Real x) { return (int)__ptxc_high_word(x) < 0; }
__PTXC_GENERIC bool __ptxc_isnan(_Real x) { return x != x; }
__PTXC_GENERIC bool __ptxc_isinf(_Real x) { return __ptxc_fabs(x) == __PTXC_INFINITY; }
__PTXC_GENERIC bool __ptxc_isfinite(_Real x) { return __ptxc_fabs(x) < __PTXC_INFINITY; }

// These two clamp to about `bound`, and unlike fmin they keep a NaN. For a double, replacing the high word is enough.
__PTXC_MATH float __ptxc_at_most(float x, float bound) { return x > bound ? bound : x; }
__PTXC_MATH double __ptxc_at_most(double x, double bound) {
    return __hiloint2double(__double2hiint(x > bound ? bound : x), __double2loint(x));
}
__PTXC_GENERIC _Real __ptxc_clamp_magnitude(_Real x, _Real bound) {
    return __ptxc_copysign(__ptxc_at_most(__ptxc_fabs(x), bound), x);
}

// The integer nearest to x * factor, which must be below 2^22 (float) or 2^51; `integer` gets it modulo 2^32. Adding a
// large constant rounds the product and leaves the integer in the low bits, with no conversion.
#define __PTXC_SHIFTER_F 0x1.8p+23f
#define __PTXC_SHIFTER_D 0x1.8p+52
__PTXC_MATH int __ptxc_shifted_integer(float shifted) {
    return (int)(__float_as_uint(shifted) - __float_as_uint(__PTXC_SHIFTER_F));
}
__PTXC_MATH int __ptxc_shifted_integer(double shifted) { return __double2loint(shifted); }
__PTXC_GENERIC _Real __ptxc_round_product(_Real x, _Real factor, int &integer) {
    _Real shifted = __ptxc_fma(x, factor, __PTXC_CONST(SHIFTER));
    integer = __ptxc_shifted_integer(shifted);
    return shifted - __PTXC_CONST(SHIFTER);
}

// x times a constant that coefficients.h splits in two.
#define __PTXC_TIMES(x, name)                                                                                          \
    __ptxc_fma(x, __PTXC_PICK(__PTXC_##name##_F, __PTXC_##name##_D),                                                   \
               __ptxc_mul(x, __PTXC_PICK(__PTXC_##name##_LOW_F, __PTXC_##name##_LOW_D)))

// a * b as a pair.
__PTXC_GENERIC _Real __ptxc_exact_product(_Real a, _Real b, _Real &low) {
    _Real high = __ptxc_mul(a, b);
    low = __ptxc_fma(a, b, -high);
    return high;
}

// a + b as a pair, where a is zero or has no smaller an exponent than b.
__PTXC_GENERIC _Real __ptxc_exact_sum(_Real a, _Real b, _Real &low) {
    _Real high = a + b;
    low = (a - high) + b;
    return high;
}

// 1 / x to 1 ulp, for a finite x that is not zero or subnormal.
__PTXC_MATH float __ptxc_reciprocal(float x) { return __ptxc_reciprocal_estimate(x); }
__PTXC_MATH double __ptxc_reciprocal(double x) {
    double estimate = __ptxc_reciprocal_estimate(x);
    double error = __ptxc_fma(-x, estimate, 1.0);
    return __ptxc_fma(estimate, __ptxc_fma(error, error, error), estimate);
}

// The quotient of two pairs, almost correctly rounded.
__PTXC_GENERIC _Real __ptxc_divide_pairs(_Real top, _Real top_low, _Real bottom, _Real bottom_low) {
    _Real reciprocal = __ptxc_reciprocal(bottom);
    _Real quotient = __ptxc_mul(top, reciprocal);
    _Real rest = __ptxc_fma(-quotient, bottom, top) + __ptxc_fma(-quotient, bottom_low, top_low);
    return __ptxc_fma(rest, reciprocal, quotient);
}

// The square root to 1 ulp, for a finite x that is zero or well clear of underflow.
__PTXC_MATH float __ptxc_root(float x) { return __ptxc_sqrt_estimate(x); }
__PTXC_MATH double __ptxc_root(double x) {
    double inverse = __ptxc_rsqrt_estimate(x + 0x1p-1000);  // finite at zero
    double half_inverse = __ptxc_mul(inverse, 0.5);
    double root = __ptxc_mul(x, inverse);
    root = __ptxc_fma(root, __ptxc_fma(-half_inverse, root, 0.5), root);
    return __ptxc_fma(__ptxc_fma(-root, root, x), half_inverse, root);
}
