#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cuComplex.h>

// Defined in a file that the host compiler builds.
float by_value(__half h, __half2 pair, __nv_bfloat16 b, __nv_bfloat162 bs, float2 f, dim3 d, double2 w, uchar3 c,
               cuFloatComplex z, cudaStream_t stream, cudaError_t error, cudaExtent extent);
__half2 made_pair(float x, float y);
float3 made_float3(float x);
size_t layouts();
#define LAYOUTS (sizeof(cudaDeviceProp) * 1000003 + alignof(float4) * 10007 + alignof(__half2) * 101 + alignof(double2))
