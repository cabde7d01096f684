// grid=1 block=64 shared=0 out=2624
// The threads that go on are tested for first, and the others copy a struct and leave.
struct Big { unsigned x[40]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    Big *b = (Big *)(out + 64); if (in[t] & 1) { __syncthreads(); out[t] = b[t ^ 1].x[t % 40]; } else b[t] = ((const Big *)in)[t];
}
