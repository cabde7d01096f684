// Callbacks that are told of their stream and its state.
#include <stdlib.h>

#include "calls.h"

struct callback {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
};

static void call_back(hipStream_t stream, hipError_t status, void *pending) {
    (void)stream;
    struct callback callback = *(struct callback *)pending;
    free(pending);
    callback.function(callback.stream, ptxc_from_hip(status), callback.data);
}

// In a capture, ROCm 6 would run the callback at once.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data, unsigned flags) {
    ENTER();
    REQUIRE(function && !flags);
    if (ptxc_is_capturing(stream)) return ptxc_leave(ptxc_spoil_capture(stream));
    struct callback *pending = malloc(sizeof *pending);
    if (!pending) return ptxc_leave(cudaErrorMemoryAllocation);
    *pending = (struct callback){function, stream, data};
    cudaError_t status = HIP(hipStreamAddCallback, ptxc_stream(stream), call_back, pending, 0);
    if (status != cudaSuccess) free(pending);
    return ptxc_leave(status);
}
