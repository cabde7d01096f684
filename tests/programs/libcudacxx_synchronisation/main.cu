// libcu++'s ways to wait: pipelines, semaphores, latches, barriers and atomics of every width.
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cstdio>
#include <new>

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
constexpr int THREADS = 64, BLOCKS = 2, COUNT = 512;
constexpr auto BLOCK = cuda::thread_scope_block, DEVICE = cuda::thread_scope_device;

__global__ void pipeline_of_a_thread(const int *in, int *out) {
    __shared__ int stages[2][THREADS];
    auto pipeline = cuda::make_pipeline();
    int t = threadIdx.x, sum = 0;
    for (int step = 0; step <= 4; step++) {
        if (step < 4) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&stages[step % 2][t], in + step * THREADS + t, cuda::aligned_size_t<4>(4), pipeline);
            pipeline.producer_commit();
        }
        if (step == 0) continue;
        pipeline.consumer_wait();
        sum = 3 * sum + stages[(step - 1) % 2][t];
        pipeline.consumer_release();
    }
    out[blockIdx.x * THREADS + t] = sum;
}

// The first warp copies, and the second adds up.
__global__ void pipeline_with_roles(const int *in, int *out) {
    __shared__ int stages[2][32];
    __shared__ cuda::pipeline_shared_state<BLOCK, 2> state;
    int t = threadIdx.x, sum = 0;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    for (int step = 0; step < 6; step++) {
        if (t < 32) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&stages[step % 2][t], in + step * 32 + t, sizeof(int), pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            sum = 3 * sum + stages[step % 2][63 - t];
            pipeline.consumer_release();
        }
    }
    out[blockIdx.x * THREADS + t] = sum;
}

__device__ cuda::binary_semaphore<DEVICE> lock(1);

__global__ void semaphores(const int *in, int *out) {
    __shared__ cuda::counting_semaphore<BLOCK> filled;
    __shared__ int sent[32];
    if (threadIdx.x == 0) new (&filled) cuda::counting_semaphore<BLOCK>(0);
    __syncthreads();
    if (threadIdx.x == 40) {
        for (int i = 0; i < 32; i++) sent[i] = in[i];
        filled.release(32);
    } else if (threadIdx.x < 32) {
        filled.acquire();
        out[1 + blockIdx.x * 32 + threadIdx.x] = sent[31 - threadIdx.x];
    }
    if (threadIdx.x % 8 == 0) {
        lock.acquire();
        out[0] += in[threadIdx.x];
        lock.release();
    }
}

__global__ void latch_and_notify(const int *in, int *out) {
    __shared__ alignas(8) char room[sizeof(cuda::latch<BLOCK>)];
    auto &ready = *reinterpret_cast<cuda::latch<BLOCK> *>(room);
    __shared__ int values[THREADS], total;
    if (threadIdx.x == 0) new (&ready) cuda::latch<BLOCK>(THREADS), total = 0;
    __syncthreads();
    values[threadIdx.x] = in[threadIdx.x];
    ready.arrive_and_wait();
    cuda::atomic_ref<int, BLOCK> flag(total);
    if (threadIdx.x == 5) {
        flag.store(values[63] + 1);
        flag.notify_all();
    }
    flag.wait(0);
    out[blockIdx.x * THREADS + threadIdx.x] = flag.load() + values[THREADS - 1 - threadIdx.x];
}

struct CountPhase {
    int *phases;
    __device__ void operator()() const noexcept { *phases = 2 * *phases + 1; }
};

__global__ void barrier_with_completion(const int *, int *out) {
    using Barrier = cuda::barrier<BLOCK, CountPhase>;
    __shared__ alignas(Barrier) char room[sizeof(Barrier)];
    __shared__ int phases;
    if (threadIdx.x == 0) phases = 0, new (room) Barrier(THREADS, CountPhase{&phases});
    __syncthreads();
    Barrier &barrier = *reinterpret_cast<Barrier *>(room);
    for (int round = 0; round < int(threadIdx.x % 4); round++) barrier.arrive_and_wait();
    out[blockIdx.x * THREADS + threadIdx.x] = phases;
    barrier.arrive_and_drop();
}

struct Widths {
    cuda::atomic<unsigned char, DEVICE> byte;
    cuda::atomic<short, DEVICE> half_word;
    cuda::atomic<float, DEVICE> single;
    cuda::atomic<double, cuda::thread_scope_system> real;
    cuda::atomic<long long, DEVICE> wide;
    cuda::atomic<float, DEVICE> least;
    cuda::atomic<unsigned, DEVICE> product;
};

__global__ void atomics(const int *in, int *out) {
    Widths &all = *reinterpret_cast<Widths *>(out);
    int value = in[blockIdx.x * THREADS + threadIdx.x];
    all.byte.fetch_add(value);
    all.half_word.fetch_sub(value, cuda::memory_order_acq_rel);
    all.single.fetch_add(value / 2.f, cuda::memory_order_relaxed);
    all.real.fetch_sub(value / 4.0);
    all.wide.fetch_xor((long long)value << 29);
    all.least.fetch_min(-value);
    unsigned seen = all.product.load();
    while (!all.product.compare_exchange_weak(seen, (seen + 1) * (2 * value + 1) - 1)) {}
    cuda::atomic_ref<unsigned short, DEVICE>(reinterpret_cast<unsigned short *>(out + 16)[value % 5]).fetch_or(1 << value % 13);
    cuda::atomic_thread_fence(cuda::memory_order_seq_cst, DEVICE);
}

void run(const char *name, void (*kernel)(const int *, int *)) {
    int host[COUNT], *in, *out;
    for (int i = 0; i < COUNT; i++) host[i] = i * 7919 % 1013;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof host);
    kernel<<<BLOCKS, THREADS>>>(in, out);
    cudaError_t status = cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (int value : host) hash = hash * 31 + value;
    printf("%s: %s, hash %u\n", name, cudaGetErrorName(status), hash);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
    RUN(pipeline_of_a_thread);
    RUN(pipeline_with_roles);
    RUN(semaphores);
    RUN(latch_and_notify);
    RUN(barrier_with_completion);
    RUN(atomics);
}
