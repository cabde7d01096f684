// Fills of one, two and three dimensions.
#include "calls.h"
#include "default_stream.h"

// A blocking fill waits only if the host could see the memory. HIP's own would end any thread's capture.
static cudaError_t finish_fill(const void *to, cudaStream_t stream, cudaError_t status) {
    CHECK(status);
    bool is_hidden = !to || ptxc_pointer_attributes(to).type == hipMemoryTypeDevice;
    return is_hidden ? cudaSuccess : ptxc_finish_stream(stream);
}

// A blocking call cannot be captured, and the legacy stream cannot wait for a stream that is. Either spoils the
// capture.
static cudaError_t start_blocking_fill(cudaStream_t stream) {
    ENTER();
    hipStreamCaptureStatus status;
    if (stream) return ptxc_is_capturing(stream) ? ptxc_spoil_capture(stream) : cudaSuccess;
    bool would_wait = ptxc_hip.hipStreamIsCapturing(NULL, &status) == hipErrorStreamCaptureImplicit;
    return would_wait ? HIP(hipMemset, NULL, 0, 0) : cudaSuccess;
}

// A captured fill of HIP's fails if it is empty, and keeps all the bits of `byte`.
cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
    ENTER();
    return size ? ptxc_leave(HIP(hipMemsetAsync, to, byte & 0xff, size, ptxc_stream(stream))) : cudaSuccess;
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    if (height <= 1 || !width || pitch == width) return cudaMemsetAsync(to, byte, width * height, stream);
    ENTER();
    REQUIRE(width < pitch);
    return ptxc_leave(HIP(hipMemset2DAsync, to, pitch, byte & 0xff, width, height, ptxc_stream(stream)));
}

// HIP's 3-D fill takes the slices to be as high as the extent, when it is captured or its rows have no padding.
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream) {
    if (!extent.width || !extent.height || extent.depth <= 1 || extent.height == to.ysize)
        return cudaMemset2DAsync(to.ptr, to.pitch, byte, extent.width, extent.height * extent.depth, stream);
    REQUIRE(to.ptr && extent.height < to.ysize);
    for (size_t z = 0; z < extent.depth; z++)
        CHECK(cudaMemset2DAsync((char *)to.ptr + z * to.ysize * to.pitch, to.pitch, byte, extent.width, extent.height,
                                stream));
    return cudaSuccess;
}

cudaError_t ptxc_cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream) {
    CHECK(start_blocking_fill(stream));
    return finish_fill(to.ptr, stream, cudaMemset3DAsync(to, byte, extent, stream));
}

cudaError_t ptxc_cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    return ptxc_cudaMemset3D(make_cudaPitchedPtr(to, pitch, width, height), byte, make_cudaExtent(width, height, 1),
                             stream);
}

cudaError_t ptxc_cudaMemset(void *to, int byte, size_t size, cudaStream_t stream) {
    return ptxc_cudaMemset2D(to, size, byte, size, 1, stream);
}
