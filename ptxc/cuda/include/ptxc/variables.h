// threadIdx and its kin, for clang. Nothing defines them: cuda/clang/coordinates.py makes each use read a register.
#pragma once

extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;

static constexpr int warpSize = 32;
