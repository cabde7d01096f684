// Device memory, and what an address belongs to.
#include "calls.h"

hipPointerAttribute_t ptxc_pointer_attributes(const void *pointer) {
    hipPointerAttribute_t found;
    // ROCm 6 fails on a null pointer.
    if (!pointer || ptxc_hip.hipPointerGetAttributes(&found, pointer) != hipSuccess)
        return (hipPointerAttribute_t){.type = hipMemoryTypeUnregistered};
    if (found.isManaged) found.type = hipMemoryTypeManaged;
    return found;
}

bool ptxc_is_past_start(void *pointer) {
    void *start;
    size_t size;
    return ptxc_hip.hipMemGetAddressRange(&start, &size, pointer) == hipSuccess && (char *)pointer > (char *)start &&
           (char *)pointer < (char *)start + size;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    ENTER();
    REQUIRE(attributes);
    hipPointerAttribute_t found = ptxc_pointer_attributes(pointer);
    switch (found.type) {
    case hipMemoryTypeUnregistered:
        *attributes = (cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, (void *)pointer};
        break;
    case hipMemoryTypeHost:
        *attributes = (cudaPointerAttributes){cudaMemoryTypeHost, found.device, found.devicePointer, found.hostPointer};
        break;
    case hipMemoryTypeManaged:
        *attributes = (cudaPointerAttributes){cudaMemoryTypeManaged, found.device, (void *)pointer, (void *)pointer};
        break;
    default: *attributes = (cudaPointerAttributes){cudaMemoryTypeDevice, found.device, (void *)pointer, NULL};
    }
    return cudaSuccess;
}

// HIP leaves the pitch of an empty allocation unset.
cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    ENTER();
    REQUIRE(pointer && pitch);
    *pitch = 0;
    return ptxc_leave(HIP(hipMallocPitch, pointer, pitch, width, height));
}

// After hipMalloc3D, HIP would refuse a 2-D fill that runs over several slices.
cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
    ENTER();
    REQUIRE(pointer);
    if (extent.depth && extent.height > SIZE_MAX / extent.depth) return ptxc_leave(cudaErrorMemoryAllocation);
    *pointer = make_cudaPitchedPtr(NULL, 0, extent.width, extent.height);
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, extent.height * extent.depth);
}

// HIP's three ways to free each take any kind of memory, by any address in it.
cudaError_t cudaFree(void *pointer) {
    ENTER();
    if (!pointer) return cudaSuccess;
    REQUIRE(!ptxc_is_pinned(pointer) && !ptxc_is_past_start(pointer));
    return ptxc_leave(ptxc_waited(HIP(hipFree, pointer)));
}
