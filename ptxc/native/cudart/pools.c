// Stream-ordered memory. The rest of it is forwarded.
#include "calls.h"

// HIP fails on a null pointer.
cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    ENTER();
    return pointer ? ptxc_leave(HIP(hipFreeAsync, pointer, ptxc_stream(stream))) : cudaSuccess;
}
