// Logarithms and pow. All start from x = 2^exponent * (1 + f) and log(1 + f) = 2 atanh(f / (2 + f)).
//
// logf does not multiply the hardware's log2 by log(2): that can be 2 ulps off, and CUDA promises 1.
#pragma once

// Returns f, with 1 + f between sqrt(1/2) and sqrt(2). The hardware's logarithm of the fraction, rounded, says whether
// to double it. It also makes `exponent` the right result for zero, infinity, NaN and negative x, and f is then finite.
__PTXC_GENERIC _Real __ptxc_log_reduce(_Real x, _Real &exponent) {
    _Real fraction = __ptxc_fraction(x);
    _Real shift = (_Real)__ptxc_rint(__ptxc_log2_estimate((float)fraction));
    exponent = (_Real)__ptxc_exponent(x) + shift;
    return __ptxc_fmin(__ptxc_fma(fraction, -shift, fraction - 1), (_Real)1);
}

// log(1 + f) = f - s * result. The correction is at most a fifth of f, which damps its rounding errors.
__PTXC_GENERIC _Real __ptxc_log_correction(_Real f, _Real &s) {
    s = __ptxc_mul(f, __ptxc_reciprocal(__ptxc_add(f, (_Real)2)));
    _Real square = __ptxc_mul(s, s);
    return __ptxc_fma(-square, __ptxc_log_polynomial(square), f);
}

// exponent * log(2) + log(1 + f) + small
__PTXC_GENERIC _Real __ptxc_log_assemble(_Real f, _Real exponent, _Real small) {
    _Real s;
    _Real correction = __ptxc_log_correction(f, s);
    if (!__PTXC_IS_FLOAT) small = __ptxc_fma(exponent, __PTXC_CONST(LN2_LOW), small);
    return __ptxc_fma(exponent, __PTXC_CONST(LN2), __ptxc_add(f, __ptxc_fma(-s, correction, small)));
}

__PTXC_MATH float __ptxc_log(float x) {
    float exponent, s;
    float f = __ptxc_log_reduce(x, exponent);
    float correction = __ptxc_log_correction(f, s);
    return __ptxc_fma(exponent, __PTXC_LN2_F, __ptxc_fma(-s, correction, f));
}

__PTXC_MATH double __ptxc_log(double x) {
    double exponent;
    double f = __ptxc_log_reduce(x, exponent);
    return __ptxc_log_assemble(f, exponent, -0.0);
}

// log(1 + x) + doublings * log(2). What rounding 1 + x loses comes back as a first-order term.
__PTXC_GENERIC _Real __ptxc_log1p_doubled(_Real x, _Real doublings) {
    _Real exponent;
    _Real sum = __ptxc_add(x, (_Real)1);
    _Real f = __ptxc_log_reduce(sum, exponent);
    _Real lost = __ptxc_mul(__ptxc_add(x, 1 - sum), __ptxc_reciprocal_estimate(sum));
    lost = __ptxc_fmin(lost, (_Real)1);  // a NaN where the sum is zero or infinite
    if (exponent == 0) {
        f = x;
        lost = 0;
    }
    return __ptxc_log_assemble(f, exponent + doublings, lost);
}

__PTXC_GENERIC _Real __ptxc_log1p(_Real x) { return __ptxc_copysign(__ptxc_log1p_doubled(x, (_Real)-0.0f), x); }

