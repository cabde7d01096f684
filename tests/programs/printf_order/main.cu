// Device printf comes out at every kind of wait, and in the order of the launches, whichever file they are in.
#include <cstdio>

void say_in_other_file(int number, cudaStream_t stream);

__global__ void say(int number) { printf("kernel %d\n", number); }

static void from_callback(cudaStream_t, cudaError_t, void *) { printf("callback\n"); }
static void from_function(void *) { printf("host function\n"); }

int main() {
    int *word, value;
    cudaStream_t stream, apart;
    cudaEvent_t event;
    cudaMalloc(&word, 4);
    cudaStreamCreate(&stream);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&event);

    for (int i = 0; i < 2; i++) say<<<1, 1>>>(i), say_in_other_file(i, 0);
    cudaDeviceSynchronize();
    puts("after the device");
    say<<<1, 1, 0, stream>>>(2);
    cudaStreamSynchronize(stream);
    puts("after a stream");
    say<<<1, 1, 0, apart>>>(3);
    cudaEventRecord(event, apart);
    cudaEventSynchronize(event);
    puts("after an event");
    say<<<1, 1>>>(4);
    cudaMemcpy(&value, word, 4, cudaMemcpyDeviceToHost);
    puts("after a copy back");
    say<<<1, 1, 0, cudaStreamPerThread>>>(5);
    cudaStreamSynchronize(cudaStreamPerThread);
    puts("after the thread's stream");

    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    say_in_other_file(6, stream), say<<<1, 1, 0, stream>>>(7);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaDeviceSynchronize();
    for (int i = 0; i < 2; i++) {
        cudaGraphLaunch(ready, apart);
        cudaStreamSynchronize(apart);
        puts("after a graph");
    }

    say<<<1, 1, 0, stream>>>(8);
    cudaStreamAddCallback(stream, from_callback, nullptr, 0);
    cudaStreamSynchronize(stream);
    say<<<1, 1, 0, stream>>>(9);
    cudaLaunchHostFunc(stream, from_function, nullptr);
    cudaStreamSynchronize(stream);

    say<<<1, 1>>>(10);
    cudaDeviceReset();
    puts("after a reset");
    say<<<1, 1>>>(11);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
