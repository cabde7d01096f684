// Kernels that pass values between waves through global memory, and kernels whose races are harmless.
// The comment at the end of a line names its part in the protocol, for the tests that damage one instruction at a time.
#include "common.h"

#define DEVICE __MEMORY_SCOPE_DEVICE
#define RELAXED __ATOMIC_RELAXED, DEVICE
#define FENCE(order, scope) __builtin_amdgcn_fence(__ATOMIC_##order, scope)
#define BARRIER FENCE(RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), FENCE(ACQUIRE, "workgroup")
#ifdef __gfx942__ // LLVM 22 can lose the wait for the write-back
#define DEVICE_FENCE FENCE(RELEASE, "agent"), __builtin_amdgcn_s_waitcnt(0), FENCE(ACQUIRE, "agent")
#else
#define DEVICE_FENCE FENCE(SEQ_CST, "agent")
#endif
#define LOAD(place) __scoped_atomic_load_n(place, RELAXED)
#define ADD(place, value) __scoped_atomic_fetch_add(place, value, RELAXED)
#define MESSAGE(name) KERNEL name(u32 *out, u32 *data, u32 *flag)

// An ordinary vector load, which the compiler neither moves nor makes a scalar one.
template <class T> INLINE T cached(T *place) {
    asm volatile("" : "+v"(place)::"memory");
    T value = *(__attribute__((address_space(1))) T *)place;
    asm volatile("" ::"v"(u32(value)) : "memory");
    return value;
}

template <class T = u32> INLINE T scalar(void *place) {
    asm volatile("" : "+s"(place)::"memory");
    T value = *(__attribute__((address_space(4))) T *)place;
    asm volatile("" ::"s"(value) : "memory");
    return value;
}

// Keeps a writer busy until its readers wait.
INLINE void dawdle() {
    for (int n = 0; n < 3; n++) __builtin_amdgcn_s_sleep(1);
}

INLINE bool try_lock(u32 *lock) {
    u32 expected = 0;
    return __scoped_atomic_compare_exchange_n(lock, &expected, 1, false, __ATOMIC_RELAXED, RELAXED);
}

// In these, every thread ends with 7 in `out`. Block 0 writes the even words of `data`; the odd ones share their lines.
#define MINE (data + 2 * THREAD)

MESSAGE(by_barrier) {
    BARRIER; // before the write
    data[INDEX] = 7;
    BARRIER; // block acquire
    out[INDEX] = cached(data + (INDEX ^ 64));
}

MESSAGE(by_barrier_in_bytes) {
    ((u8 *)data)[INDEX] = 7;
    BARRIER; // block acquire
    out[INDEX] = cached((u8 *)data + (INDEX ^ 64));
}

MESSAGE(by_shared_flag) {
    SHARED u32 ready;
    if (THREAD == 0) ready = 0;
    BARRIER; // before the write
    cached(data + 32 * BLOCK + 1);
    if (THREAD == 0) {
        data[32 * BLOCK] = 7;
        FENCE(SEQ_CST, "workgroup"); // block release
        __scoped_atomic_store_n(&ready, 1, RELAXED);
    }
    __builtin_amdgcn_wave_barrier();
    while (!LOAD(&ready)) {}
    FENCE(ACQUIRE, "workgroup"); // block acquire
    out[INDEX] = cached(data + 32 * BLOCK);
}

MESSAGE(by_fence) {
    cached(MINE + 1);
    if (BLOCK == 0) {
        *MINE = out[INDEX] = 7;
        DEVICE_FENCE; // release
        ADD(flag, 1);
    } else {
        while (ADD(flag, data[1]) < BLOCK_SIZE) {}
        FENCE(ACQUIRE, "agent"); // acquire
        out[INDEX] = cached(MINE);
    }
}

// No fence shows on the writer's side. It is the reader's waiting that marks the flag.
MESSAGE(by_release_store) {
    cached(MINE + 1);
    if (BLOCK == 0) {
        dawdle();
        *MINE = out[INDEX] = 7;
        __scoped_atomic_store_n(flag + THREAD, 1, __ATOMIC_RELEASE, DEVICE); // release
    } else {
        while (!LOAD(flag + THREAD)) {} // bypass
        FENCE(ACQUIRE, "agent");        // acquire
        out[INDEX] = cached(MINE);
    }
}

MESSAGE(by_release_to_waves) {
    u32 *word = data + 32 * BLOCK, *ready = flag + BLOCK;
    cached(word + 1);
    if (THREAD == 0) {
        dawdle();
        *word = 7;
        __scoped_atomic_store_n(ready, 1, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP); // block release
    }
    __builtin_amdgcn_wave_barrier();
    while (!__scoped_atomic_load_n(ready, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP)) {} // bypass
    FENCE(ACQUIRE, "workgroup"); // block acquire
    out[INDEX] = cached(word);
}

MESSAGE(by_coherent_load) {
    cached(MINE + 1);
    if (BLOCK == 0) {
        *MINE = out[INDEX] = 7;
        DEVICE_FENCE; // release
        ADD(flag, 1);
    } else {
        while (ADD(flag, data[1]) < BLOCK_SIZE) {}
        out[INDEX] = LOAD(MINE); // bypass
    }
}

