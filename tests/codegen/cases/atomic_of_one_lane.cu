// There is nothing to combine across the wave.
// check-not: _dpp|v_mbcnt
// expect: sum(w[::32]) if t == 0 else x
extern "C" __global__ void k(unsigned *words) {
    int lane = threadIdx.x % warpSize;
    if (lane == 0 && threadIdx.x > 0) atomicAdd(words, words[threadIdx.x]);
}
