// Kernels that need waits of every kind. Each takes one buffer of 1024 zeroed words, and a block of 128 threads.
#include "common.h"

#define DEVICE __MEMORY_SCOPE_DEVICE
#define GLOBAL __attribute__((address_space(1)))
#define CONSTANT __attribute__((address_space(4)))

INLINE void fence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }

// Several loads of each kind are in flight at once, so the waits count down.
KERNEL loads(u32 *data) {
    u32 a = data[THREAD], b = data[THREAD + 200], c = data[THREAD + 400];
    u32 uniform = ((CONSTANT u32 *)data)[1000 + BLOCK];
    u32 x = __builtin_amdgcn_ds_bpermute(4 * THREAD, a * a), y = __builtin_amdgcn_ds_swizzle(b ^ a, 0x8000);
    data[THREAD] = (x * x + y) * c ^ uniform;
}

KERNEL exchange(u32 *data) {
    SHARED u32 tile[128];
    tile[THREAD] = THREAD;
    barrier();
    data[THREAD] = tile[127 - THREAD];
    barrier();
    data[THREAD + 128] = data[127 - THREAD];
}

KERNEL generic(u32 *data) {
    SHARED u32 tile[128];
    u32 *place = THREAD & 1 ? (u32 *)&tile[THREAD] : &data[THREAD];
    *place = 3;
    barrier();
    data[THREAD + 128] = *place + 1;
}

KERNEL publish(u32 *data) {
    data[THREAD] = 1;
    fence();
    data[THREAD + 128] = __scoped_atomic_fetch_add(data + 512 + THREAD, 1, __ATOMIC_RELAXED, DEVICE);
}

// The store may stay in flight throughout: nothing here releases it.
KERNEL acquire(u32 *data) {
    data[THREAD] = 1;
    __scoped_atomic_load_n(data + 256 + THREAD, __ATOMIC_ACQUIRE, DEVICE);
    __scoped_atomic_fetch_add(data + 512 + THREAD, 1, __ATOMIC_RELAXED, DEVICE);
}

KERNEL release(u32 *data) {
    data[THREAD] = 1;
    __scoped_atomic_store_n(data + 512 + THREAD, 1, __ATOMIC_RELEASE, DEVICE);
}

KERNEL release_to_host(u32 *data) {
    data[THREAD] = 1;
    __scoped_atomic_store_n(data + 512 + THREAD, 1, __ATOMIC_RELEASE, __MEMORY_SCOPE_SYSTEM);
}

// The next turn's load is in flight across the back edge.
KERNEL prefetch(u32 *data) {
    u32 next = data[THREAD], sum = 0, turns = 3 + BLOCK;
#pragma nounroll
    for (u32 turn = 1; turn < turns; turn++) {
        u32 now = next;
        next = data[THREAD + 128 * turn];
        sum = sum * sum + now;
    }
    data[THREAD] = sum + next;
}

// The argument is still loading at the call, and the store is still in flight after it.
extern "C" __attribute__((noinline, visibility("hidden"))) u32 store_and_load(GLOBAL u32 *place, u32 value) {
    u32 result = place[256];
    *place = value;
    return result;
}
KERNEL call(u32 *data) {
    u32 result = store_and_load((GLOBAL u32 *)data + THREAD, data[THREAD + 128]);
    barrier();
    data[THREAD + 512] = result;
}

#ifdef LOST_WAITS
// Correct source for which LLVM 22 drops a wait: llvm-project#220357 in the loops, and #178316 in the last.
KERNEL barrier_in_loop(u32 *data) {
    SHARED u32 tile[2][128];
#pragma nounroll
    for (u32 turn = 0; turn < 3 + BLOCK; turn++) {
        barrier();
        tile[~turn & 1][THREAD] = tile[turn & 1][127 - THREAD] + 1; // shared store
    }
    barrier();
    data[THREAD] = tile[0][THREAD];
}

KERNEL fence_in_loop(u32 *data) {
#pragma nounroll
    for (u32 turn = 0; turn < 3 + BLOCK; turn++) {
        fence();
        __scoped_atomic_exchange_n(data + 512 + THREAD, turn, __ATOMIC_RELAXED, DEVICE);
        data[128 * turn + THREAD] = turn; // global store
    }
}

KERNEL flag_after_load(u32 *data) {
    data[THREAD] = 1;
    __scoped_atomic_store_n(data + 512 + data[THREAD * BLOCK], 1, __ATOMIC_RELEASE, __MEMORY_SCOPE_SYSTEM); // flag
}
#endif
