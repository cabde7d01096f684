// Kernels that go wrong. The tests find each faulty line by its comment.
#include "common.h"

KERNEL copy(u32 *to, const u32 *from, int shift) {
    u32 value = from[(int)INDEX + shift]; // global load
    to[INDEX] = value;                    // global store
}

KERNEL shared_overrun(u32 *out, int shift) {
    SHARED u32 tile[64];
    tile[(int)THREAD + shift] = 1; // shared store
    barrier();
    out[THREAD] = tile[THREAD];
}

KERNEL stack_overrun(u32 *out) {
    volatile u32 table[32];
    table[THREAD * 8] = 1; // stack store
    out[THREAD] = table[0];
}

NOINLINE u32 descend(u32 depth) { return depth ? descend(depth - 1) * descend(0) + 1 : 1; }
KERNEL recurse(u32 *out, int depth) { *out = descend(depth); }

KERNEL offset_atomic(u8 *bytes, int offset) {
    __atomic_fetch_add((u32 *)(bytes + offset * THREAD), 1, __ATOMIC_RELAXED); // atomic
}

KERNEL offset_load(u32 *out, const u8 *bytes, int offset) {
    out[THREAD] = *(const u32 *)(bytes + offset * THREAD); // vector load
}

KERNEL offset_scalar_load(u32 *__restrict out, const u8 *__restrict bytes, int offset) {
    *out = *(const u32 *)(bytes + offset); // scalar load
}

__attribute__((visibility("protected"))) volatile u32 last_words;
KERNEL give_up(int who) {
    if (INDEX == who) {
        last_words = 42;
        __builtin_trap(); // trap
    }
}

KERNEL stuck_at_barrier(volatile u32 *flag) {
    if (THREAD >= 64)
        while (!*flag) {}
    __builtin_amdgcn_s_barrier(); // barrier
    *flag = 1;
}

KERNEL spin(volatile u32 *flag) {
    while (!*flag) {} // spin
}

KERNEL count_up(volatile u32 *counter, int end) {
    for (int i = 0; i != end; i += 2) *counter = i; // count
}

KERNEL uninitialised(u32 *out) {
    SHARED volatile u32 tile[64];
    volatile u32 table[4];
    u32 in_register;
    asm volatile("" : "=v"(in_register));
    out[THREAD] = tile[THREAD], out[64 + THREAD] = table[THREAD % 4], out[128 + THREAD] = in_register;
}

// Each of the bits of `barriers` keeps one of the two barriers that this needs.
KERNEL rotate_twice(u32 *out, int barriers) {
    SHARED volatile u32 tile[256];
    tile[THREAD] = THREAD;
    if (barriers & 1) barrier();
    u32 value = tile[(THREAD + 64) % 256]; // early read
    if (barriers & 2) barrier();
    tile[THREAD] = value; // early write
    barrier();
    out[INDEX] = tile[(THREAD + 64) % 256];
}

KERNEL same_cell(u32 *out) {
    SHARED volatile u32 cell;
    cell = THREAD; // rival write
    barrier();
    *out = cell;
}

KERNEL own_bytes(u32 *out) {
    SHARED volatile u8 bytes[256];
    bytes[THREAD % 64 * 4 + THREAD / 64] = 1;
    barrier();
    *out = bytes[7];
}

KERNEL leftovers(u32 *out) {
    SHARED volatile u32 cell;
    if (THREAD == 0) out[BLOCK] = cell, cell = 7;
}

// The late blocks use as plain memory a cell that the early ones, in the same places, used for atomics.
KERNEL late_race(u32 *out) {
    SHARED u32 cell;
    if (BLOCK < 40) __atomic_fetch_add(&cell, 1, __ATOMIC_RELAXED);
    else *(volatile u32 *)&cell = THREAD; // late write
    barrier();
    *out = cell;
}

KERNEL graphics(f32 *out) { out[THREAD] = __builtin_amdgcn_cubeid(out[THREAD], 1, 2); } // unknown