// log(x) as a pair with enough extra bits for pow: s + s^3 / 12 + ..., where s = f / (1 + f / 2), the first two terms
// exactly. `low` is always finite, and up to 2^-12 of the result.
__PTXC_GENERIC _Real __ptxc_log_pair(_Real x, _Real &low) {
    _Real exponent, square_low, cube_low;
    _Real f = __ptxc_log_reduce(x, exponent);
    _Real half_f = __ptxc_mul(f, __PTXC_HALF);
    _Real reciprocal = __ptxc_reciprocal(1 + half_f);
    _Real s = __ptxc_mul(f, reciprocal);
    _Real s_low = __ptxc_mul(__ptxc_fma(-s, half_f, f - s), reciprocal);
    _Real square = __ptxc_exact_product(s, s, square_low);
    _Real cube = __ptxc_exact_product(square, s, cube_low);

    _Real series = __ptxc_fma(cube, __PTXC_CONST(TWELFTH), s);
    _Real slope = __ptxc_fma(square, __ptxc_fma(square, (_Real)0.0625f, (_Real)0.25f), (_Real)1);
    low = __ptxc_fma(s_low, slope, __ptxc_fma(cube, __PTXC_CONST(TWELFTH), s - series));
    low = __ptxc_fma(__ptxc_fma(square_low, s, cube_low), __PTXC_CONST(TWELFTH), low);
    low = __ptxc_fma(cube, __ptxc_fma(square, __ptxc_log_pair_polynomial(square), __PTXC_CONST(TWELFTH_LOW)), low);

    _Real high = __ptxc_fma(exponent, __PTXC_CONST(LN2), series);
    low += __ptxc_fma(exponent, __PTXC_CONST(LN2), -high) + series;
    low = __ptxc_fmin(__ptxc_fma(exponent, __PTXC_CONST(LN2_LOW), low), (_Real)1);
    return high;
}

// log(x) * (factor + factor_low), both factors positive.
__PTXC_MATH double __ptxc_log_times(double x, double factor, double factor_low) {
    double low;
    double high = __ptxc_log_pair(x, low);
    return __ptxc_fma(high, factor, __ptxc_fma(low, factor, __ptxc_mul(high, factor_low)));
}

__PTXC_MATH double __ptxc_log2(double x) { return __ptxc_log_times(x, __PTXC_LOG2_E_D, __PTXC_LOG2_E_LOW_D); }
__PTXC_MATH double __ptxc_log10(double x) { return __ptxc_log_times(x, __PTXC_LOG10_E_D, __PTXC_LOG10_E_LOW_D); }
__PTXC_MATH float __ptxc_log10(float x) {
    float binary = __ptxc_log2(x);
    return __ptxc_fma(binary, __PTXC_LOG10_2_F, __ptxc_mul(binary, __PTXC_LOG10_2_LOW_F));
}

// |x|^y = exp(y log |x|)
__PTXC_GENERIC _Real __ptxc_pow_of_magnitude(_Real x, _Real y) {
    _Real log_low, low;
    int exponent;
    _Real log_high = __ptxc_log_pair(__ptxc_fabs(x), log_low);
    log_high = __ptxc_exact_sum(log_high, log_low, log_low);
    _Real high = __ptxc_exact_product(y, log_high, low);
    low = __ptxc_fma(y, log_low, low);
    if (__ptxc_fabs(high) > __PTXC_EXP_LIMIT) low = 0;
    _Real fraction = __ptxc_exp_of_pair(__ptxc_clamp_magnitude(high, (_Real)__PTXC_EXP_LIMIT), low, exponent);
    return __ptxc_scale(fraction, exponent);
}

// x^y from |x|^y, for an x with its sign bit set.
__PTXC_GENERIC _Real __ptxc_pow_of_negative(_Real x, _Real y, _Real magnitude) {
    if (__ptxc_trunc(y) != y) return x == 0 || x == -__PTXC_INFINITY ? magnitude : __PTXC_NAN;
    if (x == -1) magnitude = 1;  // also for an infinite y
    _Real half = __ptxc_mul(y, __PTXC_HALF);
    return __ptxc_trunc(half) != half ? -magnitude : magnitude;
}

__PTXC_GENERIC _Real __ptxc_pow(_Real x, _Real y) {
    _Real result = __ptxc_pow_of_magnitude(x, y);
    if (__ptxc_signbit(x)) result = __ptxc_pow_of_negative(x, y, result);
    if (x == 1 || y == 0) result = 1;
    _Real square = __ptxc_mul(x, x);
    return y == 2 ? square : result;  // the commonest constant exponent then costs one instruction
}
