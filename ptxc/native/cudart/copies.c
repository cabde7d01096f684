// Copies of one, two and three dimensions.
#include "calls.h"
#include "default_stream.h"

// HIP's 3-D copies take no larger pitch.
#define MAX_PITCH ((size_t)INT32_MAX - 1)

// HIP has a further kind, and lets an empty copy have any.
static cudaError_t check_kind(cudaMemcpyKind kind) {
    return (unsigned)kind <= cudaMemcpyDefault ? cudaSuccess : cudaErrorInvalidMemcpyDirection;
}

static bool is_empty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

// Only a copy to the host is sure to have ended when it returns.
static cudaError_t after_blocking_copy(cudaMemcpyKind kind, cudaError_t status) {
    return ptxc_leave(kind == cudaMemcpyDeviceToHost ? ptxc_waited_for(cudaStreamLegacy, status) : ptxc_waited(status));
}

cudaMemcpy3DParms ptxc_linear_copy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    size_t width = size, height = 1;
    while (width > MAX_PITCH && width % 2 == 0) width /= 2, height *= 2;
    return (cudaMemcpy3DParms){
        .srcPtr = {(void *)from, width, width, height},
        .dstPtr = {to, width, width, height},
        .extent = {width, height, 1},
        .kind = kind,
    };
}

static cudaError_t check_side(cudaPitchedPtr side, cudaPos start, cudaExtent extent) {
    REQUIRE(side.ptr);
    if (extent.width > side.pitch) return cudaErrorInvalidPitchValue;
    REQUIRE(start.x <= side.pitch - extent.width);
    bool has_slices = extent.depth > 1 || start.z;
    REQUIRE(!has_slices || (extent.height <= side.ysize && start.y <= side.ysize - extent.height));
    return cudaSuccess;
}

// CUDA ignores `xsize`. Unless it is 0, HIP checks the copy against a shape that it guesses from it.
static hipPitchedPtr hip_side(cudaPitchedPtr side) { return (hipPitchedPtr){side.ptr, side.pitch, 0, side.ysize}; }

cudaError_t ptxc_hip_copy(const cudaMemcpy3DParms *copy, hipMemcpy3DParms *converted) {
    REQUIRE(copy);
    if (copy->srcArray || copy->dstArray) return ptxc_unsupported("a copy to or from an array");
    CHECK(check_kind(copy->kind));
    CHECK(check_side(copy->srcPtr, copy->srcPos, copy->extent));
    CHECK(check_side(copy->dstPtr, copy->dstPos, copy->extent));
    *converted = (hipMemcpy3DParms){
        .srcPos = {copy->srcPos.x, copy->srcPos.y, copy->srcPos.z},
        .srcPtr = hip_side(copy->srcPtr),
        .dstPos = {copy->dstPos.x, copy->dstPos.y, copy->dstPos.z},
        .dstPtr = hip_side(copy->dstPtr),
        .extent = {copy->extent.width, copy->extent.height, copy->extent.depth},
        .kind = (hipMemcpyKind)copy->kind,
    };
    return cudaSuccess;
}

static bool is_dense(cudaPitchedPtr side, cudaPos start, cudaExtent extent) {
    return !start.x && !start.y && !start.z && (side.pitch == extent.width || extent.height * extent.depth == 1) &&
           (side.ysize == extent.height || extent.depth == 1);
}

// Between two pageable buffers, HIP's node ignores pitches and positions.
cudaError_t ptxc_hip_copy_node(const cudaMemcpy3DParms *copy, hipMemcpy3DParms *converted) {
    CHECK(ptxc_hip_copy(copy, converted));
    REQUIRE(!is_empty(copy->extent));
    if (is_dense(copy->srcPtr, copy->srcPos, copy->extent) && is_dense(copy->dstPtr, copy->dstPos, copy->extent))
        return cudaSuccess;
    if (ptxc_is_pageable(copy->srcPtr.ptr) && ptxc_is_pageable(copy->dstPtr.ptr))
        return ptxc_unsupported("a graph's pitched copy between two pageable buffers");
    return cudaSuccess;
}

// Asynchronous copies

