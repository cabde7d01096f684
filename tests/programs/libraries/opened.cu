// Libraries that are opened have runtimes of their own, and still share the device with the program and each other.
#include <dlfcn.h>
#include <stdio.h>

#ifdef __CUDACC__
__global__ void own() { printf("own\n"); }
#endif

int main() {
    void *one = dlopen("./libfirst.so", RTLD_NOW), *other = dlopen("./libsecond.so", RTLD_NOW);
    auto first = (void (*)(char))dlsym(one, "first"), second = (void (*)(char))dlsym(other, "second");
    first('s');
    second('s');
    first('s');
#ifdef __CUDACC__
    own<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("the program waited\n");
#endif
    second('w');
    second('r');
    first('s');
    second('s');
    second('w');
    dlclose(one);
    second('s');
    second('w');
    first = (void (*)(char))dlsym(dlopen("./libfirst.so", RTLD_NOW), "first");
    first('s');
    second('w');
    first('f');
    second('w');
}
