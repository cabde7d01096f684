// Copies and fills of each shape: blocking, in a stream, and captured.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) if (cudaError_t e = (call)) printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)), exit(1)
#define SHOW(what, call) printf("%s: %s\n", what, cudaGetErrorName(call)), cudaGetLastError()

enum { PITCH = 32, ROWS = 6, SLICES = 4, SIZE = PITCH * ROWS * SLICES };
static unsigned char pattern[SIZE], *device, *other, *pinned;
static cudaStream_t stream;

static void report(const char *what, const void *memory) {
    unsigned char bytes[SIZE];
    unsigned hash = 0;
    OK(cudaMemcpy(bytes, memory, SIZE, cudaMemcpyDefault));
    for (unsigned char byte : bytes) hash = hash * 31 + byte;
    printf("%s %u\n", what, hash);
}

static cudaMemcpy3DParms box(void *to, void *from, cudaMemcpyKind kind) {
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(from, PITCH, 5, ROWS);
    copy.dstPtr = make_cudaPitchedPtr(to, PITCH / 2, 999, ROWS * 2);
    copy.srcPos = make_cudaPos(3, 1, 1);
    copy.dstPos = make_cudaPos(2, 7, 2);
    copy.extent = make_cudaExtent(9, 4, 2);
    copy.kind = kind;
    return copy;
}

static void clear() {
    OK(cudaMemset(device, 0, SIZE));
    OK(cudaMemset(other, 0, SIZE));
    OK(cudaMemset(pinned, 0, SIZE));
}

static void blocking() {
    clear();
    OK(cudaMemcpy(device + 1, pattern, SIZE - 1, cudaMemcpyHostToDevice));
    OK(cudaMemset(device + 7, 0x1ab, 9));
    OK(cudaMemset2D(device + 40, PITCH, 2, 5, 3));
    OK(cudaMemset3D(make_cudaPitchedPtr(device + 200, 8, 1, 5), 3, make_cudaExtent(8, 2, 3)));
    OK(cudaMemset3D(make_cudaPitchedPtr(device + 400, 8, 8, 3), 4, make_cudaExtent(5, 3, 3)));
    OK(cudaMemcpy2D(other + 1, 20, device, PITCH, 11, 7, cudaMemcpyDeviceToDevice));
    cudaMemcpy3DParms copy = box(other, device, cudaMemcpyDeviceToDevice);
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemcpyPeer(other + 700, 0, device, 0, 20));
    OK(cudaMemcpy2D(pinned, 40, other, PITCH, PITCH, 19, cudaMemcpyDefault));
    report("blocking", device), report("then", other), report("then", pinned);
}

static void enqueue() {
    OK(cudaMemcpyAsync(device + 1, pattern, SIZE - 1, cudaMemcpyHostToDevice, stream));
    OK(cudaMemsetAsync(device + 7, 0x1ab, 9, stream));
    OK(cudaMemset2DAsync(device + 40, PITCH, 2, 5, 3, stream));
    OK(cudaMemset3DAsync(make_cudaPitchedPtr(device + 200, 8, 1, 5), 3, make_cudaExtent(8, 2, 3), stream));
    OK(cudaMemset3DAsync(make_cudaPitchedPtr(device + 400, 8, 8, 3), 4, make_cudaExtent(5, 3, 3), stream));
    OK(cudaMemcpy2DAsync(other + 1, 20, device, PITCH, 11, 7, cudaMemcpyDeviceToDevice, stream));
    cudaMemcpy3DParms copy = box(other, device, cudaMemcpyDeviceToDevice);
    OK(cudaMemcpy3DAsync(&copy, stream));
    OK(cudaMemcpyAsync(other + 700, device, 20, cudaMemcpyDeviceToDevice, stream));
    OK(cudaMemcpyAsync(NULL, NULL, 0, cudaMemcpyDeviceToDevice, stream));
    OK(cudaMemsetAsync(NULL, 0, 0, stream));
    OK(cudaMemcpy2DAsync(pinned, 40, other, PITCH, PITCH, 19, cudaMemcpyDefault, stream));
}

