// Asynchronous copies from global to shared memory, over PTX's `cp.async`.
#pragma once

#include "cuda_awbarrier_primitives.h"

#define __PTXC_COPY_ASYNC(bytes) \
    asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes ", %2;" \
                 : : "l"(__cvta_generic_to_shared(to)), "l"(from), "r"((unsigned)(size - zero_filled)) : "memory")

// `size` is 4, 8 or 16, and the alignment of both addresses.
__PTXC_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zero_filled = 0) {
    if (size == 4) __PTXC_COPY_ASYNC(4);
    else if (size == 8) __PTXC_COPY_ASYNC(8);
    else if (size == 16) __PTXC_COPY_ASYNC(16);
    else __trap();
}

__PTXC_INLINE void __pipeline_commit() { asm volatile("cp.async.commit_group;" : : : "memory"); }

__PTXC_INLINE void __pipeline_arrive_on(__mbarrier_t *barrier) {
    asm volatile("cp.async.mbarrier.arrive.b64 [%0];" : : "l"(barrier) : "memory");
}

// Waiting for more groups than were asked for is always right.
__PTXC_INLINE void __pipeline_wait_prior(size_t pending) { asm volatile("cp.async.wait_group 0;" : : : "memory"); }
