// Uniform, normal, log-normal and Poisson numbers. Each takes the same integers from its generator as cuRAND's does,
// except for a Poisson number with a middling mean.
#pragma once

#define __PTXC_PHILOX curandStatePhilox4_32_10
#define __PTXC_TWO_PI 6.283185307179586
#define CURAND_2POW32_INV 0x1p-32f
#define CURAND_2POW32_INV_DOUBLE 0x1p-32
#define CURAND_2POW53_INV_DOUBLE 0x1p-53

// Uniform numbers are in (0, 1].
__PTXC_HD float _curand_uniform(unsigned word) { return (float)word * CURAND_2POW32_INV + CURAND_2POW32_INV / 2; }
__PTXC_HD double _curand_uniform_double(unsigned word) { return (word + 1.0) * CURAND_2POW32_INV_DOUBLE; }
__PTXC_HD double _curand_uniform_double_hq(unsigned low, unsigned high) {
    return (double)((unsigned long long)high << 21 ^ low) * CURAND_2POW53_INV_DOUBLE + CURAND_2POW53_INV_DOUBLE / 2;
}

__PTXC_HD double curand_uniform_double(curandStateXORWOW *state) {
    unsigned low = curand(state);
    return _curand_uniform_double_hq(low, curand(state));
}
__PTXC_HD double curand_uniform_double(__PTXC_PHILOX *state) { return _curand_uniform_double(curand(state)); }
__PTXC_HD double curand_uniform_double(curandStateMRG32k3a *state) { return curand_MRG32k3a(state) * 2.3283065498378288e-10; }

__PTXC_HD float curand_uniform(curandStateXORWOW *state) { return _curand_uniform(curand(state)); }
__PTXC_HD float curand_uniform(__PTXC_PHILOX *state) { return _curand_uniform(curand(state)); }
__PTXC_HD float curand_uniform(curandStateMRG32k3a *state) { return (float)curand_uniform_double(state); }

__PTXC_HD float4 curand_uniform4(__PTXC_PHILOX *state) {
    uint4 words = curand4(state);
    return make_float4(_curand_uniform(words.x), _curand_uniform(words.y), _curand_uniform(words.z), _curand_uniform(words.w));
}
__PTXC_HD double2 curand_uniform2_double(__PTXC_PHILOX *state) {
    uint4 words = curand4(state);
    return make_double2(_curand_uniform_double_hq(words.x, words.y), _curand_uniform_double_hq(words.z, words.w));
}
__PTXC_HD double4 curand_uniform4_double(__PTXC_PHILOX *state) {
    double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

// Two normal numbers from two uniform ones, by Box and Muller.
__PTXC_HD float2 __ptxc_box_muller(float size, float turn) {
    float radius = sqrtf(-2 * logf(size)), angle = turn * (float)__PTXC_TWO_PI;
    return make_float2(radius * __PTXC_BY_SIDE(__sinf, sinf)(angle), radius * __PTXC_BY_SIDE(__cosf, cosf)(angle));
}
__PTXC_HD double2 __ptxc_box_muller(double size, double turn) {
    double radius = sqrt(-2 * log(size)), sine, cosine;
    __PTXC_BY_SIDE(sincospi(2 * turn, &sine, &cosine), (sine = sin(__PTXC_TWO_PI * turn), cosine = cos(__PTXC_TWO_PI * turn)));
    return make_double2(radius * sine, radius * cosine);
}

__PTXC_HD float2 _curand_box_muller(unsigned size, unsigned turn) { return __ptxc_box_muller(_curand_uniform(size), _curand_uniform(turn)); }

#define __PTXC_NORMAL_PAIR(State, Real, suffix) \
    __PTXC_HD Real##2 curand_normal2##suffix(State *state) { \
        Real size = curand_uniform##suffix(state); \
        return __ptxc_box_muller(size, curand_uniform##suffix(state)); \
    }

__PTXC_NORMAL_PAIR(curandStateXORWOW, float, ) __PTXC_NORMAL_PAIR(curandStateXORWOW, double, _double)
__PTXC_NORMAL_PAIR(curandStateMRG32k3a, float, ) __PTXC_NORMAL_PAIR(curandStateMRG32k3a, double, _double)
__PTXC_NORMAL_PAIR(__PTXC_PHILOX, float, )

__PTXC_HD double2 curand_normal2_double(__PTXC_PHILOX *state) {
    double2 uniform = curand_uniform2_double(state);
    return __ptxc_box_muller(uniform.x, uniform.y);
}
__PTXC_HD float4 curand_normal4(__PTXC_PHILOX *state) {
    float4 uniform = curand_uniform4(state);
    float2 first = __ptxc_box_muller(uniform.x, uniform.y), second = __ptxc_box_muller(uniform.z, uniform.w);
    return make_float4(first.x, first.y, second.x, second.y);
}
__PTXC_HD double4 curand_normal4_double(__PTXC_PHILOX *state) {
    double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

// A spare number serves only the kind of call that left it, which the flag names: 1 for normal, 2 for log-normal. As in
// cuRAND, it has the mean and the deviation of that call.
#define __PTXC_ONE_OF_PAIR(suffix, kind, make_pair) \
    if (state->boxmuller_flag##suffix == kind) { \
        state->boxmuller_flag##suffix = 0; \
        return state->boxmuller_extra##suffix; \
    } \
    auto pair = make_pair; \
    state->boxmuller_flag##suffix = kind; \
    state->boxmuller_extra##suffix = pair.y; \
    return pair.x;
#define __PTXC_NORMALS(State, Real, suffix, exp) \
    __PTXC_HD Real curand_normal##suffix(State *state) { __PTXC_ONE_OF_PAIR(suffix, 1, curand_normal2##suffix(state)) } \
    __PTXC_HD Real##2 curand_log_normal2##suffix(State *state, Real mean, Real deviation) { \
        Real##2 pair = curand_normal2##suffix(state); \
        return make_##Real##2(exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)); \
    } \
    __PTXC_HD Real curand_log_normal##suffix(State *state, Real mean, Real deviation) { \
        __PTXC_ONE_OF_PAIR(suffix, 2, curand_log_normal2##suffix(state, mean, deviation)) \
    }
#define __PTXC_LOG_NORMAL4(Real, suffix, exp) \
    __PTXC_HD Real##4 curand_log_normal4##suffix(__PTXC_PHILOX *state, Real mean, Real deviation) { \
        Real##4 four = curand_normal4##suffix(state); \
        return make_##Real##4(exp(mean + deviation * four.x), exp(mean + deviation * four.y), \
                              exp(mean + deviation * four.z), exp(mean + deviation * four.w)); \
    }

