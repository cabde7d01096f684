// Barriers in shared memory at which arriving and waiting are separate steps, over PTX's `mbarrier`.
#pragma once

#include "ptxc/macros.h"

typedef unsigned long __mbarrier_t, __mbarrier_token_t;

__PTXC_HD constexpr unsigned __mbarrier_maximum_count() { return (1u << 14) - 1; }

__PTXC_INLINE void __mbarrier_init(__mbarrier_t *barrier, unsigned count) {
    asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(barrier), "r"(count) : "memory");
}
__PTXC_INLINE void __mbarrier_inval(__mbarrier_t *barrier) { asm volatile("mbarrier.inval.b64 [%0];" : : "l"(barrier) : "memory"); }

#define __PTXC_MBARRIER_ARRIVAL(name, operation) \
    __PTXC_INLINE __mbarrier_token_t name(__mbarrier_t *barrier) { \
        __mbarrier_token_t token; \
        asm volatile("mbarrier." operation ".b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory"); \
        return token; \
    }

__PTXC_MBARRIER_ARRIVAL(__mbarrier_arrive, "arrive")
__PTXC_MBARRIER_ARRIVAL(__mbarrier_arrive_and_drop, "arrive_drop")

// A `try` may give up at any time before its limit, so it is a `test`.
#define __PTXC_MBARRIER_WAIT(suffix, modifier, Phase, operand) \
    __PTXC_INLINE bool __mbarrier_test_wait##suffix(__mbarrier_t *barrier, Phase phase) { \
        unsigned over; \
        asm volatile("{ .reg .pred done; mbarrier.test_wait" modifier ".b64 done, [%1], %2; selp.u32 %0, 1, 0, done; }" \
                     : "=r"(over) : "l"(barrier), operand : "memory"); \
        return over != 0; \
    } \
    __PTXC_INLINE bool __mbarrier_try_wait##suffix(__mbarrier_t *barrier, Phase phase, unsigned nanoseconds) { \
        return __mbarrier_test_wait##suffix(barrier, phase); \
    }

__PTXC_MBARRIER_WAIT(, "", __mbarrier_token_t, "l"(phase))
__PTXC_MBARRIER_WAIT(_parity, ".parity", bool, "r"((unsigned)phase))

__PTXC_ASM1(__mbarrier_token_pending_count, "mbarrier.pending_count.b64", unsigned, "=r", __mbarrier_token_t, "l")
