// grid=1 block=12 shared=0 out=256
// The polled value comes back in a struct.
struct Seen { unsigned x[24]; };
__device__ __noinline__ void look(Seen &to, volatile unsigned *p) { unsigned x = *p; for (int i = 0; i < 24; i++) to.x[i] = x; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    __shared__ __align__(16) unsigned s[128]; volatile unsigned *v = s; s[t] = 0; __syncthreads();
    Seen a, b; do { look(a, s); b = a; } while (b.x[t & 7] != t); out[t] = t + 1; v[0] = t + 1;
}
