// Philox4x32-10: each value of a 128-bit counter is enciphered to four words. Salmon and others, "Parallel random
// numbers: as easy as 1, 2, 3" (2011). The key is the seed, and the counter's upper half the subsequence.
#pragma once

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE;  // how many words of `output` are used
    __PTXC_SPARE_NORMALS
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__PTXC_HD uint4 curand_Philox4x32_10(uint4 block, uint2 key) {
    __PTXC_UNROLL(10)
    for (int round = 0; round < 10; round++) {
        unsigned long long first = 0xd2511f53ull * block.x, second = 0xcd9e8d57ull * block.z;
        block = make_uint4((unsigned)(second >> 32) ^ block.y ^ key.x, (unsigned)second,
                           (unsigned)(first >> 32) ^ block.w ^ key.y, (unsigned)first);
        key = make_uint2(key.x + 0x9e3779b9u, key.y + 0xbb67ae85u);
    }
    return block;
}

__PTXC_HD void __ptxc_philox_advance(curandStatePhilox4_32_10 *state, unsigned long long blocks, unsigned long long subsequences) {
    unsigned long long low = ((unsigned long long)state->ctr.y << 32 | state->ctr.x) + blocks;
    unsigned long long high = ((unsigned long long)state->ctr.w << 32 | state->ctr.z) + subsequences + (low < blocks);
    state->ctr = make_uint4((unsigned)low, (unsigned)(low >> 32), (unsigned)high, (unsigned)(high >> 32));
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}

// Choices, since an index would put the state in scratch memory.
__PTXC_HD unsigned __ptxc_choose(unsigned index, unsigned x, unsigned y, unsigned z, unsigned w) {
    return index & 2 ? (index & 1 ? w : z) : (index & 1 ? y : x);
}

__PTXC_HD unsigned curand(curandStatePhilox4_32_10 *state) {
    unsigned word = __ptxc_choose(state->STATE, state->output.x, state->output.y, state->output.z, state->output.w);
    state->STATE = (state->STATE + 1) % 4;
    if (state->STATE == 0) __ptxc_philox_advance(state, 1, 0);
    return word;
}

__PTXC_HD uint4 curand4(curandStatePhilox4_32_10 *state) {
    uint4 old = state->output;
    __ptxc_philox_advance(state, 1, 0);
    uint4 next = state->output;
    unsigned used = state->STATE;
    return make_uint4(__ptxc_choose(used, old.x, old.y, old.z, old.w), __ptxc_choose(used, old.y, old.z, old.w, next.x),
                      __ptxc_choose(used, old.z, old.w, next.x, next.y), __ptxc_choose(used, old.w, next.x, next.y, next.z));
}

__PTXC_HD void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state) {
    unsigned used = state->STATE + (unsigned)count % 4;
    state->STATE = used % 4;
    __ptxc_philox_advance(state, count / 4 + used / 4, 0);
}

__PTXC_HD void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state) {
    __ptxc_philox_advance(state, 0, count);
}

__PTXC_HD void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                           curandStatePhilox4_32_10 *state) {
    state->key = make_uint2((unsigned)seed, (unsigned)(seed >> 32));
    state->ctr = make_uint4(0, 0, 0, 0);
    state->STATE = (unsigned)offset % 4;
    __ptxc_drop_spare_normals(state);
    __ptxc_philox_advance(state, offset / 4, subsequence);
}
