// grid=1 block=32 shared=0 out=64
// A list whose links are 32-bit shared addresses, and ends at 0.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned nodes[64]; unsigned t = threadIdx.x, h = 0;
    nodes[2 * t] = t ? __cvta_generic_to_shared(&nodes[2 * (t / 2)]) : 0; nodes[2 * t + 1] = in[t];
    __syncthreads();
    for (unsigned at = __cvta_generic_to_shared(&nodes[2 * t]); at;) { unsigned *n = (unsigned *)__cvta_shared_to_generic(at); h = h * 3 + n[1]; at = n[0]; }
    out[t] = h; out[32 + t] = __cvta_generic_to_shared(nodes + t) != 0;
}
