// libcu++'s standard library in a kernel: math, complex numbers, bits, containers, clocks and the small floats.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda/cmath>
#include <cuda/ptx>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/bitset>
#include <cuda/std/chrono>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/expected>
#include <cuda/std/inplace_vector>
#include <cuda/std/limits>
#include <cuda/std/mdspan>
#include <cuda/std/numeric>
#include <cuda/std/variant>
#include <cstdio>

namespace cs = cuda::std;

struct Results {
    int count;
    char names[200][48];
    double values[200];

    __device__ __noinline__ void add(const char *name, double value) {
        for (int i = 0; i < 47 && name[i]; i++) names[count][i] = name[i];
        values[count++] = value;
    }
};
#define SHOW(...) results->add(#__VA_ARGS__, double(__VA_ARGS__))

template <class T> __global__ void math(Results *results, T x, T y, T large) {
    int exponent, quotient;
    T whole;
    SHOW(cs::sqrt(y)); SHOW(cs::cbrt(y)); SHOW(cs::exp(x)); SHOW(cs::exp2(x)); SHOW(cs::expm1(x)); SHOW(cs::pow(y, x));
    SHOW(cs::log(y)); SHOW(cs::log2(y)); SHOW(cs::log10(y)); SHOW(cs::log1p(x)); SHOW(cs::logb(y)); SHOW(cs::ilogb(y));
    SHOW(cs::sin(large)); SHOW(cs::cos(large)); SHOW(cs::tan(x)); SHOW(cs::asin(x)); SHOW(cs::atan2(x, -y));
    SHOW(cs::sinh(x)); SHOW(cs::tanh(x)); SHOW(cs::acosh(y)); SHOW(cs::hypot(x, y)); SHOW(cs::tgamma(y)); SHOW(cs::lgamma(y));
    SHOW(cs::round(-y)); SHOW(cs::rint(y)); SHOW(cs::nearbyint(y)); SHOW(cs::lround(y)); SHOW(cs::llrint(y));
    SHOW(cs::floor(-y)); SHOW(cs::ceil(x)); SHOW(cs::trunc(-y)); SHOW(cs::fma(x, y, x)); SHOW(cs::fmin(x, y));
    SHOW(cs::fmod(large, y)); SHOW(cs::remainder(large, y)); SHOW(cs::remquo(y, x, &quotient)); SHOW(cs::modf(y, &whole));
    SHOW(cs::frexp(y, &exponent)); SHOW(exponent); SHOW(cs::ldexp(x, exponent)); SHOW(cs::scalbn(x, 3));
    SHOW(cs::nextafter(x, y) > x); SHOW(cs::copysign(x, -y)); SHOW(cs::signbit(-x)); SHOW(cs::isfinite(x / (y - y)));
    cs::complex<T> z(x, y), w(-y, x / 3);
    SHOW((z / w).real()); SHOW(cs::abs(z * w)); SHOW(cs::exp(z).imag()); SHOW(cs::sqrt(w).real()); SHOW(cs::pow(z, w).imag());
}

__global__ void small_floats(Results *results, float x) {
    SHOW(float(cs::numeric_limits<__half>::max())); SHOW(float(cs::numeric_limits<__nv_bfloat16>::epsilon()));
    SHOW(float(cs::numeric_limits<__nv_fp8_e4m3>::max())); SHOW(float(cs::numeric_limits<__nv_fp8_e5m2>::lowest()));
    SHOW(float(cs::sqrt(__half(4 * x)))); SHOW(float(cs::fabs(__nv_bfloat16(-x)))); SHOW(cs::isnan(__nv_fp8_e4m3(x)));
    cs::complex<__half> z{__half(x), __half(2.f)};
    SHOW(float((z * z).real())); SHOW(float((z * z).imag()));
}

__global__ void containers(Results *results, int n) {
    unsigned bits = n * 0x01020300u;
    SHOW(cs::popcount(bits)); SHOW(cs::countl_zero(bits)); SHOW(cs::countr_zero(1ull * bits << 20));
    SHOW(cs::rotl(bits, n) % 1000); SHOW(cs::bit_ceil(n * 100u)); SHOW(cs::byteswap(bits) % 1000);
    SHOW(cs::bitset<100>(bits).flip().count()); SHOW(cs::gcd(n * 12, 90)); SHOW(cuda::ceil_div(100, n));
    SHOW(cuda::ptx::get_sreg_laneid());

    cs::array<int, 12> cells;
    cs::iota(cells.begin(), cells.end(), n);
    cs::mdspan<int, cs::dextents<int, 2>, cs::layout_left> grid(cells.data(), 3, 4);
    SHOW(grid(n % 3, 2));
    cs::inplace_vector<int, 16> grown;
    for (int i = 0; i < n; i++) grown.insert(grown.begin(), cells[i]);
    SHOW(grown.front() * 100 + cs::accumulate(grown.begin(), grown.end(), 0));

    cs::variant<int, double> either = n;
    if (n > 3) either = n / 2.0;
    SHOW(cs::visit([](auto value) { return value * double(sizeof value); }, either));
    cs::expected<int, float> outcome = cs::unexpected(1.5f);
    SHOW(outcome.value_or(n) + outcome.error());

    auto start = cs::chrono::system_clock::now();
    SHOW(cs::chrono::duration_cast<cs::chrono::seconds>(cs::chrono::milliseconds(n * 999)).count());
    SHOW(cs::chrono::system_clock::now() >= start);
}

int main() {
    static Results host;
    Results *results;
    cudaMalloc(&results, sizeof host);
    cudaMemset(results, 0, sizeof host);
    math<float><<<1, 1>>>(results, 0.375f, 6.5f, 3e12f);
    math<double><<<1, 1>>>(results, 0.375, 6.5, 3e22);
    small_floats<<<1, 1>>>(results, 2.25f);
    containers<<<1, 1>>>(results, 7);
    printf("%s\n", cudaGetErrorName(cudaMemcpy(&host, results, sizeof host, cudaMemcpyDeviceToHost)));
    for (int i = 0; i < host.count; i++) printf("%s = %.6f\n", host.names[i], host.values[i]);
}
