// grid=1 block=32 shared=0 out=128
// Operators and factories that end without return.
struct V { unsigned x; __device__ V &operator+=(unsigned y) { x += y; } __device__ ~V() {} };
__device__ V make(unsigned *o) { *o += 2; }
__device__ unsigned &pick(unsigned *o, int i) { if (i == 0) return o[0]; if (i == 1) return o[32]; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x;
    V v{t}; v += in[t]; out[t] = v.x; make(out + t); pick(out + 32 + t, in[t] & 1) = 4;
    auto f = [&]() -> int { out[96 + t] = 6; }; f();
}
