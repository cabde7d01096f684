// The distances are constants only once the loop is unrolled.
// check-not: ds_bpermute
// check: _dpp
// expect: sum(w[t & ~31 :][:32])
__device__ unsigned partner(unsigned value, int distance) { return __shfl_xor_sync(~0u, value, distance); }

extern "C" __global__ void k(unsigned *words) {
    unsigned sum = words[threadIdx.x];
    for (int distance = 16; distance; distance /= 2) sum += partner(sum, distance);
    words[threadIdx.x] = sum;
}
