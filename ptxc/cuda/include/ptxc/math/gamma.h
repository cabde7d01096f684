// The gamma function and its logarithm.
#pragma once

// lgamma(x) for x >= 3 by Stirling's series, from the pair log(x). `low` is below 1/2, but no mere rounding error.
__PTXC_GENERIC _Real __ptxc_stirling(_Real x, _Real log_high, _Real log_low, _Real &low) {
    _Real inverse = __ptxc_reciprocal(x);
    _Real series = __ptxc_stirling_polynomial(__ptxc_mul(inverse, inverse));
    _Real high = __ptxc_exact_product(x - __PTXC_HALF, log_high - 1, low);
    low = __ptxc_fma(x - __PTXC_HALF, log_low, __ptxc_fma(inverse, series, low)) + __PTXC_CONST(STIRLING);
    return high;
}

__PTXC_GENERIC _Real __ptxc_lgamma_positive(_Real x) {
    _Real log_low, low;
    _Real log_high = __ptxc_log_pair(x, log_low);
    if (x >= 3) {
        log_high = __ptxc_exact_sum(log_high, log_low, log_low);
        _Real high = __ptxc_stirling(x, log_high, log_low, low);
        return high == __PTXC_INFINITY ? high : high + low;
    }
    // The zeros at 1 and 2 are factored out. Below 1, lgamma(x) = lgamma(x + 1) - log(x).
    bool shifted = x < 1;
    _Real from_one = shifted ? x : x - 1;
    _Real from_two = x - (shifted ? 1 : 2);
    _Real product = __ptxc_exact_product(from_one, from_two, low);
    _Real quotient = __ptxc_lgamma_polynomial(from_two);
    _Real high = __ptxc_fma(product, quotient, shifted ? -log_high : (_Real)0);
    return high + __ptxc_fma(low, quotient, shifted ? -log_low : (_Real)0);
}

// Negative x reflect: gamma(x) gamma(-x) = -pi / (x sin(pi x)). For tiny ones -log |x| is already the answer.
__PTXC_GENERIC _Real __ptxc_lgamma(_Real x) {
    _Real magnitude = __ptxc_fabs(x);
    _Real result = __ptxc_lgamma_positive(magnitude);
    if (x < (_Real)-0x1p-60f) {
        _Real product_low, log_low;
        _Real sine = __ptxc_fabs(__ptxc_sinpi(magnitude));
        _Real product = __ptxc_exact_product(magnitude, sine, product_low);
        _Real ratio = __ptxc_divide_pairs(__PTXC_CONST(PI), __PTXC_CONST(PI_LOW), product, product_low);
        result = (__ptxc_log_pair(ratio, log_low) - result) + log_low;
        if (__ptxc_trunc(x) == x) result = __PTXC_INFINITY;
    }
    return result;
}

// gamma(x) from gamma(1 + rest), with |rest| <= 1/2, by the recurrence. The product is a pair, so factorials are exact.
__PTXC_GENERIC _Real __ptxc_tgamma_by_recurrence(_Real x) {
    _Real nearest = __ptxc_rint(x);
    _Real rest = __ptxc_add(x, -nearest);
    _Real inverse_low;
    _Real excess = __ptxc_mul(rest, __ptxc_rgamma_polynomial(rest));
    _Real inverse = __ptxc_exact_sum((_Real)1, excess, inverse_low);

    // Upward, rest + 1 ... x - 1 are divided by 1 / gamma. Downward, x ... rest - 1 multiply it, and then rest does.
    bool upward = nearest > 0;
    _Real product = upward ? (_Real)1 : inverse, low = upward ? (_Real)0 : inverse_low;
    _Real end = upward ? x : rest;
    for (_Real factor = upward ? rest + 1 : x; factor < end; factor = __ptxc_add(factor, (_Real)1)) {
        _Real error;
        product = __ptxc_exact_product(product, factor, error);
        low = __ptxc_fma(low, factor, error);
    }
    if (upward) return __ptxc_divide_pairs(product, low, inverse, inverse_low);
    return __ptxc_div(__ptxc_divide_pairs((_Real)1, (_Real)0, product, low), rest);
}

// For |x| > 24. Past 200 the result has overflowed or underflowed.
__PTXC_GENERIC _Real __ptxc_tgamma_by_stirling(_Real x) {
    _Real log_low, low;
    int exponent;
    _Real magnitude = __ptxc_fmin(__ptxc_fabs(x), (_Real)200);
    _Real log_high = __ptxc_log_pair(magnitude, log_low);
    log_high = __ptxc_exact_sum(log_high, log_low, log_low);
    _Real high = __ptxc_stirling(magnitude, log_high, log_low, low);
    high = __ptxc_exact_sum(high, low, low);
    _Real result = __ptxc_exp_of_pair(x < 0 ? -high : high, x < 0 ? -low : low, exponent);
    if (x < 0) {
        _Real top_low, bottom_low;
        _Real top = __ptxc_exact_product(result, __PTXC_CONST(PI), top_low);
        _Real bottom = __ptxc_exact_product(magnitude, __ptxc_sinpi(x), bottom_low);
        result = __ptxc_divide_pairs(top, __ptxc_fma(result, __PTXC_CONST(PI_LOW), top_low), bottom, bottom_low);
    }
    return __ptxc_scale(result, exponent);
}

__PTXC_GENERIC _Real __ptxc_tgamma(_Real x) {
    _Real result = __ptxc_fabs(x) > 24 ? __ptxc_tgamma_by_stirling(x) : __ptxc_tgamma_by_recurrence(x);
    if (x == 0) result = __ptxc_copysign(__PTXC_INFINITY, x);
    return x < 0 && __ptxc_trunc(x) == x ? __PTXC_NAN : result;
}
