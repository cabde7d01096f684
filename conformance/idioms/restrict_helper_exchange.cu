// grid=1 block=64 shared=0 out=256
// Common practice. __restrict__ pointers of a helper, across a barrier, a fence and __syncwarp.
__device__ __noinline__ void meet() { __syncthreads(); }
__device__ unsigned swap(unsigned *__restrict__ buffer, unsigned t, unsigned v) {
    unsigned sum = 0;
    for (int i = 0; i < 2; i++) { buffer[t] = v + i; meet(); sum = sum * 5 + buffer[t ^ 33]; meet(); }
    return sum;
}
__device__ unsigned tree(unsigned *__restrict__ s, unsigned t) {
    for (int step = 16; step; step /= 2) { unsigned v = s[t] + s[t ^ step]; __syncwarp(); s[t] = v; __syncwarp(); }
    return s[t];
}
extern "C" __global__ void k(const unsigned *__restrict__ in, unsigned *__restrict__ out) {
    __shared__ unsigned s[64]; unsigned t = threadIdx.x;
    out[64 + t] = swap(out, t, in[t]);
    out[128 + t] = swap(s, t, in[t + 64]);
    out[192 + t] = tree(s, t);
}