__PTXC_NORMALS(curandStateXORWOW, float, , expf) __PTXC_NORMALS(curandStateXORWOW, double, _double, exp)
__PTXC_NORMALS(curandStateMRG32k3a, float, , expf) __PTXC_NORMALS(curandStateMRG32k3a, double, _double, exp)
__PTXC_NORMALS(__PTXC_PHILOX, float, , expf) __PTXC_NORMALS(__PTXC_PHILOX, double, _double, exp)
__PTXC_LOG_NORMAL4(float, , expf) __PTXC_LOG_NORMAL4(double, _double, exp)

#ifdef __CUDACC__

// For a small mean, by Knuth: how many uniform factors keep their product above exp(-mean).
template <class State> __PTXC_INLINE unsigned __ptxc_poisson_by_product(State *state, float mean) {
    unsigned count = 0;
    for (float product = expf(mean) * curand_uniform(state); product > 1; product *= curand_uniform(state)) count++;
    return count;
}

// The inverse of the distribution function, by the expansion in Giles, "Approximation of the inverse Poisson cumulative
// distribution function" (2016). A uniform number may be 1, whose normal quantile is infinite.
__PTXC_INLINE unsigned __ptxc_poisson_by_inversion(float uniform, float mean) {
    float w = normcdfinvf(fminf(uniform, 1 - 0x1p-24f)), root = sqrtf(mean);
    return (unsigned)(mean + (root * w + (2 + w * w) / 6 - w * (2 + w * w) / (72 * root)));
}

__PTXC_INLINE unsigned __ptxc_poisson_by_normal(double normal, double mean) { return (unsigned)(sqrt(mean) * normal + mean + 0.5); }

#define __PTXC_SMALL_POISSON_MEAN 64
#define __PTXC_LARGE_POISSON_MEAN 4000
#define __PTXC_POISSON(State) \
    __PTXC_INLINE unsigned curand_poisson(State *state, double mean) { \
        if (mean < __PTXC_SMALL_POISSON_MEAN) return __ptxc_poisson_by_product(state, (float)mean); \
        if (mean > __PTXC_LARGE_POISSON_MEAN) return __ptxc_poisson_by_normal(curand_normal_double(state), mean); \
        return __ptxc_poisson_by_inversion(curand_uniform(state), (float)mean); \
    }

__PTXC_POISSON(curandStateXORWOW) __PTXC_POISSON(curandStateMRG32k3a) __PTXC_POISSON(__PTXC_PHILOX)

__PTXC_INLINE uint4 curand_poisson4(__PTXC_PHILOX *state, double mean) {
    if (mean > __PTXC_LARGE_POISSON_MEAN) {
        double4 normal = curand_normal4_double(state);
        return make_uint4(__ptxc_poisson_by_normal(normal.x, mean), __ptxc_poisson_by_normal(normal.y, mean),
                          __ptxc_poisson_by_normal(normal.z, mean), __ptxc_poisson_by_normal(normal.w, mean));
    }
    unsigned x = curand_poisson(state, mean), y = curand_poisson(state, mean), z = curand_poisson(state, mean);
    return make_uint4(x, y, z, curand_poisson(state, mean));
}

#endif
