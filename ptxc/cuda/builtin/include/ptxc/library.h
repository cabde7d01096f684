// What the built-in front end declares before any source: the shared headers, and what clang gets from its C library.
// The user's own typedefs and variables hide these.
#pragma once

#include "ptxc/device.h"

static constexpr int warpSize = 32;

typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intptr_t, intmax_t, ssize_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t, u_char, u_int8_t;
typedef unsigned short uint16_t, uint_least16_t, ushort, u_short, u_int16_t;
typedef unsigned uint32_t, uint_least32_t, uint, u_int, u_int32_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t, uintptr_t, uintmax_t;
typedef unsigned long ulong, u_long, u_int64_t;
typedef float float_t;
typedef double double_t;
typedef decltype(nullptr) nullptr_t;

// Of the runtime API's types, kernels take these.
struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };

// Functions of the host that are often called by mistake. They are here for the error's sake, and so have no parameters.
#define __PTXC_HOST(one, two, three, four) void one(); void two(); void three(); void four();
__PTXC_HOST(rand, srand, drand48, time)
__PTXC_HOST(exit, abort, calloc, realloc)
__PTXC_HOST(puts, putchar, fprintf, sprintf)
__PTXC_HOST(strlen, strcmp, strcpy, strncpy)
__PTXC_HOST(memcmp, memmove, atoi, qsort)
__PTXC_HOST(cudaMalloc, cudaFree, cudaMemcpy, cudaDeviceSynchronize)

// intrinsics.py lowers these.
__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ void __assertfail(const char *text, const char *file, unsigned line, const char *function, size_t char_size);
__device__ void *memcpy(void *to, const void *from, size_t size);
__device__ void *memset(void *to, int byte, size_t size);
__device__ void *__builtin_memcpy(void *to, const void *from, size_t size);
__device__ void *__builtin_memset(void *to, int byte, size_t size);
__device__ void *malloc(size_t size);
__device__ void free(void *pointer);

// Promises to the optimiser, which is free to do without them.
__PTXC_INLINE long __builtin_expect(long value, long expected) { return value; }
__PTXC_INLINE void __builtin_assume(bool promise) {}
__PTXC_INLINE void __builtin_unreachable() {}
__PTXC_INLINE void *__builtin_assume_aligned(const void *pointer, size_t alignment) { return (void *)pointer; }

// dim3's constructors and its conversion. See conversions.py.
__PTXC_INLINE void __ptxc_convert(dim3 &to, unsigned from) { to = {from}; }
__PTXC_INLINE void __ptxc_convert(dim3 &to, uint3 from) { to = {from.x, from.y, from.z}; }
__PTXC_INLINE void __ptxc_convert(uint3 &to, dim3 from) { to = {from.x, from.y, from.z}; }

// Every other name in `std` is the global one.
namespace std {
template <class T> __PTXC_INLINE constexpr const T &min(const T &x, const T &y) { return y < x ? y : x; }
template <class T> __PTXC_INLINE constexpr const T &max(const T &x, const T &y) { return x < y ? y : x; }
}
