// A pointer before the first array is in that array's space, and a walk by bytes from there has the right length.
// expect: 1 + 2 * sum(w[i // 4] >> 8 * (i % 4) & 255 for i in range(x & 7, 12))
struct Cursor { const unsigned char *at, *last; };
__device__ __noinline__ bool is_shared(const void *p) { return __isShared(p); }
__device__ inline unsigned total(Cursor &c) { unsigned sum = 0; while (c.at < c.last) sum += *++c.at; return sum; }
extern "C" __global__ void k(unsigned *data) {
    __shared__ unsigned words[1024];
    unsigned x = words[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    Cursor c = {(unsigned char *)words - 1 + (x & 7), (unsigned char *)words + 11};
    data[threadIdx.x] = (is_shared(c.at) && !is_shared(data)) + 2 * total(c);
}
