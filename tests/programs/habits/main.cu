// Things that programs do with the runtime, and what it answers.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

__constant__ int constants[4];
__device__ int *pointer;
__device__ int unused_by_kernels[3] = {1, 2, 3};
static __device__ int never_written = 7;
namespace outer { namespace { __device__ float hidden = 1.5f; } }
extern "C" { __device__ int plain = 3; }
struct Table { int *first; int count; };
__device__ Table table = {unused_by_kernels, 3};
__managed__ int managed[4] = {1, 2, 3, 4};

__global__ void add(int *out, int x) { out[threadIdx.x] += x + constants[1]; }
__global__ void through_pointer() { *pointer = never_written + outer::hidden + plain; }
__global__ void wait_for(volatile int *go, int *out) { while (!*go) continue; *out = 42; }
__global__ void say(int i) { printf("kernel %d\n", i); }
__global__ void overloaded(int *out) { *out = 1; }
__global__ void overloaded(float *out) { *out = 2; }
struct Friendly { friend __global__ void befriended(Friendly, int *); private: int secret = 6; };
__global__ void befriended(Friendly f, int *out) { *out = f.secret; }

int fetch(const int *from) {
    int value = -1;
    cudaMemcpy(&value, from, sizeof value, cudaMemcpyDefault);
    return value;
}

void symbols(int *data) {
    int values[4] = {1, 2, 3, 4}, seven = 70, *address;
    cudaMemcpyToSymbol(pointer, &data, sizeof data);
    cudaMemcpyToSymbol(never_written, &seven, sizeof seven);
    through_pointer<<<1, 1>>>();
    printf("%d\n", fetch(data));
    SHOW(cudaMemcpyToSymbol("constants", values, sizeof values));
    SHOW(cudaMemcpyToSymbol(&constants, values, sizeof values));
    SHOW(cudaMemcpyToSymbol(&constants[1], values, 4));
    SHOW(cudaMemcpyToSymbol((const void *)&constants, values, sizeof values));
    SHOW(cudaMemcpy(constants, values, sizeof values, cudaMemcpyHostToDevice));
    cudaGetLastError();
    cudaGetSymbolAddress((void **)&address, constants);
    SHOW(cudaMemset(address, 0, sizeof values));
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, address);
    printf("%d\n", attributes.type);
    SHOW(cudaFree(address));
    Table copy;
    cudaMemcpyFromSymbol(&copy, table, sizeof copy);
    printf("%d %d\n", copy.count, fetch(copy.first + 2));
    SHOW(cudaMemcpyToSymbol(managed, values + 3, 4, 4));
    SHOW(cudaMemset(managed + 2, 0, 4));
    add<<<1, 4>>>(managed, 10);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", managed[0], managed[1], managed[2]);
    cudaGetLastError();
}

void launches(int *data) {
    overloaded<<<1, 1>>>(data);
    befriended<<<1, 1>>>(Friendly(), data + 1);
    void (*chosen)(float *) = overloaded;
    (*chosen)<<<1.5, true>>>((float *)data + 2);
    printf("%d %d %x\n", fetch(data), fetch(data + 1), fetch(data + 2));
    add<<<0, 1>>>(data, 1);
    printf("%d\n", cudaGetLastError() != cudaSuccess);
    try {
        add<<<7, 7>>>(data, [] { throw 1; return 1; }());
    } catch (int) {}
    add<<<1, 1, 0, cudaStreamPerThread>>>(data, 1);
    printf("%d\n", fetch(data));
}

void pageable_copies(int *data) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    for (int i = 0; i < 3; i++) {
        int temporary = i + 10;
        cudaMemcpyAsync(data + i, &temporary, 4, cudaMemcpyHostToDevice, stream);
        cudaMemcpyToSymbolAsync(constants, &temporary, 4, 4, cudaMemcpyHostToDevice, stream);
        add<<<1, 1, 0, stream>>>(data + i, 0);
        temporary = -1;
    }
    int result[3];
    cudaMemcpyAsync(result, data, sizeof result, cudaMemcpyDeviceToHost, stream);
    printf("%d %d %d\n", result[0], result[1], result[2]);
    cudaStreamDestroy(stream);
}

void host_releases_kernel(int *data) {
    cudaStream_t stream, other;
    cudaEvent_t done;
    int *go;
    cudaMallocHost(&go, 4);
    *go = 0;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEventCreate(&done);
    wait_for<<<1, 1, 0, stream>>>(go, data);
    cudaEventRecord(done, stream);
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaGetLastError());
    std::thread releaser([=] { usleep(300000), *(volatile int *)go = 1; });
    while (cudaEventQuery(done) == cudaErrorNotReady) usleep(1000);
    releaser.join();
    printf("%d\n", fetch(data));
}

void graph_that_prints() {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    say<<<1, 1, 0, stream>>>(1);
    say<<<1, 1, 0, stream>>>(2);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0);
    cudaGraphDestroy(graph);
    cudaGraphLaunch(executable, stream);
    cudaGraphExecDestroy(executable);
    SHOW(cudaStreamSynchronize(stream));
}

void children(int *data) {
    fflush(stdout);
    if (!fork()) {
        SHOW(cudaMalloc(&data, 4));
        exit(0);
    }
    wait(nullptr);
    printf("%d %d\n", system("true"), fetch(data));
}

int main() {
    int *data;
    cudaMalloc(&data, 64);
    symbols(data);
    launches(data);
    pageable_copies(data);
    host_releases_kernel(data);
    graph_that_prints();
    children(data);
    SHOW(cudaGetLastError());
}
