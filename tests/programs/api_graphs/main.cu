// Graphs: every type of node, reading and changing them, updates, and the objects that they own.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) if (cudaError_t e = (call)) printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)), exit(1)
#define SHOW(what, call) printf("%s: %s\n", what, cudaGetErrorName(call)), cudaGetLastError()

__device__ int table[4] = {1, 2, 3, 4};
__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }
__global__ void subtract(int *number, int amount) { *number -= amount; }

static int *host, *device;
static cudaStream_t stream;

static void run(const char *what, cudaGraphExec_t executable) {
    memset(host, 0, 16);
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    printf("%s: %d %d %d %d\n", what, host[0], host[1], host[2], host[3]);
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t executable;
    OK(cudaGraphInstantiate(&executable, graph));
    return executable;
}

static cudaGraph_t create() {
    cudaGraph_t graph;
    OK(cudaGraphCreate(&graph, 0));
    return graph;
}

static cudaGraphNode_t add_append(cudaGraph_t graph, int *number, int digit, cudaGraphNode_t after = NULL) {
    void *arguments[] = {&number, &digit};
    cudaGraphNode_t node;
    cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
    any.kernel = {(void *)append, 1, 1, 0, arguments, NULL};
    OK(cudaGraphAddNode(&node, graph, &after, NULL, after != NULL, &any));
    return node;
}

static void captured_nodes() {
    cudaGraph_t graph;
    cudaGraphNode_t nodes[4];
    size_t count = 4;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(device, 0, 16, stream));
    append<<<1, 1, 0, stream>>>(device, 7);
    OK(cudaMemcpyAsync(host, device, 8, cudaMemcpyDeviceToHost, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphGetNodes(graph, nodes, &count));
    cudaGraphExec_t executable = instantiate(graph);
    run("captured", executable);

    cudaMemsetParams fill;
    cudaKernelNodeParams launch;
    cudaMemcpy3DParms copy;
    OK(cudaGraphMemsetNodeGetParams(nodes[0], &fill));
    OK(cudaGraphKernelNodeGetParams(nodes[1], &launch));
    OK(cudaGraphMemcpyNodeGetParams(nodes[2], &copy));
    printf("%zu nodes: fill %zu, kernel %d with %d, copy %zu of kind %d to %d\n", count, fill.width * fill.elementSize, launch.func == (void *)append,
           *(int *)launch.kernelParams[1], copy.extent.width, copy.kind, copy.dstPtr.ptr == host);
    SHOW("a kernel as a copy", cudaGraphMemcpyNodeGetParams(nodes[1], &copy));
    SHOW("a copy as a fill", cudaGraphMemsetNodeSetParams(nodes[2], &fill));

    int amount = 30;
    void *arguments[] = {launch.kernelParams[0], &amount};
    launch.func = (void *)subtract, launch.kernelParams = arguments;
    fill.value = 100, fill.elementSize = 4, fill.width = 4;
    copy.dstPtr.ptr = host + 1;
    OK(cudaGraphKernelNodeSetParams(nodes[1], &launch));
    OK(cudaGraphMemsetNodeSetParams(nodes[0], &fill));
    OK(cudaGraphMemcpyNodeSetParams(nodes[2], &copy));
    run("unchanged", executable);
    executable = instantiate(graph);
    run("changed", executable);

    unsigned enabled;
    OK(cudaGraphExecMemcpyNodeSetParams1D(executable, nodes[2], host, device, 16, cudaMemcpyDeviceToHost));
    fill.value = 200;
    OK(cudaGraphExecMemsetNodeSetParams(executable, nodes[0], &fill));
    run("in place", executable);
    OK(cudaGraphNodeSetEnabled(executable, nodes[1], 0));
    OK(cudaGraphNodeGetEnabled(executable, nodes[1], &enabled));
    run(enabled ? "enabled" : "disabled", executable);
}

