// Device code that leans on the machine's C++ library must compute what the host does with it.
#include <immintrin.h>
#include <math.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <complex>
#include <cstring>
#include <iostream>
#include <limits>
#include <tuple>

constexpr int COUNT = 24;

template <class T> __host__ __device__ void compute(T x, int n, double *out) {
    using std::exp;
    assert(n > 0);
    std::complex<T> z = std::complex<T>(x, 2) * std::complex<T>(1, -x) / std::complex<T>(3, x);
    const std::array<int, 2> pair{n, 7};
    int exponent;
    const double values[COUNT] = {
        exp(x), std::log(x), std::sin(n), std::pow(x, n), pow(x, 2.5), std::atan2(x, n), std::fmod(x * 1000, 7),
        std::sqrt(n), (double)std::abs(-n), std::abs(-x), abs(-x), (double)std::isnan(x), (double)isinf(x / 0),
        std::min(x, T(1)), max(x, T(1)), std::frexp(x, &exponent), std::round(x), (double)sizeof(sqrt(x)),
        z.real(), std::abs(z), std::exp(z).imag(), rsqrt(x), std::numeric_limits<T>::epsilon(),
        (double)std::get<1>(std::make_tuple(x, pair[1])),
    };
    memcpy(out, values, sizeof values);
}

template <class T> __global__ void on_device(T x, int n, double *out) { compute(x, n, out); }

template <class T> void compare(T x) {
    double *device, got[COUNT], expected[COUNT];
    cudaMalloc(&device, sizeof got);
    on_device<<<1, 1>>>(x, 3, device);
    cudaMemcpy(got, device, sizeof got, cudaMemcpyDeviceToHost);
    compute(x, 3, expected);
    int agreed = 0;
    for (int i = 0; i < COUNT; i++)
        agreed += std::fabs(got[i] - expected[i]) <= 16 * std::numeric_limits<T>::epsilon() * std::fabs(expected[i]);
    std::cout << agreed << " ";
}

int main() {
    compare(1.75f);
    compare(1.75);
    std::cout << _mm_cvtss_f32(_mm_floor_ps(_mm_set1_ps(2.5f))) << std::endl;
}
