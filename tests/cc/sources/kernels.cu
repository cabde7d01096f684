// The two passes must agree on the name of each kernel and variable, and on the layout of each argument.
#include <cuda_fp16.h>

#include <cstdio>
#include <utility>

struct Empty {};
struct __align__(32) Wide { char tag; double value; };
struct Mixed { char a; float4 b; short c; unsigned bits : 3; bool flag; };

__device__ int results[16];
static __constant__ int offset;

__device__ int read_offset() { return offset; }
static __global__ void private_kernel() { results[0] = read_offset(); }
extern "C" __global__ void plain_kernel(int x) { results[1] = x; }
namespace {
__device__ int hidden;
__global__ void unnamed_kernel() { results[2] = hidden; }
}
namespace v2 {
template <class T, int N> __global__ void instance(T x) { results[N] = x * N; }
}
template <class F> __global__ void apply(int index, F f) { results[index] = f(); }
__global__ void layouts(char first, Empty, Wide wide, Mixed mixed, std::pair<char, long> pair, __half half, bool last) {
    results[7] = first + wide.tag + wide.value + mixed.a + mixed.b.w + mixed.c + mixed.bits + mixed.flag;
    results[8] = pair.first + pair.second + __half2int_rn(half) + last;
}

template <class T> void from_template(T x) { apply<<<1, 1>>>(5, [=] __device__ { return x + 1; }); }
static int forgets_to_return(int *count) { ++*count; }

static const int ten = 10;
static const cudaError_t before_main = cudaMemcpyToSymbol(offset, &ten, sizeof ten);

int main(int count, char **) {
    int twelve = 12;
    cudaMemcpyToSymbol(hidden, &twelve, sizeof twelve);
    private_kernel<<<1, 1>>>();
    plain_kernel<<<1, 1>>>(11);
    unnamed_kernel<<<1, 1>>>();
    v2::instance<short, 3><<<1, 1>>>(5);
    auto on_host = [&] { return ten; };
    apply<<<1, 1>>>(4, [n = on_host()] __device__ { return n + 4; });
    from_template(14L);
    apply<<<1, 1>>>(6, [] __host__ __device__ { return 16; });
    layouts<<<1, 1>>>(1, {}, {2, 3}, {4, {0, 0, 0, 5}, 6, 7, true}, {8, 9}, __half(4.f) * __half(2.5f), true);
    int got[9];
    cudaMemcpyFromSymbol(got, results, sizeof got);
    for (int value : got) printf("%d ", value);
    forgets_to_return(&count);
    printf("%s %d %d %g %g\n", cudaGetErrorName(cudaGetLastError()), count, max(count, 5), min(1.5f, 2.0), abs(-2.5));
}