static void symbols_and_rows() {
    cudaGraph_t graph = create();
    cudaGraphNode_t fill, to, from;
    cudaMemsetParams rows = {device, 8, 0x1234, 2, 1, 2};
    OK(cudaMemset(device, 0, 16));
    OK(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &rows));
    OK(cudaGraphAddMemcpyNodeToSymbol(&to, graph, &fill, 1, table, device + 2, 4, 8, cudaMemcpyDeviceToDevice));
    OK(cudaGraphAddMemcpyNodeFromSymbol(&from, graph, &to, 1, host, table, 12, 4, cudaMemcpyDeviceToHost));
    cudaGraphExec_t executable = instantiate(graph);
    run("symbols", executable);
    OK(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, from, host, table, 16, 0, cudaMemcpyDeviceToHost));
    run("whole symbol", executable);
    SHOW("past the symbol", cudaGraphMemcpyNodeSetParamsFromSymbol(from, host, table, 16, 4, cudaMemcpyDeviceToHost));
    SHOW("wrong way", cudaGraphMemcpyNodeSetParamsToSymbol(to, table, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW("empty copy", cudaGraphAddMemcpyNode1D(&to, graph, NULL, 0, host, device, 0, cudaMemcpyDeviceToHost));
}

// Two chains, on two numbers. `crossed` swaps which root each second node follows.
static cudaGraph_t chains(int digit, bool crossed) {
    cudaGraph_t graph = create();
    cudaGraphNode_t roots[] = {add_append(graph, host, 1), add_append(graph, host + 1, 2)};
    cudaGraphNode_t first = add_append(graph, host, digit, roots[0]);
    add_append(graph, host + !crossed, digit + 1, crossed ? first : roots[1]);
    return graph;
}

static void updates() {
    cudaGraphExec_t executable = instantiate(chains(3, false));
    cudaGraphExecUpdateResultInfo outcome;
    run("chains", executable);
    SHOW("same shape", cudaGraphExecUpdate(executable, chains(5, false), &outcome));
    printf("result %d\n", outcome.result);
    run("updated", executable);
    SHOW("other edges", cudaGraphExecUpdate(executable, chains(7, true), &outcome));
    printf("result %d\n", outcome.result);
    SHOW("other size", cudaGraphExecUpdate(executable, create(), &outcome));
    printf("result %d\n", outcome.result);
    run("kept", executable);
}

static void count_call(void *place) { ++*(int *)place; }

static void structure() {
    cudaGraph_t graph = create(), child = create(), clone;
    cudaGraphNode_t first = add_append(graph, host, 1), nested, empty, call, found, from[4], to[4];
    cudaGraphEdgeData edges[4];
    cudaHostNodeParams counter = {count_call, host + 3};
    size_t count = 4;
    add_append(child, host, 3, add_append(child, host, 2));
    OK(cudaGraphAddChildGraphNode(&nested, graph, &first, 1, child));
    OK(cudaGraphAddEmptyNode(&empty, graph, &nested, 1));
    OK(cudaGraphAddHostNode(&call, graph, NULL, 0, &counter));
    OK(cudaGraphAddDependencies(graph, &empty, &call, NULL, 1));
    SHOW("the same edge", cudaGraphAddDependencies(graph, &empty, &call, NULL, 1));
    OK(cudaGraphGetEdges(graph, from, to, edges, &count));
    printf("%zu edges, of type %d\n", count, edges[2].type);
    OK(cudaGraphClone(&clone, graph));
    OK(cudaGraphNodeFindInClone(&found, first, clone));
    OK(cudaGraphDestroyNode(found));
    run("clone", instantiate(clone));

    cudaGraphExec_t executable;
    cudaGraphInstantiateParams how = {cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagAutoFreeOnLaunch, stream};
    unsigned long long flags;
    OK(cudaGraphInstantiateWithParams(&executable, graph, &how));
    OK(cudaGraphExecGetFlags(executable, &flags));
    printf("result %d flags %llu\n", how.result_out, flags);
    run("nested", executable);
    child = create();
    add_append(child, host, 9, add_append(child, host, 8));
    OK(cudaGraphExecChildGraphNodeSetParams(executable, nested, child));
    cudaGraphNodeParams any = {cudaGraphNodeTypeHost};
    any.host = {count_call, host + 2};
    OK(cudaGraphExecNodeSetParams(executable, call, &any));
    run("other child", executable);
    SHOW("empty child", cudaGraphExecChildGraphNodeSetParams(executable, nested, create()));
    SHOW("upload as a plain flag", cudaGraphInstantiateWithFlags(&executable, graph, cudaGraphInstantiateFlagUpload));
    OK(cudaGraphAddDependencies(graph, &call, &first, NULL, 1));
    SHOW("a cycle", cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphRemoveDependencies(graph, &call, &first, NULL, 1));
    OK(cudaGraphNodeGetDependentNodes(call, NULL, NULL, &count));
    printf("%zu follow\n", count);
}

static void attributes() {
    cudaGraph_t graph = create();
    cudaGraphNode_t one = add_append(graph, host, 1), two = add_append(graph, host, 2);
    cudaKernelNodeAttrValue value = {}, found[2];
    value.accessPolicyWindow = {device, 0, 0.5f, cudaAccessPropertyStreaming, cudaAccessPropertyNormal};
    OK(cudaGraphKernelNodeSetAttribute(one, cudaKernelNodeAttributeAccessPolicyWindow, &value));
    OK(cudaGraphKernelNodeCopyAttributes(two, one));
    OK(cudaGraphKernelNodeGetAttribute(one, cudaKernelNodeAttributeAccessPolicyWindow, found));
    OK(cudaGraphKernelNodeGetAttribute(two, cudaKernelNodeAttributeAccessPolicyWindow, found + 1));
    printf("windows %.1f %.1f\n", found[0].accessPolicyWindow.hitRatio, found[1].accessPolicyWindow.hitRatio);
}

static void allocations() {
    cudaGraph_t graph = create();
    cudaGraphNode_t allocate, fill, copy, release;
    cudaGraphNodeParams any = {cudaGraphNodeTypeMemAlloc};
    any.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
    any.alloc.poolProps.location = {cudaMemLocationTypeDevice, 0};
    any.alloc.bytesize = 16;
    OK(cudaGraphAddNode(&allocate, graph, NULL, NULL, 0, &any));
    cudaMemsetParams sixes = {any.alloc.dptr, 0, 6, 4, 4, 1};
    OK(cudaGraphAddMemsetNode(&fill, graph, &allocate, 1, &sixes));
    cudaGraphNode_t kernel = add_append(graph, (int *)any.alloc.dptr, 1, fill);
    OK(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, host, any.alloc.dptr, 16, cudaMemcpyDeviceToHost));
    OK(cudaGraphAddMemFreeNode(&release, graph, &copy, 1, any.alloc.dptr));
    cudaMemAllocNodeParams found;
    void *freed;
    OK(cudaGraphMemAllocNodeGetParams(allocate, &found));
    OK(cudaGraphMemFreeNodeGetParams(release, &freed));
    printf("%zu bytes, freed %d\n", found.bytesize, freed == found.dptr);
    cudaGraphExec_t executable = instantiate(graph);
    run("allocated", executable);
    run("again", executable);
    SHOW("clone an allocation", cudaGraphClone(&graph, graph));
    OK(cudaDeviceGraphMemTrim(0));
}

