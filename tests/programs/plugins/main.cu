// Libraries with kernels are opened, closed and opened again, and a global object uses the GPU before and after main.
#include <dlfcn.h>

#include <cstdio>
#include <initializer_list>

#include "fill.h"

static struct Counter {
    int *word;
    Counter() {
        cudaMalloc(&word, 4);
        cudaMemset(word, 0, 4);
        fill<<<1, 1>>>(word, 5000);
        printf("constructed: %s\n", cudaGetErrorName(cudaGetLastError()));
    }
    ~Counter() {
        int value = 0;
        fill<<<1, 1>>>(word, 20000);
        cudaError_t status = cudaMemcpy(&value, word, 4, cudaMemcpyDeviceToHost);
        printf("destroyed: %d %s\n", value, cudaGetErrorName(status));
    }
} counter;

int main() {
    for (const char *path : {"./static.so", "./shared.so", "./static.so", "./shared.so"}) {
        void *library = dlopen(path, RTLD_NOW);
        if (!library) return puts(dlerror()), 1;
        auto run = (int (*)(int *))dlsym(library, "run");
        int status = run(counter.word);
        printf("%s: %d %d\n", path, status, run(counter.word));
        dlclose(library);
        fill<<<1, 1>>>(counter.word, 1000);
        printf("closed: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    }
    dlopen("./shared.so", RTLD_NOW);
}
