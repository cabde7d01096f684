// NVTX's names for the runtime's devices, streams and events. Like the rest of it, they do nothing.
#pragma once

#ifndef __PTXC_BUILTIN__

#pragma GCC system_header

#include "../driver_types.h"
#include "nvToolsExt.h"

__PTXC_NVTX_NAME(CudaDevice, int) __PTXC_NVTX_NAME(CudaStream, cudaStream_t) __PTXC_NVTX_NAME(CudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
