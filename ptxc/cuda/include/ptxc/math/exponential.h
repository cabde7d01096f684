// Exponentials. Each splits off a power of two; the hardware or a polynomial does the rest.
#pragma once

// Past this, every exponential has overflowed or underflowed.
#define __PTXC_EXP_LIMIT 2048

// 2^(x * (factor + factor_low)), both factors positive. Only the power of two is clamped: beyond the clamp the rest is
// large as well and has the same sign, so that infinities, zeros and NaNs need no test.
__PTXC_MATH float __ptxc_exp2_of_product(float x, float factor, float factor_low) {
    float shifted = __ptxc_fma(x, factor, __PTXC_SHIFTER_F);
    shifted = __ptxc_fmin(__ptxc_fmax(shifted, __PTXC_SHIFTER_F - 256), __PTXC_SHIFTER_F + 256);
    float rest = __ptxc_fma(x, factor_low, __ptxc_fma(x, factor, __PTXC_SHIFTER_F - shifted));
    return __ptxc_scale(__ptxc_exp2_estimate(rest), __ptxc_shifted_integer(shifted));
}

__PTXC_MATH float __ptxc_exp(float x) { return __ptxc_exp2_of_product(x, __PTXC_LOG2_E_F, __PTXC_LOG2_E_LOW_F); }
__PTXC_MATH float __ptxc_exp10(float x) { return __ptxc_exp2_of_product(x, __PTXC_LOG2_10_F, __PTXC_LOG2_10_LOW_F); }

// exp(x) for |x| up to log(2) / 2.
__PTXC_GENERIC _Real __ptxc_exp_reduced(_Real x) {
    return __ptxc_fma(__ptxc_fma(__ptxc_exp_polynomial(x), x, (_Real)1), x, (_Real)1);
}

// exp(x) for a finite x within __PTXC_EXP_LIMIT.
__PTXC_MATH double __ptxc_exp_moderate(double x) {
    int exponent;
    double whole = __ptxc_round_product(x, __PTXC_LOG2_E_D, exponent);
    double rest = __ptxc_fma(whole, -__PTXC_LN2_LOW_D, __ptxc_fma(whole, -__PTXC_LN2_D, x));
    return __ptxc_scale(__ptxc_exp_reduced(rest), exponent);
}

__PTXC_MATH double __ptxc_exp(double x) {
    return __ptxc_exp_moderate(__ptxc_clamp_magnitude(x, (double)__PTXC_EXP_LIMIT));
}

__PTXC_MATH double __ptxc_exp2(double x) {
    int exponent;
    x = __ptxc_clamp_magnitude(x, (double)__PTXC_EXP_LIMIT);
    double rest = __ptxc_add(x, -__ptxc_round_product(x, 1.0, exponent));
    return __ptxc_scale(__ptxc_exp_reduced(__ptxc_mul(rest, __PTXC_LN2_D)), exponent);
}

__PTXC_MATH double __ptxc_exp10(double x) {
    int exponent;
    x = __ptxc_clamp_magnitude(x, (double)__PTXC_EXP_LIMIT);
    double whole = __ptxc_round_product(x, __PTXC_LOG2_10_D, exponent);
    double rest = __ptxc_fma(whole, -__PTXC_LOG10_2_D, x);
    double low = __ptxc_fma(rest, __PTXC_LN10_LOW_D, __ptxc_mul(whole, -__PTXC_LOG10_2_LOW_D * __PTXC_LN10_D));
    return __ptxc_scale(__ptxc_exp_reduced(__ptxc_fma(rest, __PTXC_LN10_D, low)), exponent);
}

// exp(high + low) = result * 2^exponent, for |high| within __PTXC_EXP_LIMIT and a low of a few of its ulps.
// A float takes the polynomial too: it is closer than the hardware, so that powf(10, 2) is exactly 100.
__PTXC_GENERIC _Real __ptxc_exp_of_pair(_Real high, _Real low, int &exponent) {
    _Real whole = __ptxc_round_product(high, __PTXC_CONST(LOG2_E), exponent);
    _Real rest = __ptxc_fma(whole, -__PTXC_CONST(LN2), high) + __ptxc_fma(whole, -__PTXC_CONST(LN2_LOW), low);
    return __ptxc_exp_reduced(rest);
}

// exp(a * b) = result * 2^exponent, without the error of rounding the product.
__PTXC_GENERIC _Real __ptxc_exp_of_product(_Real a, _Real b, int &exponent) {
    _Real low;
    _Real high = __ptxc_exact_product(a, b, low);
    return __ptxc_exp_of_pair(high, low, exponent);
}

// exp(x) - 1 = (result + low) * 2^exponent. With x = exponent * log(2) + rest, that sum is exp(rest) - 2^-exponent,
// whose two leading terms add up exactly.
__PTXC_GENERIC _Real __ptxc_expm1_pair(_Real x, _Real &low, int &exponent) {
    _Real whole = __ptxc_round_product(x, __PTXC_CONST(LOG2_E), exponent);
    _Real rest = __ptxc_fma(whole, -__PTXC_CONST(LN2), x);
    _Real rest_low = __ptxc_mul(whole, -__PTXC_CONST(LN2_LOW));
    _Real rounded = rest + rest_low;
    _Real high = __ptxc_exact_sum(1 - __ptxc_scale((_Real)1, -exponent), rest, low);
    low = __ptxc_fma(__ptxc_mul(rounded, rounded), __ptxc_exp_polynomial(rounded), low + rest_low);
    return high;
}

__PTXC_GENERIC _Real __ptxc_expm1(_Real x) {
    _Real low;
    int exponent;
    _Real clamped = __ptxc_at_most(-__ptxc_at_most(-x, (_Real)64), (_Real)__PTXC_EXP_LIMIT);
    _Real high = __ptxc_expm1_pair(clamped, low, exponent);
    return __ptxc_copysign(__ptxc_scale(high + low, exponent), x);
}
