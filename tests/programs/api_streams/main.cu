// What streams and events say of themselves, callbacks, and the rules of capture.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) if (cudaError_t e = (call)) printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)), exit(1)
#define SHOW(what, call) printf("%s: %s\n", what, cudaGetErrorName(call)), cudaGetLastError()

__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }
__global__ void speak() { printf("from the kernel\n"); }

static int *number;
static cudaStream_t stream, second;

static void properties() {
    int least, greatest, priority, device;
    unsigned flags[3];
    unsigned long long ids[5];
    OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1000));
    OK(cudaStreamGetPriority(second, &priority));
    OK(cudaStreamGetDevice(second, &device));
    OK(cudaStreamGetFlags(NULL, flags));
    OK(cudaStreamGetFlags(cudaStreamPerThread, flags + 1));
    OK(cudaStreamGetFlags(second, flags + 2));
    printf("clamped %d device %d flags %u %u %u\n", priority == greatest, device, flags[0], flags[1], flags[2]);
    cudaStream_t all[] = {NULL, cudaStreamLegacy, cudaStreamPerThread, stream, second};
    for (int i = 0; i < 5; i++) OK(cudaStreamGetId(all[i], ids + i));
    printf("same identifiers %d %d %d %d\n", ids[0] == ids[1], ids[1] == ids[2], ids[2] == ids[3], ids[3] == ids[4]);

    cudaStreamAttrValue value;
    OK(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    printf("policy %d\n", value.syncPolicy);
    value.syncPolicy = cudaSyncPolicyYield;
    OK(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    OK(cudaStreamGetAttribute(second, cudaStreamAttributePriority, &value));
    printf("priority %d\n", value.priority == priority);
    cudaStream_t copy;
    OK(cudaStreamCreate(&copy));
    OK(cudaStreamCopyAttributes(copy, stream));
    OK(cudaStreamGetAttribute(copy, cudaStreamAttributeSynchronizationPolicy, &value));
    printf("copied policy %d\n", value.syncPolicy);
    OK(cudaStreamDestroy(copy));
    SHOW("a launch's attribute", cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
    SHOW("bad flags", cudaStreamCreateWithFlags(&copy, 2));
    SHOW("destroy null", cudaStreamDestroy(NULL));
}

static void events() {
    cudaEvent_t event, untimed;
    float time;
    SHOW("shared and timed", cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    OK(cudaEventCreate(&event, cudaEventBlockingSync));
    OK(cudaEventCreate(&untimed, cudaEventDisableTiming));
    SHOW("query unrecorded", cudaEventQuery(event));
    SHOW("wait unrecorded", cudaStreamWaitEvent(stream, event));
    SHOW("time unrecorded", cudaEventElapsedTime(&time, event, event));
    SHOW("record null", cudaEventRecord(NULL));
    SHOW("external record outside a capture", cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
    SHOW("external wait outside a capture", cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
    SHOW("unknown flag", cudaStreamWaitEvent(stream, event, 8));
    *number = 0;
    append<<<1, 1, 0, second>>>(number, 1);
    OK(cudaEventRecordWithFlags(untimed, second));
    OK(cudaStreamWaitEvent(stream, untimed));
    append<<<1, 1, 0, stream>>>(number, 2);
    append<<<1, 1, 0, cudaStreamLegacy>>>(number, 3);
    append<<<1, 1, 0, cudaStreamPerThread>>>(number, 4);
    OK(cudaEventRecord(event, cudaStreamPerThread));
    OK(cudaEventSynchronize(event));
    printf("in order %d\n", *number);
}

static void called(cudaStream_t which, cudaError_t status, void *expected) {
    printf("callback: its stream %d status %d number %d\n", which == expected, status, *number);
}

static void callbacks() {
    append<<<1, 1, 0, stream>>>(number, 5);
    OK(cudaStreamAddCallback(stream, called, stream, 0));
    append<<<1, 1>>>(number, 6);
    OK(cudaStreamAddCallback(NULL, called, NULL, 0));
    OK(cudaDeviceSynchronize());
    SHOW("callback with flags", cudaStreamAddCallback(stream, called, NULL, 1));
    speak<<<1, 1, 0, stream>>>();
    OK(cudaStreamSynchronize(stream));
    puts("after the kernel");
}

static int capture_status(cudaStream_t which) {
    cudaStreamCaptureStatus status;
    OK(cudaStreamIsCapturing(which, &status));
    return status;
}

static void spoil(const char *what, cudaError_t (*forbidden)()) {
    cudaGraph_t graph = (cudaGraph_t)1;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(what, forbidden());
    printf("status %d\n", capture_status(stream));
    SHOW("end", cudaStreamEndCapture(stream, &graph));
    printf("no graph %d status %d\n", !graph, capture_status(stream));
}

static void capture() {
    cudaGraph_t graph, current;
    cudaGraphExec_t executable;
    cudaEvent_t outside;
    cudaStreamCaptureStatus status;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    const cudaGraphNode_t *after;
    const cudaGraphEdgeData *edges;
    size_t count;
    SHOW("capture the legacy stream", cudaStreamBeginCapture(NULL, cudaStreamCaptureModeGlobal));
    SHOW("end nothing", cudaStreamEndCapture(stream, &graph));
    spoil("wait", [] { return cudaStreamSynchronize(stream); });
    spoil("allocate", [] { void *p; return cudaMalloc(&p, 4); });
    spoil("callback", [] { return cudaStreamAddCallback(stream, called, NULL, 0); });
    spoil("blocking copy", [] { int n; return cudaMemcpy(&n, number, 4, cudaMemcpyDefault); });
    spoil("blocking fill", [] { return cudaMemset(number, 0, 4); });
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    printf("mode was %d\n", mode);
    OK(cudaThreadExchangeStreamCaptureMode(&mode));

    OK(cudaEventCreate(&outside));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    SHOW("begin twice", cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(number, 7);
    OK(cudaEventRecordWithFlags(outside, stream, cudaEventRecordExternal));
    OK(cudaStreamGetCaptureInfo(stream, &status, NULL, &current, &after, &edges, &count));
    cudaGraphNodeType type;
    OK(cudaGraphNodeGetType(after[0], &type));
    printf("status %d after %zu of type %d by edge %d\n", status, count, type, edges[0].type);
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph));
    *number = 0;
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaEventSynchronize(outside));
    printf("same graph %d number %d\n", graph == current, *number);

    cudaGraphNode_t last;
    count = 1;
    OK(cudaGraphGetRootNodes(graph, &last, &count));
    OK(cudaStreamBeginCaptureToGraph(second, graph, &last, NULL, 1, cudaStreamCaptureModeRelaxed));
    append<<<1, 1, 0, second>>>(number, 8);
    OK(cudaStreamEndCapture(second, &graph));
    OK(cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphLaunch(executable, second));
    OK(cudaStreamSynchronize(second));
    printf("extended %d\n", *number);
}

int main() {
    setvbuf(stdout, NULL, _IOLBF, 0);
    OK(cudaMallocHost(&number, sizeof *number));
    properties();
    events();
    callbacks();
    capture();
}
