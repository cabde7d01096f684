// Part of half.h: arithmetic, comparisons and operators.

// Each defines a function of scalars and its twin for pairs.
#define __PTXC_HALF_UNARY(operation) \
    __PTXC_HD __PTXC_SMALL __h##operation(__PTXC_SMALL x) { \
        unsigned short bits; \
        __PTXC_BY_SIDE(asm(#operation __PTXC_TYPE " %0, %1;" : "=h"(bits) : "h"(x.__x)), \
                       bits = __PTXC_HOST_ROUND(__ptxc_host_##operation(__PTXC_TO_FLOAT(x)), rn)); \
        return __PTXC_FROM_BITS(bits); \
    } \
    __PTXC_HD __PTXC_SMALL2 __h##operation##2(__PTXC_SMALL2 x) { \
        unsigned word; \
        __PTXC_BY_SIDE(asm(#operation __PTXC_TYPE "x2 %0, %1;" : "=r"(word) : "r"(__ptxc_word(x))), \
                       word = __ptxc_word(__PTXC_PAIR(__h##operation(x.x), __h##operation(x.y)))); \
        return __PTXC_FROM_WORD(word); \
    }
#define __PTXC_HALF_BINARY(name, suffix, instruction, on_host) \
    __PTXC_HD __PTXC_SMALL name##suffix(__PTXC_SMALL x, __PTXC_SMALL y) { \
        unsigned short bits; \
        __PTXC_BY_SIDE(asm(instruction __PTXC_TYPE " %0, %1, %2;" : "=h"(bits) : "h"(x.__x), "h"(y.__x)), \
                       bits = __PTXC_HOST_ROUND(on_host(__PTXC_TO_FLOAT(x), __PTXC_TO_FLOAT(y)), rn)); \
        return __PTXC_FROM_BITS(bits); \
    } \
    __PTXC_HD __PTXC_SMALL2 name##2##suffix(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { \
        unsigned word; \
        __PTXC_BY_SIDE( \
            asm(instruction __PTXC_TYPE "x2 %0, %1, %2;" : "=r"(word) : "r"(__ptxc_word(x)), "r"(__ptxc_word(y))), \
            word = __ptxc_word(__PTXC_PAIR(name##suffix(x.x, y.x), name##suffix(x.y, y.y)))); \
        return __PTXC_FROM_WORD(word); \
    }

__PTXC_HALF_UNARY(neg)
__PTXC_HALF_UNARY(abs)
__PTXC_HALF_BINARY(__hmin, , "min", __ptxc_host_min)
__PTXC_HALF_BINARY(__hmax, , "max", __ptxc_host_max)
__PTXC_HALF_BINARY(__hmin, _nan, "min.NaN", __ptxc_host_min_nan)
__PTXC_HALF_BINARY(__hmax, _nan, "max.NaN", __ptxc_host_max_nan)

// PTX has no `.sat` for bfloat16. Clamping after rounding gives the same, since 0 and 1 are exact.
__PTXC_HD __PTXC_SMALL __ptxc_saturate(__PTXC_SMALL x) {
    return __hmin(__hmax(x, __PTXC_FROM_BITS(0)), __PTXC_FROM_BITS(__PTXC_ONE));
}
__PTXC_HD __PTXC_SMALL2 __ptxc_saturate(__PTXC_SMALL2 x) {
    return __hmin2(__hmax2(x, __PTXC_FROM_WORD(0)), __PTXC_FROM_WORD(__PTXC_ONE * 0x10001u));
}

// The `_rn` forms are never fused into a multiply-add.
#define __PTXC_HALF_ARITHMETIC(name, operation) \
    __PTXC_HALF_BINARY(name, , #operation, __ptxc_host_##operation) \
    __PTXC_HALF_BINARY(name, _rn, #operation ".rn", __ptxc_host_##operation) \
    __PTXC_HD __PTXC_SMALL name##_sat(__PTXC_SMALL x, __PTXC_SMALL y) { return __ptxc_saturate(name(x, y)); } \
    __PTXC_HD __PTXC_SMALL2 name##2_sat(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { return __ptxc_saturate(name##2(x, y)); }

__PTXC_HALF_ARITHMETIC(__hadd, add)
__PTXC_HALF_ARITHMETIC(__hsub, sub)
__PTXC_HALF_ARITHMETIC(__hmul, mul)

// A float has more than twice the precision, so rounding twice is harmless.
__PTXC_HD __PTXC_SMALL __hdiv(__PTXC_SMALL x, __PTXC_SMALL y) {
    float quotient;
    __PTXC_BY_SIDE(asm("div.rn.f32 %0, %1, %2;" : "=f"(quotient) : "f"(__PTXC_TO_FLOAT(x)), "f"(__PTXC_TO_FLOAT(y))),
                   quotient = __PTXC_TO_FLOAT(x) / __PTXC_TO_FLOAT(y));
    return __PTXC_FROM_FLOAT(quotient);
}
__PTXC_HD __PTXC_SMALL2 __h2div(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { return __PTXC_PAIR(__hdiv(x.x, y.x), __hdiv(x.y, y.y)); }

#define __PTXC_HALF_COMPARISON(relation) \
    __PTXC_HD bool __h##relation(__PTXC_SMALL x, __PTXC_SMALL y) { \
        unsigned holds; \
        __PTXC_BY_SIDE(asm("{ .reg .pred truth; setp." #relation __PTXC_TYPE " truth, %1, %2; selp.u32 %0, 1, 0, truth; }" \
                           : "=r"(holds) : "h"(x.__x), "h"(y.__x)), \
                       holds = __ptxc_host_##relation(__PTXC_TO_FLOAT(x), __PTXC_TO_FLOAT(y))); \
        return holds != 0; \
    } \
    __PTXC_HD bool __hb##relation##2(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { \
        return __h##relation(x.x, y.x) && __h##relation(x.y, y.y); \
    } \
    __PTXC_HD unsigned __h##relation##2_mask(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { \
        return (__h##relation(x.x, y.x) ? 0xffffu : 0u) | (__h##relation(x.y, y.y) ? 0xffff0000u : 0u); \
    } \
    __PTXC_HD __PTXC_SMALL2 __h##relation##2(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { \
        return __PTXC_FROM_WORD(__h##relation##2_mask(x, y) & __PTXC_ONE * 0x10001u); \
    }

__PTXC_HALF_COMPARISON(eq) __PTXC_HALF_COMPARISON(equ) __PTXC_HALF_COMPARISON(ne) __PTXC_HALF_COMPARISON(neu)
__PTXC_HALF_COMPARISON(lt) __PTXC_HALF_COMPARISON(ltu) __PTXC_HALF_COMPARISON(le) __PTXC_HALF_COMPARISON(leu)
__PTXC_HALF_COMPARISON(gt) __PTXC_HALF_COMPARISON(gtu) __PTXC_HALF_COMPARISON(ge) __PTXC_HALF_COMPARISON(geu)

__PTXC_HD bool __hisnan(__PTXC_SMALL x) { return __hneu(x, x); }
__PTXC_HD __PTXC_SMALL2 __hisnan2(__PTXC_SMALL2 x) { return __hneu2(x, x); }
__PTXC_HD int __hisinf(__PTXC_SMALL x) { return (x.__x & 0x7fff) != 0x8000 - (1 << __PTXC_FRACTION_BITS) ? 0 : x.__x >> 15 ? -1 : 1; }

#define __PTXC_HALF_OPERATOR(Half, symbol, function) \
    __PTXC_HD Half operator symbol(const Half &x, const Half &y) { return function(x, y); } \
    __PTXC_HD Half &operator symbol##=(Half &x, const Half &y) { \
        x = function(x, y); \
        return x; \
    }
#define __PTXC_HALF_STEP(Half, symbol, function, one) \
    __PTXC_HD Half &operator symbol(Half &x) { \
        x = function(x, one); \
        return x; \
    } \
    __PTXC_HD Half operator symbol(Half &x, int) { \
        Half old = x; \
        x = function(x, one); \
        return old; \
    }
#define __PTXC_HALF_RELATION(Half, symbol, function) \
    __PTXC_HD bool operator symbol(const Half &x, const Half &y) { return function(x, y); }
#define __PTXC_HALF_OPERATORS(Half, two, all, divide, one) \
    __PTXC_HALF_OPERATOR(Half, +, __hadd##two) \
    __PTXC_HALF_OPERATOR(Half, -, __hsub##two) \
    __PTXC_HALF_OPERATOR(Half, *, __hmul##two) \
    __PTXC_HALF_OPERATOR(Half, /, divide) \
    __PTXC_HALF_STEP(Half, ++, __hadd##two, one) \
    __PTXC_HALF_STEP(Half, --, __hsub##two, one) \
    __PTXC_HD Half operator+(const Half &x) { return x; } \
    __PTXC_HD Half operator-(const Half &x) { return __hneg##two(x); } \
    __PTXC_HALF_RELATION(Half, ==, __h##all##eq##two) \
    __PTXC_HALF_RELATION(Half, !=, __h##all##neu##two) \
    __PTXC_HALF_RELATION(Half, <, __h##all##lt##two) \
    __PTXC_HALF_RELATION(Half, <=, __h##all##le##two) \
    __PTXC_HALF_RELATION(Half, >, __h##all##gt##two) \
    __PTXC_HALF_RELATION(Half, >=, __h##all##ge##two)

#if __PTXC_OPERATORS
__PTXC_HALF_OPERATORS(__PTXC_SMALL, , , __hdiv, __PTXC_FROM_BITS(__PTXC_ONE))
#endif
#if __PTXC_PAIR_OPERATORS
__PTXC_HALF_OPERATORS(__PTXC_SMALL2, 2, b, __h2div, __PTXC_FROM_WORD(__PTXC_ONE * 0x10001u))
#endif
