// The vector types and their `make_` functions. Sizes and alignments are those of the CUDA programming guide.
#pragma once

#include "macros.h"

#ifdef __cplusplus
#define __PTXC_C_TYPEDEF(name)
#else
#define __PTXC_C_TYPEDEF(name) typedef struct name name;
#endif

#define __PTXC_VECTOR4(name, Element, alignment) \
    struct __align__(alignment) name { Element x, y, z, w; }; \
    __PTXC_C_TYPEDEF(name) \
    __PTXC_HD name make_##name(Element x, Element y, Element z, Element w) { \
        name vector = {x, y, z, w}; \
        return vector; \
    }

#define __PTXC_VECTORS(name, Element, alignment2, alignment4) \
    struct name##1 { Element x; }; \
    struct __align__(alignment2) name##2 { Element x, y; }; \
    struct name##3 { Element x, y, z; }; \
    __PTXC_C_TYPEDEF(name##1) __PTXC_C_TYPEDEF(name##2) __PTXC_C_TYPEDEF(name##3) \
    __PTXC_HD name##1 make_##name##1(Element x) { \
        name##1 vector = {x}; \
        return vector; \
    } \
    __PTXC_HD name##2 make_##name##2(Element x, Element y) { \
        name##2 vector = {x, y}; \
        return vector; \
    } \
    __PTXC_HD name##3 make_##name##3(Element x, Element y, Element z) { \
        name##3 vector = {x, y, z}; \
        return vector; \
    } \
    __PTXC_VECTOR4(name##4, Element, alignment4)

#define __PTXC_WIDE_VECTORS(name, Element) \
    __PTXC_VECTORS(name, Element, 16, 16) \
    __PTXC_VECTOR4(name##4_16a, Element, 16) \
    __PTXC_VECTOR4(name##4_32a, Element, 32)

__PTXC_VECTORS(char, signed char, 2, 4)
__PTXC_VECTORS(uchar, unsigned char, 2, 4)
__PTXC_VECTORS(short, short, 4, 8)
__PTXC_VECTORS(ushort, unsigned short, 4, 8)
__PTXC_VECTORS(int, int, 8, 16)
__PTXC_VECTORS(uint, unsigned, 8, 16)
__PTXC_VECTORS(float, float, 8, 16)
__PTXC_WIDE_VECTORS(long, long)
__PTXC_WIDE_VECTORS(ulong, unsigned long)
__PTXC_WIDE_VECTORS(longlong, long long)
__PTXC_WIDE_VECTORS(ulonglong, unsigned long long)
__PTXC_WIDE_VECTORS(double, double)

struct dim3 {
#ifdef __PTXC_BUILTIN__
    unsigned x = 1, y = 1, z = 1;
#elif !defined(__cplusplus)
    unsigned x, y, z;
#else
    unsigned x, y, z;
    __PTXC_HD_METHOD constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __PTXC_HD_METHOD constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    __PTXC_HD_METHOD constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
};
__PTXC_C_TYPEDEF(dim3)
