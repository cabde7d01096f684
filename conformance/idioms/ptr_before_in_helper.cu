// grid=1 block=32 shared=0 out=96
// One backward walk, inlined and not, over shared, local and global memory.
template <class T> __device__ inline unsigned back(const T *first, const T *last) { unsigned h = 0; for (const T *p = last - 1; p >= first; --p) h = h * 5 + *p; return h; }
__device__ __noinline__ unsigned far_back(const unsigned *first, const unsigned *last) { return back(first, last); }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[32]; unsigned t = threadIdx.x, n = in[t] % 33, own[40];
    s[t] = in[t]; for (int i = 0; i < 40; i++) own[i] = in[t + i];
    __syncthreads();
    out[t] = back(s, s + n) + back((unsigned char *)s, (unsigned char *)s + n);
    out[32 + t] = back(own, own + n) ^ back(in, in + n) * 3;
    out[64 + t] = far_back(s, s + n) + 7 * far_back(own, own + n);
}
