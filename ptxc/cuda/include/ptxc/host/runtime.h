// The runtime's host API, with what C++ adds to it.
#pragma once

#include "runtime_api.h"

// Programs test this to see whether these declarations are there.
#define __CUDA_RUNTIME_H__

#ifdef __CUDACC__
// What `<<< >>>` means to clang: the second when it is told CUDA's version, and else the first.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);
extern "C" __PTXC_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                           cudaStream_t stream = 0);
#endif

#ifdef __cplusplus
extern "C++" {

#define __PTXC_OVERLOAD static inline cudaError_t
#define __PTXC_TYPED template <class Value> __PTXC_OVERLOAD

#include "overloads/channels.h"
#include "overloads/graphs.h"
#include "overloads/kernels.h"
#include "overloads/memory.h"

}
#endif
