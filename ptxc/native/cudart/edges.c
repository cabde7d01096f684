// Edges with data. Such data only lets a node start early, so a full dependency serves, and is what queries report.
#include <string.h>

#include "calls.h"

static cudaError_t with_default_edges(cudaError_t status, cudaGraphEdgeData *edges, const size_t *count) {
    if (status == cudaSuccess && edges) memset(edges, 0, *count * sizeof *edges);
    return status;
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                        const cudaGraphEdgeData *edges, size_t count) {
    (void)edges;
    return cudaGraphAddDependencies(graph, from, to, count);
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                           const cudaGraphEdgeData *edges, size_t count) {
    (void)edges;
    return cudaGraphRemoveDependencies(graph, from, to, count);
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                const cudaGraphEdgeData *edges, size_t count, cudaGraphNodeParams *parameters) {
    (void)edges;
    return cudaGraphAddNode(node, graph, after, count, parameters);
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                 cudaGraphEdgeData *edges, size_t *count) {
    REQUIRE(from || !edges);
    return with_default_edges(cudaGraphGetEdges(graph, from, to, count), edges, count);
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                            size_t *count) {
    REQUIRE(nodes || !edges);
    return with_default_edges(cudaGraphNodeGetDependencies(node, nodes, count), edges, count);
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                              size_t *count) {
    REQUIRE(nodes || !edges);
    return with_default_edges(cudaGraphNodeGetDependentNodes(node, nodes, count), edges, count);
}
