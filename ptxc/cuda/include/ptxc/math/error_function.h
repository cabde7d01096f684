// The error function, its complements and inverses, and the normal distribution.
#pragma once

// erfc(x) for x >= 1, to the absolute accuracy that erf needs.
__PTXC_MATH float __ptxc_erf_deficit(float x) {
    return __ptxc_exp2_estimate(__ptxc_log2_erfc_polynomial(__ptxc_fmin(x, 4.0f) - 1));
}
__PTXC_MATH double __ptxc_erf_deficit(double x) {
    return __ptxc_exp_moderate(__ptxc_log_erfc_polynomial(__ptxc_fmin(x, 6.0) - 1));
}

__PTXC_GENERIC _Real __ptxc_erf(_Real x) {
    _Real magnitude = __ptxc_fabs(x);
    if (magnitude >= 1) return __ptxc_copysign(1 - __ptxc_erf_deficit(magnitude), x);
    return __ptxc_fma(x, __ptxc_erf_polynomial(__ptxc_mul(x, x)), x);
}

// exp(x^2) erfc(x) for x in [0, 2^60]. Times x + 1/2 it is nearly constant, and smooth in x / (x + 4) up to infinity.
__PTXC_GENERIC _Real __ptxc_erfcx_positive(_Real x) {
    _Real excess = __ptxc_erfcx_polynomial(__ptxc_fma(x, __ptxc_reciprocal(x + 4), -__PTXC_HALF));
    _Real reciprocal = __ptxc_reciprocal(x + __PTXC_HALF);
    _Real quotient = __ptxc_mul(excess + __PTXC_HALF, reciprocal);
    _Real rest = __ptxc_fma(-quotient, x, __ptxc_fma(quotient, -__PTXC_HALF, __PTXC_HALF)) + excess;
    _Real result = __ptxc_fma(rest, reciprocal, quotient);
    return x == 0 ? (_Real)1 : result;
}

// Past this, exp(-x^2 / 2) has underflowed.
#define __PTXC_GAUSSIAN_LIMIT ((_Real)40)

__PTXC_GENERIC _Real __ptxc_erfcx(_Real x) {
    if (x > (_Real)0x1p+60f) return __ptxc_div(__PTXC_CONST(INVERSE_SQRT_PI), x);
    _Real magnitude = x < -__PTXC_GAUSSIAN_LIMIT ? __PTXC_GAUSSIAN_LIMIT : __ptxc_fabs(x);
    _Real result = __ptxc_erfcx_positive(magnitude);
    if (x < 0) {
        int exponent;
        _Real growth = __ptxc_exp_of_product(magnitude, magnitude, exponent);
        result = __ptxc_scale(growth, exponent + 1) - result;
    }
    return result;
}

__PTXC_GENERIC _Real __ptxc_erfc(_Real x) {
    int exponent;
    _Real magnitude = __ptxc_at_most(__ptxc_fabs(x), __PTXC_GAUSSIAN_LIMIT);
    _Real decay = __ptxc_exp_of_product(magnitude, -magnitude, exponent);
    _Real tail = __ptxc_scale(__ptxc_mul(decay, __ptxc_erfcx_positive(magnitude)), exponent);
    return x < 0 ? 2 - tail : tail;
}

// erfc(-x / sqrt(2)) / 2. The exponential takes x itself, since it would magnify the rounding of the quotient.
__PTXC_GENERIC _Real __ptxc_normcdf(_Real x) {
    int exponent;
    _Real magnitude = __ptxc_at_most(__ptxc_fabs(x), __PTXC_GAUSSIAN_LIMIT);
    _Real decay = __ptxc_exp_of_product(magnitude, __ptxc_mul(magnitude, -__PTXC_HALF), exponent);
    _Real scaled = __ptxc_erfcx_positive(__PTXC_TIMES(magnitude, SQRT_HALF));
    _Real tail = __ptxc_scale(__ptxc_mul(decay, scaled), exponent - 1);
    return x > 0 ? 1 - tail : tail;
}

// erfcinv(x) for x below about 1/31: a seed in float, then one step of the inverse's Taylor series.
__PTXC_GENERIC _Real __ptxc_erfcinv_tail(_Real x) {
    float bits = -(__ptxc_log2_estimate((float)__ptxc_fraction(x)) + (float)__ptxc_exponent(x));
    float root = __ptxc_sqrt_estimate(bits);
    _Real y = __ptxc_fma(root, __PTXC_SQRT_LN2_F, __ptxc_erfcinv_seed_polynomial(__ptxc_rsqrt_estimate(root)));

    int exponent;
    _Real growth = __ptxc_exp_of_product(y, y, exponent);
    _Real miss = __ptxc_fma(-__ptxc_scale(x, exponent), growth, __ptxc_erfcx_positive(y));
    _Real step = __ptxc_mul(miss, __PTXC_CONST(HALF_SQRT_PI));
    _Real cubic = __ptxc_fma(__ptxc_mul(y, y), 4 * __PTXC_CONST(THIRD), __PTXC_CONST(THIRD));
    _Real bend = __PTXC_IS_FLOAT ? y : __ptxc_fma(step, cubic, y);
    y = __ptxc_fma(step, __ptxc_fma(step, bend, (_Real)1), y);
    return x == 0 ? __PTXC_INFINITY : y;
}

__PTXC_MATH float __ptxc_quick_log2(float x) { return __ptxc_log2_estimate(x); }
__PTXC_MATH double __ptxc_quick_log2(double x) { return __ptxc_mul(__ptxc_log(x), __PTXC_LOG2_E_D); }

// erfinv(x), given also 1 - x^2 and 1 - |x|, which the caller can form without cancellation.
__PTXC_GENERIC _Real __ptxc_inverse_error(_Real x, _Real one_minus_square, _Real distance) {
    if (one_minus_square < (_Real)0.0625f) return __ptxc_copysign(__ptxc_erfcinv_tail(distance), x);
    return __ptxc_copysign(__ptxc_fma(x, __ptxc_erfinv_polynomial(-__ptxc_quick_log2(one_minus_square)), x), x);
}

__PTXC_GENERIC _Real __ptxc_erfinv(_Real x) {
    return __ptxc_inverse_error(x, __ptxc_fma(-x, x, (_Real)1), 1 - __ptxc_fabs(x));
}

__PTXC_GENERIC _Real __ptxc_erfcinv(_Real x) {
    _Real mirrored = __ptxc_add((_Real)2, -x);
    _Real distance = __ptxc_fmin(x, mirrored);
    return __ptxc_inverse_error(__ptxc_add((_Real)1, -x), __ptxc_mul(x, mirrored), distance);
}

// -sqrt(2) erfcinv(2 p). Subtracting from zero makes the median +0.
__PTXC_GENERIC _Real __ptxc_normcdfinv(_Real p) {
    _Real twice = __ptxc_mul(__ptxc_erfcinv(__ptxc_mul(p, (_Real)2)), (_Real)2);
    return __ptxc_isinf(twice) ? -twice : 0 - __PTXC_TIMES(twice, SQRT_HALF);
}
