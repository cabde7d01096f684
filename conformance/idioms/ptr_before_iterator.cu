// grid=1 block=32 shared=0 out=64
// A cursor that starts before its array, kept in a struct.
struct Cursor {
    const unsigned char *at, *last;
    __device__ bool next() { return at < last ? ++at, true : false; }
};
__device__ inline unsigned total(Cursor &c) { unsigned h = 0; while (c.next()) h = h * 7 + *c.at; return h; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned char s[64]; unsigned t = threadIdx.x; unsigned char own[200];
    s[t] = in[t]; s[32 + t] = in[t] >> 8; for (int i = 0; i < 200; i++) own[i] = in[t + i];
    __syncthreads();
    Cursor a = {s - 1 + (in[t] & 1), s + in[t + 1] % 64}, b = {own - 1 + (in[t] & 1), own + in[t + 1] % 200};
    out[t] = total(a); out[32 + t] = total(b);
}
