// Spellings from CUDA's first versions, which nvcc still declares.
#pragma once

__PTXC_INLINE int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
__PTXC_INLINE bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
__PTXC_INLINE bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

#define __PTXC_IN_MODE(name, ...) \
    mode == cudaRoundZero ? __##name##_rz(__VA_ARGS__) : mode == cudaRoundPosInf ? __##name##_ru(__VA_ARGS__) : \
    mode == cudaRoundMinInf ? __##name##_rd(__VA_ARGS__) : __##name##_rn(__VA_ARGS__)
#define __PTXC_OLD_CONVERSION(To, name, From, usual) \
    __PTXC_INLINE To name(From x, cudaRoundMode mode = usual) { return __PTXC_IN_MODE(name, x); }
#define __PTXC_OLD_EXACT(name, From) \
    __PTXC_INLINE double name(From x, cudaRoundMode = cudaRoundNearest) { return x; }
#define __PTXC_OLD_ARITHMETIC(name) \
    __PTXC_INLINE double name(double x, double y, cudaRoundMode mode = cudaRoundNearest) { return __PTXC_IN_MODE(name, x, y); }

__PTXC_OLD_CONVERSION(int, double2int, double, cudaRoundZero)
__PTXC_OLD_CONVERSION(unsigned, double2uint, double, cudaRoundZero)
__PTXC_OLD_CONVERSION(long long, double2ll, double, cudaRoundZero)
__PTXC_OLD_CONVERSION(unsigned long long, double2ull, double, cudaRoundZero)
__PTXC_OLD_CONVERSION(double, ll2double, long long, cudaRoundNearest)
__PTXC_OLD_CONVERSION(double, ull2double, unsigned long long, cudaRoundNearest)
__PTXC_OLD_EXACT(int2double, int) __PTXC_OLD_EXACT(uint2double, unsigned) __PTXC_OLD_EXACT(float2double, float)
__PTXC_OLD_ARITHMETIC(dadd) __PTXC_OLD_ARITHMETIC(dsub) __PTXC_OLD_ARITHMETIC(dmul)
