// Hyperbolic functions and their inverses.
#pragma once

// (exp |x| + sign * exp -|x|) / 2, with no division. For |x| = n log(2) + r and w = sign / 4^n, it is
// 2^(n - 1) ((1 + w) cosh r + (1 - w) sinh r).
__PTXC_GENERIC _Real __ptxc_mean_of_exponentials(_Real x, _Real sign) {
    int exponent;
    _Real magnitude = __ptxc_at_most(__ptxc_fabs(x), (_Real)__PTXC_EXP_LIMIT);
    _Real whole = __ptxc_round_product(magnitude, __PTXC_CONST(LOG2_E), exponent);
    _Real rest = __ptxc_fma(whole, -__PTXC_CONST(LN2_LOW), __ptxc_fma(whole, -__PTXC_CONST(LN2), magnitude));
    _Real square = __ptxc_mul(rest, rest);
    _Real w = __ptxc_scale(sign, (int)(-2u * (unsigned)exponent));
    _Real lost;
    _Real even_weight = __ptxc_exact_sum((_Real)1, w, lost);
    _Real odd_weight = 1 - w;
    _Real curvature = __ptxc_fma(__ptxc_mul(odd_weight, rest), __ptxc_sinh_polynomial(square),
                                 __ptxc_mul(even_weight, __ptxc_cosh_polynomial(square)));
    _Real sum = even_weight + __ptxc_fma(odd_weight, rest, __ptxc_fma(square, curvature, lost));
    return __ptxc_scale(sum, exponent - 1);
}

__PTXC_GENERIC _Real __ptxc_sinh(_Real x) { return __ptxc_copysign(__ptxc_mean_of_exponentials(x, (_Real)-1), x); }
__PTXC_GENERIC _Real __ptxc_cosh(_Real x) { return __ptxc_mean_of_exponentials(x, (_Real)1); }

// 1 - 2 / (exp(2 |x|) + 1), and a polynomial where that cancels.
__PTXC_MATH float __ptxc_tanh(float x) {
    float magnitude = __ptxc_fabs(x);
    float square = __ptxc_mul(x, x);
    float near_zero = __ptxc_fma(__ptxc_mul(square, __ptxc_tanh_polynomial(square)), magnitude, magnitude);
    float growth = __ptxc_exp2_estimate(__ptxc_mul(magnitude, 2 * __PTXC_LOG2_E_F));
    float far_out = __ptxc_fma(__ptxc_reciprocal(growth + 1), -2.0f, 1.0f);
    return __ptxc_copysign(magnitude < 0.625f ? near_zero : far_out, x);
}

// e / (e + 2) in pairs, where e = exp(2 |x|) - 1.
__PTXC_MATH double __ptxc_tanh(double x) {
    double top_low, bottom_low;
    int exponent;
    double magnitude = __ptxc_at_most(__ptxc_fabs(x), 32.0);
    double top = __ptxc_expm1_pair(__ptxc_mul(magnitude, 2.0), top_low, exponent);
    top = __ptxc_exact_sum(top, top_low, top_low);
    double two = __ptxc_scale(2.0, -exponent);
    double bottom = __ptxc_exact_sum(__ptxc_fmax(top, two), __ptxc_fmin(top, two), bottom_low);
    return __ptxc_copysign(__ptxc_divide_pairs(top, top_low, bottom, bottom_low + top_low), x);
}

// From here on asinh and acosh are log(2 x), and below it x^2 cannot overflow.
#define __PTXC_ASYMPTOTIC ((_Real)0x1p+60f)

// log1p(|x| + x^2 / (1 + sqrt(1 + x^2)))
__PTXC_GENERIC _Real __ptxc_asinh(_Real x) {
    _Real magnitude = __ptxc_fabs(x);
    _Real root = __ptxc_root(__ptxc_fma(x, x, (_Real)1));
    _Real sum = __ptxc_fma(magnitude, __ptxc_mul(magnitude, __ptxc_reciprocal(1 + root)), magnitude);
    bool large = magnitude > __PTXC_ASYMPTOTIC;
    return __ptxc_copysign(__ptxc_log1p_doubled(large ? magnitude : sum, large ? (_Real)1 : (_Real)0), x);
}

// log1p(t + sqrt(t^2 + 2 t)), where t = x - 1
__PTXC_GENERIC _Real __ptxc_acosh(_Real x) {
    _Real t = __ptxc_add(x, (_Real)-1);
    _Real sum = t + __ptxc_root(__ptxc_fma(t, t, t + t));
    bool large = x > __PTXC_ASYMPTOTIC;
    _Real result = __ptxc_log1p_doubled(large ? x : sum, large ? (_Real)1 : (_Real)0);
    return x < 1 ? __PTXC_NAN : result;
}

// log1p(2 |x| + 2 x^2 / (1 - |x|)) / 2
__PTXC_GENERIC _Real __ptxc_atanh(_Real x) {
    _Real magnitude = __ptxc_fabs(x);
    _Real twice = magnitude + magnitude;
    _Real sum = __ptxc_fma(twice, __ptxc_mul(magnitude, __ptxc_reciprocal(1 - magnitude)), twice);
    if (magnitude >= 1) sum = magnitude == 1 ? __PTXC_INFINITY : __PTXC_NAN;
    return __ptxc_copysign(__ptxc_mul(__ptxc_log1p_doubled(sum, (_Real)-0.0f), __PTXC_HALF), x);
}
