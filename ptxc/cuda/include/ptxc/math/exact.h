// Functions with exact results: rounding, remainders, and taking numbers apart.
#pragma once

// Adding a half would round the number just below a half up to one. Its predecessor still lifts every tie.
__PTXC_GENERIC _Real __ptxc_round(_Real x) {
    _Real almost_half = __PTXC_PICK(0x1.fffffep-2f, 0x1.fffffffffffffp-2);
    return __ptxc_trunc(__ptxc_add(x, __ptxc_copysign(almost_half, x)));
}

__PTXC_MATH long long __ptxc_llrint(float x) { return __float2ll_rn(x); }
__PTXC_MATH long long __ptxc_llrint(double x) { return __double2ll_rn(x); }
__PTXC_GENERIC long long __ptxc_llround(_Real x) { return __ptxc_llrint(__ptxc_round(x)); }

__PTXC_GENERIC _Real __ptxc_fdim(_Real x, _Real y) {
    _Real difference = __ptxc_add(x, -y);
    return x <= y ? (_Real)0 : difference;
}

__PTXC_GENERIC _Real __ptxc_modf(_Real x, _Real *whole) {
    _Real truncated = __ptxc_trunc(x);
    _Real rest = __ptxc_add(x, -truncated);
    *whole = truncated;
    return __ptxc_copysign(__ptxc_isinf(x) ? (_Real)0 : rest, x);
}

__PTXC_GENERIC _Real __ptxc_frexp(_Real x, int *exponent) {
    *exponent = __ptxc_exponent(x);
    return __ptxc_fraction(x);
}

__PTXC_GENERIC _Real __ptxc_scalbln(_Real x, long exponent) {
    return __ptxc_scale(x, exponent > 4096 ? 4096 : exponent < -4096 ? -4096 : (int)exponent);
}

__PTXC_GENERIC _Real __ptxc_logb(_Real x) {
    _Real exponent = (_Real)(__ptxc_exponent(x) - 1);
    _Real magnitude = __ptxc_fabs(x);
    if (x == 0) exponent = -__PTXC_INFINITY;
    return magnitude < __PTXC_INFINITY ? exponent : magnitude;
}

// CUDA gives INT_MIN for a zero or a NaN, and INT_MAX for an infinity.
__PTXC_GENERIC int __ptxc_ilogb(_Real x) {
    int exponent = __ptxc_exponent(x) - 1;
    if (__ptxc_isinf(x)) exponent = 0x7fffffff;
    return __ptxc_fabs(x) > 0 ? exponent : -0x7fffffff - 1;
}

// The number `steps` encodings further from zero.
__PTXC_MATH float __ptxc_step(float x, int steps) { return __uint_as_float(__float_as_uint(x) + (unsigned)steps); }
__PTXC_MATH double __ptxc_step(double x, int steps) {
    return __longlong_as_double((long long)((unsigned long long)__double_as_longlong(x) + (unsigned long long)steps));
}

__PTXC_GENERIC _Real __ptxc_nextafter(_Real x, _Real toward) {
    _Real start = x == 0 ? __ptxc_copysign((_Real)0, toward) : x;
    _Real next = __ptxc_step(start, (x < toward) != __ptxc_signbit(start) ? 1 : -1);
    if (x == toward) next = toward;
    return __ptxc_isnan(x) || __ptxc_isnan(toward) ? __PTXC_NAN : next;
}

// a modulo b, for operands without a sign; `quotient` gets the low bits of the truncated quotient. Long division of
// the fractions: each digit is small enough to guess to within one, and each partial remainder is exact.
__PTXC_GENERIC _Real __ptxc_long_division(_Real a, _Real b, unsigned &quotient) {
    const int digit_bits = __PTXC_IS_FLOAT ? 19 : 30;
    _Real divisor = __ptxc_fraction(b);
    _Real reciprocal = __ptxc_reciprocal(divisor);
    _Real rest = __ptxc_fraction(a);
    int bits_left = __ptxc_exponent(a) - __ptxc_exponent(b);
    quotient = 0;
    do {
        int bits = bits_left < digit_bits ? bits_left : digit_bits;
        int digit;
        rest = __ptxc_scale(rest, bits);
        rest = __ptxc_fma(-__ptxc_round_product(rest, reciprocal, digit), divisor, rest);
        quotient = (quotient << (bits & 31)) + (unsigned)digit;
        bits_left -= digit_bits;
    } while (bits_left > 0);
    if (rest < 0) {
        rest += divisor;
        quotient -= 1;
    }
    rest = __ptxc_scale(rest, __ptxc_exponent(b));
    if (a < b) quotient = 0;
    return a < b ? a : rest;
}

__PTXC_GENERIC _Real __ptxc_fmod(_Real x, _Real y) {
    unsigned quotient;
    return __ptxc_copysign(__ptxc_long_division(__ptxc_fabs(x), __ptxc_fabs(y), quotient), x);
}

// As in CUDA, the quotient keeps its sign and its lowest three bits.
__PTXC_GENERIC _Real __ptxc_remquo(_Real x, _Real y, int *low_quotient) {
    unsigned quotient;
    _Real rest = __ptxc_long_division(__ptxc_fabs(x), __ptxc_fabs(y), quotient);
    _Real to_next = __ptxc_fabs(y) - rest;
    if (rest > to_next || (rest == to_next && (quotient & 1) != 0)) {
        rest = -to_next;
        quotient += 1;
    }
    int magnitude = (int)(quotient & 7);
    *low_quotient = __ptxc_signbit(x) != __ptxc_signbit(y) ? -magnitude : magnitude;
    return __ptxc_flip_sign(rest, __ptxc_high_word(x));
}

__PTXC_GENERIC _Real __ptxc_remainder(_Real x, _Real y) {
    int quotient;
    return __ptxc_remquo(x, y, &quotient);
}
