// grid=1 block=32 shared=0 out=128
// A tag in the upper half of a pointer that is kept as two words.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[64]; unsigned t = threadIdx.x; s[t] = in[t]; s[t + 32] = in[t + 32]; __syncthreads();
    __shared__ uint2 links[32]; size_t a = (size_t)(s + t);
    links[t] = make_uint2(a, (unsigned)(a >> 32) | t << 16); __syncthreads();
    uint2 l = links[t ^ 5]; out[t] = *(unsigned *)(l.x | (size_t)(l.y & 0xffff) << 32); out[32 + t] = l.y >> 16;
}