// Only HIP's 3-D node can be read and changed by every call that CUDA allows, so captured copies are 3-D.
static cudaError_t capture_copy(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    hipMemcpy3DParms converted;
    CHECK(ptxc_hip_copy_node(copy, &converted));
    return ptxc_leave(HIP(hipMemcpy3DAsync, &converted, ptxc_stream(stream)));
}

// CUDA has read a pageable source by the time that it returns. HIP promises that only for linear copies.
static cudaError_t finish_reading(const void *from, cudaMemcpyKind kind, cudaStream_t stream) {
    bool may_be_pageable = kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDeviceToHost;
    return may_be_pageable && ptxc_is_pageable(from) ? ptxc_finish_stream(stream) : cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER();
    CHECK(check_kind(kind));
    if (!size) return cudaSuccess;
    if (ptxc_is_capturing(stream)) {
        cudaMemcpy3DParms copy = ptxc_linear_copy(to, from, size, kind);
        if (copy.extent.width <= MAX_PITCH) return capture_copy(&copy, stream);
    }
    return ptxc_leave(HIP(hipMemcpyAsync, to, from, size, (hipMemcpyKind)kind, ptxc_stream(stream)));
}

static cudaError_t check_2d(size_t to_pitch, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind) {
    TRY(check_kind(kind));
    if (height == 1) REQUIRE((!to_pitch || width <= to_pitch) && (!from_pitch || width <= from_pitch));
    return height > 1 && (width > to_pitch || width > from_pitch) ? cudaErrorInvalidPitchValue : cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER();
    CHECK(check_2d(to_pitch, from_pitch, width, height, kind));
    if (height <= 1 || !width) return cudaMemcpyAsync(to, from, width * height, kind, stream);
    if (ptxc_is_capturing(stream)) {
        cudaMemcpy3DParms copy = {
            .srcPtr = {(void *)from, from_pitch, width, height},
            .dstPtr = {to, to_pitch, width, height},
            .extent = {width, height, 1},
            .kind = kind,
        };
        return capture_copy(&copy, stream);
    }
    REQUIRE(to && from);
    CHECK(
        HIP(hipMemcpy2DAsync, to, to_pitch, from, from_pitch, width, height, (hipMemcpyKind)kind, ptxc_stream(stream)));
    return finish_reading(from, kind, stream);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    ENTER();
    hipMemcpy3DParms converted;
    REQUIRE(copy);
    if (is_empty(copy->extent)) return cudaSuccess;
    if (ptxc_is_capturing(stream)) return capture_copy(copy, stream);
    CHECK(ptxc_hip_copy(copy, &converted));
    CHECK(HIP(hipMemcpy3DAsync, &converted, ptxc_stream(stream)));
    return finish_reading(copy->srcPtr.ptr, copy->kind, stream);
}

// Blocking copies. `stream` is null or the thread's own, and HIP's blocking copies use the first.

cudaError_t ptxc_cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    if (stream || !size) {
        CHECK(cudaMemcpyAsync(to, from, size, kind, stream));
        return size ? ptxc_finish_stream(stream) : cudaSuccess;
    }
    ENTER();
    CHECK(check_kind(kind));
    return after_blocking_copy(kind, HIP(hipMemcpy, to, from, size, (hipMemcpyKind)kind));
}

cudaError_t ptxc_cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER();
    CHECK(check_2d(to_pitch, from_pitch, width, height, kind));
    if (height <= 1 || !width) return ptxc_cudaMemcpy(to, from, width * height, kind, stream);
    if (stream) {
        CHECK(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream));
        return ptxc_finish_stream(stream);
    }
    REQUIRE(to && from);
    return after_blocking_copy(kind,
                               HIP(hipMemcpy2D, to, to_pitch, from, from_pitch, width, height, (hipMemcpyKind)kind));
}

cudaError_t ptxc_cudaMemcpy3D(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    if (stream) {
        CHECK(cudaMemcpy3DAsync(copy, stream));
        return ptxc_finish_stream(stream);
    }
    ENTER();
    hipMemcpy3DParms converted;
    REQUIRE(copy);
    if (is_empty(copy->extent)) return cudaSuccess;
    CHECK(ptxc_hip_copy(copy, &converted));
    return after_blocking_copy(copy->kind, HIP(hipMemcpy3D, &converted));
}
