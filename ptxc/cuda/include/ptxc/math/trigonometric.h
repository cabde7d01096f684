// Sines, cosines and tangents. Each reduces |x| to quadrant * pi / 2 + angle, with the angle within about pi / 4.
#pragma once

// 64 bits of 2 / pi, the first of which has the weight 2^(63 - position).
__PTXC_MATH unsigned long long __ptxc_two_over_pi_bits(unsigned position) {
    unsigned index = position / 64, shift = position % 64;
    return (__ptxc_two_over_pi[index] << shift) | (__ptxc_two_over_pi[index + 1] >> 1 >> (63 - shift));
}

// The angle of `turns` / 2^64 + `beyond` / 2^128 whole turns from the nearest quadrant, as a pair.
__PTXC_MATH double __ptxc_angle_of_turns(unsigned long long turns, double beyond, double &low, int &quadrant) {
    quadrant = (int)((turns + (1ull << 61)) >> 62);
    double upper = __ptxc_mul((double)(int)(turns >> 30), 0x1p-32);
    double lower = __ptxc_mul((double)(unsigned)(turns << 2), 0x1p-64);
    double high = __ptxc_exact_sum(upper, lower, low);
    double tail = __ptxc_fma(__ptxc_fma(beyond, 0x1p-126, low), __PTXC_HALF_PI_D, __ptxc_mul(high, __PTXC_HALF_PI_LOW_D));
    double angle = __ptxc_fma(high, __PTXC_HALF_PI_D, tail);
    low = __ptxc_fma(high, __PTXC_HALF_PI_D, -angle) + tail;
    return angle;
}

// Payne and Hanek's reduction of a large x. The integer significand is multiplied by just those bits of 2 / pi that
// neither make whole turns nor fall below the precision, allowing for the closest approach to a multiple of pi / 2.
__PTXC_MATH float __ptxc_reduce_large(float x, float &low, int &quadrant) {
    unsigned bits = __float_as_uint(x);
    unsigned long long significand = (bits & 0x7fffffu) | 0x800000u;
    unsigned position = (bits >> 23) - 150 + 62;
    unsigned long long turns = significand * __ptxc_two_over_pi_bits(position) +
                               ((significand * (__ptxc_two_over_pi_bits(position + 64) >> 32)) >> 32);
    double unused;
    low = 0;
    return (float)__ptxc_angle_of_turns(turns, 0.0, unused, quadrant);
}

__PTXC_MATH double __ptxc_reduce_large(double x, double &low, int &quadrant) {
    unsigned long long significand = ((unsigned long long)__double_as_longlong(x) & ((1ull << 52) - 1)) | (1ull << 52);
    unsigned position = (__ptxc_high_word(x) >> 20) - 1075 + 62;
    unsigned long long middle = __ptxc_two_over_pi_bits(position + 64);
    unsigned long long carried = __umul64hi(significand, __ptxc_two_over_pi_bits(position + 128));
    unsigned long long beyond = significand * middle + carried;
    unsigned long long turns = significand * __ptxc_two_over_pi_bits(position) + __umul64hi(significand, middle) +
                               (beyond < carried ? 1 : 0);
    return __ptxc_angle_of_turns(turns, (double)beyond, low, quadrant);
}

// Cody and Waite's reduction of |x|, with pi / 2 in three parts. Only the tangent reads `low`, the angle's error.
__PTXC_GENERIC _Real __ptxc_reduce_angle(_Real x, _Real &low, int &quadrant) {
    _Real magnitude = __ptxc_fabs(x);
    _Real whole = __ptxc_round_product(magnitude, __PTXC_CONST(TWO_OVER_PI), quadrant);
    _Real first = __ptxc_fma(whole, -__PTXC_CONST(HALF_PI), magnitude);
    _Real second = __ptxc_fma(whole, -__PTXC_CONST(HALF_PI_LOW), first);
    _Real angle = __ptxc_fma(whole, -__PTXC_CONST(HALF_PI_LOWEST), second);

    _Real product_low, difference_low;
    _Real product = __ptxc_exact_product(whole, -__PTXC_CONST(HALF_PI_LOW), product_low);
    _Real difference = __ptxc_exact_sum(first, product, difference_low);
    low = __ptxc_fma(whole, -__PTXC_CONST(HALF_PI_LOWEST), (difference - angle) + (difference_low + product_low));

    if (magnitude >= __PTXC_PICK(0x1p+17f, 0x1p+40)) {
        angle = __ptxc_reduce_large(magnitude, low, quadrant);
        angle = __ptxc_fma(magnitude, (_Real)0, angle);  // NaN for an infinity
    }
    return angle;
}

