// CUB's algorithms for a warp or a block, also over half, bfloat16 and fp8 values.
#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cstdio>
#include <vector>

#define CHECK(call) do { if (cudaError_t e = (call)) { printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)); exit(1); } } while (0)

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

constexpr int THREADS = 96, ITEMS = 4, COUNT = THREADS * ITEMS;
typedef int Items[ITEMS];

template <class T> __global__ void sort(T *data) {
    T items[ITEMS];
    cub::BlockLoad<T, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>().Load(data, items);
    cub::BlockRadixSort<T, THREADS, ITEMS>().SortDescending(items);
    cub::BlockStore<T, THREADS, ITEMS, cub::BLOCK_STORE_VECTORIZE>().Store(data, items);
}

template <class T> __global__ void totals(T *data) {
    T value = data[threadIdx.x], below;
    cub::BlockScan<T, THREADS, cub::BLOCK_SCAN_RAKING_MEMOIZE>().InclusiveScan(value, below, cuda::maximum<>());
    T sum = cub::BlockReduce<T, THREADS, cub::BLOCK_REDUCE_RAKING>().Sum(value);
    data[threadIdx.x] = threadIdx.x ? below : sum;
}

template <class Step> __global__ void each_item(const int *in, int *out, Step step) {
    Items items;
    cub::LoadDirectBlocked(threadIdx.x, in, items);
    step(items);
    cub::StoreDirectBlocked(threadIdx.x, out, items);
}

template <class Step> void run(const char *name, Step step) {
    int *in = filled<int>(COUNT, [](int i) { return mixed(i / 2) % 50; }), *out = zeros<int>(COUNT);
    each_item<<<1, THREADS>>>(in, out, step);
    print(name, out, COUNT);
}

template <class T> void sorted(const char *name) {
    T *data = filled<T>(COUNT, [](int i) { return mixed(i) % 200 / 4.f - 25.125f; });
    sort<<<1, THREADS>>>(data);
    print(name, data, COUNT);
}

template <class T> void totalled(const char *name) {
    T *data = filled<T>(THREADS, [](int i) { return float(mixed(i) % (1 + i / 24)); });
    totals<<<1, THREADS>>>(data);
    print(name, data, THREADS);
}

int main() {
    sorted<__half>("sorted halves");
    sorted<__nv_bfloat16>("sorted bfloat16");
    sorted<__nv_fp8_e4m3>("sorted e4m3");
    sorted<__nv_fp8_e5m2>("sorted e5m2");
    totalled<__half>("totals of halves");
    totalled<__nv_bfloat16>("totals of bfloat16");

    run("some bits, striped", [] __device__(Items &items) {
        cub::BlockRadixSort<int, THREADS, ITEMS>().SortBlockedToStriped(items, 1, 5);
    });
    run("warp merge sort", [] __device__(Items &items) {
        using Sort = cub::WarpMergeSort<int, ITEMS, 16>;
        __shared__ Sort::TempStorage storage[THREADS / 16];
        Sort(storage[threadIdx.x / 16]).Sort(items, cuda::std::less<>());
    });
    run("heads", [] __device__(Items &items) {
        Items heads;
        cub::BlockDiscontinuity<int, THREADS>().FlagHeads(heads, items, cuda::std::not_equal_to<>());
        for (int i = 0; i < ITEMS; i++) items[i] = heads[i];
    });
    run("histogram by sorting", [] __device__(Items &items) {
        __shared__ int bins[50];
        cub::BlockHistogram<int, THREADS, ITEMS, 50, cub::BLOCK_HISTO_SORT>().Histogram(items, bins);
        __syncthreads();
        for (int &item : items) item = bins[item];
    });
    run("shifted", [] __device__(Items &items) { cub::BlockShuffle<int, THREADS>().Up(items, items); });
    run("segments of a warp", [] __device__(Items &items) {
        __shared__ cub::WarpReduce<int>::TempStorage storage[THREADS / 32];
        bool is_head = items[0] < 10 || threadIdx.x % 32 == 0;
        int sum = cub::WarpReduce<int>(storage[threadIdx.x / 32]).HeadSegmentedSum(items[2], is_head);
        items[1] = is_head ? sum : 0;
    });
    run("warps of seven", [] __device__(Items &items) {
        __shared__ cub::WarpScan<int, 7>::TempStorage storage[THREADS / 32];
        if (threadIdx.x % 32 < 7) cub::WarpScan<int, 7>(storage[threadIdx.x / 32]).ExclusiveSum(items[0], items[1]);
    });
}
