// Objects that use CUDA before and after `main`, and on threads of their own.
#include <cstdio>
#include <memory>
#include <thread>
#include <vector>

__managed__ int count = 1;
__device__ int total;
__global__ void add(int *out, int x) { *out = atomicAdd(&total, x) + x; }

struct Buffer {
    const char *name;
    int *data;
    cudaStream_t stream;
    Buffer(const char *name) : name(name) {
        cudaStreamCreate(&stream);
        cudaMalloc(&data, sizeof *data);
    }
    int use(int x) {
        add<<<1, 1, 0, stream>>>(data, x);
        cudaMemcpyAsync(&x, data, sizeof x, cudaMemcpyDeviceToHost, stream);
        cudaStreamSynchronize(stream);
        return x;
    }
    ~Buffer() {
        int last = use(0);
        cudaError_t freed = cudaFree(data), destroyed = cudaStreamDestroy(stream);
        if (name) printf("%s: %d %d %d, count %d\n", name, last, freed, destroyed, count);
    }
};

std::unique_ptr<Buffer> filled_later;
int early = count++;
struct Member { static inline Buffer buffer{"member"}; };
Buffer global("global");

Buffer &singleton() {
    static Buffer buffer("singleton");
    return buffer;
}

int main() {
    atexit([] { printf("at exit: %d\n", global.use(1000)); });
    singleton().use(1);
    Member::buffer.use(1);
    filled_later = std::make_unique<Buffer>(nullptr);
    std::vector<std::thread> threads;
    for (int i = 0; i < 12; i++)
        threads.emplace_back([] {
            thread_local Buffer buffer(nullptr);
            buffer.use(10);
        });
    for (auto &thread : threads) thread.join();
    printf("%d %d\n", early, global.use(0));
}
