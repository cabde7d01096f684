// A digest of the shape of a graph: its edges, between nodes that are numbered in the order in which HIP lists them.
#include <stdlib.h>

#include "calls.h"

struct numbered {
    cudaGraphNode_t node;
    size_t number;
};

static uint64_t mix(uint64_t seed, uint64_t value) {
    uint64_t mixed = (seed ^ (seed >> 29)) * 0x9e3779b97f4a7c15u + value + 1;
    mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93u;
    return mixed ^ (mixed >> 32);
}

static int by_node(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const struct numbered *)left)->node,
              b = (uintptr_t)((const struct numbered *)right)->node;
    return (a > b) - (a < b);
}

static size_t number_of(cudaGraphNode_t node, const struct numbered *sorted, size_t count) {
    struct numbered wanted = {node, 0};
    const struct numbered *found = bsearch(&wanted, sorted, count, sizeof *sorted, by_node);
    return found ? found->number : count;
}

// `handles` has room for the nodes and for both ends of each edge.
static cudaError_t digest_edges(cudaGraph_t graph, size_t nodes, size_t edges, cudaGraphNode_t *handles,
                                struct numbered *sorted, uint64_t *digest) {
    cudaGraphNode_t *from = handles + nodes, *to = from + edges;
    TRY(cudaGraphGetNodes(graph, handles, &nodes));
    TRY(cudaGraphGetEdges(graph, from, to, &edges));
    for (size_t i = 0; i < nodes; i++) sorted[i] = (struct numbered){handles[i], i};
    qsort(sorted, nodes, sizeof *sorted, by_node);
    // A sum, so that the order of the edges does not matter.
    for (size_t i = 0; i < edges; i++)
        *digest += mix(mix(0, number_of(from[i], sorted, nodes)), number_of(to[i], sorted, nodes));
    return cudaSuccess;
}

cudaError_t ptxc_graph_shape(cudaGraph_t graph, uint64_t *digest) {
    size_t nodes, edges;
    TRY(cudaGraphGetNodes(graph, NULL, &nodes));
    TRY(cudaGraphGetEdges(graph, NULL, NULL, &edges));
    *digest = mix(nodes, edges);
    if (!edges) return cudaSuccess;
    cudaGraphNode_t *handles = calloc(nodes + 2 * edges, sizeof *handles);
    struct numbered *sorted = calloc(nodes, sizeof *sorted);
    cudaError_t status =
        handles && sorted ? digest_edges(graph, nodes, edges, handles, sorted, digest) : cudaErrorMemoryAllocation;
    free(handles);
    free(sorted);
    return status;
}
