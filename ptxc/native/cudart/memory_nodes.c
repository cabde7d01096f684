// The nodes of graphs that copy, fill and free.
#include "calls.h"

// Copies

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaMemcpy3DParms *copy) {
    ENTER();
    hipMemcpy3DParms converted;
    CHECK(ptxc_hip_copy_node(copy, &converted));
    return ptxc_leave(HIP(hipGraphAddMemcpyNode, (hipGraphNode_t *)node, (hipGraph_t)graph,
                          (const hipGraphNode_t *)after, count, &converted));
}

static cudaPitchedPtr side_of(hipPitchedPtr side) {
    return make_cudaPitchedPtr(side.ptr, side.pitch, side.pitch, side.ysize);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *copy) {
    hipMemcpy3DParms found;
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeMemcpy));
    REQUIRE(copy);
    CHECK(HIP(hipGraphMemcpyNodeGetParams, (hipGraphNode_t)node, &found));
    *copy = (cudaMemcpy3DParms){
        .srcPos = {found.srcPos.x, found.srcPos.y, found.srcPos.z},
        .srcPtr = side_of(found.srcPtr),
        .dstPos = {found.dstPos.x, found.dstPos.y, found.dstPos.z},
        .dstPtr = side_of(found.dstPtr),
        .extent = {found.extent.width, found.extent.height, found.extent.depth},
        .kind = (cudaMemcpyKind)found.kind,
    };
    return cudaSuccess;
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *copy) {
    hipMemcpy3DParms converted;
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeMemcpy));
    CHECK(ptxc_hip_copy_node(copy, &converted));
    return ptxc_leave(HIP(hipGraphMemcpyNodeSetParams, (hipGraphNode_t)node, &converted));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *copy) {
    hipMemcpy3DParms converted;
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeMemcpy));
    CHECK(ptxc_hip_copy_node(copy, &converted));
    return ptxc_leave(
        HIP(hipGraphExecMemcpyNodeSetParams, (hipGraphExec_t)executable, (hipGraphNode_t)node, &converted));
}

// Linear copies. HIP has another class of node for them, which the calls above would misread.

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                     size_t count, void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    cudaMemcpy3DParms copy = ptxc_linear_copy(to, from, size, kind);
    return cudaGraphAddMemcpyNode(node, graph, after, count, &copy);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from, size_t size,
                                           cudaMemcpyKind kind) {
    cudaMemcpy3DParms copy = ptxc_linear_copy(to, from, size, kind);
    return cudaGraphMemcpyNodeSetParams(node, &copy);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void *to,
                                               const void *from, size_t size, cudaMemcpyKind kind) {
    cudaMemcpy3DParms copy = ptxc_linear_copy(to, from, size, kind);
    return cudaGraphExecMemcpyNodeSetParams(executable, node, &copy);
}

// Copies to and from variables. `crossing` is the one kind, of those with a host's side, that the copy may have.

static cudaError_t locate(const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind, cudaMemcpyKind crossing,
                          void **address) {
    ENTER();
    if (kind != crossing && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    return ptxc_symbol_range(symbol, offset, size, address);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                           size_t count, const void *symbol, const void *from, size_t size,
                                           size_t offset, cudaMemcpyKind kind) {
    void *to;
    CHECK(locate(symbol, size, offset, kind, cudaMemcpyHostToDevice, &to));
    return cudaGraphAddMemcpyNode1D(node, graph, after, count, to, from, size, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol, const void *from,
                                                 size_t size, size_t offset, cudaMemcpyKind kind) {
    void *to;
    CHECK(locate(symbol, size, offset, kind, cudaMemcpyHostToDevice, &to));
    return cudaGraphMemcpyNodeSetParams1D(node, to, from, size, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                     const void *symbol, const void *from, size_t size, size_t offset,
                                                     cudaMemcpyKind kind) {
    void *to;
    CHECK(locate(symbol, size, offset, kind, cudaMemcpyHostToDevice, &to));
    return cudaGraphExecMemcpyNodeSetParams1D(executable, node, to, from, size, kind);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                             size_t count, void *to, const void *symbol, size_t size, size_t offset,
                                             cudaMemcpyKind kind) {
    void *from;
    CHECK(locate(symbol, size, offset, kind, cudaMemcpyDeviceToHost, &from));
    return cudaGraphAddMemcpyNode1D(node, graph, after, count, to, from, size, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const void *symbol, size_t size,
                                                   size_t offset, cudaMemcpyKind kind) {
    void *from;
    CHECK(locate(symbol, size, offset, kind, cudaMemcpyDeviceToHost, &from));
    return cudaGraphMemcpyNodeSetParams1D(node, to, from, size, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, void *to,
                                                       const void *symbol, size_t size, size_t offset,
                                                       cudaMemcpyKind kind) {
    void *from;
    CHECK(locate(symbol, size, offset, kind, cudaMemcpyDeviceToHost, &from));
    return cudaGraphExecMemcpyNodeSetParams1D(executable, node, to, from, size, kind);
}

// Fills. HIP orders the fields differently, and checks the pitch of a single row.

static hipMemsetParams hip_fill(const cudaMemsetParams *fill) {
    return (hipMemsetParams){
        .dst = fill->dst,
        .pitch = fill->height > 1 ? fill->pitch : 0,
        .value = fill->value,
        .elementSize = fill->elementSize,
        .width = fill->width,
        .height = fill->height,
    };
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaMemsetParams *fill) {
    ENTER();
    REQUIRE(fill);
    hipMemsetParams converted = hip_fill(fill);
    return ptxc_leave(HIP(hipGraphAddMemsetNode, (hipGraphNode_t *)node, (hipGraph_t)graph,
                          (const hipGraphNode_t *)after, count, &converted));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *fill) {
    hipMemsetParams found;
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeMemset));
    REQUIRE(fill);
    CHECK(HIP(hipGraphMemsetNodeGetParams, (hipGraphNode_t)node, &found));
    *fill = (cudaMemsetParams){found.dst, found.pitch, found.value, found.elementSize, found.width, found.height};
    return cudaSuccess;
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *fill) {
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeMemset));
    REQUIRE(fill);
    hipMemsetParams converted = hip_fill(fill);
    return ptxc_leave(HIP(hipGraphMemsetNodeSetParams, (hipGraphNode_t)node, &converted));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams *fill) {
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeMemset));
    REQUIRE(fill);
    hipMemsetParams converted = hip_fill(fill);
    return ptxc_leave(
        HIP(hipGraphExecMemsetNodeSetParams, (hipGraphExec_t)executable, (hipGraphNode_t)node, &converted));
}

// HIP refuses an empty list of dependencies unless it is null.
cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                    size_t count, void *pointer) {
    ENTER();
    return ptxc_leave(HIP(hipGraphAddMemFreeNode, (hipGraphNode_t *)node, (hipGraph_t)graph,
                          count ? (const hipGraphNode_t *)after : NULL, count, pointer));
}