// One thread of each block releases or acquires for the rest.
MESSAGE(by_leaders) {
    if (BLOCK == 0) *MINE = 7;
    BARRIER; // before the flag
    if (BLOCK) cached(MINE + 1);
    if (THREAD == 0 && BLOCK == 0) {
        DEVICE_FENCE; // release
        ADD(flag, 1);
    } else if (THREAD == 0) {
        while (!ADD(flag, data[1])) {}
        FENCE(ACQUIRE, "agent"); // leader's acquire
    }
    BARRIER; // block acquire
    out[INDEX] = cached(MINE);
}

// These leave the number of blocks in `out[0]`.
MESSAGE(by_lock) {
    if (THREAD) return;
    cached(out + 1);
    while (!try_lock(flag)) {}
    FENCE(ACQUIRE, "agent"); // acquire
    *out = cached(out) + 1;
    DEVICE_FENCE; // release
    __scoped_atomic_exchange_n(flag, 0, RELAXED);
}

template <bool Acquires, bool Peeks> INLINE void last_block(u32 *out, u32 *data, u32 *flag) {
    u32 blocks = __builtin_amdgcn_grid_size_x() / BLOCK_SIZE;
    if (THREAD) return;
    data[2 * BLOCK] = cached(data + 2 * BLOCK) + 1;
    DEVICE_FENCE; // release
    if (Peeks) cached(data + 1);
    if (__builtin_amdgcn_atomic_inc32(flag, blocks - 1, __ATOMIC_RELAXED, "agent") != blocks - 1) return;
    if (Acquires) FENCE(ACQUIRE, "agent"); // acquire
    for (u32 n = 0; n < blocks; n++) *out += cached(data + 2 * n);
}
MESSAGE(by_last_block) { last_block<true, true>(out, data, flag); }
MESSAGE(last_block_with_cold_lines) { last_block<false, false>(out, data, flag); }

// The scalar cache sees none of these writes.
MESSAGE(scalar_after_barrier) {
    if (THREAD == 70) *data = 7;
    BARRIER;
    if (THREAD < 32) out[INDEX] = scalar(data);
}

MESSAGE(scalar_after_own_store) {
    data[BLOCK] = 7;
    out[INDEX] = scalar(data + BLOCK);
}

MESSAGE(scalar_after_acquire) {
    if (BLOCK == 0 && THREAD == 0) {
        *data = 7;
        __scoped_atomic_store_n(flag, 1, __ATOMIC_RELEASE, DEVICE);
    } else if (BLOCK) {
        while (!__scoped_atomic_load_n(flag, __ATOMIC_ACQUIRE, DEVICE)) {}
        out[INDEX] = scalar(data);
    }
}

MESSAGE(by_scalar_invalidation) {
    data[32 * BLOCK] = 7;
    BARRIER;                                     // scalar loads follow
    asm volatile("s_dcache_inv" ::: "memory"); // scalar acquire
    out[INDEX] = scalar(data + 32 * BLOCK);
}

// Harmless: each reads what nobody has written, or may see either value.
MESSAGE(beside_scalar_loads) {
    u32 *record = data + 8 * BLOCK;
    record[3] = 1, ((u8 *)record)[16] = 1;
    BARRIER;
    u32 *hidden = record;
    asm volatile("" : "+s"(hidden)::"memory");
    auto three = *(__attribute__((address_space(4))) vec<u32, 4> *)hidden;
    out[INDEX] = 7 + three.x + three.y + three.z + (scalar(record + 4) >> 8);
}

MESSAGE(scalar_race) {
    if (THREAD == 0) *data = 1;
    else out[INDEX] = scalar(data);
    ADD(flag, 1);
}

// Each block searches from its own start. Its queue's counter and barriers look like flags and fences.
KERNEL search(u32 *visited, u32 *queue, u32 *tail, int size) {
    SHARED u32 found;
    u32 vertex = INDEX * 7 % size;
    for (int step = 0; step < 6; step++) {
        for (int edge = 1; edge < 4; edge++) {
            u32 next = (vertex * edge + step) % size;
            if (cached(visited + next)) continue;
            visited[next] = 1;
            queue[ADD(tail, 1) % size] = ADD(&found, 1);
        }
        if (step & 1) BARRIER;
        vertex = (vertex + LOAD(tail) % 2 * size + 1) % size;
    }
}

KERNEL relax(u32 *distances, u32 *changes, int size) {
    for (u32 step = 0; step < 8; step++) {
        u32 *distance = distances + (INDEX + step) % size, shorter = 1000 - step;
        if (shorter < cached(distance) && __scoped_atomic_fetch_min(distance, shorter, RELAXED) > shorter)
            __scoped_atomic_store_n(changes, ADD(changes + 1, 1), RELAXED);
    }
}

KERNEL insert(u32 *table, int size) {
    for (u32 key = INDEX % 200 + 1; key <= 400; key += 200)
        for (u32 slot = key * key % size;; slot = (slot + 1) % size) {
            u32 held = cached(table + slot);
            if (!held && __scoped_atomic_compare_exchange_n(table + slot, &held, key, false, __ATOMIC_RELAXED, RELAXED))
                break;
            if (held == key) break;
        }
}

// Neighbouring bytes belong to different blocks, which fence and signal but never read each other's.
KERNEL own_bytes(u8 *bytes, u32 *flag, u32 *out) {
    u8 *mine = bytes + THREAD * 4 + BLOCK;
    for (int round = 0; round < 5; round++) {
        *mine = cached(mine) + 1;
        DEVICE_FENCE;
        cached(mine);
        out[INDEX] = ADD(flag, 1);
    }
}
