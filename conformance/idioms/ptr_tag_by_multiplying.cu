// grid=1 block=32 shared=0 out=128
// A tag added with arithmetic.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[64]; unsigned t = threadIdx.x; s[t] = in[t]; s[t + 32] = in[t + 32]; __syncthreads();
    __shared__ unsigned long long box[32]; const unsigned long long unit = 1ull << 48; box[t] = (size_t)(s + t) + (t % 7) * unit; __syncthreads();
    unsigned long long v = box[t ^ 3]; out[32 + t] = v / unit; out[t] = *(unsigned *)(v - v / unit * unit);
}
