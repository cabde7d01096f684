// grid=1 block=32 shared=0 out=128
// A tag written over the top of a pointer through a union.
union Tagged { unsigned *p; unsigned short w[4]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[64]; unsigned t = threadIdx.x; s[t] = in[t]; s[t + 32] = in[t + 32]; __syncthreads();
    __shared__ Tagged links[32]; links[t].p = s + t; __syncthreads(); links[t ^ 1].w[3] = t; __syncthreads();
    out[32 + t] = links[t].w[3]; links[t].w[3] = 0; __syncthreads(); out[t] = *links[t ^ 5].p;
}