// The sine of quadrant * pi / 2 + angle, from the angle's sine and cosine.
__PTXC_GENERIC _Real __ptxc_sine_in_quadrant(_Real sine, _Real cosine, int quadrant) {
    return __ptxc_flip_sign((quadrant & 1) != 0 ? cosine : sine, (unsigned)quadrant << 30);
}

__PTXC_GENERIC _Real __ptxc_cosine_in_quadrant(_Real sine, _Real cosine, int quadrant) {
    return __ptxc_flip_sign((quadrant & 1) != 0 ? -sine : cosine, (unsigned)quadrant << 30);
}

__PTXC_GENERIC void __ptxc_sincos(_Real x, _Real *sine_out, _Real *cosine_out) {
    _Real unused;
    int quadrant;
    _Real angle = __ptxc_reduce_angle(x, unused, quadrant);
    _Real square = __ptxc_mul(angle, angle);
    _Real sine = __ptxc_fma(__ptxc_mul(square, __ptxc_sin_polynomial(square)), angle, angle);
    _Real cosine = __ptxc_fma(square, __ptxc_cos_polynomial(square), (_Real)1);
    *sine_out = __ptxc_flip_sign(__ptxc_sine_in_quadrant(sine, cosine, quadrant), __ptxc_high_word(x));
    *cosine_out = __ptxc_cosine_in_quadrant(sine, cosine, quadrant);
}

__PTXC_GENERIC _Real __ptxc_sin(_Real x) {
    _Real sine, cosine;
    __ptxc_sincos(x, &sine, &cosine);
    return sine;
}

__PTXC_GENERIC _Real __ptxc_cos(_Real x) {
    _Real sine, cosine;
    __ptxc_sincos(x, &sine, &cosine);
    return cosine;
}

// tan(angle + low), or minus its reciprocal. CUDA allows a float 4 ulps, but a double only 2.
__PTXC_MATH float __ptxc_tan_reduced(float angle, float, bool inverted) {
    float square = __ptxc_mul(angle, angle);
    float tangent = __ptxc_fma(__ptxc_mul(square, __ptxc_tan_polynomial(square)), angle, angle);
    float inverse = __ptxc_reciprocal(-tangent);
    return inverted ? inverse : tangent;
}

__PTXC_MATH double __ptxc_tan_reduced(double angle, double low, bool inverted) {
    double square = __ptxc_mul(angle, angle);
    double rest = __ptxc_fma(__ptxc_mul(square, angle), __ptxc_tan_polynomial(square), __ptxc_fma(low, square, low));
    double tangent = __ptxc_exact_sum(angle, rest, low);
    double inverse = __ptxc_reciprocal_estimate(-tangent);
    double error = __ptxc_fma(inverse, low, __ptxc_fma(inverse, tangent, 1.0));
    inverse = __ptxc_fma(inverse, __ptxc_fma(error, error, error), inverse);
    return inverted ? inverse : tangent;
}

__PTXC_GENERIC _Real __ptxc_tan(_Real x) {
    _Real low;
    int quadrant;
    _Real angle = __ptxc_reduce_angle(x, low, quadrant);
    return __ptxc_flip_sign(__ptxc_tan_reduced(angle, low, (quadrant & 1) != 0), __ptxc_high_word(x));
}

// Here the reduction is exact. Adding zero makes every zero positive, before the sine takes the sign of x.
__PTXC_GENERIC void __ptxc_sincospi(_Real x, _Real *sine_out, _Real *cosine_out) {
    int quadrant;
    _Real magnitude = __ptxc_fabs(x);
    _Real within_turn = __ptxc_fma(__ptxc_rint(__ptxc_mul(magnitude, __PTXC_HALF)), (_Real)-2, magnitude);
    _Real rest = __ptxc_fma(__ptxc_round_product(within_turn, (_Real)2, quadrant), -__PTXC_HALF, within_turn);
    _Real square = __ptxc_mul(rest, rest);
    _Real sine = __ptxc_fma(rest, __PTXC_CONST(PI), __ptxc_mul(rest, __ptxc_sinpi_polynomial(square)));
    _Real cosine = __ptxc_fma(square, __ptxc_cospi_polynomial(square), (_Real)1);
    *sine_out = __ptxc_flip_sign(__ptxc_sine_in_quadrant(sine, cosine, quadrant) + 0, __ptxc_high_word(x));
    *cosine_out = __ptxc_cosine_in_quadrant(sine, cosine, quadrant) + 0;
}

__PTXC_GENERIC _Real __ptxc_sinpi(_Real x) {
    _Real sine, cosine;
    __ptxc_sincospi(x, &sine, &cosine);
    return sine;
}

__PTXC_GENERIC _Real __ptxc_cospi(_Real x) {
    _Real sine, cosine;
    __ptxc_sincospi(x, &sine, &cosine);
    return cosine;
}
