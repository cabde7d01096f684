// grid=1 block=64 shared=0 out=256
// A struct copy after a fence sets the flag.
struct Big { unsigned x[40]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    Big *b = (Big *)s; if (t < 2) { while (!v[3]) {} out[t] = 1; } if (in[t] == in[9]) { __threadfence_block(); *b = *(const Big *)in; }
}
