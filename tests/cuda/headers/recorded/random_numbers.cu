// cuRAND's device API. Each thread has a seed, a subsequence and an offset, from 0 to the largest, and makes a row of draws.
// To record: nvcc -arch=native random_numbers.cu && ./a.out > random_numbers.bin
#include <curand_kernel.h>
#include <stdio.h>

#define THREADS 32
#define ROW 86

typedef unsigned long long Count;
typedef curandStatePhilox4_32_10_t Philox;

__device__ Count of_any_size(unsigned salt) {
    Count mixed = (threadIdx.x * 4 + salt + 1) * 0x9e3779b97f4a7c15ull;
    if (threadIdx.x < 8) return threadIdx.x >> salt & 1 ? ~0ull : 0;
    return (mixed ^ mixed >> 29) >> (mixed >> 40 & 63);
}

__device__ void put(double *&out, double x) { *out++ = x; }
template <class Pair> __device__ void put2(double *&out, Pair v) { put(out, v.x), put(out, v.y); }
template <class Four> __device__ void put4(double *&out, Four v) { put2(out, v), put(out, v.z), put(out, v.w); }

template <class State> __device__ void draw(double *out, State *state, Count most_subsequences) {
    curand_init(of_any_size(0), of_any_size(1) & most_subsequences, of_any_size(2), state);
    // Columns 0 to 15 are exact.
    put(out, sizeof(State)), put(out, alignof(State));
    for (int i = 0; i < 6; i++) put(out, curand(state));
    skipahead(of_any_size(3), state), put(out, curand(state));
    skipahead_sequence(of_any_size(4), state), put(out, curand(state));
    for (int i = 0; i < 3; i++) put(out, curand_uniform(state)), put(out, curand_uniform_double(state));
#ifdef ONLY_UNIFORM
    return;
#endif
    // 16 to 27 are floats, and 28 to 39 doubles.
    for (int i = 0; i < 3; i++) put(out, curand_normal(state));
    for (int i = 0; i < 3; i++) put(out, curand_log_normal(state, i * 0.25f, 0.5f));
    put2(out, curand_normal2(state)), put2(out, curand_log_normal2(state, 1, 0.25f)), put2(out, curand_normal2(state));
    for (int i = 0; i < 3; i++) put(out, curand_normal_double(state));
    for (int i = 0; i < 3; i++) put(out, curand_log_normal_double(state, i * 0.25, 0.5));
    put2(out, curand_normal2_double(state)), put2(out, curand_log_normal2_double(state, 1, 0.25));
    put2(out, curand_normal2_double(state));
    // 40 to 47 are exact.
    const double means[] = {0.01, 0.7, 5, 63, 4001, 1e5, 3e7};
    for (int i = 0; i < 7; i++) put(out, curand_poisson(state, means[i]));
    put(out, curand(state));
}

extern "C" __global__ void xorwow(double *out) {
    curandState state;
    draw(out + threadIdx.x * ROW, &state, ~0ull);
}

extern "C" __global__ void mrg32k3a(double *out) {
    curandStateMRG32k3a state;
    draw(out += threadIdx.x * ROW, &state, (1ull << 51) - 1);
    curand_init(7, 0, 0, &state);
    skipahead_subsequence(threadIdx.x, &state);
    out[48] = curand(&state);
}

extern "C" __global__ void philox(double *out) {
    Philox state;
    draw(out += threadIdx.x * ROW, &state, ~0ull);
    out += 48;
    curand_init(7, threadIdx.x, threadIdx.x, &state);
    // 48 to 69 are exact, 70 to 77 floats and 78 to 85 doubles.
    put4(out, curand4(&state)), put4(out, curand_uniform4(&state));
    put2(out, curand_uniform2_double(&state)), put4(out, curand_uniform4_double(&state));
    put4(out, curand_poisson4(&state, 9)), put4(out, curand_poisson4(&state, 5000));
    put4(out, curand_normal4(&state)), put4(out, curand_log_normal4(&state, 1, 0.25f));
    put4(out, curand_normal4_double(&state)), put4(out, curand_log_normal4_double(&state, 1, 0.25));
}

int main() {
    double *out;
    cudaMallocManaged(&out, 3 * THREADS * ROW * sizeof *out);
    xorwow<<<1, THREADS>>>(out);
    mrg32k3a<<<1, THREADS>>>(out + THREADS * ROW);
    philox<<<1, THREADS>>>(out + 2 * THREADS * ROW);
    if (cudaDeviceSynchronize()) return 1;
    fwrite(out, sizeof *out, 3 * THREADS * ROW, stdout);
}
