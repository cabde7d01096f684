// CUB's device-wide algorithms whose blocks wait for earlier blocks, and its reductions and histograms.
#include <cub/cub.cuh>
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

int fetched(const int *device) {
    int value;
    CHECK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

// Maps x to scale * x + shift. Composing these does not commute, and one is too wide to be stored with its status.
struct Affine {
    unsigned long long scale, shift;
    Affine() = default;
    __host__ __device__ Affine(unsigned seed) : scale(2 * seed + 1), shift(seed) {}
};
struct Compose {
    __device__ Affine operator()(Affine first, Affine then) const {
        first.scale *= then.scale;
        first.shift = first.shift * then.scale + then.shift;
        return first;
    }
};

int main() {
    const int n = 12000, starts[] = {0, 0, 7, 1000, n};
    int *numbers = filled<int>(n, [](int i) { return int(mixed(i) % 2001) - 1000; });
    int *runs = filled<int>(n, [](int i) { return i / 700 + i * i / 300000 % 7; });
    int *out = zeros<int>(n), *more = zeros<int>(n), *count = zeros<int>(1);

    double *reals = filled<double>(n, [](int i) { return mixed(i) % 64 / 4.0; });
    TWICE(cub::DeviceScan::InclusiveSum, reals, reals, n);
    print("sums of doubles, in place", reals, n);
    Affine *maps = filled<Affine>(n, mixed);
    TWICE(cub::DeviceScan::InclusiveScan, maps, maps, Compose(), n);
    print("compositions", maps, n);
    TWICE(cub::DeviceScan::ExclusiveSumByKey, runs, numbers, out, n);
    print("sums by key", out, n);

    TWICE(cub::DeviceRunLengthEncode::Encode, runs, out, more, count, n);
    print("lengths of runs", more, fetched(count));
    TWICE(cub::DeviceRunLengthEncode::NonTrivialRuns, runs, out, more, count, n);
    print("starts of longer runs", out, fetched(count));
    TWICE(cub::DeviceSelect::Unique, runs, out, count, n);
    print("unique", out, fetched(count));
    auto is_positive = [] __host__ __device__(int x) { return x > 0; };
    TWICE(cub::DevicePartition::If, numbers, out, count, n, is_positive);
    printf("positive: %d\n", fetched(count));
    print("partitioned", out, n);

    TWICE(cub::DeviceReduce::ArgMax, numbers, out, count, n);
    printf("largest %d at %d\n", fetched(out), fetched(count));
    int *offsets = filled<int>(5, [&](int i) { return starts[i]; });
    TWICE(cub::DeviceSegmentedReduce::Min, numbers, out, 4, offsets, offsets + 1);
    print("least of segments", out, 4);
    TWICE(cub::DeviceAdjacentDifference::SubtractLeftCopy, numbers, out, n);
    print("differences", out, n);
    int *levels = filled<int>(9, [](int i) { return i * i * 25 - 900; });
    TWICE(cub::DeviceHistogram::HistogramRange, numbers, out, 9, levels, n);
    print("histogram", out, 8);
}
