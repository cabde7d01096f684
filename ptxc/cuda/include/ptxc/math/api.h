// The public names. Each function comes three times: sinf(float), sin(float) and sin(double).
#pragma once

// `signature` is a macro that declares one function of a type and forwards to its implementation.
#define __PTXC_EXPORT(signature, name, for_float, for_double)                                                          \
    signature(float, name##f, for_float) signature(float, name, for_float) signature(double, name, for_double)

#define __PTXC_UNARY(type, name, body) __PTXC_MATH type name(type x) { return body(x); }
#define __PTXC_BINARY(type, name, body) __PTXC_MATH type name(type x, type y) { return body(x, y); }
#define __PTXC_TERNARY(type, name, body) __PTXC_MATH type name(type x, type y, type z) { return body(x, y, z); }
#define __PTXC_TO_INT(type, name, body) __PTXC_MATH int name(type x) { return body(x); }
#define __PTXC_TO_LONG(type, name, body) __PTXC_MATH long name(type x) { return (long)body(x); }
#define __PTXC_TO_LONG_LONG(type, name, body) __PTXC_MATH long long name(type x) { return body(x); }
#define __PTXC_BY_INT(type, name, body) __PTXC_MATH type name(type x, int n) { return body(x, n); }
#define __PTXC_BY_LONG(type, name, body) __PTXC_MATH type name(type x, long n) { return body(x, n); }
#define __PTXC_OF_ORDER(type, name, body) __PTXC_MATH type name(int n, type x) { return body(n, x); }
#define __PTXC_SINCOS(type, name, body) __PTXC_MATH void name(type x, type *s, type *c) { body(x, s, c); }
#define __PTXC_FREXP(type, name, body) __PTXC_MATH type name(type x, int *n) { return body(x, n); }
#define __PTXC_MODF(type, name, body) __PTXC_MATH type name(type x, type *whole) { return body(x, whole); }
#define __PTXC_REMQUO(type, name, body) __PTXC_MATH type name(type x, type y, int *n) { return body(x, y, n); }

#define __PTXC_PLAIN(signature, name) __PTXC_EXPORT(signature, name, __ptxc_##name, __ptxc_##name)
#define __PTXC_ALIAS(signature, name, body) __PTXC_EXPORT(signature, name, body, body)
#ifdef __PTXC_FAST_MATH__
#define __PTXC_FAST(signature, name, fast) __PTXC_EXPORT(signature, name, fast, __ptxc_##name)
#else
#define __PTXC_FAST(signature, name, fast) __PTXC_PLAIN(signature, name)
#endif

// What --use-fast-math replaces.
__PTXC_FAST(__PTXC_UNARY, sin, __sinf)
__PTXC_FAST(__PTXC_UNARY, cos, __cosf)
__PTXC_FAST(__PTXC_UNARY, tan, __tanf)
__PTXC_FAST(__PTXC_SINCOS, sincos, __sincosf)
__PTXC_FAST(__PTXC_UNARY, exp, __expf)
__PTXC_FAST(__PTXC_UNARY, exp10, __exp10f)
__PTXC_FAST(__PTXC_UNARY, log, __logf)
__PTXC_FAST(__PTXC_UNARY, log10, __log10f)
__PTXC_FAST(__PTXC_BINARY, pow, __powf)
__PTXC_FAST(__PTXC_UNARY, sqrt, __ptxc_sqrt_estimate)
#ifdef __PTXC_FAST_MATH__
__PTXC_BINARY(float, fdividef, __fdividef)
#else
__PTXC_BINARY(float, fdividef, __ptxc_div)
#endif
__PTXC_BINARY(double, fdivide, __ptxc_div)

__PTXC_PLAIN(__PTXC_UNARY, sinpi)
__PTXC_PLAIN(__PTXC_UNARY, cospi)
__PTXC_PLAIN(__PTXC_UNARY, asin)
__PTXC_PLAIN(__PTXC_UNARY, acos)
__PTXC_PLAIN(__PTXC_UNARY, atan)
__PTXC_PLAIN(__PTXC_UNARY, sinh)
__PTXC_PLAIN(__PTXC_UNARY, cosh)
__PTXC_PLAIN(__PTXC_UNARY, tanh)
__PTXC_PLAIN(__PTXC_UNARY, asinh)
__PTXC_PLAIN(__PTXC_UNARY, acosh)
__PTXC_PLAIN(__PTXC_UNARY, atanh)
__PTXC_PLAIN(__PTXC_UNARY, exp2)
__PTXC_PLAIN(__PTXC_UNARY, expm1)
__PTXC_PLAIN(__PTXC_UNARY, log2)
__PTXC_PLAIN(__PTXC_UNARY, log1p)
__PTXC_PLAIN(__PTXC_UNARY, rsqrt)
__PTXC_PLAIN(__PTXC_UNARY, cbrt)
__PTXC_PLAIN(__PTXC_UNARY, rcbrt)
__PTXC_PLAIN(__PTXC_UNARY, erf)
__PTXC_PLAIN(__PTXC_UNARY, erfc)
__PTXC_PLAIN(__PTXC_UNARY, erfcx)
__PTXC_PLAIN(__PTXC_UNARY, erfinv)
__PTXC_PLAIN(__PTXC_UNARY, erfcinv)
__PTXC_PLAIN(__PTXC_UNARY, normcdf)
__PTXC_PLAIN(__PTXC_UNARY, normcdfinv)
__PTXC_PLAIN(__PTXC_UNARY, lgamma)
__PTXC_PLAIN(__PTXC_UNARY, tgamma)
__PTXC_PLAIN(__PTXC_UNARY, j0)
__PTXC_PLAIN(__PTXC_UNARY, j1)
__PTXC_PLAIN(__PTXC_UNARY, y0)
__PTXC_PLAIN(__PTXC_UNARY, y1)
__PTXC_PLAIN(__PTXC_UNARY, cyl_bessel_i0)
__PTXC_PLAIN(__PTXC_UNARY, cyl_bessel_i1)
__PTXC_PLAIN(__PTXC_UNARY, fabs)
__PTXC_PLAIN(__PTXC_UNARY, floor)
__PTXC_PLAIN(__PTXC_UNARY, ceil)
__PTXC_PLAIN(__PTXC_UNARY, trunc)
__PTXC_PLAIN(__PTXC_UNARY, round)
__PTXC_PLAIN(__PTXC_UNARY, rint)
__PTXC_PLAIN(__PTXC_UNARY, logb)
__PTXC_ALIAS(__PTXC_UNARY, nearbyint, __ptxc_rint)

__PTXC_PLAIN(__PTXC_BINARY, atan2)
__PTXC_PLAIN(__PTXC_BINARY, hypot)
__PTXC_PLAIN(__PTXC_BINARY, rhypot)
__PTXC_PLAIN(__PTXC_BINARY, fmod)
__PTXC_PLAIN(__PTXC_BINARY, remainder)
__PTXC_PLAIN(__PTXC_BINARY, fmin)
__PTXC_PLAIN(__PTXC_BINARY, fmax)
__PTXC_PLAIN(__PTXC_BINARY, fdim)
__PTXC_PLAIN(__PTXC_BINARY, copysign)
__PTXC_PLAIN(__PTXC_BINARY, nextafter)
__PTXC_PLAIN(__PTXC_TERNARY, fma)

__PTXC_PLAIN(__PTXC_SINCOS, sincospi)
__PTXC_PLAIN(__PTXC_OF_ORDER, jn)
__PTXC_PLAIN(__PTXC_OF_ORDER, yn)
__PTXC_PLAIN(__PTXC_FREXP, frexp)
__PTXC_PLAIN(__PTXC_MODF, modf)
__PTXC_PLAIN(__PTXC_REMQUO, remquo)
__PTXC_PLAIN(__PTXC_TO_INT, ilogb)
__PTXC_PLAIN(__PTXC_TO_LONG_LONG, llrint)
__PTXC_PLAIN(__PTXC_TO_LONG_LONG, llround)
__PTXC_ALIAS(__PTXC_TO_LONG, lrint, __ptxc_llrint)
__PTXC_ALIAS(__PTXC_TO_LONG, lround, __ptxc_llround)
__PTXC_ALIAS(__PTXC_BY_INT, ldexp, __ptxc_scale)
__PTXC_ALIAS(__PTXC_BY_INT, scalbn, __ptxc_scale)
__PTXC_PLAIN(__PTXC_BY_LONG, scalbln)

// As in CUDA, these have no float overloads.
#define __PTXC_NORMS(type, suffix, name)                                                                               \
    __PTXC_MATH type name##3d##suffix(type a, type b, type c) { return __ptxc_##name##_of(3, a, b, c, c); }            \
    __PTXC_MATH type name##4d##suffix(type a, type b, type c, type d) { return __ptxc_##name##_of(4, a, b, c, d); }    \
    __PTXC_MATH type name##suffix(int count, const type *values) { return __ptxc_##name(count, values); }
__PTXC_NORMS(float, f, norm)
__PTXC_NORMS(float, f, rnorm)
__PTXC_NORMS(double, , norm)
__PTXC_NORMS(double, , rnorm)

#define __PTXC_PREDICATE(name)                                                                                         \
    __PTXC_MATH bool name(float x) { return __ptxc_##name(x); }                                                        \
    __PTXC_MATH bool name(double x) { return __ptxc_##name(x); }
__PTXC_PREDICATE(isnan)
__PTXC_PREDICATE(isinf)
__PTXC_PREDICATE(isfinite)
__PTXC_PREDICATE(signbit)

// The tag may choose among the quiet NaNs; here it does not.
__PTXC_MATH float nanf(const char *) { return __int_as_float(0x7fc00000); }
__PTXC_MATH double nan(const char *) { return __hiloint2double(0x7ff80000, 0); }
