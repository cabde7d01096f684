// CUB's device-wide sorts, over several tiles: by radix with 16- to 64-bit keys, by merging, and in segments.
#include <cub/cub.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdio>
#include <vector>

#define CHECK(call) do { if (cudaError_t e = (call)) { printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)); exit(1); } } while (0)
// Asks for the size of the temporary storage, then runs.
#define TWICE(algorithm, ...) do { void *temp = nullptr; size_t bytes = 0; CHECK(algorithm(temp, bytes, __VA_ARGS__)); \
    CHECK(cudaMalloc(&temp, bytes)); CHECK(algorithm(temp, bytes, __VA_ARGS__)); CHECK(cudaFree(temp)); } while (0)

template <class T, class Make> T *filled(int count, Make make) {
    std::vector<T> host(count);
    for (int i = 0; i < count; i++) host[i] = T(make(i));
    T *device;
    CHECK(cudaMalloc(&device, count * sizeof(T)));
    CHECK(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}
template <class T> T *zeros(int count) { return filled<T>(count, [](int) { return 0.f; }); }

unsigned mixed(int i) { return (i * 2654435761u + i * i * 40503u) >> 8; }

template <class T> void print(const char *name, const T *device, int count) {
    std::vector<unsigned char> bytes(count * sizeof(T));
    CHECK(cudaMemcpy(bytes.data(), device, bytes.size(), cudaMemcpyDeviceToHost));
    unsigned hash = 0;
    for (unsigned char byte : bytes) hash = hash * 31 + byte;
    printf("%s: %d items, hash %u\n", name, count, hash);
}

struct ByLastDigit {
    __device__ bool operator()(int x, int y) const { return x % 10 < y % 10; }
};

int main() {
    const int n = 9000, segments = 6, starts[] = {0, 3, 3, 40, 300, 1500, 6000};
    int *numbers = filled<int>(n, [](int i) { return mixed(i) % 100000; }), *order = filled<int>(n, [](int i) { return i; });
    int *keys = zeros<int>(n), *values = zeros<int>(n);
    int *offsets = filled<int>(segments + 1, [&](int i) { return starts[i]; });

    float *floats = filled<float>(n, [](int i) { return mixed(i) % 2001 / 8.f - 125; }), *sorted_floats = zeros<float>(n);
    TWICE(cub::DeviceRadixSort::SortPairsDescending, floats, sorted_floats, order, values, n);
    print("floats, descending", sorted_floats, n);
    print("their places", values, n);

    long long *wide = filled<long long>(n, [](int i) { return (long long)mixed(i) << 20; }), *sorted_wide = zeros<long long>(n);
    TWICE(cub::DeviceRadixSort::SortKeys, wide, sorted_wide, n, 28, 42);
    print("some bits of 64", sorted_wide, n);

    __half *halves = filled<__half>(n, [](int i) { return mixed(i) % 501 / 4.f - 60; }), *sorted_halves = zeros<__half>(n);
    TWICE(cub::DeviceRadixSort::SortKeys, halves, sorted_halves, n);
    print("halves", sorted_halves, n);

    TWICE(cub::DeviceSegmentedRadixSort::SortKeys, numbers, keys, 6000, segments, offsets, offsets + 1, 0, 17);
    print("segments by radix", keys, 6000);
    TWICE(cub::DeviceSegmentedSort::SortKeysDescending, numbers, keys, 6000, segments, offsets, offsets + 1);
    print("segments, descending", keys, 6000);

    TWICE(cub::DeviceMergeSort::StableSortPairs, numbers, order, n, ByLastDigit());
    print("merged", numbers, n);
    print("their places", order, n);
}