static void streamed_and_captured() {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    clear();
    enqueue();
    OK(cudaStreamSynchronize(stream));
    report("streamed", device), report("then", other), report("then", pinned);
    clear();
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue();
    OK(cudaStreamEndCapture(stream, &graph));
    report("not yet", other);
    OK(cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    report("captured", device), report("then", other), report("then", pinned);
}

// Pageable memory has been read when a call returns, and written when a call returns.
static void pageable() {
    unsigned char source[SIZE], back[SIZE] = {};
    clear();
    memcpy(source, pattern, SIZE);
    OK(cudaMemcpyAsync(device, source, 50, cudaMemcpyHostToDevice, stream));
    OK(cudaMemcpy2DAsync(device + 64, 16, source, PITCH, 7, 9, cudaMemcpyHostToDevice, stream));
    cudaMemcpy3DParms copy = box(device, source, cudaMemcpyHostToDevice);
    OK(cudaMemcpy3DAsync(&copy, stream));
    memset(source, 0, SIZE);
    OK(cudaMemcpyAsync(back, device, SIZE, cudaMemcpyDeviceToHost, stream));
    printf("back at once %d %d\n", back[49], back[64 + 16]);
    report("pageable", back);
    copy = box(source, pattern, cudaMemcpyHostToHost);
    OK(cudaMemcpy3D(&copy));
    report("host to host", source);
    OK(cudaMemset(pinned, 5, SIZE));
    printf("pinned at once %d\n", pinned[SIZE - 1]);
}

static void across_slices() {
    cudaPitchedPtr volume;
    unsigned char bytes[3 * 2 * 5];
    OK(cudaMalloc3D(&volume, make_cudaExtent(3, 2, 5)));
    OK(cudaMemset2D(volume.ptr, volume.pitch, 1, 3, 10));
    cudaMemcpy3DPeerParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(device, 8, 8, 2);
    copy.dstPtr = volume;
    copy.dstPos = make_cudaPos(1, 0, 3);
    copy.extent = make_cudaExtent(2, 2, 2);
    OK(cudaMemcpy3DPeer(&copy));
    OK(cudaMemcpy2D(bytes, 3, volume.ptr, volume.pitch, 3, 10, cudaMemcpyDeviceToHost));
    for (unsigned char byte : bytes) printf("%d ", byte);
    puts("");
}

static void batch() {
    void *to[] = {other, other + 100, other + 300};
    const void *from[] = {pattern, device + 3, pinned};
    size_t sizes[] = {10, 20, 30}, start = 0;
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream};
    OK(cudaMemcpyBatchAsync(to, from, sizes, 3, &attributes, &start, 1, stream));
    OK(cudaStreamSynchronize(stream));
    report("batch", other);
}

static void mistakes() {
    SHOW("null", cudaMemcpy(NULL, pattern, 4, cudaMemcpyHostToDevice));
    SHOW("empty and null", cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW("HIP's own kind", cudaMemcpy(other, device, 4, (cudaMemcpyKind)1024));
    SHOW("past the end", cudaMemcpy(device, pattern, 1 << 22, cudaMemcpyHostToDevice));
    SHOW("fill null", cudaMemset(NULL, 0, 4));
    SHOW("fill nothing", cudaMemset(NULL, 0, 0));
    SHOW("narrow pitch", cudaMemcpy2D(device, 4, pattern, 8, 8, 2, cudaMemcpyHostToDevice));
    SHOW("narrow pitch, one row", cudaMemcpy2D(device, 4, pattern, 8, 8, 1, cudaMemcpyHostToDevice));
    SHOW("no pitch, one row", cudaMemcpy2D(device, 0, pattern, 0, 8, 1, cudaMemcpyHostToDevice));
    SHOW("narrow pitch, no rows", cudaMemcpy2D(device, 4, pattern, 8, 8, 0, cudaMemcpyHostToDevice));
    SHOW("no source pitch", cudaMemcpy2D(device, 8, pattern, 0, 8, 2, cudaMemcpyHostToDevice));
    SHOW("narrow fill", cudaMemset2D(device, 4, 0, 8, 2));
    SHOW("narrow fill, one row", cudaMemset2D(device, 4, 0, 8, 1));
    SHOW("low slices", cudaMemset3D(make_cudaPitchedPtr(device, 8, 8, 2), 0, make_cudaExtent(8, 3, 2)));
    SHOW("no such peer", cudaMemcpyPeer(other, 99, device, 0, 4));
    cudaMemcpy3DParms copy = box(other, device, cudaMemcpyDeviceToDevice);
    copy.extent.width = 17;
    SHOW("wide box", cudaMemcpy3D(&copy));
    copy.extent.width = 15;
    SHOW("box past its row", cudaMemcpy3D(&copy));
    copy.extent = make_cudaExtent(4, 6, 2);
    SHOW("box past its slice", cudaMemcpy3D(&copy));
    copy.extent.depth = 0;
    SHOW("empty box", cudaMemcpy3D(&copy));
    SHOW("no box", cudaMemcpy3D(NULL));
}

int main() {
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 0; i < SIZE; i++) pattern[i] = i * 7 + i / 13 + 1;
    OK(cudaMalloc(&device, SIZE));
    OK(cudaMalloc(&other, SIZE));
    OK(cudaMallocHost(&pinned, SIZE));
    OK(cudaStreamCreate(&stream));
    blocking();
    streamed_and_captured();
    pageable();
    across_slices();
    batch();
    mistakes();
}
