// Host functions in a stream. What kernels have printed is shown before each.
#include <stdlib.h>

#include "calls.h"
#include "messages.h"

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
    CHECK(ptxc_show_messages_in_stream(stream));
    struct callback *pending = malloc(sizeof *pending);
    if (!pending) return ptxc_leave(cudaErrorMemoryAllocation);
    *pending = (struct callback){function, stream, data};
    cudaError_t status = HIP(hipStreamAddCallback, ptxc_stream(stream), call_back, pending, 0);
    if (status != cudaSuccess) free(pending);
    return ptxc_leave(status);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    ENTER();
    REQUIRE(function);
    CHECK(ptxc_show_messages_in_stream(stream));
    return ptxc_leave(HIP(hipLaunchHostFunc, ptxc_stream(stream), function, data));
}
