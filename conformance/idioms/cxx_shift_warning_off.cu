// grid=1 block=32 shared=0 out=128
// A constant shift out of range whose warning is turned off.
#pragma GCC diagnostic ignored "-Wshift-count-overflow"
template <int N> __device__ unsigned mask() { return (1u << N) - 1; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    out[t] = in[t] & mask<32>(); out[32 + t] = in[t] & mask<5>();
}
