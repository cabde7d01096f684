// grid=1 block=64 shared=0 out=68
// Valid. A consumer warp and a producer warp, chosen through a table of functions.
__device__ __noinline__ void consume(const unsigned *in, volatile unsigned *out, int lane) {
    for (int spin = 0; spin < 3000 && !out[64]; spin++) {}
    __threadfence();
    out[lane] = out[32 + lane] + 1;
}
__device__ __noinline__ void produce(const unsigned *in, volatile unsigned *out, int lane) {
    out[32 + lane] = in[lane];
    __threadfence();
    if (atomicAdd((unsigned *)out + 65, 1) == 31) { __threadfence(); out[64] = 1; }
}
typedef void (*Role)(const unsigned *, volatile unsigned *, int);
__device__ Role roles[2] = {consume, produce};
extern "C" __global__ void k(const unsigned *in, unsigned *out) { roles[threadIdx.x / 32](in, out, threadIdx.x % 32); }
