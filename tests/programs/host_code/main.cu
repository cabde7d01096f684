// Host code of a CUDA source means what it means to nvcc and g++.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <random>
#include <sstream>
#include <typeinfo>
#include <variant>

using namespace std;

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 0;
#endif
}
const __constant__ float weights[] = {1.5f, 2.5f};
static const double gain = 2.5;
__global__ void read(int i) { printf("%d %g %g %s:%d %s\n", side(), weights[i], gain, __FILE__, __LINE__, __func__); }

int main(int argc, char **argv) {
    ios::sync_with_stdio(true);
    cout << __FILE__ << ' ' << side() << ' ' << TEXT << ' ' << LIST << '\n';
    read<<<1, 1>>>(1);
    cudaDeviceSynchronize();
    cout << "weights " << sizeof weights << '\n';
    printf("%d %d %d %d %d\n", int(sizeof(abs(-1.5f))), int(sizeof(sqrt(2.f))), int(sizeof(pow(2.f, 2))), int(sizeof(::max(1.f, 2.0))),
           int(sizeof(::min(1u, 2))));
    printf("%g %u %g %g %d %d\n", ::abs(-1.5), ::min(-1, 2u), ::max(NAN, 1.f), std::max(NAN, 1.f), isnan(NAN + argc), signbit(-1.f * argc));
    printf("%g %g\n", double(max(1.f, NAN)), double(min(NAN, 1.f)));
    volatile float x = 1e10f, y = 0.1f;
    printf("%d %u %a\n", int(x), unsigned(-y * 20), y * 10.f - 1.f);
    long double precise = 1.0L / (2 + argc);
    printf("%.19Lg %zu\n", precise, sizeof(wchar_t));
    __float128 quad = 1;
    printf("%g\n", double(quad / 4));
    complex<float> z(1, 2), infinite(INFINITY, 1);
    cout << z / complex<float>(3, 4) << abs(z * infinite) << '\n';
    mt19937 random(1);
    normal_distribution<float> normal;
    printf("%a\n", normal(random));
    try {
        async(launch::async, [] { throw runtime_error("thrown"); }).get();
    } catch (const exception &error) {
        cout << error.what() << ' ' << typeid(error).name() << ' ' << typeid(float4).name() << ' ' << typeid(cudaStream_t).name() << '\n';
    }
    int n = argc + 2;
    int variable[n] = {0};
    char narrow[] = {n, 2};
    float narrowed{n};
    char *literal = "text";
    printf("%d %d %g %s\n", variable[2], narrow[0], narrowed, literal);
    struct { int a, b; } designated = {.a = 1, .b = 2};
    atomic<long> counter(designated.b);
    cout << ++counter << filesystem::path("a/b.c").extension() << get<1>(variant<int, string>("v")) << '\n';
}