static volatile int destroyed;

static void user_objects() {
    cudaGraph_t graph = create(), clone;
    cudaUserObject_t object;
    add_append(graph, host, 1);
    SHOW("no flag", cudaUserObjectCreate(&object, NULL, count_call, 1, 0));
    OK(cudaUserObjectCreate(&object, (void *)&destroyed, count_call, 3, cudaUserObjectNoDestructorSync));
    OK(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
    OK(cudaUserObjectRelease(object));
    OK(cudaGraphReleaseUserObject(graph, object));
    OK(cudaGraphClone(&clone, graph));
    OK(cudaGraphDestroy(graph));
    cudaGraphExec_t executable = instantiate(clone);
    OK(cudaGraphDestroy(clone));
    run("owner", executable);
    printf("destroyed %d\n", destroyed);
    OK(cudaGraphExecDestroy(executable));
    for (int i = 0; i < 1000000 && !destroyed; i++) OK(cudaDeviceSynchronize());
    printf("destroyed %d\n", destroyed);
}

int main() {
    setvbuf(stdout, NULL, _IOLBF, 0);
    OK(cudaMallocHost(&host, 16));
    OK(cudaMalloc(&device, 16));
    OK(cudaStreamCreate(&stream));
    captured_nodes();
    symbols_and_rows();
    updates();
    structure();
    attributes();
    allocations();
    user_objects();
}
