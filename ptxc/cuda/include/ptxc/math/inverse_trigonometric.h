// Arc sines, cosines and tangents.
#pragma once

// Above 1/2, acos |x| = 2 asin(sqrt((1 - |x|) / 2)). Returns the sine s whose angle is needed, |x| or that root; the
// angle is s + s * excess.
__PTXC_GENERIC _Real __ptxc_asin_reduce(_Real x, bool &folded, _Real &excess) {
    _Real magnitude = __ptxc_fabs(x);
    _Real folded_square = __ptxc_fma(magnitude, -__PTXC_HALF, __PTXC_HALF);
    _Real root = __ptxc_root(folded_square);
    _Real square = __ptxc_fmin(__ptxc_mul(x, x), folded_square);
    folded = magnitude > __PTXC_HALF;
    excess = __ptxc_mul(square, __ptxc_asin_polynomial(square));
    return folded ? root : magnitude;
}

__PTXC_GENERIC _Real __ptxc_asin(_Real x) {
    bool folded;
    _Real excess;
    _Real sine = __ptxc_asin_reduce(x, folded, excess);
    _Real direct = __ptxc_fma(sine, excess, sine);
    _Real twice = sine + sine;
    _Real complement = __PTXC_CONST(HALF_PI) + (__ptxc_fma(-twice, excess, __PTXC_CONST(HALF_PI_LOW)) - twice);
    return __ptxc_copysign(folded ? complement : direct, x);
}

__PTXC_GENERIC _Real __ptxc_acos(_Real x) {
    bool folded;
    _Real excess;
    _Real sine = __ptxc_copysign(__ptxc_asin_reduce(x, folded, excess), x);
    _Real angle = __ptxc_fma(sine, excess, sine);
    _Real doubled = __ptxc_fma(angle, (_Real)2, x < 0 ? __PTXC_CONST(PI) : (_Real)0);
    return folded ? doubled : __PTXC_CONST(HALF_PI) - angle;
}

// atan(t) for t in [0, 1], or atan(1 / t) if `inverted`.
__PTXC_GENERIC _Real __ptxc_atan_reduced(_Real t, bool inverted) {
    _Real square = __ptxc_mul(t, t);
    _Real excess = __ptxc_mul(square, __ptxc_atan_polynomial(square));
    _Real direct = __ptxc_fma(t, excess, t);
    _Real complement = (__PTXC_CONST(HALF_PI) - t) + __ptxc_fma(-t, excess, __PTXC_CONST(HALF_PI_LOW));
    return inverted ? complement : direct;
}

__PTXC_GENERIC _Real __ptxc_atan(_Real x) {
    _Real magnitude = __ptxc_fabs(x);
    _Real inverse = __ptxc_reciprocal(__PTXC_IS_FLOAT ? magnitude : __ptxc_fmin(magnitude, (_Real)0x1p+100f));
    bool inverted = magnitude > 1;
    return __ptxc_copysign(__ptxc_atan_reduced(inverted ? inverse : magnitude, inverted), x);
}

__PTXC_GENERIC _Real __ptxc_atan2(_Real y, _Real x) {
    _Real height = __ptxc_fabs(y), width = __ptxc_fabs(x);
    bool steep = height > width;
    _Real ratio = __ptxc_div(steep ? width : height, steep ? height : width);
    if (height == width) ratio = y == 0 ? 0 : 1;  // 0 / 0 and infinity / infinity
    _Real angle = __ptxc_atan_reduced(ratio, steep);
    return __ptxc_copysign(__ptxc_signbit(x) ? __PTXC_CONST(PI) - angle : angle, y);
}
