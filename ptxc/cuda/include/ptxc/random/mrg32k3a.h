// MRG32k3a: the difference of two recurrences of order 3, each modulo a prime. L'Ecuyer, "Good parameters and
// implementations for combined multiple recursive random number generators" (1999).
#pragma once

struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];  // oldest first
    __PTXC_SPARE_NORMALS
};
typedef curandStateMRG32k3a curandStateMRG32k3a_t;

__PTXC_HD unsigned __ptxc_mrg_modulus(int component) { return component ? 4294944443u : 4294967087u; }

// x * y + sum. The modulus is just under 2^32, so the upper word folds down with no division.
__PTXC_HD unsigned __ptxc_mrg_multiply_add(int component, unsigned x, unsigned y, unsigned sum) {
    unsigned modulus = __ptxc_mrg_modulus(component);
    unsigned long long value = (unsigned long long)x * y + sum;
    value = (value >> 32) * (0 - modulus) + (unsigned)value;
    value = (value >> 32) * (0 - modulus) + (unsigned)value;
    return (unsigned)(value >= modulus ? value - modulus : value);
}

__PTXC_HD void __ptxc_mrg_step(int component, unsigned *s) {
    unsigned later = __ptxc_mrg_multiply_add(component, component ? 527612 : 1403580, component ? s[2] : s[1], 0);
    unsigned next = __ptxc_mrg_multiply_add(component, component ? 1370589 : 810728, __ptxc_mrg_modulus(component) - s[0], later);
    s[0] = s[1], s[1] = s[2], s[2] = next;
}

// A whole number from 1 to the first modulus.
__PTXC_HD double curand_MRG32k3a(curandStateMRG32k3a *state) {
    __ptxc_mrg_step(0, state->s1);
    __ptxc_mrg_step(1, state->s2);
    return state->s1[2] - state->s2[2] + (state->s1[2] <= state->s2[2] ? __ptxc_mrg_modulus(0) : 0);
}

// Stretched to fill 32 bits.
__PTXC_HD unsigned curand(curandStateMRG32k3a *state) { return (unsigned)(unsigned long long)(curand_MRG32k3a(state) * 1.000000048662); }

// Sums the next three states, weighted by the polynomial.
__PTXC_HD void __ptxc_mrg_jump(int component, unsigned *s, const unsigned *polynomial) {
    unsigned sum[3] = {0, 0, 0};
    __PTXC_UNROLL(3)
    for (int term = 0; term < 3; term++) {
        __PTXC_UNROLL(3)
        for (int place = 0; place < 3; place++) sum[place] = __ptxc_mrg_multiply_add(component, polynomial[term], s[place], sum[place]);
        __ptxc_mrg_step(component, s);
    }
    s[0] = sum[0], s[1] = sum[1], s[2] = sum[2];
}

// Skips count * 2^power steps.
__PTXC_HD void __ptxc_mrg_skip(curandStateMRG32k3a *state, unsigned long long count, unsigned power) {
    __PTXC_UNROLL(1)
    for (; count; count >>= 1, power++) {
        if (count & 1) {
            __ptxc_mrg_jump(0, state->s1, __ptxc_mrg_jumps + 6 * power);
            __ptxc_mrg_jump(1, state->s2, __ptxc_mrg_jumps + 6 * power + 3);
        }
    }
}

__PTXC_HD void skipahead(unsigned long long count, curandStateMRG32k3a *state) { __ptxc_mrg_skip(state, count, 0); }
__PTXC_HD void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a *state) { __ptxc_mrg_skip(state, count, 76); }
__PTXC_HD void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state) { __ptxc_mrg_skip(state, count, 127); }

// L'Ecuyer's starting state is 12345 throughout. A seed scales it in the way that gives cuRAND's streams.
__PTXC_HD void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                           curandStateMRG32k3a *state) {
    unsigned low = seed ? (unsigned)seed ^ 0x55555555u : 1, high = seed ? (unsigned)(seed >> 32) ^ 0xaaaaaaaau : 1;
    state->s1[0] = state->s1[2] = __ptxc_mrg_multiply_add(0, 12345, low, 0);
    state->s1[1] = __ptxc_mrg_multiply_add(0, 12345, high, 0);
    state->s2[0] = state->s2[2] = __ptxc_mrg_multiply_add(1, 12345, high, 0);
    state->s2[1] = __ptxc_mrg_multiply_add(1, 12345, low, 0);
    __ptxc_drop_spare_normals(state);
    skipahead_subsequence(subsequence, state);
    skipahead(offset, state);
}
