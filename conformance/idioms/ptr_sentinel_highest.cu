// grid=1 block=32 shared=0 out=32
// The lowest of some pointers, starting from the highest possible one.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32]; unsigned t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    const unsigned *lowest = (const unsigned *)~0ull; unsigned low = ~0u;
    for (int i = 0; i <= (in[t] & 3); i++) { const unsigned *p = s + in[t + i] % 32; if (p < lowest) lowest = p; low = min(low, (unsigned)__cvta_generic_to_shared(p)); }
    out[t] = *lowest + *(unsigned *)__cvta_shared_to_generic(low);
}
