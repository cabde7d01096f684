// The calls that take a node of any type. Each goes to the call for that type, which knows how HIP differs.
#include <string.h>

#include "calls.h"

// These have the layouts of their namesakes in cudaGraphNodeParams, which are other types.
union older {
    cudaKernelNodeParams kernel;
    cudaMemsetParams memset;
    cudaHostNodeParams host;
    cudaMemAllocNodeParams alloc;
};

static union older older_form(const cudaGraphNodeParams *any) {
    union older older;
    memcpy(&older, any->reserved1, sizeof older);
    return older;
}

cudaError_t ptxc_check_node(cudaGraphNode_t node, cudaGraphNodeType type) {
    cudaGraphNodeType found;
    CHECK(cudaGraphNodeGetType(node, &found));
    REQUIRE(found == type);
    return cudaSuccess;
}

static cudaError_t refuse(cudaGraphNodeType type) {
    if (type == cudaGraphNodeTypeConditional) return ptxc_unsupported("a conditional node");
    if (type == cudaGraphNodeTypeExtSemaphoreSignal || type == cudaGraphNodeTypeExtSemaphoreWait)
        return ptxc_unsupported("a node for an external semaphore");
    return ptxc_leave(cudaErrorInvalidValue);
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                             cudaGraphNodeParams *any) {
    REQUIRE(any);
    union older older = older_form(any);
    switch (any->type) {
    case cudaGraphNodeTypeKernel: return cudaGraphAddKernelNode(node, graph, after, count, &older.kernel);
    case cudaGraphNodeTypeMemcpy: return cudaGraphAddMemcpyNode(node, graph, after, count, &any->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return cudaGraphAddMemsetNode(node, graph, after, count, &older.memset);
    case cudaGraphNodeTypeHost: return cudaGraphAddHostNode(node, graph, after, count, &older.host);
    case cudaGraphNodeTypeGraph: return cudaGraphAddChildGraphNode(node, graph, after, count, any->graph.graph);
    case cudaGraphNodeTypeEmpty: return cudaGraphAddEmptyNode(node, graph, after, count);
    case cudaGraphNodeTypeWaitEvent: return cudaGraphAddEventWaitNode(node, graph, after, count, any->eventWait.event);
    case cudaGraphNodeTypeEventRecord:
        return cudaGraphAddEventRecordNode(node, graph, after, count, any->eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
        CHECK(cudaGraphAddMemAllocNode(node, graph, after, count, &older.alloc));
        any->alloc.dptr = older.alloc.dptr;
        return cudaSuccess;
    case cudaGraphNodeTypeMemFree: return cudaGraphAddMemFreeNode(node, graph, after, count, any->free.dptr);
    default: return refuse(any->type);
    }
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *any) {
    REQUIRE(any);
    CHECK(ptxc_check_node(node, any->type));
    union older older = older_form(any);
    switch (any->type) {
    case cudaGraphNodeTypeKernel: return cudaGraphKernelNodeSetParams(node, &older.kernel);
    case cudaGraphNodeTypeMemcpy: return cudaGraphMemcpyNodeSetParams(node, &any->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return cudaGraphMemsetNodeSetParams(node, &older.memset);
    case cudaGraphNodeTypeHost: return cudaGraphHostNodeSetParams(node, &older.host);
    case cudaGraphNodeTypeWaitEvent: return cudaGraphEventWaitNodeSetEvent(node, any->eventWait.event);
    case cudaGraphNodeTypeEventRecord: return cudaGraphEventRecordNodeSetEvent(node, any->eventRecord.event);
    case cudaGraphNodeTypeGraph: return ptxc_unsupported("replacing the child of a graph that is not instantiated");
    default: return refuse(any->type);
    }
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraphNodeParams *any) {
    REQUIRE(any);
    CHECK(ptxc_check_node(node, any->type));
    union older older = older_form(any);
    switch (any->type) {
    case cudaGraphNodeTypeKernel: return cudaGraphExecKernelNodeSetParams(executable, node, &older.kernel);
    case cudaGraphNodeTypeMemcpy: return cudaGraphExecMemcpyNodeSetParams(executable, node, &any->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return cudaGraphExecMemsetNodeSetParams(executable, node, &older.memset);
    case cudaGraphNodeTypeHost: return cudaGraphExecHostNodeSetParams(executable, node, &older.host);
    case cudaGraphNodeTypeGraph: return cudaGraphExecChildGraphNodeSetParams(executable, node, any->graph.graph);
    case cudaGraphNodeTypeWaitEvent: return cudaGraphExecEventWaitNodeSetEvent(executable, node, any->eventWait.event);
    case cudaGraphNodeTypeEventRecord:
        return cudaGraphExecEventRecordNodeSetEvent(executable, node, any->eventRecord.event);
    default: return refuse(any->type);
    }
}
