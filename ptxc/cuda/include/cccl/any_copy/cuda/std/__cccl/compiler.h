// Every header of CCCL starts here. Programs see `__NVCC__`, but CCCL must know that clang compiles it: it has other
// code for clang's rules on host and device functions, and for its built-in functions.
#pragma once

#include <ptxc/full_cxx.h>

// CCCL's own switches for what AMD's GPUs or ptxc lack.
#define CCCL_DISABLE_NVTX  // ranges for NVIDIA's profilers
#define CCCL_DISABLE_PDL   // a kernel that starts before the one ahead of it ends
#define CCCL_DISABLE_DEVICE_RUNTIME
#define CUB_DISABLE_CDP
#define CCCL_DISABLE_WARPSPEED_SCAN  // these two use bulk copies
#define CCCL_DISABLE_WARPSPEED_RLE
#define _CCCL_DISABLE_DYNAMIC_CLUSTER_LAUNCH

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
