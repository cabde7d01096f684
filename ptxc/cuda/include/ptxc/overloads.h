// What C++ adds to the math library: `min`, `max` and `abs` of floats, and integer or mixed arguments, which
// compute in double.
#pragma once

__PTXC_INLINE float abs(float x) { return fabsf(x); }
__PTXC_INLINE double abs(double x) { return fabs(x); }

#define __PTXC_FLOAT_EXTREME(name) \
    __PTXC_HD float name(float x, float y) { return __PTXC_BY_SIDE(f##name##f, __builtin_f##name##f)(x, y); } \
    __PTXC_HD double name(double x, double y) { return __PTXC_BY_SIDE(f##name, __builtin_f##name)(x, y); } \
    __PTXC_HD double name(float x, double y) { return name((double)x, y); } \
    __PTXC_HD double name(double x, float y) { return name(x, (double)y); }

__PTXC_FLOAT_EXTREME(min)
__PTXC_FLOAT_EXTREME(max)

#ifdef __PTXC_BUILTIN__

// With no SFINAE, these overloads keep other types out: a half is ambiguous here, and so is left to clang.
#define __PTXC_PROMOTED(Number) __PTXC_INLINE double __ptxc_promoted(Number x) { return (double)x; }
__PTXC_PROMOTED(int)
__PTXC_PROMOTED(unsigned)
__PTXC_PROMOTED(long)
__PTXC_PROMOTED(unsigned long)
__PTXC_PROMOTED(long long)
__PTXC_PROMOTED(unsigned long long)
__PTXC_PROMOTED(float)
__PTXC_PROMOTED(double)
#define __PTXC_IF_NUMBERS(Result, ...) Result

#else

template <bool Condition, class Result> struct __ptxc_enable_if {};
template <class Result> struct __ptxc_enable_if<true, Result> { typedef Result type; };
template <class... Types> struct __ptxc_are_numbers { static constexpr bool value = true; };
template <class First, class... Rest> struct __ptxc_are_numbers<First, Rest...> {
    static constexpr bool value = (__is_arithmetic(First) || __is_enum(First)) && __ptxc_are_numbers<Rest...>::value;
};
template <class Number> __PTXC_INLINE double __ptxc_promoted(Number x) { return (double)x; }
#define __PTXC_IF_NUMBERS(Result, ...) typename __ptxc_enable_if<__ptxc_are_numbers<__VA_ARGS__>::value, Result>::type

#endif

#define __PTXC_PROMOTE_TO(Result, name) \
    template <class Number> __PTXC_INLINE __PTXC_IF_NUMBERS(Result, Number) name(Number x) { \
        return name(__ptxc_promoted(x)); \
    }
#define __PTXC_PROMOTE(name) __PTXC_PROMOTE_TO(double, name)
#define __PTXC_PROMOTE_BOTH(name) \
    template <class First, class Second> __PTXC_INLINE __PTXC_IF_NUMBERS(double, First, Second) name(First x, Second y) { \
        return name(__ptxc_promoted(x), __ptxc_promoted(y)); \
    }
#define __PTXC_PROMOTE_FIRST(name, Second) \
    template <class Number> __PTXC_INLINE __PTXC_IF_NUMBERS(double, Number) name(Number x, Second y) { \
        return name(__ptxc_promoted(x), y); \
    }

__PTXC_PROMOTE(acos) __PTXC_PROMOTE(acosh) __PTXC_PROMOTE(asin) __PTXC_PROMOTE(asinh) __PTXC_PROMOTE(atan)
__PTXC_PROMOTE(atanh) __PTXC_PROMOTE(cbrt) __PTXC_PROMOTE(ceil) __PTXC_PROMOTE(cos) __PTXC_PROMOTE(cosh)
__PTXC_PROMOTE(erf) __PTXC_PROMOTE(erfc) __PTXC_PROMOTE(exp) __PTXC_PROMOTE(exp2) __PTXC_PROMOTE(expm1)
__PTXC_PROMOTE(fabs) __PTXC_PROMOTE(floor) __PTXC_PROMOTE(lgamma) __PTXC_PROMOTE(log) __PTXC_PROMOTE(log10)
__PTXC_PROMOTE(log1p) __PTXC_PROMOTE(log2) __PTXC_PROMOTE(logb) __PTXC_PROMOTE(nearbyint) __PTXC_PROMOTE(rint)
__PTXC_PROMOTE(round) __PTXC_PROMOTE(sin) __PTXC_PROMOTE(sinh) __PTXC_PROMOTE(sqrt) __PTXC_PROMOTE(tan)
__PTXC_PROMOTE(tanh) __PTXC_PROMOTE(tgamma) __PTXC_PROMOTE(trunc)
__PTXC_PROMOTE(j0) __PTXC_PROMOTE(j1) __PTXC_PROMOTE(y0) __PTXC_PROMOTE(y1)
__PTXC_PROMOTE_TO(int, ilogb) __PTXC_PROMOTE_TO(long, lrint) __PTXC_PROMOTE_TO(long, lround)
__PTXC_PROMOTE_TO(long long, llrint) __PTXC_PROMOTE_TO(long long, llround)
__PTXC_PROMOTE_BOTH(atan2) __PTXC_PROMOTE_BOTH(copysign) __PTXC_PROMOTE_BOTH(fdim) __PTXC_PROMOTE_BOTH(fmax)
__PTXC_PROMOTE_BOTH(fmin) __PTXC_PROMOTE_BOTH(fmod) __PTXC_PROMOTE_BOTH(hypot) __PTXC_PROMOTE_BOTH(nextafter)
__PTXC_PROMOTE_BOTH(pow) __PTXC_PROMOTE_BOTH(remainder)
__PTXC_PROMOTE_FIRST(frexp, int *) __PTXC_PROMOTE_FIRST(ldexp, int) __PTXC_PROMOTE_FIRST(scalbn, int)

template <class First, class Second, class Third>
__PTXC_INLINE __PTXC_IF_NUMBERS(double, First, Second, Third) fma(First x, Second y, Third z) {
    return fma(__ptxc_promoted(x), __ptxc_promoted(y), __ptxc_promoted(z));
}

#define __PTXC_CLASSIFY(Float, smallest_normal) \
    __PTXC_INLINE bool isnormal(Float x) { return isfinite(x) && fabs(x) >= smallest_normal; } \
    __PTXC_INLINE bool isunordered(Float x, Float y) { return x != x || y != y; } \
    __PTXC_INLINE bool isgreater(Float x, Float y) { return x > y; } \
    __PTXC_INLINE bool isgreaterequal(Float x, Float y) { return x >= y; } \
    __PTXC_INLINE bool isless(Float x, Float y) { return x < y; } \
    __PTXC_INLINE bool islessequal(Float x, Float y) { return x <= y; } \
    __PTXC_INLINE bool islessgreater(Float x, Float y) { return x < y || x > y; } \
    __PTXC_INLINE int fpclassify(Float x) { /* the values of glibc's FP_NAN to FP_NORMAL */ \
        return isnan(x) ? 0 : isinf(x) ? 1 : x == 0 ? 2 : isnormal(x) ? 4 : 3; \
    }

__PTXC_CLASSIFY(float, 1.17549435e-38f)
__PTXC_CLASSIFY(double, 2.2250738585072014e-308)
__PTXC_PROMOTE_TO(bool, isnan) __PTXC_PROMOTE_TO(bool, isinf) __PTXC_PROMOTE_TO(bool, isfinite)
__PTXC_PROMOTE_TO(bool, signbit)
