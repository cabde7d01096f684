// grid=1 block=36 shared=0 out=256
// Turns taken with one atomic in a conditional.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    for (bool go = true; go;) if (atomicOr(s, 0) == t) { atomicMax(s, t + 1); go = false; }
    __syncthreads(); out[t] = s[0];
}
