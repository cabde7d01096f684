// Managed memory: allocation, advice and prefetching.
#include "calls.h"

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    ENTER();
    REQUIRE(pointer && (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost));
    *pointer = NULL;
    return size ? ptxc_leave(HIP(hipMallocManaged, pointer, size, flags)) : cudaSuccess;
}

// HIP names a place by a device's number, and does not tell the host's NUMA nodes apart.
static cudaError_t device_at(cudaMemLocation location, int *device) {
    REQUIRE(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent);
    *device = location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
    return cudaSuccess;
}

static bool has_place(cudaMemoryAdvise advice) {
    return advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseSetAccessedBy ||
           advice == cudaMemAdviseUnsetAccessedBy;
}

// HIP checks the device of advice that has no use for one, and has more advice of its own.
cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, int device) {
    ENTER();
    REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    return ptxc_leave(HIP(hipMemAdvise, pointer, size, (hipMemoryAdvise)advice, has_place(advice) ? device : 0));
}

cudaError_t cudaMemAdvise_v2(const void *pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location) {
    int device = 0;
    if (has_place(advice)) CHECK(device_at(location, &device));
    return cudaMemAdvise(pointer, size, advice, device);
}

cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t size, cudaMemLocation location, unsigned flags,
                                    cudaStream_t stream) {
    int device;
    REQUIRE(!flags);
    CHECK(device_at(location, &device));
    return cudaMemPrefetchAsync(pointer, size, device, stream);
}

static cudaMemLocationType type_of_place(int device) {
    if (device == cudaInvalidDeviceId) return cudaMemLocationTypeInvalid;
    return device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

// HIP lacks the attributes that give a place as a type and a number.
cudaError_t cudaMemRangeGetAttribute(void *value, size_t value_size, cudaMemRangeAttribute attribute,
                                     const void *pointer, size_t size) {
    ENTER();
    REQUIRE(attribute >= cudaMemRangeAttributeReadMostly && attribute <= cudaMemRangeAttributeLastPrefetchLocationId);
    REQUIRE(attribute == cudaMemRangeAttributeAccessedBy ? value_size % sizeof(int) == 0 : value_size == sizeof(int));
    hipMemRangeAttribute known = (hipMemRangeAttribute)attribute;
    if (attribute >= cudaMemRangeAttributePreferredLocationType) known = hipMemRangeAttributePreferredLocation;
    if (attribute >= cudaMemRangeAttributeLastPrefetchLocationType) known = hipMemRangeAttributeLastPrefetchLocation;
    CHECK(HIP(hipMemRangeGetAttribute, value, value_size, known, pointer, size));
    if (attribute == cudaMemRangeAttributePreferredLocationType ||
        attribute == cudaMemRangeAttributeLastPrefetchLocationType)
        *(int *)value = (int)type_of_place(*(int *)value);
    return cudaSuccess;
}

cudaError_t cudaMemRangeGetAttributes(void **values, size_t *value_sizes, cudaMemRangeAttribute *attributes,
                                      size_t count, const void *pointer, size_t size) {
    REQUIRE(values && value_sizes && attributes && count);
    for (size_t i = 0; i < count; i++)
        CHECK(cudaMemRangeGetAttribute(values[i], value_sizes[i], attributes[i], pointer, size));
    return cudaSuccess;
}
