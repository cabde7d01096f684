// Events that cross the edge of a capture. ROCm 6 has no flags for them, so we add their nodes.
#include "calls.h"

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
    ENTER();
    REQUIRE(flags == cudaEventRecordExternal);
    return ptxc_leave(ptxc_capture_event_node(stream, event, cudaGraphNodeTypeEventRecord));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    ENTER();
    if (flags == cudaEventWaitDefault)
        return ptxc_leave(HIP(hipStreamWaitEvent, ptxc_stream(stream), (hipEvent_t)event, 0));
    REQUIRE(flags == cudaEventWaitExternal);
    return ptxc_leave(ptxc_capture_event_node(stream, event, cudaGraphNodeTypeWaitEvent));
}
