// grid=1 block=45 shared=0 out=405
// Common practice. Votes, matches and reductions whose mask names lanes that have exited or never existed.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, v = in[t]; int same;
    if (t % 7 == 2) return;
    out += t * 9;
    *out++ = __ballot_sync(~0u, v & 1), *out++ = __all_sync(~0u, v), *out++ = __uni_sync(~0u, v), *out++ = __match_any_sync(~0u, v & 1);
    *out++ = __match_all_sync(~0u, in[t / 32], &same), *out++ = same;
    *out++ = __reduce_min_sync(~0u, v), *out++ = __reduce_and_sync(~0u, v | 0xffff), *out++ = __reduce_max_sync(~0u, -(int)(v & 255) - 1);
}
