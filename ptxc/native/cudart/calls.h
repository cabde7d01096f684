// What the calls for memory, streams and graphs share. Their comments say where HIP differs from CUDA.
#pragma once

#include "runtime.h"

// Each of these returns from the calling function if it fails, and keeps the failure for cudaGetLastError.
#define CHECK(call) TRY(ptxc_leave(call))
#define REQUIRE(condition) CHECK((condition) ? cudaSuccess : cudaErrorInvalidValue)
#define REQUIRE_DEVICE(device) \
    CHECK((device) >= 0 && (device) < ptxc_device_count() ? cudaSuccess : cudaErrorInvalidDevice)

// For a valid request that we cannot carry out: says `what` is unsupported, and returns cudaErrorNotSupported.
static inline cudaError_t ptxc_unsupported(const char *what) {
    ptxc_explain("%s is unsupported", what);
    return ptxc_leave(cudaErrorNotSupported);
}

// memory.c. Memory that HIP does not know is `hipMemoryTypeUnregistered`.
hipPointerAttribute_t ptxc_pointer_attributes(const void *pointer);

static inline bool ptxc_is_pageable(const void *pointer) {
    return ptxc_pointer_attributes(pointer).type == hipMemoryTypeUnregistered;
}

static inline bool ptxc_is_pinned(const void *pointer) {
    return ptxc_pointer_attributes(pointer).type == hipMemoryTypeHost;
}

// Whether this points into an allocation, and not at its start.
bool ptxc_is_past_start(void *pointer);

// streams.c. cudaStreamSynchronize for another call's own ends, which leaves the captures of other streams alone.
cudaError_t ptxc_finish_stream(cudaStream_t stream);

// copies.c
// HIP's form of a 3-D copy, after CUDA's checks.
cudaError_t ptxc_hip_copy(const cudaMemcpy3DParms *copy, hipMemcpy3DParms *converted);
// The same, for a node of a graph.
cudaError_t ptxc_hip_copy_node(const cudaMemcpy3DParms *copy, hipMemcpy3DParms *converted);
// A linear copy as a 3-D one.
cudaMemcpy3DParms ptxc_linear_copy(void *to, const void *from, size_t size, cudaMemcpyKind kind);

// capture.c
bool ptxc_is_capturing(cudaStream_t stream);
// Invalidates the capture, as a call that it forbids does, and returns that call's error.
cudaError_t ptxc_spoil_capture(cudaStream_t stream);
// Captures a node that records or waits for an event outside the graph.
cudaError_t ptxc_capture_event_node(cudaStream_t stream, cudaEvent_t event, cudaGraphNodeType type);

// user_objects.c. An owner is a graph or an instantiated one.
cudaError_t ptxc_share_user_objects(const void *heir, const void *owner);
bool ptxc_has_user_objects(const void *owner);
void ptxc_release_user_objects(const void *owner);

// nodes.c. Enters the runtime, and fails unless the node has this type. Many of HIP's calls trust that it has.
cudaError_t ptxc_check_node(cudaGraphNode_t node, cudaGraphNodeType type);

// graph_shapes.c
cudaError_t ptxc_graph_shape(cudaGraph_t graph, uint64_t *digest);
