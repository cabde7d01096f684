// grid=1 block=32 shared=0 out=64
// One parameter is reached from the other.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; volatile long step = out - in;
    out[t] = 1; ((unsigned *)in)[step + t] = in[t]; out[32 + t] = out[t] + 1;
}
