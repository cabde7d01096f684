// Prints a line for each call: its name, nanoseconds through CUDA and straight to HIP, and HIP's calls for each of CUDA's.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

constexpr int ROUNDS = 15, CALLS = 200000;

__global__ void scale(float *values, float factor, int count) { values[threadIdx.x % count] *= factor; }

static void *hip = dlopen(getenv("PTXC_HIP_LIBRARY"), RTLD_NOW);

template <class Call> static double nanoseconds(Call call) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < CALLS; i++) call();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / CALLS;
}

template <class Ours, class Theirs> static void compare(const char *name, Ours through_cuda, Theirs through_hip) {
    double ours = 1e9, theirs = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        ours = std::min(ours, nanoseconds(through_cuda));
        theirs = std::min(theirs, nanoseconds(through_hip));
    }
    long *calls = (long *)dlsym(hip, "calls"), before = *calls;
    through_cuda();
    if (cudaError_t status = cudaGetLastError()) fprintf(stderr, "%s: %s\n", name, cudaGetErrorString(status)), exit(1);
    printf("%s\t%f\t%f\t%ld\n", name, ours, theirs, *calls - before);
}

int main() {
    using Size = unsigned;
    auto launch = (int (*)(void *, Size, Size, Size, Size, Size, Size, Size, void *, void **, void **))dlsym(hip, "hipModuleLaunchKernel");
    auto copy = (int (*)(void *, const void *, size_t, int))dlsym(hip, "hipMemcpy");
    auto copy_async = (int (*)(void *, const void *, size_t, int, void *))dlsym(hip, "hipMemcpyAsync");
    static float host[64], device[64];
    float *values = device, factor = 2;
    int count = 64;
    void *arguments[] = {&values, &factor, &count};
    auto straight = [&] { launch(hip, 8, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr); };

    compare("<<< >>>", [&] { scale<<<8, 64>>>(values, factor, count); }, straight);
    compare("cudaLaunchKernel", [&] { cudaLaunchKernel(scale, dim3(8), dim3(64), arguments); }, straight);
    compare("cudaMemcpy", [&] { cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost); },
            [&] { copy(host, device, sizeof host, cudaMemcpyDeviceToHost); });
    compare("cudaMemcpyAsync", [&] { cudaMemcpyAsync(device, host, sizeof host, cudaMemcpyHostToDevice); },
            [&] { copy_async(device, host, sizeof host, cudaMemcpyHostToDevice, nullptr); });
}
