// A loop that stays one keeps its single shuffle.
// check-not: _dpp|ds_swizzle|v_permlane
// check-1: ds_bpermute
// expect: sum(w[t & ~31 :][:32])
extern "C" __global__ void k(unsigned *words) {
    unsigned sum = words[threadIdx.x];
#pragma unroll 1
    for (int distance = 16; distance; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    words[threadIdx.x] = sum;
}
