// What the host passes is what the kernel receives.
#include <array>
#include <cstdio>
#include <tuple>
#include <utility>

#include "types.h"

struct Empty {};
struct Derived : Empty { char c; };
struct alignas(64) Wide { char c; double d; };
struct Bits { unsigned a : 3; int b : 9; bool c : 1; unsigned long long d : 40; };
struct __attribute__((packed)) Packed { char c; int i; short s; };
#pragma pack(push, 2)
struct Pack2 { char c; double d; };
#pragma pack(pop)
union Either { float f; char bytes[7]; };
struct Base { int a; char b; __host__ __device__ Base() : a(1), b(2) {} };
struct InTail : Base { char c = 3; };
struct Overlap { [[no_unique_address]] Empty e; int i; };
struct Large { int values[3000]; };
enum class Small : unsigned char { A = 200 };
struct Point { int x, y; __device__ int sum() const { return x + y; } };

struct Counted {
    int value;
    bool is_copy = false;
    static int alive;
    Counted(int v) : value(v) { alive++; }
    Counted(const Counted &other) : value(other.value), is_copy(true) { alive++; }
    ~Counted() { alive--; }
};
int Counted::alive;

struct Owner {
    int *data;
    bool owns = true;
    Owner() { cudaMallocManaged(&data, 4); }
    __host__ __device__ Owner(const Owner &other) : data(other.data), owns(false) {}
    __host__ __device__ ~Owner() {
#ifndef __CUDA_ARCH__
        if (owns) cudaFree(data);
#endif
    }
};

__global__ void small(Empty, bool t, Derived d, char c, Empty, short s, Small e, __half h, bool f, __half2 p, char3 v) {
    printf("%d %d %d %d %d %g %d %g %d\n", t, d.c, c, s, int(e), float(h), f, float(p.y), v.z);
}
__global__ void aligned(char c, Wide w, char d, float4 f, char e, __int128 big, char g, double2 p) {
    printf("%d %d %g %d %g %d %lld %d %g\n", c, w.c, w.d, d, f.w, e, (long long)(big >> 64), g, p.y);
}
__global__ void layouts(char c, Packed p, Bits b, Pack2 q, Either u, InTail t, Overlap o) {
    printf("%d %d %d | %u %d %d %llu | %g %d %d %d\n", c, p.i, p.s, b.a, b.b, b.c, (unsigned long long)b.d, q.d,
           u.bytes[6], t.c, o.i);
}
__global__ void large(char c, Large l, int i) { printf("%d %d %d\n", c, l.values[i], l.values[2999]); }
__global__ void constant(const __grid_constant__ Wide w, int i = 7) { printf("%g %d\n", w.d, i); }
__global__ void classes(Counted c, Owner o) { *o.data = c.value + 100 * c.is_copy + 1000 * o.owns; }
__global__ void standard(std::array<short, 3> a, std::pair<char, double> p, std::tuple<char, Empty, int> t) {
    printf("%d %g %d\n", a[2], p.second, std::get<2>(t));
}
__global__ void rare(std::nullptr_t, wchar_t w) { printf("%d\n", int(w)); }
__global__ void reference(int &counter, const Point &p) { counter += p.sum(); }
template <class... T> __global__ void variadic(T... values) { printf("%g\n", (0.0 + ... + double(values))); }
template <class F> __global__ void apply(F f) { printf("%g\n", double(f(threadIdx.x + 1))); }
template <int (*F)(int)> __global__ void fixed() { printf("%d\n", F(5)); }
template <Small E, char C, bool B, long L> __global__ void values() { printf("%d %d %d %ld\n", int(E), C, B, L); }

__device__ int twice(int x) { return 2 * x; }
__host__ __device__ int thrice(int x) { return 3 * x; }
using Function = int (*)(int);
__device__ Function table[] = {twice, thrice};
template <class T> __device__ T square(T x) { return x * x; }
template <class T> __device__ T (*square_pointer)(T) = square<T>;
__managed__ int counter = 5;
__managed__ Point point = {3, 4};
template <class T> __constant__ T scale = T(2);
template <class T> __global__ void scaled() { printf("%g\n", double(scale<T>)); }

struct Model {
    int offset = 40;
    template <class T> void run(T factor) {
        auto on_host = [](int x) { return x + 1; };
        char c = on_host(1);
        apply<<<1, 1>>>([=, *this] __device__(int i) { return offset + factor * i + c; });
        apply<<<1, 1>>>([=] __host__ __device__(int i) { return c - factor * i; });
    }
};

void lambdas() {
    constexpr int folded = 3;
    const int known = 4;
    double d = 0.5;
    char c = 2;
    int array[3] = {1, 2, 3};
    apply<<<1, 1>>>([=] __device__(int i) { return c + folded + d + known + array[i]; });
    apply<<<1, 1>>>([=] __device__(int i) { return d * c * i; });
    apply<<<1, 1>>>([] __device__(auto i) { return i + 70; });
    [&] { apply<<<1, 1>>>([=] __device__(int i) { return c + 80; }); }();
}

int main() {
    small<<<1, 1>>>({}, true, {{}, 3}, -4, {}, -5, Small::A, __float2half(1.5f), false, made_pair(1, 2), {1, 2, -3});
    aligned<<<1, 1>>>(1, {2, 2.5}, 3, {1, 2, 3, 4}, 5, (__int128)-6 << 64, 7, {8, 9});
    Either either;
    either.bytes[6] = 66;
    layouts<<<1, 1>>>(1, {2, 3, 4}, {5, -6, true, 1ull << 39}, {7, 8.5}, either, {}, {{}, 9});
    static Large big;
    for (int i = 0; i < 3000; i++) big.values[i] = i;
    large<<<1, 1>>>(1, big, 1234);
    constant<<<1, 1>>>({1, 2.25});
    {
        Counted counted(7);
        Owner owner;
        classes<<<1, 1>>>(counted, owner);
        cudaDeviceSynchronize();
        printf("%d, %d alive\n", *owner.data, Counted::alive);
    }
    standard<<<1, 1>>>({1, 2, 3}, {1, 2.5}, {1, {}, 4});
    rare<<<1, 1>>>(nullptr, L'x');
    reference<<<1, 1>>>(counter, point);
    variadic<<<1, 1>>>(char(1), 2.5, short(3), 4.f, true);
    variadic<<<1, 1>>>();
    Model().run(2);
    Model().run(0.25);
    lambdas();
    fixed<twice><<<1, 1>>>();
    fixed<thrice><<<1, 1>>>();
    values<Small::A, -3, true, -1><<<1, 1>>>();
    Function functions[3];
    cudaMemcpyFromSymbol(functions, table, sizeof table);
    cudaMemcpyFromSymbol(functions + 2, square_pointer<int>, sizeof(Function));
    for (Function function : functions) apply<<<1, 1>>>([=] __device__(int i) { return function(i + 6); });
    double half = 0.5;
    cudaMemcpyToSymbol(scale<double>, &half, sizeof half);
    for (auto kernel : {scaled<int>, scaled<double>}) kernel<<<1, 1>>>();
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s %d\n", cudaGetErrorName(status), counter);
    printf("%g %g %d\n",
           by_value(__float2half(1), made_pair(1, 2), __float2bfloat16(3), __floats2bfloat162_rn(1, 4), {1, 5}, dim3(1, 1, 6),
                    {1, 7}, {1, 1, 8}, {1, 9}, 0, cudaErrorInvalidValue, {1, 2, 3}),
           made_float3(2).z, layouts() == LAYOUTS);
}
