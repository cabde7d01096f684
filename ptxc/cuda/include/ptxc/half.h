// The API that half and bfloat16 share. cuda_fp16.h and cuda_bf16.h each include it, having defined:
//
//   __PTXC_SMALL, __PTXC_SMALL2     the scalar and the pair
//   __PTXC_OTHER                    the scalar of the other format
//   __PTXC_RAW, __PTXC_RAW2         their bit patterns
//   __PTXC_TYPE                     the PTX type, as a string
//   __PTXC_FRACTION_BITS            the width of its fraction
//   __PTXC_ONE                      the bits of 1.0
//   __PTXC_NAMED(before, after)     a name with `half` or `bfloat16` in its middle
//   __PTXC_IMPLICIT, __PTXC_OPERATORS, __PTXC_PAIR_OPERATORS    1 unless the user has turned them off

struct __align__(2) __PTXC_RAW { unsigned short x; };
struct __align__(4) __PTXC_RAW2 { unsigned short x, y; };

#ifndef __cplusplus

typedef struct __PTXC_RAW __PTXC_RAW;
typedef struct __PTXC_RAW2 __PTXC_RAW2;

#else

#ifndef __CUDA_ARCH__
#include "host/half.h"
#endif

#ifdef __PTXC_BUILTIN__

struct __align__(2) __PTXC_SMALL { unsigned short __x; };
struct __align__(4) __PTXC_SMALL2 { __PTXC_SMALL x, y; };

#else

#include "half_classes.h"

#endif

__PTXC_HD unsigned short __PTXC_NAMED(__, _as_ushort)(__PTXC_SMALL x) { return x.__x; }
__PTXC_HD short __PTXC_NAMED(__, _as_short)(__PTXC_SMALL x) { return (short)x.__x; }
__PTXC_HD __PTXC_SMALL __PTXC_NAMED(__ushort_as_, )(unsigned short bits) {
    __PTXC_SMALL result;
    result.__x = bits;
    return result;
}
__PTXC_HD __PTXC_SMALL __PTXC_NAMED(__short_as_, )(short bits) { return __PTXC_NAMED(__ushort_as_, )((unsigned short)bits); }
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__halves2, 2)(__PTXC_SMALL low, __PTXC_SMALL high) {
    __PTXC_SMALL2 pair;
    pair.x = low;
    pair.y = high;
    return pair;
}

#define __PTXC_FROM_BITS __PTXC_NAMED(__ushort_as_, )
#define __PTXC_FROM_WORD __PTXC_NAMED(__ptxc_word_as_, 2)
#define __PTXC_FROM_FLOAT __PTXC_NAMED(__float2, _rn)
#define __PTXC_TO_FLOAT __PTXC_NAMED(__, 2float)
#define __PTXC_PAIR __PTXC_NAMED(__halves2, 2)
#define __PTXC_HOST_ROUND(number, rounding) __ptxc_encode16(__ptxc_round_to_odd(number), __PTXC_FRACTION_BITS, __ptxc_##rounding)

#ifdef __PTXC_BUILTIN__
__PTXC_HD unsigned __ptxc_word(__PTXC_SMALL2 pair) {
    unsigned word;
    asm("mov.b32 %0, {%1, %2};" : "=r"(word) : "h"(pair.x.__x), "h"(pair.y.__x));
    return word;
}
__PTXC_HD __PTXC_SMALL2 __PTXC_FROM_WORD(unsigned word) {
    unsigned short low, high;
    asm("mov.b32 {%0, %1}, %2;" : "=h"(low), "=h"(high) : "r"(word));
    return __PTXC_PAIR(__PTXC_FROM_BITS(low), __PTXC_FROM_BITS(high));
}
#elif defined(__CUDA_ARCH__)
__PTXC_HD unsigned __ptxc_word(__PTXC_SMALL2 pair) { return __builtin_bit_cast(unsigned, pair); }
__PTXC_HD __PTXC_SMALL2 __PTXC_FROM_WORD(unsigned word) { return __builtin_bit_cast(__PTXC_SMALL2, word); }
#else
__PTXC_HD unsigned __ptxc_word(__PTXC_SMALL2 pair) { return pair.x.__x | (unsigned)pair.y.__x << 16; }
__PTXC_HD __PTXC_SMALL2 __PTXC_FROM_WORD(unsigned word) { return __PTXC_RAW2{(unsigned short)word, (unsigned short)(word >> 16)}; }
#endif

#include "half_conversions.h"
#include "half_arithmetic.h"
#ifdef __CUDACC__
#include "half_math.h"
#include "half_memory.h"
#endif

#endif

#undef __PTXC_SMALL
#undef __PTXC_SMALL2
#undef __PTXC_OTHER
#undef __PTXC_RAW
#undef __PTXC_RAW2
#undef __PTXC_TYPE
#undef __PTXC_FRACTION_BITS
#undef __PTXC_ONE
#undef __PTXC_NAMED
#undef __PTXC_IMPLICIT
#undef __PTXC_OPERATORS
#undef __PTXC_PAIR_OPERATORS
