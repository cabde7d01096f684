// libcu++'s streams, devices, buffers and `cuda::launch` open NVIDIA's driver when the program runs. Here a program that
// needs them is refused when it is built. The algorithms of CUB and Thrust need only the runtime.
#pragma once

#define __getErrorString __getErrorStringFromDriver
#include_next <cuda/__driver/entry_point.h>
#undef __getErrorString

_CCCL_BEGIN_NAMESPACE_CUDA_DRIVER
_CCCL_HOST_API inline const char *__getErrorString(::cudaError_t error) { return ::cudaGetErrorString(error); }
_CCCL_END_NAMESPACE_CUDA_DRIVER

#undef _CCCLRT_GET_DRIVER_FUNCTION
#undef _CCCLRT_GET_DRIVER_FUNCTION_VERSIONED
#define _CCCLRT_GET_DRIVER_FUNCTION_VERSIONED(name, versioned, major, minor) _CCCLRT_GET_DRIVER_FUNCTION(versioned)
#define _CCCLRT_GET_DRIVER_FUNCTION(name) \
    [] { \
        decltype(::name) *__ptxc_find_##name() __PTXC_LACKING(name); \
        return __ptxc_find_##name(); \
    }()
