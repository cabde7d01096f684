// The bfloat16 format: __nv_bfloat16 and __nv_bfloat162.
#pragma once

#include "cuda_fp16.h"

#define __PTXC_SMALL __nv_bfloat16
#define __PTXC_SMALL2 __nv_bfloat162
#define __PTXC_OTHER __half
#define __PTXC_RAW __nv_bfloat16_raw
#define __PTXC_RAW2 __nv_bfloat162_raw
#define __PTXC_TYPE ".bf16"
#define __PTXC_FRACTION_BITS 7
#define __PTXC_ONE 0x3f80
#define __PTXC_NAMED(before, after) before##bfloat16##after

#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __PTXC_IMPLICIT 1
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __PTXC_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __PTXC_PAIR_OPERATORS 1
#endif

#include "ptxc/half.h"

#ifdef __cplusplus

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__PTXC_HD __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return __halves2bfloat162(x, x); }

#if !defined(__PTXC_BUILTIN__) && !defined(__CUDA_NO_HALF_CONVERSIONS__)
__PTXC_HD_METHOD __half::__half(const __nv_bfloat16 &other) : __x(__float2half(__bfloat162float(other)).__x) {}
#endif
#if !defined(__PTXC_BUILTIN__) && !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
__PTXC_HD_METHOD __nv_bfloat16::__nv_bfloat16(const __half &other) : __x(__float2bfloat16(__half2float(other)).__x) {}
#endif

#define __CUDA_BF16_TYPES_EXIST__
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
