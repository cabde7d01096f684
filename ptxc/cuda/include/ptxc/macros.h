// CUDA's keywords and version macros, and the few macros that all of these headers are written with.
#pragma once

// The language level that these headers offer. Programs test these to choose between old and new intrinsics.
#ifdef __CUDACC__
#define __NVCC__ 1
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 8
#define __CUDACC_VER_BUILD__ 0
#endif
#define CUDA_VERSION 12080
#define CUDART_VERSION 12080

#ifdef __PTXC_BUILTIN__

// The built-in front end has CUDA's keywords in its grammar.
#define __PTXC_INLINE static __device__ __forceinline__
#define __PTXC_HD static __device__ __forceinline__
#define __PTXC_OUTLINED static __device__ __noinline__
#define __PTXC_AMD extern "C" __device__

#elif !defined(__CUDACC__)

// A C or C++ compiler sees only the host's side. Portable sources may have defined the keywords already.
#pragma GCC system_header
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB
#define CUDAAPI

#define __PTXC_HD_METHOD inline
#define __PTXC_HD static __inline__

#else

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, section("ptxc.managed")))  // see cuda/clang/managed.py
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __maxnreg__(count)  // a hint about NVIDIA's register file
#define __inline_hint__
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB
#define CUDAAPI

// `nodebug` gives inlined code the line of its caller, so that diagnostics point at the user's own source.
// The `HD` forms are for functions that host code may call too.
#define __PTXC_METHOD __device__ inline __attribute__((always_inline, nodebug))
#define __PTXC_HD_METHOD __host__ __PTXC_METHOD
#define __PTXC_INLINE static __PTXC_METHOD
#define __PTXC_HD static __PTXC_HD_METHOD
#define __PTXC_OUTLINED static __device__ inline __attribute__((noinline, nodebug))
#define __PTXC_AMD extern "C" __device__ __attribute__((const, nothrow, noconvergent))

#endif

#define __PTXC_MATH __PTXC_INLINE

// For the body of an `HD` function whose two sides differ.
#ifdef __CUDA_ARCH__
#define __PTXC_BY_SIDE(on_device, on_host) on_device
#else
#define __PTXC_BY_SIDE(on_device, on_host) on_host
#endif

#define __PTXC_PRAGMA(text) _Pragma(#text)
#define __PTXC_UNROLL(count) __PTXC_BY_SIDE(__PTXC_PRAGMA(unroll count), )

#ifdef __PTXC_FLUSH__
#define __PTXC_FTZ ".ftz"
#else
#define __PTXC_FTZ ""
#endif

// A function that is one PTX instruction. Each type is followed by its `asm` constraint.
#define __PTXC_ASM1(name, instruction, Result, out, Operand, in) \
    __PTXC_INLINE Result name(Operand x) { \
        Result result; \
        asm(instruction " %0, %1;" : out(result) : in(x)); \
        return result; \
    }
#define __PTXC_ASM2(name, instruction, Result, out, Operand, in) \
    __PTXC_INLINE Result name(Operand x, Operand y) { \
        Result result; \
        asm(instruction " %0, %1, %2;" : out(result) : in(x), in(y)); \
        return result; \
    }
#define __PTXC_ASM3(name, instruction, Result, out, Operand, in) \
    __PTXC_INLINE Result name(Operand x, Operand y, Operand z) { \
        Result result; \
        asm(instruction " %0, %1, %2, %3;" : out(result) : in(x), in(y), in(z)); \
        return result; \
    }

// A shuffle of `Value`, given as an expression that shuffles its bits.
#define __PTXC_SHUFFLE_AS(name, Lane, Value, expression) \
    __PTXC_INLINE Value name##_sync(unsigned mask, Value value, Lane lane, int width = 32) { return expression; } \
    __PTXC_INLINE Value name(Value value, Lane lane, int width = 32) { return name##_sync(__activemask(), value, lane, width); }
