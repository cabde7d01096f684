// Barriers, fences, clocks and traps.
#pragma once

#ifdef __PTXC_BUILTIN__  // clang has this one built in
__PTXC_INLINE void __syncthreads() { asm volatile("bar.sync 0;" : : : "memory"); }
#endif

__PTXC_INLINE int __syncthreads_count(int predicate) {
    int count;
    asm volatile("{ .reg .pred vote; setp.ne.s32 vote, %1, 0; bar.red.popc.u32 %0, 0, vote; }"
                 : "=r"(count) : "r"(predicate) : "memory");
    return count;
}

#define __PTXC_BARRIER_VOTE(name, operation) \
    __PTXC_INLINE int name(int predicate) { \
        int result; \
        asm volatile("{ .reg .pred vote, outcome; setp.ne.s32 vote, %1, 0; bar.red." operation ".pred outcome, 0, vote;" \
                     " selp.s32 %0, 1, 0, outcome; }" : "=r"(result) : "r"(predicate) : "memory"); \
        return result; \
    }

__PTXC_BARRIER_VOTE(__syncthreads_and, "and")
__PTXC_BARRIER_VOTE(__syncthreads_or, "or")

__PTXC_INLINE void __barrier_sync(unsigned barrier) { asm volatile("barrier.sync %0;" : : "r"(barrier) : "memory"); }
__PTXC_INLINE void __barrier_sync_count(unsigned barrier, unsigned threads) {
    asm volatile("barrier.sync %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}

__PTXC_INLINE void __threadfence_block() { asm volatile("membar.cta;" : : : "memory"); }
__PTXC_INLINE void __threadfence() { asm volatile("membar.gl;" : : : "memory"); }
__PTXC_INLINE void __threadfence_system() { asm volatile("membar.sys;" : : : "memory"); }

__PTXC_INLINE long long clock64() {
    long long cycles;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
    return cycles;
}
__PTXC_INLINE clock_t clock() { return (clock_t)clock64(); }

__PTXC_INLINE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds) : "memory"); }
__PTXC_INLINE void __trap() { asm volatile("trap;" : : : "memory"); }
__PTXC_INLINE void __brkpt() { asm volatile("brkpt;" : : : "memory"); }
__PTXC_INLINE void __prof_trigger(int counter) {}  // for NVIDIA's profiler
