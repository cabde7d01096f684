#include "own_work.h"

hipStreamCaptureMode ptxc_begin_own_work(void) {
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    ptxc_hip.hipThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

void ptxc_end_own_work(hipStreamCaptureMode before) { ptxc_hip.hipThreadExchangeStreamCaptureMode(&before); }

static cudaError_t own_stream(Device *device, hipStream_t *stream) {
    cudaError_t status = cudaSuccess;
    ptxc_lock(&device->lock);
    if (!device->own_stream) status = HIP(hipStreamCreateWithFlags, &device->own_stream, hipStreamNonBlocking);
    *stream = device->own_stream;
    ptxc_unlock(&device->lock);
    return status;
}

cudaError_t ptxc_own_copy(Device *device, void *to, const void *from, size_t size, hipMemcpyKind kind) {
    hipStream_t stream;
    TRY(own_stream(device, &stream));
    TRY(HIP(hipMemcpyAsync, to, from, size, kind, stream));
    return HIP(hipStreamSynchronize, stream);
}

cudaError_t ptxc_own_clear(Device *device, void *address, size_t size) {
    hipStream_t stream;
    TRY(own_stream(device, &stream));
    TRY(HIP(hipMemsetAsync, address, 0, size, stream));
    return HIP(hipStreamSynchronize, stream);
}

void ptxc_drop_own_stream(Device *device) {
    ptxc_lock(&device->lock);
    if (device->own_stream) ptxc_hip.hipStreamDestroy(device->own_stream);
    device->own_stream = NULL;
    ptxc_unlock(&device->lock);
}
