// One situation of the runtime for each word on the command line.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

#define SHOW(...) puts(cudaGetErrorName((__VA_ARGS__)))

__device__ int counter = 10;

__global__ void count() { counter++; }
__global__ void say(int who, int what) { printf("kernel %d %d\n", who, what); }
__global__ void insist(bool truth) { assert(truth); }
__device__ __noinline__ int descend(int depth) { return depth ? descend(depth - 1) * descend(depth / 9) + counter : 1; }
__global__ void recurse(int depth) { counter = descend(depth); }

static void read_counter() {
    int value = 0;
    cudaMemcpyFromSymbol(&value, counter, sizeof value);
    printf("%d %s\n", value, cudaGetErrorName(cudaGetLastError()));
}

static void plain() {
    count<<<1, 1>>>(), count<<<1, 1>>>();
    read_counter();
}

static void devices() {
    int found = -1;
    SHOW(cudaGetDeviceCount(&found));
    printf("%d\n", found);
    for (int device = 0; device < found; device++) {
        cudaDeviceProp p;
        cudaGetDeviceProperties(&p, device);
        cudaSetDevice(device);
        for (int i = 0; i <= device; i++) count<<<1, 1>>>();
        printf("%s, %d.%d, warps of %d: ", p.name, p.major, p.minor, p.warpSize);
        read_counter();
    }
}

static void wide_grid() {
    for (int i = 0; i < 2; i++) count<<<1 << 22, 1024>>>();
    read_counter();
}

static void clusters() {
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {dim3(2), dim3(1), 0, 0, &attribute, 1};
    cudaLaunchKernelEx(&config, count);
    read_counter();
}

static void late_stack() {
    recurse<<<1, 1>>>(1);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    cudaDeviceSetLimit(cudaLimitStackSize, 32768);
    read_counter();
}

static void no_wait() { say<<<1, 1>>>(0, 0), insist<<<1, 3>>>(false); }

// The first stream's output must not wait for the second, nor the second's be lost.
static void two_streams() {
    cudaStream_t streams[2];
    for (auto &stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    say<<<1, 1, 0, streams[1]>>>(1, 0);
    for (int turn = 0; turn < 2; turn++) {
        say<<<1, 1, 0, streams[0]>>>(0, turn);
        cudaStreamSynchronize(streams[0]);
        puts("waited");
    }
    SHOW(cudaStreamSynchronize(streams[1]));
}

static void talk(int who) {
    cudaEvent_t event;
    cudaEventCreate(&event);
    for (int turn = 0; turn < 12; turn++) {
        count<<<1, 1, 0, cudaStreamPerThread>>>();
        say<<<1, 1, 0, cudaStreamPerThread>>>(who, turn);
        if (turn % 4 == 0) cudaLaunchHostFunc(cudaStreamPerThread, [](void *) {}, nullptr);
        cudaEventRecord(event, cudaStreamPerThread);
        turn % 3 == 0 ? cudaEventSynchronize(event) : turn % 3 == 1 ? cudaStreamSynchronize(cudaStreamPerThread)
                                                                    : cudaDeviceSynchronize();
        printf("host %d %d\n", who, turn);
    }
    cudaEventDestroy(event);
}

static void threads() {
    std::vector<std::thread> all;
    for (int who = 0; who < 6; who++) all.emplace_back(talk, who);
    for (auto &thread : all) thread.join();
    read_counter();
}

int main(int, char **argv) {
#define SITUATION(name) if (!strcmp(argv[1], #name)) name();
    SITUATION(plain) SITUATION(devices) SITUATION(wide_grid) SITUATION(clusters) SITUATION(late_stack)
    SITUATION(no_wait) SITUATION(two_streams) SITUATION(threads)
}
