// Events and graphs: symbols by reference, and the signatures that CUDA 11 and 13 have under the same names.
#pragma once

__PTXC_OVERLOAD cudaEventCreate(cudaEvent_t *event, unsigned flags) { return ::cudaEventCreateWithFlags(event, flags); }

__PTXC_OVERLOAD cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphNode_t *, char *,
                                     size_t) {
    return ::cudaGraphInstantiateWithFlags(executable, graph, 0);
}
__PTXC_OVERLOAD cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t *failed,
                                    cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, 0, 0};
    cudaError_t error = ::cudaGraphExecUpdate(executable, graph, &outcome);
    if (failed) *failed = outcome.errorNode;
    if (result) *result = outcome.result;
    return error;
}

__PTXC_OVERLOAD cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                 const cudaGraphEdgeData *edges, size_t count, cudaGraphNodeParams *parameters) {
    return ::cudaGraphAddNode_v2(node, graph, after, edges, count, parameters);
}
__PTXC_OVERLOAD cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                         const cudaGraphEdgeData *edges, size_t count) {
    return ::cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}
__PTXC_OVERLOAD cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                            const cudaGraphEdgeData *edges, size_t count) {
    return ::cudaGraphRemoveDependencies_v2(graph, from, to, edges, count);
}
__PTXC_OVERLOAD cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                  cudaGraphEdgeData *edges, size_t *count) {
    return ::cudaGraphGetEdges_v2(graph, from, to, edges, count);
}
__PTXC_OVERLOAD cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                             size_t *count) {
    return ::cudaGraphNodeGetDependencies_v2(node, nodes, edges, count);
}
__PTXC_OVERLOAD cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                               size_t *count) {
    return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, edges, count);
}
__PTXC_OVERLOAD cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                         unsigned long long *identifier, cudaGraph_t *graph,
                                         const cudaGraphNode_t **after, const cudaGraphEdgeData **edges,
                                         size_t *count) {
    return ::cudaStreamGetCaptureInfo_v3(stream, status, identifier, graph, after, edges, count);
}
__PTXC_OVERLOAD cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                    const cudaGraphEdgeData *edges, size_t count, unsigned flags) {
    return ::cudaStreamUpdateCaptureDependencies_v2(stream, after, edges, count, flags);
}

template <class Value>
static void __ptxc_delete(void *object) {
    delete static_cast<Value *>(object);
}
__PTXC_TYPED cudaUserObjectCreate(cudaUserObject_t *object, Value *owned, unsigned references, unsigned flags) {
    return ::cudaUserObjectCreate(object, owned, __ptxc_delete<Value>, references, flags);
}

__PTXC_TYPED cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                            size_t count, const Value &symbol, const void *from, size_t size,
                                            size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count, (const void *)&symbol, from, size, offset, kind);
}
__PTXC_TYPED cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                              size_t count, void *to, const Value &symbol, size_t size, size_t offset,
                                              cudaMemcpyKind kind) {
    return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, (const void *)&symbol, size, offset, kind);
}
__PTXC_TYPED cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const Value &symbol, const void *from,
                                                  size_t size, size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, from, size, offset, kind);
}
__PTXC_TYPED cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const Value &symbol, size_t size,
                                                    size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void *)&symbol, size, offset, kind);
}
__PTXC_TYPED cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                      const Value &symbol, const void *from, size_t size, size_t offset,
                                                      cudaMemcpyKind kind) {
    return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, (const void *)&symbol, from, size, offset,
                                                      kind);
}
__PTXC_TYPED cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, void *to,
                                                        const Value &symbol, size_t size, size_t offset,
                                                        cudaMemcpyKind kind) {
    return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, (const void *)&symbol, size, offset,
                                                        kind);
}
