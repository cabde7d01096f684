// CUDA's additions to the math library, which host code may call too. They compute in long double, and then round.
#pragma once

#ifdef __CUDA_ARCH__
#define __PTXC_HOST_FUNCTION(heading, ...) heading noexcept;
#else
#define __PTXC_HOST_FUNCTION(heading, ...) inline heading noexcept { __VA_ARGS__; }

namespace __ptxc_host {

typedef long double _Wide;
constexpr _Wide __pi = 3.14159265358979323846264338327950288L;
constexpr _Wide __sqrt_pi = 1.77245385090551602729816748334114518L, __sqrt_2 = 1.41421356237309504880168872420969808L;
constexpr int __newton_steps = 12;

inline _Wide __rsqrt(_Wide __x) { return 1 / sqrtl(__x); }
inline _Wide __rcbrt(_Wide __x) { return 1 / cbrtl(__x); }
inline _Wide __cospi(_Wide __x) { return sinl(__pi * (0.5L - fabsl(remainderl(__x, 2)))); }
inline _Wide __normcdf(_Wide __x) { return erfcl(-__x / __sqrt_2) / 2; }

inline _Wide __sinpi(_Wide __x) {
    _Wide __turn = remainderl(__x, 2);
    if (fabsl(__turn) > 0.5L) __turn = copysignl(1, __turn) - __turn;
    return __turn == 0 ? copysignl(0, __x) : sinl(__pi * __turn);
}

// From 50 on, the asymptotic series.
inline _Wide __erfcx(_Wide __x) {
    if (__x < 50) return expl(__x * __x) * erfcl(__x);
    _Wide __sum = 1;
    for (int __odd = 13; __odd > 0; __odd -= 2) __sum = 1 - __sum * __odd / (2 * __x * __x);
    return __sum / (__x * __sqrt_pi);
}

// The x with erf(x) = y, given also 1 - |y|. Newton's method, on functions that are concave where it runs.
inline _Wide __inverse_error(_Wide __y, _Wide __distance) {
    if (!(__distance > 0)) return __distance == 0 ? copysignl(HUGE_VALL, __y) : NAN;
    bool __is_tail = __distance < 0.5L;
    _Wide __x = __is_tail ? sqrtl(-logl(__distance)) : 0;
    for (int __step = 0; __step < __newton_steps; __step++) {
        _Wide __miss = __is_tail ? logl(erfcl(__x) / __distance) * erfcl(__x) : fabsl(__y) - erfl(__x);
        __x += __miss * expl(__x * __x) * __sqrt_pi / 2;
    }
    return copysignl(__x, __y);
}

inline _Wide __erfinv(_Wide __y) { return __inverse_error(__y, 1 - fabsl(__y)); }
inline _Wide __erfcinv(_Wide __y) { return __inverse_error(1 - __y, __y > 1 ? 2 - __y : __y); }
inline _Wide __normcdfinv(_Wide __p) { return 0 - __sqrt_2 * __erfcinv(2 * __p); }

}  // namespace __ptxc_host
#endif

#define __PTXC_HOST_MATH(name) \
    extern "C" __PTXC_HOST_FUNCTION(double name(double __x), return (double)__ptxc_host::__##name(__x)) \
    extern "C" __PTXC_HOST_FUNCTION(float name##f(float __x), return (float)__ptxc_host::__##name(__x)) \
    __PTXC_HOST_FUNCTION(float name(float __x), return name##f(__x))

__PTXC_HOST_MATH(rsqrt)
__PTXC_HOST_MATH(rcbrt)
__PTXC_HOST_MATH(sinpi)
__PTXC_HOST_MATH(cospi)
__PTXC_HOST_MATH(erfinv)
__PTXC_HOST_MATH(erfcinv)
__PTXC_HOST_MATH(erfcx)
__PTXC_HOST_MATH(normcdf)
__PTXC_HOST_MATH(normcdfinv)

extern "C" __PTXC_HOST_FUNCTION(void sincospi(double __x, double *__s, double *__c), *__s = sinpi(__x), *__c = cospi(__x))
extern "C" __PTXC_HOST_FUNCTION(void sincospif(float __x, float *__s, float *__c), *__s = sinpif(__x), *__c = cospif(__x))
__PTXC_HOST_FUNCTION(void sincospi(float __x, float *__s, float *__c), sincospif(__x, __s, __c))
__PTXC_HOST_FUNCTION(void sincos(float __x, float *__s, float *__c), sincosf(__x, __s, __c))
__PTXC_HOST_FUNCTION(float exp10(float __x), return exp10f(__x))
