// The Bessel functions J and Y, and the modified ones I. Each has three ranges: a series below 1/2, pieces of a table up
// to 8, and an expansion in 1 / x beyond.
#pragma once

#include "bessel_coefficients.h"

// The table of this kind and range, for `order` 0 or 1 and the type `_Real`.
#define __PTXC_BESSEL_TABLE(kind, range)                                                                               \
    (order ? __ptxc_table((_Real)0, __ptxc_##kind##1_##range##_F, __ptxc_##kind##1_##range##_D)                        \
           : __ptxc_table((_Real)0, __ptxc_##kind##0_##range##_F, __ptxc_##kind##0_##range##_D))
#define __PTXC_BESSEL_TERMS(kind, range)                                                                               \
    (int)((__PTXC_IS_FLOAT ? sizeof(__ptxc_##kind##0_##range##_F) : sizeof(__ptxc_##kind##0_##range##_D)) / sizeof(_Real))
#define __PTXC_BESSEL_POLYNOMIAL(kind, range, v) __ptxc_horner<__PTXC_BESSEL_TERMS(kind, range)>(__PTXC_BESSEL_TABLE(kind, range), v)
#define __PTXC_BESSEL_PIECE(kind, x) __ptxc_bessel_piece<__PTXC_BESSEL_TERMS(kind, pieces) / 16>(__PTXC_BESSEL_TABLE(kind, pieces), x)

__PTXC_MATH const float *__ptxc_table(float, const float *for_float, const double *) { return for_float; }
__PTXC_MATH const double *__ptxc_table(double, const float *, const double *for_double) { return for_double; }

template <int _Terms, typename _Real> __PTXC_MATH _Real __ptxc_horner(const _Real *coefficients, _Real v) {
    _Real p = coefficients[0];
#pragma unroll
    for (int index = 1; index < _Terms; index++) p = __ptxc_fma(p, v, coefficients[index]);
    return p;
}

// Each quarter of a binade has a row: a centre, which is at any zero nearby, and a polynomial around it.
template <int _Width, typename _Real> __PTXC_MATH _Real __ptxc_bessel_piece(const _Real *rows, _Real x) {
    unsigned quarter = (__ptxc_high_word(x) - __ptxc_high_word(__PTXC_HALF)) >> (__PTXC_IS_FLOAT ? 21 : 18);
    const _Real *row = rows + _Width * quarter;
    return __ptxc_horner<_Width - 1>(row + 1, __ptxc_add(x, -row[0]));
}

// Hankel's form, for x >= 8. The phase is x less an odd multiple of pi / 4, whose sine and cosine come from those of x.
__PTXC_GENERIC _Real __ptxc_bessel_wave(int order, bool second_kind, _Real x) {
    _Real sine, cosine, scale = __ptxc_rsqrt(x), inverse = __ptxc_mul(scale, scale), square = __ptxc_mul(inverse, inverse);
    __ptxc_sincos(x, &sine, &cosine);
    _Real sum = __ptxc_add(sine, cosine), difference = __ptxc_add(sine, -cosine);
    _Real in_phase = __ptxc_sine_in_quadrant(difference, sum, 1 - order - second_kind);
    _Real in_quadrature = __ptxc_cosine_in_quadrant(difference, sum, 1 - order - second_kind);
    _Real p = __PTXC_BESSEL_POLYNOMIAL(p, large, square), q = __ptxc_mul(inverse, __PTXC_BESSEL_POLYNOMIAL(q, large, square));
    return x == __PTXC_INFINITY ? (_Real)0 : __ptxc_mul(scale, __ptxc_fma(p, in_phase, __ptxc_mul(q, in_quadrature)));
}

__PTXC_GENERIC _Real __ptxc_bessel_j_small(int order, _Real x) {
    _Real series = __PTXC_BESSEL_POLYNOMIAL(j, small, __ptxc_mul(x, x));
    return order ? __ptxc_mul(x, series) : series;
}

__PTXC_GENERIC _Real __ptxc_bessel_j(int order, _Real x) {
    _Real magnitude = __ptxc_fabs(x), result;
    if (magnitude >= 8) result = __ptxc_bessel_wave(order, false, magnitude);
    else if (magnitude >= __PTXC_HALF) result = __PTXC_BESSEL_PIECE(j, magnitude);
    else result = __ptxc_bessel_j_small(order, magnitude);
    return order ? __ptxc_flip_sign(result, __ptxc_high_word(x)) : result;
}

// The logarithm of a negative x makes the result NaN.
__PTXC_GENERIC _Real __ptxc_bessel_y(int order, _Real x) {
    if (x >= 8) return __ptxc_bessel_wave(order, true, x);
    if (x >= __PTXC_HALF) return __PTXC_BESSEL_PIECE(y, x);
    _Real rest = __PTXC_BESSEL_POLYNOMIAL(y, small, __ptxc_mul(x, x));
    if (order) rest = __ptxc_fma(x, rest, -__ptxc_div(__PTXC_CONST(TWO_OVER_PI), x));
    _Real result = __ptxc_fma(__ptxc_mul(__PTXC_CONST(TWO_OVER_PI), __ptxc_log(x)), __ptxc_bessel_j_small(order, x), rest);
    return x == 0 ? -__PTXC_INFINITY : result;
}

__PTXC_GENERIC _Real __ptxc_bessel_i(int order, _Real x) {
    _Real magnitude = __ptxc_fabs(x), result;
    if (magnitude >= 8) {
        int exponent;
        magnitude = __ptxc_fmin(magnitude, (_Real)720);  // the result has overflowed
        _Real growth = __ptxc_exp_of_pair(magnitude, (_Real)0, exponent);
        _Real factor = __PTXC_BESSEL_POLYNOMIAL(i, large, __ptxc_reciprocal(magnitude) - (_Real)0.0625f);
        result = __ptxc_scale(__ptxc_div(__ptxc_mul(growth, factor), __ptxc_sqrt(magnitude)), exponent);
    } else if (magnitude >= __PTXC_HALF) {
        result = __PTXC_BESSEL_PIECE(i, magnitude);
    } else {
        result = __ptxc_mul(order ? magnitude : (_Real)1, __PTXC_BESSEL_POLYNOMIAL(i, small, __ptxc_mul(x, x)));
    }
    return order ? __ptxc_flip_sign(result, __ptxc_high_word(x)) : result;
}

__PTXC_GENERIC _Real __ptxc_j0(_Real x) { return __ptxc_bessel_j(0, x); }
__PTXC_GENERIC _Real __ptxc_j1(_Real x) { return __ptxc_bessel_j(1, x); }
__PTXC_GENERIC _Real __ptxc_y0(_Real x) { return __ptxc_bessel_y(0, x); }
__PTXC_GENERIC _Real __ptxc_y1(_Real x) { return __ptxc_bessel_y(1, x); }
__PTXC_GENERIC _Real __ptxc_cyl_bessel_i0(_Real x) { return __ptxc_bessel_i(0, x); }
__PTXC_GENERIC _Real __ptxc_cyl_bessel_i1(_Real x) { return __ptxc_bessel_i(1, x); }

// From orders 0 and 1 up to this one. That is stable for Y, and for J while the order is below x.
__PTXC_GENERIC _Real __ptxc_bessel_upward(int order, _Real x, _Real previous, _Real current) {
    for (int step = 1; step < order && __ptxc_isfinite(current); step++) {
        _Real next = __ptxc_fma(__ptxc_div((_Real)step, x), __ptxc_add(current, current), -previous);
        previous = current;
        current = next;
    }
    return order ? current : previous;
}

// Orders above x follow from the ratios of neighbours: a continued fraction, begun far enough out to have converged.
__PTXC_GENERIC _Real __ptxc_jn(int order, _Real x) {
    if (order < 0) return __PTXC_NAN;
    _Real magnitude = __ptxc_fabs(x), ratio = 0;
    int reached = magnitude < (_Real)order && order > 1 ? (int)magnitude : order;
    _Real result = __ptxc_bessel_upward(reached, magnitude, __ptxc_j0(magnitude), __ptxc_j1(magnitude));
    unsigned start = reached < order ? (unsigned)order + 12 + 4 * (unsigned)__ptxc_sqrt_estimate((float)order) : 0;
    for (unsigned step = start; step > (unsigned)reached; step--) {
        ratio = __ptxc_div(magnitude, __ptxc_fma(-magnitude, ratio, (_Real)step * 2));
        if (step <= (unsigned)order) result = __ptxc_mul(result, ratio);
    }
    return order & 1 ? __ptxc_flip_sign(result, __ptxc_high_word(x)) : result;
}

__PTXC_GENERIC _Real __ptxc_yn(int order, _Real x) {
    return order < 0 ? __PTXC_NAN : __ptxc_bessel_upward(order, x, __ptxc_y0(x), __ptxc_y1(x));
}
