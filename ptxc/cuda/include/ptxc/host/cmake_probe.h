// For the program with which CMake learns what CUDA_ARCHITECTURES=native means. It reads standard error as part of the
// answer, and fails where there is no GPU. Every device has this compute capability, so none is asked.
#pragma once

#undef cudaGetDeviceProperties
#define cudaGetDeviceCount(count) (*(count) = 1, cudaSuccess)
#define cudaGetDeviceProperties(properties, device) ((properties)->major = 8, (properties)->minor = 0, cudaSuccess)
