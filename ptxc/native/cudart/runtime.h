// What every call of the CUDA runtime is made of:
//
//     cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
//         ENTER();
//         return ptxc_leave(ptxc_waited_for(stream, HIP(hipStreamSynchronize, ptxc_stream(stream))));
//     }
//
// Names that one file shares with another begin with `ptxc_`, since the static library puts them in users' programs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include "hip_abi.h"

#define PTXC_EXPORT __attribute__((visibility("default")))
#define PTXC_COUNT(array) (sizeof(array) / sizeof *(array))

// Returns from the calling function if this fails.
#define TRY(call) \
    do { \
        cudaError_t failure_ = (call); \
        if (failure_ != cudaSuccess) return failure_; \
    } while (0)

// The start and the end of a public call

// Loads HIP at the first call. Fails where there is no GPU, or a kernel has failed on the current one.
cudaError_t ptxc_enter(void);
// The same for the few calls that go on working after a kernel has failed.
cudaError_t ptxc_start(void);
// Keeps a failure for cudaGetLastError.
void ptxc_keep_error(cudaError_t status);

// Every public call returns through this.
static inline cudaError_t ptxc_leave(cudaError_t status) {
    if (status != cudaSuccess && status != cudaErrorNotReady) ptxc_keep_error(status);
    return status;
}

#define ENTER() TRY(ptxc_leave(ptxc_enter()))
#define START() TRY(ptxc_leave(ptxc_start()))

// Writes "ptxc: ...", as one line of standard error: for a failure whose cause CUDA's error code cannot tell.
__attribute__((format(printf, 1, 2))) void ptxc_explain(const char *format, ...);

// HIP

// Filled by `ptxc_enter`. A function that this ROCm lacks says so, and returns hipErrorNotSupported.
extern struct ptxc_hip {
#define HIP_FUNCTION(result, name, parameters) result(*name) parameters;
#include "hip_functions.inc"
#undef HIP_FUNCTION
} ptxc_hip;

cudaError_t ptxc_from_hip(hipError_t status);

// Calls one of HIP's functions, and gives CUDA's error.
#define HIP(name, ...) ptxc_from_hip(ptxc_hip.name(__VA_ARGS__))

// ROCm 6.0 and 6.1 have no handle for the legacy stream but null. The per-thread stream's handle is CUDA's.
static inline hipStream_t ptxc_stream(cudaStream_t stream) {
    return stream == cudaStreamLegacy ? NULL : (hipStream_t)stream;
}

// Waits. Each shows what kernels have printed, and returns `status`, or cudaErrorAssert if an assertion has failed.

cudaError_t ptxc_waited_for_device(cudaError_t status);
// Also for a blocking copy on the stream, and for a query that found it idle.
cudaError_t ptxc_waited_for(cudaStream_t stream, cudaError_t status);
// For a wait on only a part of a stream's work, such as an event.
cudaError_t ptxc_waited(cudaError_t status);
// hipGraphLaunch, so that the next wait shows what the graph's kernels print.
cudaError_t ptxc_launch_graph(hipGraphExec_t graph, cudaStream_t stream);

// Kernels and variables, on the current device. Their code is loaded at the first use.

// For a graph's kernel node: HIP's function for a kernel's host address, after all the checks of a launch.
cudaError_t ptxc_checked_kernel(const void *address, dim3 grid, dim3 block, size_t shared_bytes, hipFunction_t *function);
// The host address of one of HIP's functions, or null.
const void *ptxc_kernel_address(hipFunction_t function);
// The device's address of `count` bytes at `offset` in a variable. cudaErrorInvalidValue if they pass its end.
cudaError_t ptxc_symbol_range(const void *symbol, size_t offset, size_t count, void **address);

// Devices

int ptxc_device_count(void);
