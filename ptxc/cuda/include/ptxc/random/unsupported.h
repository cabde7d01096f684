// The generators that ptxc lacks. Their types exist, so that a use blocks only the kernels that reach it.
#pragma once

#if defined(__CUDACC__) && !defined(__PTXC_BUILTIN__)

#define __PTXC_LACKING_DRAW(Result, name, State) \
    template <class... Others> __PTXC_INLINE Result name(State *, Others...) { \
        __ptxc_lacks_##State(); \
        return {}; \
    }
#define __PTXC_LACKING_GENERATOR(State, Integer) \
    struct State {}; \
    typedef State State##_t; \
    __PTXC_LACKS(State) \
    __PTXC_LACKING_DRAW(Integer, curand, State) __PTXC_LACKING_DRAW(unsigned, curand_poisson, State) \
    __PTXC_LACKING_DRAW(float, curand_uniform, State) __PTXC_LACKING_DRAW(double, curand_uniform_double, State) \
    __PTXC_LACKING_DRAW(float, curand_normal, State) __PTXC_LACKING_DRAW(double, curand_normal_double, State) \
    __PTXC_LACKING_DRAW(float, curand_log_normal, State) __PTXC_LACKING_DRAW(double, curand_log_normal_double, State)
#define __PTXC_LACKING_SOBOL(State, Integer, ...) \
    __PTXC_LACKING_GENERATOR(State, Integer) \
    __PTXC_INLINE void curand_init(Integer *, __VA_ARGS__, State *) { __ptxc_lacks_##State(); } \
    __PTXC_INLINE void skipahead(Integer, State *) { __ptxc_lacks_##State(); }

__PTXC_LACKING_SOBOL(curandStateSobol32, unsigned, unsigned)
__PTXC_LACKING_SOBOL(curandStateSobol64, unsigned long long, unsigned long long)
__PTXC_LACKING_SOBOL(curandStateScrambledSobol32, unsigned, unsigned, unsigned)
__PTXC_LACKING_SOBOL(curandStateScrambledSobol64, unsigned long long, unsigned long long, unsigned long long)
__PTXC_LACKING_GENERATOR(curandStateMtgp32, unsigned)

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;

__PTXC_LACKS(curand_discrete)
template <class State> __PTXC_INLINE unsigned curand_discrete(State *, curandDiscreteDistribution_t) {
    __ptxc_lacks_curand_discrete();
    return 0;
}
template <class State> __PTXC_INLINE uint4 curand_discrete4(State *state, curandDiscreteDistribution_t distribution) {
    return {curand_discrete(state, distribution)};
}

#endif
