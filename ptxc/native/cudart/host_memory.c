// Pinned host memory: allocated, or the program's own and registered.
#include <stdlib.h>

#include "calls.h"
#include "records.h"

#define HOST_ALLOC_FLAGS (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)
#define HOST_REGISTER_FLAGS \
    (cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly)

// HIP does not tell the two kinds apart, and would free or unregister either.
PROCESS_WIDE(struct ptxc_records, registered)

static bool was_registered(const void *start) {
    ptxc_lock(&registered()->lock);
    bool found = ptxc_find_record(registered(), start);
    ptxc_unlock(&registered()->lock);
    return found;
}

static cudaError_t note_registered(const void *start, bool is_registered) {
    bool has_room = true;
    ptxc_lock(&registered()->lock);
    if (is_registered) has_room = ptxc_make_record(registered(), start, sizeof(struct ptxc_record));
    else free(ptxc_take_record(registered(), start));
    ptxc_unlock(&registered()->lock);
    return has_room ? cudaSuccess : cudaErrorMemoryAllocation;
}

// CUDA maps all pinned memory. Without that flag, HIP may give memory that is not coherent while a kernel runs.
cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    ENTER();
    REQUIRE(pointer && !(flags & ~HOST_ALLOC_FLAGS));
    *pointer = NULL;
    return size ? ptxc_leave(HIP(hipHostMalloc, pointer, size, flags | hipHostMallocMapped)) : cudaSuccess;
}

cudaError_t cudaMallocHost(void **pointer, size_t size) { return cudaHostAlloc(pointer, size, cudaHostAllocDefault); }

cudaError_t cudaFreeHost(void *pointer) {
    ENTER();
    if (!pointer) return cudaSuccess;
    REQUIRE(ptxc_is_pinned(pointer) && !ptxc_is_past_start(pointer) && !was_registered(pointer));
    return ptxc_leave(ptxc_waited(HIP(hipHostFree, pointer)));
}

// ROCm 6 registers the same memory twice.
cudaError_t cudaHostRegister(void *host, size_t size, unsigned flags) {
    ENTER();
    unsigned allocation_flags;
    REQUIRE(host && size && !(flags & ~HOST_REGISTER_FLAGS));
    if (ptxc_is_pinned(host) || ptxc_is_pinned((char *)host + size - 1)) {
        REQUIRE(was_registered(host) || ptxc_hip.hipHostGetFlags(&allocation_flags, host) != hipSuccess);
        return ptxc_leave(cudaErrorHostMemoryAlreadyRegistered);
    }
    CHECK(HIP(hipHostRegister, host, size, flags));
    return ptxc_leave(note_registered(host, true));
}

cudaError_t cudaHostUnregister(void *host) {
    ENTER();
    REQUIRE(host);
    if (ptxc_is_pageable(host)) return ptxc_leave(cudaErrorHostMemoryNotRegistered);
    REQUIRE(was_registered(host));
    CHECK(note_registered(host, false));
    return ptxc_leave(ptxc_waited(HIP(hipHostUnregister, host)));
}

// hipHostGetFlags fails on registered memory.
cudaError_t cudaHostGetFlags(unsigned *flags, void *host) {
    ENTER();
    hipPointerAttribute_t found = ptxc_pointer_attributes(host);
    REQUIRE(flags && found.type == hipMemoryTypeHost);
    *flags = (found.allocationFlags & HOST_ALLOC_FLAGS) | cudaHostAllocMapped;
    return cudaSuccess;
}
