// grid=1 block=17,3 shared=0 out=714
// Common practice (undefined). Each kind of shuffle, in a warp that the block does not fill.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.y * 17 + threadIdx.x, v = in[t];
    out += t * 14;
    *out++ = __shfl_sync(~0u, v, 21), *out++ = __shfl_sync(~0u, v, 3), *out++ = __shfl_sync(~0u, v, 5, 16), *out++ = __shfl_sync(~0u, v, v >> 8);
    *out++ = __shfl_up_sync(~0u, v, 1), *out++ = __shfl_up_sync(~0u, v, 2, 16), *out++ = __shfl_up_sync(~0u, v, v & 3, 8);
    *out++ = __shfl_down_sync(~0u, v, 4), *out++ = __shfl_down_sync(~0u, v, 8, 16), *out++ = __shfl_down_sync(~0u, v, 1, 4);
    *out++ = __shfl_xor_sync(~0u, v, 1), *out++ = __shfl_xor_sync(~0u, v, 7), *out++ = __shfl_xor_sync(~0u, v, 16), *out++ = __shfl_xor_sync(~0u, v, 21);
}
