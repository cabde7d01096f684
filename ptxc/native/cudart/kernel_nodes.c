// The nodes of graphs that launch kernels.
#include <string.h>

#include "calls.h"

// HIP's form of a launch, and the list that its `extra` may point to.
struct launch {
    hipKernelNodeParams parameters;
    void *extra[5];
};

// The keys are CUDA's too, but HIP wants them in this order, and has another end. A list may have come from HIP.
static cudaError_t convert_extra(void **extra, void *converted[5]) {
    void *buffer = NULL, *size = NULL;
    for (; *extra && *extra != HIP_LAUNCH_PARAM_END; extra += 2) {
        REQUIRE(*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER || *extra == HIP_LAUNCH_PARAM_BUFFER_SIZE);
        *(*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER ? &buffer : &size) = extra[1];
    }
    REQUIRE(buffer && size);
    void *ordered[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, buffer, HIP_LAUNCH_PARAM_BUFFER_SIZE, size,
                       HIP_LAUNCH_PARAM_END};
    memcpy(converted, ordered, sizeof ordered);
    return cudaSuccess;
}

static cudaError_t convert(const cudaKernelNodeParams *given, struct launch *launch) {
    ENTER();
    hipFunction_t function;
    REQUIRE(given && !(given->kernelParams && given->extra));
    TRY(ptxc_checked_kernel(given->func, given->gridDim, given->blockDim, given->sharedMemBytes, &function));
    launch->parameters = (hipKernelNodeParams){
        .func = function,
        .gridDim = {given->gridDim.x, given->gridDim.y, given->gridDim.z},
        .blockDim = {given->blockDim.x, given->blockDim.y, given->blockDim.z},
        .sharedMemBytes = given->sharedMemBytes,
        .kernelParams = given->kernelParams,
        .extra = given->extra ? launch->extra : NULL,
    };
    return given->extra ? convert_extra(given->extra, launch->extra) : cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *given) {
    struct launch launch;
    CHECK(convert(given, &launch));
    return ptxc_leave(HIP(hipGraphAddKernelNode, (hipGraphNode_t *)node, (hipGraph_t)graph,
                          (const hipGraphNode_t *)after, count, &launch.parameters));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *launch) {
    hipKernelNodeParams found;
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeKernel));
    REQUIRE(launch);
    CHECK(HIP(hipGraphKernelNodeGetParams, (hipGraphNode_t)node, &found));
    *launch = (cudaKernelNodeParams){
        .func = (void *)ptxc_kernel_address(found.func),
        .gridDim = {found.gridDim.x, found.gridDim.y, found.gridDim.z},
        .blockDim = {found.blockDim.x, found.blockDim.y, found.blockDim.z},
        .sharedMemBytes = found.sharedMemBytes,
        .kernelParams = found.kernelParams,
        .extra = found.extra,
    };
    return launch->func ? cudaSuccess : ptxc_leave(cudaErrorInvalidDeviceFunction);
}

// A new list of arguments often points at some of the node's old ones, and HIP frees those before it reads the list.
// So the new ones pass through a graph of their own.
static cudaError_t set_through_copy(cudaGraphNode_t node, const hipKernelNodeParams *parameters, hipGraph_t scratch) {
    hipGraphNode_t holder;
    hipKernelNodeParams copied;
    TRY(HIP(hipGraphAddKernelNode, &holder, scratch, NULL, 0, parameters));
    TRY(HIP(hipGraphKernelNodeGetParams, holder, &copied));
    return HIP(hipGraphKernelNodeSetParams, (hipGraphNode_t)node, &copied);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *given) {
    struct launch launch;
    hipKernelNodeParams old;
    hipGraph_t scratch;
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeKernel));
    CHECK(convert(given, &launch));
    CHECK(HIP(hipGraphKernelNodeGetParams, (hipGraphNode_t)node, &old));
    // HIP keeps the node's own list when it is given that back, and the caller's pointer to it stays good.
    if (old.kernelParams && old.kernelParams == given->kernelParams && old.func == launch.parameters.func)
        return ptxc_leave(HIP(hipGraphKernelNodeSetParams, (hipGraphNode_t)node, &launch.parameters));
    CHECK(HIP(hipGraphCreate, &scratch, 0));
    cudaError_t status = set_through_copy(node, &launch.parameters, scratch);
    ptxc_hip.hipGraphDestroy(scratch);
    return ptxc_leave(status);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *given) {
    struct launch launch;
    CHECK(ptxc_check_node(node, cudaGraphNodeTypeKernel));
    CHECK(convert(given, &launch));
    return ptxc_leave(
        HIP(hipGraphExecKernelNodeSetParams, (hipGraphExec_t)executable, (hipGraphNode_t)node, &launch.parameters));
}

// Attributes. HIP has three, with CUDA's numbers, and orders the fields of a window differently.

static cudaError_t check_attribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute, const void *value) {
    TRY(ptxc_check_node(node, cudaGraphNodeTypeKernel));
    REQUIRE(value);
    bool is_known = attribute == cudaLaunchAttributeAccessPolicyWindow || attribute == cudaLaunchAttributeCooperative ||
                    attribute == cudaLaunchAttributePriority;
    return is_known ? cudaSuccess : ptxc_unsupported("this attribute of a kernel node");
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue *value) {
    hipLaunchAttributeValue found = {0};
    CHECK(check_attribute(node, attribute, value));
    CHECK(HIP(hipGraphKernelNodeGetAttribute, (hipGraphNode_t)node, (hipLaunchAttributeID)attribute, &found));
    hipAccessPolicyWindow window = found.accessPolicyWindow;
    if (attribute == cudaLaunchAttributeCooperative) value->cooperative = found.cooperative;
    if (attribute == cudaLaunchAttributePriority) value->priority = found.priority;
    if (attribute == cudaLaunchAttributeAccessPolicyWindow)
        value->accessPolicyWindow =
            (cudaAccessPolicyWindow){window.base_ptr, window.num_bytes, window.hitRatio,
                                     (cudaAccessProperty)window.hitProp, (cudaAccessProperty)window.missProp};
    return cudaSuccess;
}

static hipAccessPolicyWindow hip_window(cudaAccessPolicyWindow window) {
    return (hipAccessPolicyWindow){
        .base_ptr = window.base_ptr,
        .num_bytes = window.num_bytes,
        .hitRatio = window.hitRatio,
        .hitProp = (hipAccessProperty)window.hitProp,
        .missProp = (hipAccessProperty)window.missProp,
    };
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue *value) {
    hipLaunchAttributeValue converted = {0};
    CHECK(check_attribute(node, attribute, value));
    // ROCm 6 stores this one, and then launches the kernel in the ordinary way.
    if (attribute == cudaLaunchAttributeCooperative && value->cooperative)
        return ptxc_unsupported("a cooperative kernel node");
    if (attribute == cudaLaunchAttributePriority) converted.priority = value->priority;
    if (attribute == cudaLaunchAttributeAccessPolicyWindow)
        converted.accessPolicyWindow = hip_window(value->accessPolicyWindow);
    return ptxc_leave(
        HIP(hipGraphKernelNodeSetAttribute, (hipGraphNode_t)node, (hipLaunchAttributeID)attribute, &converted));
}

// HIP takes the source first.
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
    CHECK(ptxc_check_node(to, cudaGraphNodeTypeKernel));
    CHECK(ptxc_check_node(from, cudaGraphNodeTypeKernel));
    return ptxc_leave(HIP(hipGraphKernelNodeCopyAttributes, (hipGraphNode_t)from, (hipGraphNode_t)to));
}
