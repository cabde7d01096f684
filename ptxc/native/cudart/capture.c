// Capturing the work of streams into a graph.
#include <stdatomic.h>

#include "calls.h"
#include "process.h"

// Spares programs that never capture a call of HIP at each copy.
PROCESS_WIDE(atomic_bool, has_ever_captured)

bool ptxc_is_capturing(cudaStream_t stream) {
    hipStreamCaptureStatus status;
    return *has_ever_captured() && ptxc_stream(stream) &&
           ptxc_hip.hipStreamIsCapturing(ptxc_stream(stream), &status) == hipSuccess &&
           status != hipStreamCaptureStatusNone;
}

// A query is the one forbidden call that has no other effect.
cudaError_t ptxc_spoil_capture(cudaStream_t stream) {
    ptxc_hip.hipStreamQuery(ptxc_stream(stream));
    return cudaErrorStreamCaptureUnsupported;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    ENTER();
    *has_ever_captured() = true;
    return ptxc_leave(HIP(hipStreamBeginCapture, ptxc_stream(stream), (hipStreamCaptureMode)mode));
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *edges, size_t count, cudaStreamCaptureMode mode) {
    ENTER();
    (void)edges;  // see edges.c
    *has_ever_captured() = true;
    return ptxc_leave(HIP(hipStreamBeginCaptureToGraph, ptxc_stream(stream), (hipGraph_t)graph,
                          count ? (const hipGraphNode_t *)after : NULL, NULL, count, (hipStreamCaptureMode)mode));
}

// ROCm 6 leaves the stream of a failed capture unusable, until another capture has ended on it.
static void revive(cudaStream_t stream) {
    hipGraph_t empty;
    if (ptxc_is_capturing(stream) &&
        ptxc_hip.hipStreamBeginCapture(ptxc_stream(stream), hipStreamCaptureModeRelaxed) == hipSuccess &&
        ptxc_hip.hipStreamEndCapture(ptxc_stream(stream), &empty) == hipSuccess)
        ptxc_hip.hipGraphDestroy(empty);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    ENTER();
    hipGraph_t captured;
    cudaError_t status = HIP(hipStreamEndCapture, ptxc_stream(stream), &captured);
    if (status == cudaErrorStreamCaptureUnjoined && ptxc_is_capturing(stream)) ptxc_spoil_capture(stream);
    if (status == cudaErrorStreamCaptureUnjoined || status == cudaErrorStreamCaptureInvalidated) revive(stream);
    if (graph) *graph = status == cudaSuccess ? (cudaGraph_t)captured : NULL;
    return ptxc_leave(status);
}

// The caller does not free the array.
static cudaError_t default_edges(size_t count, const cudaGraphEdgeData **edges) {
    static const cudaGraphEdgeData few[1024];
    if (count > PTXC_COUNT(few))
        return ptxc_unsupported("asking for the edges of more than 1024 captured dependencies");
    *edges = few;
    return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                        unsigned long long *identifier, cudaGraph_t *graph,
                                        const cudaGraphNode_t **after, const cudaGraphEdgeData **edges, size_t *count) {
    size_t found = 0;
    REQUIRE(after || !edges);
    CHECK(cudaStreamGetCaptureInfo_v2(stream, status, identifier, graph, after, &found));
    if (count) *count = found;
    return edges ? default_edges(found, edges) : cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t *after,
                                                   const cudaGraphEdgeData *edges, size_t count, unsigned flags) {
    (void)edges;
    return cudaStreamUpdateCaptureDependencies(stream, after, count, flags);
}

cudaError_t ptxc_capture_event_node(cudaStream_t stream, cudaEvent_t event, cudaGraphNodeType type) {
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    const cudaGraphNode_t *after;
    size_t count;
    cudaGraphNode_t node;
    TRY(cudaStreamGetCaptureInfo_v2(stream, &status, NULL, &graph, &after, &count));
    if (status == cudaStreamCaptureStatusNone) return cudaErrorIllegalState;
    if (status == cudaStreamCaptureStatusInvalidated) return cudaErrorStreamCaptureInvalidated;
    TRY((type == cudaGraphNodeTypeEventRecord ? cudaGraphAddEventRecordNode : cudaGraphAddEventWaitNode)(
        &node, graph, after, count, event));
    return cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies);
}
