// grid=1 block=32 shared=0 out=64
// One-based strings: the byte before the first shared or local array is no null pointer.
__device__ __noinline__ unsigned letters(const unsigned char *s, int n) { unsigned h = 1; if (s) for (int i = 1; i <= n; i++) h = h * 31 + s[i]; return h; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned char text[32]; unsigned char own[4]; unsigned t = threadIdx.x;
    text[t] = in[t]; for (int i = 0; i < 4; i++) own[i] = in[t + i] >> 8;
    __syncthreads();
    out[t] = letters(t % 3 == 0 ? text - 1 : t % 3 == 1 ? own - 1 : nullptr, 4);
    const unsigned char *view = in[t] & 1 ? text - (in[0] > 0) : nullptr;
    out[32 + t] = view ? view[1 + t] : 999;
}
