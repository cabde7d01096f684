// grid=1 block=40 shared=0 out=256
// What is read under a lock from one address differs between threads, and orders a later wait.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    while (atomicCAS(s, 0, 1)) {}
    __threadfence_block(); unsigned mine = v[1]; v[1] = mine + 1; __threadfence_block(); atomicExch(s, 0);
    __syncthreads();
    while (v[2] != mine) {}
    out[mine] = in[mine]; __threadfence_block(); v[2] = mine + 1;
}
