// Capture as programs use it: again and again, across streams, with allocations, and beside other threads.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) if (cudaError_t e = (call)) printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)), exit(1)
#define SHOW(what, call) printf("%s: %s\n", what, cudaGetErrorName(call)), cudaGetLastError()

#include <thread>

__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }

static int *host;
static cudaStream_t stream, side;
static cudaEvent_t fork_, join_;

static void run(const char *what, cudaGraphExec_t executable) {
    memset(host, 0, 8);
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    printf("%s: %d %d\n", what, host[0], host[1]);
}

static cudaError_t capture_fork(int digit, bool joins, cudaGraph_t *graph) {
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(host, 1);
    OK(cudaEventRecord(fork_, stream));
    OK(cudaStreamWaitEvent(side, fork_));
    append<<<1, 1, 0, side>>>(host + 1, digit);
    append<<<1, 1, 0, stream>>>(host, digit);
    OK(cudaEventRecord(join_, side));
    if (joins) OK(cudaStreamWaitEvent(stream, join_));
    return cudaStreamEndCapture(stream, graph);
}

static void update_in_a_loop() {
    cudaGraph_t graph;
    cudaGraphExec_t executable = NULL;
    cudaGraphExecUpdateResultInfo outcome;
    cudaStreamCaptureStatus status[2];
    SHOW("not joined", capture_fork(0, false, &graph));
    OK(cudaStreamIsCapturing(stream, status));
    OK(cudaStreamIsCapturing(side, status + 1));
    printf("status %d %d\n", status[0], status[1]);
    for (int digit = 2; digit < 5; digit++) {
        OK(capture_fork(digit, true, &graph));
        OK(executable ? cudaGraphExecUpdate(executable, graph, &outcome) : cudaGraphInstantiate(&executable, graph));
        OK(cudaGraphDestroy(graph));
        run("updated", executable);
    }
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW("launch a graph in a capture", cudaGraphLaunch(executable, stream));
    SHOW("end", cudaStreamEndCapture(stream, &graph));
}

static void allocate(bool frees) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int *scratch;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMallocAsync(&scratch, 8, stream));
    OK(cudaMemsetAsync(scratch, 0, 8, stream));
    append<<<1, 1, 0, stream>>>(scratch + 1, 6);
    OK(cudaMemcpyAsync(host, scratch, 8, cudaMemcpyDeviceToHost, stream));
    if (frees) OK(cudaFreeAsync(scratch, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph, frees ? 0 : cudaGraphInstantiateFlagAutoFreeOnLaunch));
    run("allocated", executable);
    run("again", executable);
    if (!frees) SHOW("free afterwards", cudaFree(scratch));
    OK(cudaGraphExecDestroy(executable));
    OK(cudaGraphDestroy(graph));
}

static void wait_for_outside() {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphNode_t root;
    cudaEvent_t outside, found;
    size_t count = 1;
    OK(cudaEventCreate(&outside));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaStreamWaitEvent(stream, outside, cudaEventWaitExternal));
    append<<<1, 1, 0, stream>>>(host, 2);
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphGetRootNodes(graph, &root, &count));
    OK(cudaGraphEventWaitNodeGetEvent(root, &found));
    OK(cudaGraphInstantiate(&executable, graph));
    host[0] = 0;
    append<<<1, 1, 0, side>>>(host, 1);
    OK(cudaEventRecord(outside, side));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    printf("its event %d number %d\n", found == outside, host[0]);
}

// A copy from pageable memory on another stream is no reason to end a capture.
static void beside_a_capture() {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int *device, rows[4] = {1, 2, 3, 4}, back[2];
    OK(cudaMalloc(&device, 8));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(host, 9);
    std::thread([&] { SHOW("copy beside", cudaMemcpy2DAsync(device, 4, rows, 8, 4, 2, cudaMemcpyHostToDevice, side)); }).join();
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph));
    run("undisturbed", executable);
    OK(cudaMemcpyAsync(back, device, 8, cudaMemcpyDeviceToHost, side));
    OK(cudaStreamSynchronize(side));
    printf("copied %d %d\n", back[0], back[1]);
}

static void packed_arguments() {
    struct { int *number; int digit; } packed = {host + 1, 8};
    size_t size = sizeof packed - 4;
    void *extra[] = {(void *)2, &size, (void *)1, &packed, NULL};
    cudaKernelNodeParams launch = {(void *)append, 1, 1, 0, NULL, extra};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch));
    OK(cudaGraphInstantiate(&executable, graph));
    run("packed", executable);
}

int main() {
    setvbuf(stdout, NULL, _IOLBF, 0);
    OK(cudaMallocHost(&host, 8));
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    OK(cudaEventCreate(&fork_));
    OK(cudaEventCreate(&join_));
    update_in_a_loop();
    allocate(true);
    allocate(false);
    wait_for_outside();
    beside_a_capture();
    packed_arguments();
}
