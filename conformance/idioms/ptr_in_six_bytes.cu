// grid=1 block=32 shared=0 out=128
// A pointer kept in three shorts.
struct P48 { unsigned short w[3]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[64]; unsigned t = threadIdx.x; s[t] = in[t]; s[t + 32] = in[t + 32]; __syncthreads();
    __shared__ P48 links[32]; size_t a = (size_t)(t & 1 ? s + t : in + t + 100);
    links[t].w[0] = a; links[t].w[1] = a >> 16; links[t].w[2] = a >> 32; __syncthreads();
    P48 l = links[t ^ 5]; out[t] = *(unsigned *)(l.w[0] | (size_t)l.w[1] << 16 | (size_t)l.w[2] << 32);
}
