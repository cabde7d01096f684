// XORWOW: a xorshift generator of 160 bits plus a counter. Marsaglia, "Xorshift RNGs" (2003).
#pragma once

struct curandStateXORWOW {
    unsigned d, v[5];
    __PTXC_SPARE_NORMALS
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;

#define __PTXC_XORWOW_INCREMENT 362437u

__PTXC_HD void __ptxc_xorshift(unsigned *v) {
    unsigned oldest = v[0] ^ v[0] >> 2;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
    v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
}

__PTXC_HD unsigned curand(curandStateXORWOW *state) {
    __ptxc_xorshift(state->v);
    state->d += __PTXC_XORWOW_INCREMENT;
    return state->v[4] + state->d;
}

// Sums those of the next 160 states that the polynomial names.
__PTXC_HD void __ptxc_xorwow_jump(unsigned *v, const unsigned *polynomial) {
    unsigned sum[5] = {0, 0, 0, 0, 0};
    __PTXC_UNROLL(1)
    for (int word = 0; word < 5; word++) {
        unsigned terms = polynomial[word];
        __PTXC_UNROLL(4)
        for (int bit = 0; bit < 32; bit++) {
            unsigned mask = 0 - (terms >> bit & 1);
            sum[0] ^= v[0] & mask, sum[1] ^= v[1] & mask, sum[2] ^= v[2] & mask, sum[3] ^= v[3] & mask, sum[4] ^= v[4] & mask;
            __ptxc_xorshift(v);
        }
    }
    v[0] = sum[0], v[1] = sum[1], v[2] = sum[2], v[3] = sum[3], v[4] = sum[4];
}

// One jump for each hex digit of `count` that is not 0.
__PTXC_HD void __ptxc_xorwow_skip(curandStateXORWOW *state, unsigned long long count, bool of_subsequences) {
    unsigned v[5] = {state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]};
    __PTXC_UNROLL(1)
    for (unsigned place = of_subsequences ? 16 : 0; count; count >>= 4, place++)
        if (count & 15) __ptxc_xorwow_jump(v, __ptxc_xorwow_jumps + 5 * (15 * place + (unsigned)(count & 15) - 1));
    state->v[0] = v[0], state->v[1] = v[1], state->v[2] = v[2], state->v[3] = v[3], state->v[4] = v[4];
}

__PTXC_HD void skipahead(unsigned long long count, curandStateXORWOW *state) {
    __ptxc_xorwow_skip(state, count, false);
    state->d += __PTXC_XORWOW_INCREMENT * (unsigned)count;
}

// A subsequence is 2^67 steps, which leave the counter as it was.
__PTXC_HD void skipahead_sequence(unsigned long long count, curandStateXORWOW *state) { __ptxc_xorwow_skip(state, count, true); }

// Marsaglia's starting state, mixed with the seed in the way that gives cuRAND's streams.
__PTXC_HD void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                           curandStateXORWOW *state) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49u) * 1099087573u, high = ((unsigned)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
    state->v[0] = 123456789u + low, state->v[1] = 362436069u ^ low;
    state->v[2] = 521288629u + high, state->v[3] = 88675123u ^ high;
    state->v[4] = 5783321u + low;
    state->d = 6615241u + low + high;
    __ptxc_drop_spare_normals(state);
    skipahead_sequence(subsequence, state);
    skipahead(offset, state);
}
