// All the others do combine theirs.
// check: _dpp
// expect: sum(w) - sum(w[32::32]) if t == 0 else x
extern "C" __global__ void k(unsigned *words) {
    if (threadIdx.x % 32 != 0) atomicAdd(words, words[threadIdx.x]);
}
