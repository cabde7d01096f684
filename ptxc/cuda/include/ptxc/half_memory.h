// Part of half.h: shuffles, hinted loads and stores, and atomics.

#define __PTXC_HALF_SHUFFLE(name, Lane) \
    __PTXC_SHUFFLE_AS(name, Lane, __PTXC_SMALL, __PTXC_FROM_BITS(__ptxc##name(mask, value.__x, lane, width))) \
    __PTXC_SHUFFLE_AS(name, Lane, __PTXC_SMALL2, __PTXC_FROM_WORD(__ptxc##name(mask, __ptxc_word(value), lane, width)))

__PTXC_HALF_SHUFFLE(__shfl, int)
__PTXC_HALF_SHUFFLE(__shfl_up, unsigned)
__PTXC_HALF_SHUFFLE(__shfl_down, unsigned)
__PTXC_HALF_SHUFFLE(__shfl_xor, int)

#define __PTXC_HALF_LOAD(name) \
    __PTXC_INLINE __PTXC_SMALL name(const __PTXC_SMALL *address) { return __PTXC_FROM_BITS(name((const unsigned short *)address)); } \
    __PTXC_INLINE __PTXC_SMALL2 name(const __PTXC_SMALL2 *address) { return __PTXC_FROM_WORD(name((const unsigned *)address)); }
#define __PTXC_HALF_STORE(name) \
    __PTXC_INLINE void name(__PTXC_SMALL *address, __PTXC_SMALL value) { name((unsigned short *)address, value.__x); } \
    __PTXC_INLINE void name(__PTXC_SMALL2 *address, __PTXC_SMALL2 value) { name((unsigned *)address, __ptxc_word(value)); }

__PTXC_HALF_LOAD(__ldg) __PTXC_HALF_LOAD(__ldca) __PTXC_HALF_LOAD(__ldcg)
__PTXC_HALF_LOAD(__ldcs) __PTXC_HALF_LOAD(__ldlu) __PTXC_HALF_LOAD(__ldcv)
__PTXC_HALF_STORE(__stwb) __PTXC_HALF_STORE(__stcg) __PTXC_HALF_STORE(__stcs) __PTXC_HALF_STORE(__stwt)

__PTXC_INLINE __PTXC_SMALL atomicAdd(__PTXC_SMALL *address, __PTXC_SMALL value) {
    unsigned short old;
    asm volatile("atom.add.noftz" __PTXC_TYPE " %0, [%1], %2;" : "=h"(old) : "l"(address), "h"(value.__x) : "memory");
    return __PTXC_FROM_BITS(old);
}
__PTXC_INLINE __PTXC_SMALL2 atomicAdd(__PTXC_SMALL2 *address, __PTXC_SMALL2 value) {
    unsigned old;
    asm volatile("atom.add.noftz" __PTXC_TYPE "x2 %0, [%1], %2;"
                 : "=r"(old) : "l"(address), "r"(__ptxc_word(value)) : "memory");
    return __PTXC_FROM_WORD(old);
}
