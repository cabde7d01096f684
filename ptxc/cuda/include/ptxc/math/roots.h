// Cube roots and Euclidean norms.
#pragma once

// One Newton step toward m^(-1/3).
__PTXC_GENERIC _Real __ptxc_rcbrt_step(_Real m, _Real y) {
    _Real error = __ptxc_fma(-__ptxc_mul(m, y), __ptxc_mul(y, y), (_Real)1);
    return __ptxc_fma(__ptxc_mul(y, __PTXC_CONST(THIRD)), error, y);
}

// Splits x into m * 8^exponent with |m| near 1, and returns m^(-1/3) to about 21 bits.
__PTXC_GENERIC _Real __ptxc_rcbrt_seed(_Real x, _Real &m, int &exponent) {
    exponent = (__ptxc_exponent(x) * 21846) >> 16;
    m = __ptxc_scale(x, -3 * exponent);
    float logarithm = __ptxc_log2_estimate(__ptxc_fabs((float)m));
    return __ptxc_copysign((_Real)__ptxc_exp2_estimate(__ptxc_mul(logarithm, -__PTXC_THIRD_F)), x);
}

__PTXC_GENERIC _Real __ptxc_cbrt(_Real x) {
    _Real m;
    int exponent;
    _Real y = __ptxc_rcbrt_seed(x, m, exponent);
    if (!__PTXC_IS_FLOAT) y = __ptxc_rcbrt_step(m, y);
    _Real inverse_square = __ptxc_mul(y, y);
    _Real root = __ptxc_mul(m, inverse_square);
    _Real error = __ptxc_fma(-__ptxc_mul(root, root), root, m);
    root = __ptxc_scale(__ptxc_fma(__ptxc_mul(inverse_square, __PTXC_CONST(THIRD)), error, root), exponent);
    return __ptxc_isnan(root) ? x : root;  // zeros and infinities come out as NaN
}

__PTXC_GENERIC _Real __ptxc_rcbrt(_Real x) {
    _Real m;
    int exponent;
    _Real seed = __ptxc_rcbrt_seed(x, m, exponent);
    _Real y = __ptxc_rcbrt_step(m, seed);
    if (!__PTXC_IS_FLOAT) y = __ptxc_rcbrt_step(m, y);
    y = __ptxc_scale(y, -exponent);
    return __ptxc_isnan(y) ? seed : y;  // the seed is right for zeros and infinities
}

// The norms scale their operands by the exponent of the largest, so that no square that matters leaves the range.
// `count` says how many of the four operands there are. An infinite one decides the result, even beside a NaN.
__PTXC_GENERIC _Real __ptxc_largest(int count, _Real a, _Real b, _Real c, _Real d) {
    _Real largest = __ptxc_fmax(__ptxc_fabs(a), __ptxc_fabs(b));
    if (count > 2) largest = __ptxc_fmax(largest, __ptxc_fabs(c));
    if (count > 3) largest = __ptxc_fmax(largest, __ptxc_fabs(d));
    return largest;
}

// Adds (x / 2^exponent)^2 to a sum. `low` collects the rounding errors, and is right if the sum is the larger term.
__PTXC_GENERIC void __ptxc_add_square(_Real x, int exponent, _Real &sum, _Real &low) {
    _Real scaled = __ptxc_scale(x, -exponent);
    _Real before = sum;
    sum = __ptxc_fma(scaled, scaled, before);
    low += __ptxc_fma(scaled, scaled, before - sum);
}

__PTXC_GENERIC void __ptxc_add_squares(int count, _Real a, _Real b, _Real c, _Real d, int exponent, _Real &sum,
                                       _Real &low) {
    __ptxc_add_square(a, exponent, sum, low);
    __ptxc_add_square(b, exponent, sum, low);
    if (count > 2) __ptxc_add_square(c, exponent, sum, low);
    if (count > 3) __ptxc_add_square(d, exponent, sum, low);
}

__PTXC_GENERIC _Real __ptxc_finish_norm(_Real sum, _Real largest) {
    _Real root = __ptxc_scale(__ptxc_root(sum), __ptxc_exponent(largest));
    return largest == __PTXC_INFINITY ? largest : root;
}

__PTXC_GENERIC _Real __ptxc_finish_rnorm(_Real sum, _Real low, _Real largest) {
    _Real root_low;
    _Real y = __ptxc_rsqrt_estimate(sum);
    _Real root = __ptxc_exact_product(sum, y, root_low);
    _Real error = __ptxc_fma(-__ptxc_fma(low, y, root_low), y, __ptxc_fma(-root, y, (_Real)1));
    _Real slope = __PTXC_IS_FLOAT ? __PTXC_HALF : __ptxc_fma(error, (_Real)0.375f, __PTXC_HALF);
    y = __ptxc_scale(__ptxc_fma(__ptxc_mul(y, error), slope, y), -__ptxc_exponent(largest));
    if (sum == 0) y = __PTXC_INFINITY;
    return largest == __PTXC_INFINITY ? (_Real)0 : y;
}

__PTXC_GENERIC _Real __ptxc_norm_of(int count, _Real a, _Real b, _Real c, _Real d) {
    _Real largest = __ptxc_largest(count, a, b, c, d);
    _Real sum = -0.0f, unused = 0;
    __ptxc_add_squares(count, a, b, c, d, __ptxc_exponent(largest), sum, unused);
    return __ptxc_finish_norm(sum, largest);
}

__PTXC_GENERIC _Real __ptxc_rnorm_of(int count, _Real a, _Real b, _Real c, _Real d) {
    _Real largest = __ptxc_largest(count, a, b, c, d);
    _Real sum = 4, low = -0.0f;  // the bias keeps the sum above every square, and comes off exactly
    __ptxc_add_squares(count, a, b, c, d, __ptxc_exponent(largest), sum, low);
    return __ptxc_finish_rnorm(sum - 4, low, largest);
}

__PTXC_GENERIC _Real __ptxc_hypot(_Real x, _Real y) { return __ptxc_norm_of(2, x, y, y, y); }
__PTXC_GENERIC _Real __ptxc_rhypot(_Real x, _Real y) { return __ptxc_rnorm_of(2, x, y, y, y); }

__PTXC_GENERIC _Real __ptxc_sum_of_squares(int count, const _Real *values, _Real &largest) {
    _Real sum = 0, unused = 0;
    largest = 0;
    for (int i = 0; i < count; ++i) largest = __ptxc_fmax(largest, __ptxc_fabs(values[i]));
    for (int i = 0; i < count; ++i) __ptxc_add_square(values[i], __ptxc_exponent(largest), sum, unused);
    return sum;
}

__PTXC_GENERIC _Real __ptxc_norm(int count, const _Real *values) {
    _Real largest;
    _Real sum = __ptxc_sum_of_squares(count, values, largest);
    return __ptxc_finish_norm(sum, largest);
}

__PTXC_GENERIC _Real __ptxc_rnorm(int count, const _Real *values) {
    _Real largest;
    _Real sum = __ptxc_sum_of_squares(count, values, largest);
    return __ptxc_finish_rnorm(sum, (_Real)0, largest);
}
