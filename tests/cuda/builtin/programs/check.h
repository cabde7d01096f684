// A program is the body of `TEST`. It runs as one thread, and reports how many checks ran and the lines of those that failed.
#pragma once

#define TEST extern "C" __global__ void test(int *report, int zero)
#define CHECK(...) record(report, (__VA_ARGS__), __LINE__)

// The same value and type, but not known while compiling.
#define LATE(x) late(x, zero)
#define HAS_TYPE(Type, ...) CHECK(same_type((Type *)0, pointer_to_type_of(__VA_ARGS__)))

__device__ __noinline__ void record(int *report, bool holds, int line) {
    report[0]++;
    if (!holds) report[2 + report[1]++] = line;
}

template <class T> __device__ T late(T x, int zero) { return zero ? T() : x; }
template <class T> __device__ T *pointer_to_type_of(T) { return 0; }
template <class T> __device__ bool same_type(T *, T *) { return true; }
template <class T, class U> __device__ bool same_type(T *, U *) { return false; }
