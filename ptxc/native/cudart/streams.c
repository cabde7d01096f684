// What a stream knows of itself. ROCm 6 has no identifiers or attributes, so we keep them.
#include <stdlib.h>

#include "calls.h"
#include "devices.h"
#include "own_work.h"
#include "records.h"

// These tune NVIDIA's caches and its way of waiting. They change no result, and are only remembered.
static const cudaLaunchAttributeID HINTS[] = {
    cudaLaunchAttributeAccessPolicyWindow,
    cudaLaunchAttributeSynchronizationPolicy,
    cudaLaunchAttributeMemSyncDomainMap,
    cudaLaunchAttributeMemSyncDomain,
};

struct stream {
    struct ptxc_record record;
    unsigned long long identifier;
    cudaLaunchAttributeValue hints[PTXC_COUNT(HINTS)];
};

struct legacy_streams {
    char of_device[MOST_DEVICES];
};

PROCESS_WIDE(struct legacy_streams, legacy_streams)
PROCESS_WIDE(struct ptxc_records, streams)
PROCESS_WIDE(unsigned long long, last_stream_identifier)

// A default stream has one handle on every device, so the address of one of these bytes stands for it.
static cudaError_t key_of(cudaStream_t stream, const void **key) {
    char *legacy = legacy_streams()->of_device;
    static _Thread_local char per_thread[MOST_DEVICES];
    int device;
    TRY(cudaStreamGetDevice(stream, &device));
    *key = !ptxc_stream(stream) ? &legacy[device] : stream == cudaStreamPerThread ? &per_thread[device] : (void *)stream;
    return cudaSuccess;
}

// The record lasts until the stream is destroyed.
static cudaError_t record_of(cudaStream_t stream, struct stream **found) {
    const void *key;
    TRY(key_of(stream, &key));
    ptxc_lock(&streams()->lock);
    *found = ptxc_make_record(streams(), key, sizeof **found);
    if (*found && !(*found)->identifier) {
        (*found)->identifier = ++*last_stream_identifier();
        (*found)->hints[1].syncPolicy = (cudaSynchronizationPolicy)-1;  // CUDA's value for one that was never set
    }
    ptxc_unlock(&streams()->lock);
    return *found ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t find_hint(cudaStream_t stream, cudaLaunchAttributeID attribute, cudaLaunchAttributeValue **hint) {
    struct stream *record;
    TRY(record_of(stream, &record));
    for (size_t i = 0; i < PTXC_COUNT(HINTS); i++) {
        *hint = &record->hints[i];
        if (HINTS[i] == attribute) return cudaSuccess;
    }
    return cudaErrorInvalidValue;
}

cudaError_t ptxc_finish_stream(cudaStream_t stream) {
    ENTER();
    hipStreamCaptureMode before = ptxc_begin_own_work();
    cudaError_t status = cudaStreamSynchronize(stream);
    ptxc_end_own_work(before);
    return status;
}

// HIP waits for the stream's work.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    ENTER();
    ptxc_lock(&streams()->lock);
    free(ptxc_take_record(streams(), stream));
    ptxc_unlock(&streams()->lock);
    return ptxc_leave(ptxc_waited_for(stream, HIP(hipStreamDestroy, ptxc_stream(stream))));
}

// HIP fails on the null stream.
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    ENTER();
    REQUIRE(flags);
    *flags = cudaStreamDefault;
    return ptxc_stream(stream) ? ptxc_leave(HIP(hipStreamGetFlags, ptxc_stream(stream), flags)) : cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *identifier) {
    struct stream *record;
    REQUIRE(identifier);
    CHECK(record_of(stream, &record));
    *identifier = record->identifier;
    return cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value) {
    cudaLaunchAttributeValue *hint;
    REQUIRE(value);
    if (attribute == cudaLaunchAttributePriority) return cudaStreamGetPriority(stream, &value->priority);
    CHECK(find_hint(stream, attribute, &hint));
    *value = *hint;
    return cudaSuccess;
}

static cudaError_t keep_priority(cudaStream_t stream, int wanted) {
    int priority;
    CHECK(cudaStreamGetPriority(stream, &priority));
    return priority == wanted ? cudaSuccess : ptxc_unsupported("changing the priority of a stream");
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value) {
    cudaLaunchAttributeValue *hint;
    REQUIRE(value);
    if (attribute == cudaLaunchAttributePriority) return keep_priority(stream, value->priority);
    CHECK(find_hint(stream, attribute, &hint));
    *hint = *value;
    return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    for (size_t i = 0; i < PTXC_COUNT(HINTS); i++) {
        cudaLaunchAttributeValue value;
        CHECK(cudaStreamGetAttribute(from, HINTS[i], &value));
        CHECK(cudaStreamSetAttribute(to, HINTS[i], &value));
    }
    return cudaSuccess;
}
