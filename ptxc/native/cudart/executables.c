// Instantiated graphs.
#include <stdlib.h>

#include "calls.h"
#include "default_stream.h"
#include "records.h"

struct executable {
    struct ptxc_record record;
    unsigned long long flags;
    uint64_t shape;
};

PROCESS_WIDE(struct ptxc_records, executables)

static cudaError_t remember(cudaGraphExec_t executable, unsigned long long flags, uint64_t shape) {
    ptxc_lock(&executables()->lock);
    struct executable *made = ptxc_make_record(executables(), executable, sizeof *made);
    if (made) made->flags = flags, made->shape = shape;
    ptxc_unlock(&executables()->lock);
    return made ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t recall(cudaGraphExec_t executable, struct executable **found) {
    ENTER();
    ptxc_lock(&executables()->lock);
    *found = ptxc_find_record(executables(), executable);
    ptxc_unlock(&executables()->lock);
    return *found ? cudaSuccess : cudaErrorInvalidValue;
}

// HIP takes one flag at a time. The priority of nodes is a hint, so that one gives way.
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags) {
    ENTER();
    if (flags & cudaGraphInstantiateFlagDeviceLaunch) return ptxc_unsupported("launching a graph from a kernel");
    REQUIRE(executable &&
            !(flags & ~(cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority)));
    uint64_t shape;
    hipGraphExec_t made;
    CHECK(ptxc_graph_shape(graph, &shape));
    CHECK(HIP(hipGraphInstantiateWithFlags, &made, (hipGraph_t)graph,
              flags & cudaGraphInstantiateFlagAutoFreeOnLaunch ? hipGraphInstantiateFlagAutoFreeOnLaunch : flags));
    *executable = (cudaGraphExec_t)made;
    CHECK(remember(*executable, flags, shape));
    return ptxc_leave(ptxc_share_user_objects(*executable, graph));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t ptxc_cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                                cudaGraphInstantiateParams *parameters, cudaStream_t stream) {
    REQUIRE(parameters);
    parameters->errNode_out = NULL;
    parameters->result_out = cudaGraphInstantiateError;
    CHECK(cudaGraphInstantiateWithFlags(executable, graph,
                                        parameters->flags & ~(unsigned long long)cudaGraphInstantiateFlagUpload));
    parameters->result_out = cudaGraphInstantiateSuccess;
    if (!(parameters->flags & cudaGraphInstantiateFlagUpload)) return cudaSuccess;
    return cudaGraphUpload(*executable, parameters->uploadStream ? parameters->uploadStream : stream);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags) {
    struct executable *record;
    CHECK(recall(executable, &record));
    REQUIRE(flags);
    *flags = record->flags;
    return cudaSuccess;
}

// In a capture, ROCm 6 would run the graph at once.
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    ENTER();
    if (ptxc_is_capturing(stream)) return ptxc_leave(ptxc_spoil_capture(stream));
    return ptxc_leave(ptxc_launch_graph((hipGraphExec_t)executable, stream));
}

// A launch that is still running may need the objects.
static cudaError_t release_user_objects(cudaGraphExec_t executable) {
    if (!ptxc_has_user_objects(executable)) return cudaSuccess;
    TRY(cudaDeviceSynchronize());
    ptxc_release_user_objects(executable);
    return cudaSuccess;
}

// HIP only counts the dependencies of each node, so it would run the new parameters in the old order.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *result) {
    struct executable *record;
    uint64_t shape;
    REQUIRE(result);
    *result = (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateError, NULL, NULL};
    CHECK(recall(executable, &record));
    CHECK(ptxc_graph_shape(graph, &shape));
    if (shape != record->shape) {
        result->result = cudaGraphExecUpdateErrorTopologyChanged;
        return ptxc_leave(cudaErrorGraphExecUpdateFailure);
    }
    hipGraphNode_t failed = NULL;
    hipGraphExecUpdateResult outcome = hipGraphExecUpdateError;
    cudaError_t status = HIP(hipGraphExecUpdate, (hipGraphExec_t)executable, (hipGraph_t)graph, &failed, &outcome);
    *result = (cudaGraphExecUpdateResultInfo){(cudaGraphExecUpdateResult)outcome, (cudaGraphNode_t)failed, NULL};
    CHECK(status);
    CHECK(release_user_objects(executable));
    return ptxc_leave(ptxc_share_user_objects(executable, graph));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t child) {
    cudaGraph_t old_child;
    uint64_t old_shape, shape;
    CHECK(cudaGraphChildGraphNodeGetGraph(node, &old_child));
    CHECK(ptxc_graph_shape(old_child, &old_shape));
    CHECK(ptxc_graph_shape(child, &shape));
    if (shape != old_shape) return ptxc_leave(cudaErrorGraphExecUpdateFailure);
    CHECK(
        HIP(hipGraphExecChildGraphNodeSetParams, (hipGraphExec_t)executable, (hipGraphNode_t)node, (hipGraph_t)child));
    return ptxc_leave(ptxc_share_user_objects(executable, child));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    struct executable *record;
    CHECK(recall(executable, &record));
    CHECK(release_user_objects(executable));
    ptxc_lock(&executables()->lock);
    free(ptxc_take_record(executables(), executable));
    ptxc_unlock(&executables()->lock);
    return ptxc_leave(HIP(hipGraphExecDestroy, (hipGraphExec_t)executable));
}
