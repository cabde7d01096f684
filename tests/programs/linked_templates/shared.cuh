#pragma once
#include <cstdio>

// With relocatable code, what is inline is one thing in the program, and what is static is one in each file.
inline __device__ int one_total = 100;
template <class T> __device__ T one_for_type;
template <class T> __managed__ T one_managed = 1;
static __device__ int own_total;
static __constant__ int own_factor = FILE_NUMBER;
extern __constant__ int offsets[2];
extern __device__ int (*hook)(int);

inline __device__ int next_call() {
    static int calls;
    return ++calls;
}

template <class F> __global__ void apply(F f) { f(); }

static __global__ void own_kernel() { printf("own kernel %d %d\n", FILE_NUMBER, own_total += own_factor); }

namespace {
struct Tag { __device__ void operator()() const { printf("tag %d\n", FILE_NUMBER); } };
}

inline void shared_lambda() {
    apply<<<1, 1>>>([] __device__ { printf("shared %d %d %d\n", ++one_total, ++one_for_type<int>, next_call()); });
}

static void use() {
    int start = 10 * FILE_NUMBER;
    cudaMemcpyToSymbol(own_total, &start, sizeof start);
    one_managed<int> *= 2;
    own_kernel<<<1, 1>>>();
    apply<<<1, 1>>>(Tag());
    apply<<<1, 32, 128>>>([] __device__ {
        extern __shared__ int dynamic[];
        static int visits;
        dynamic[threadIdx.x] = threadIdx.x;
        __syncthreads();
        if (threadIdx.x) return;
        printf("lambda %d: %d %d %d ", FILE_NUMBER, own_total, hook(dynamic[31]), offsets[FILE_NUMBER - 1]);
        printf("%d %d %d\n", ++visits, next_call(), ++one_managed<int>);
    });
    shared_lambda();
    int total;
    cudaMemcpyFromSymbol(&total, one_total, sizeof total);
    cudaMemcpyToSymbol(one_for_type<int>, &total, sizeof total);
}
