// IEEE half precision: __half and __half2.
#pragma once

#include "ptxc/macros.h"
#include "vector_types.h"

#define __PTXC_SMALL __half
#define __PTXC_SMALL2 __half2
#define __PTXC_OTHER __nv_bfloat16
#define __PTXC_RAW __half_raw
#define __PTXC_RAW2 __half2_raw
#define __PTXC_TYPE ".f16"
#define __PTXC_FRACTION_BITS 10
#define __PTXC_ONE 0x3c00
#define __PTXC_NAMED(before, after) before##half##after

#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __PTXC_IMPLICIT 1
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __PTXC_OPERATORS 1
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __PTXC_PAIR_OPERATORS 1
#endif

#include "ptxc/half.h"

#ifdef __cplusplus

typedef __half half;
typedef __half2 half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half nv_half;
typedef __half2 nv_half2;

__PTXC_HD __half2 __half2half2(__half x) { return __halves2half2(x, x); }

#define __CUDA_FP16_TYPES_EXIST__
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
