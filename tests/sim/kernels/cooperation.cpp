// Kernels whose threads work together: through lanes, shared memory, barriers and atomics.
#include "common.h"

#define RELAXED __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE
#define LOCAL __attribute__((address_space(3)))

INLINE u32 lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

KERNEL geometry(u32 *out) {
    u32 threads[] = {__builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(), __builtin_amdgcn_workitem_id_z()};
    u32 blocks[] = {__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(), __builtin_amdgcn_workgroup_id_z()};
    u32 sizes[] = {__builtin_amdgcn_workgroup_size_x(), __builtin_amdgcn_workgroup_size_y(), __builtin_amdgcn_workgroup_size_z()};
    u32 x = blocks[0] * sizes[0] + threads[0], y = blocks[1] * sizes[1] + threads[1], z = blocks[2] * sizes[2] + threads[2];
    out[(z * __builtin_amdgcn_grid_size_y() + y) * __builtin_amdgcn_grid_size_x() + x] = x + 100 * y + 10000 * z;
}

// Each row of `out` is one way to move values between lanes. Only lanes whose input is odd take part in the last ones.
KERNEL lanes(u32 *out, const u32 *in) {
    u32 value = in[THREAD], row = 0;
    auto put = [&](u32 result) { out[row++ * LANES + THREAD] = result; };
    put(__builtin_amdgcn_ds_bpermute(4 * (lane() * 5 + 3), value));
    put(__builtin_amdgcn_ds_permute(4 * (lane() * 5 + 3), value));
    put(__builtin_amdgcn_ds_swizzle(value, 0x1f | 5 << 10));
    put(__builtin_amdgcn_ds_swizzle(value, 0x8000 | 0x1b));
    put(__builtin_amdgcn_readlane(value, 19));
    put(__builtin_amdgcn_update_dpp(7u, value, 0xb1, 15, 15, false));         // quad_perm:[1,0,3,2]
    put(__builtin_amdgcn_update_dpp(7u, value, 0x103, 15, 15, false));        // row_shl:3
    put(value + __builtin_amdgcn_update_dpp(0u, value, 0x112, 15, 15, true)); // row_shr:2, folded into the add
    put(__builtin_amdgcn_update_dpp(7u, value, 0x125, 0xa, 0x6, false));      // row_ror:5
    put(__builtin_amdgcn_update_dpp(7u, value, 0x140, 15, 15, false));        // row_mirror
    put(__builtin_amdgcn_update_dpp(7u, value, 0x141, 15, 15, false));        // row_half_mirror
#if defined(__gfx906__) || defined(__gfx908__)
    put(__builtin_amdgcn_ds_swizzle(value, 0x0070)); // as row_share:3, which they lack
#else
    put(__builtin_amdgcn_update_dpp(7u, value, 0x153, 15, 15, false)); // row_share:3, or row_newbcast:3
#endif
#if LANES == 32
    put(__builtin_amdgcn_update_dpp(7u, value, 0x169, 15, 15, false)); // row_xmask:9
    put(__builtin_amdgcn_mov_dpp8(value, 001234567));
    put(__builtin_amdgcn_permlane16(7, value, 0x89abcdef, 0x01234567, false, false));
    put(__builtin_amdgcn_permlanex16(7, value, 0x76543210, 0xfedcba98, false, false));
#else
    put(__builtin_amdgcn_update_dpp(7u, value, 0x138, 15, 15, false));  // wave_shr:1
    put(__builtin_amdgcn_update_dpp(7u, value, 0x134, 15, 15, false));  // wave_rol:1
    put(__builtin_amdgcn_update_dpp(7u, value, 0x142, 0xa, 15, false)); // row_bcast:15
    put(__builtin_amdgcn_update_dpp(7u, value, 0x143, 0xc, 15, false)); // row_bcast:31
#endif
    if (value & 1) {
        put(__builtin_amdgcn_readfirstlane(value));
        put(__builtin_popcountg(__builtin_amdgcn_ballot_w64(value > 500)));
        put(__builtin_amdgcn_ds_bpermute(4 * (lane() ^ 1), value));
        put(__builtin_amdgcn_update_dpp(7u, value, 0xb1, 15, 15, false));
    }
}

#ifdef __gfx950__
KERNEL swap_rows(u32 *out) {
    auto rows = __builtin_amdgcn_permlane16_swap(THREAD, THREAD + 100, false, false);
    auto halves = __builtin_amdgcn_permlane32_swap(THREAD, THREAD + 100, false, false);
    out[THREAD] = rows[0], out[64 + THREAD] = rows[1], out[128 + THREAD] = halves[0], out[192 + THREAD] = halves[1];
}
#endif

// The threads beyond `width` leave before the first barrier.
KERNEL block_sums(u64 *out, const u32 *in, int width) {
    SHARED u64 sums[256];
    if (THREAD >= width) return;
    sums[THREAD] = in[BLOCK * width + THREAD];
    for (u32 step = width / 2; step; step /= 2) {
        barrier();
        if (THREAD < step) sums[THREAD] += sums[THREAD + step];
    }
    if (THREAD == 0) out[BLOCK] = sums[0];
}

extern LOCAL u8 dynamic[];

// Reverses records through dynamic shared memory. None of their fields is aligned.
struct __attribute__((packed)) Record { i8 byte; i16 half; u64 wide; vec<u32, 4> quad; };
KERNEL reverse_records(Record *records) {
    SHARED volatile u32 before;
    before = 1;
    LOCAL Record *staged = (LOCAL Record *)dynamic;
    Record *mine = records + THREAD;
    staged[THREAD].byte = mine->byte, staged[THREAD].half = mine->half, staged[THREAD].wide = mine->wide;
    staged[THREAD].quad = mine->quad;
    barrier();
    staged += BLOCK_SIZE - 1 - THREAD;
    mine->byte = staged->byte / 2, mine->half = staged->half / 2, mine->wide = staged->wide, mine->quad = staged->quad;
}

KERNEL neighbours(u32 *values) {
    SHARED u32 tile[256];
    tile[THREAD] = values[THREAD], tile[THREAD + 128] = 2 * values[THREAD];
    barrier();
    values[THREAD] = tile[THREAD + 1] + 3 * tile[THREAD + 4];
}

// Each block picks its own registers.
KERNEL indexed_registers(u32 *out, vec<u32, 32> *tables) {
    vec<u32, 32> table = tables[INDEX];
    table[BLOCK] = 7;
    out[INDEX] = table[31 - BLOCK];
    tables[INDEX] = table;
}

// LLVM pairs these loads, and counts their offsets in strides of 64 elements.
KERNEL distant_pairs(u64 *values) {
    SHARED u64 tile[1024];
    for (u32 n = 0; n < 16; n++) tile[THREAD + 64 * n] = values[THREAD] + n;
    barrier();
    values[THREAD] = tile[63 - THREAD + 320] * tile[63 - THREAD + 896];
}

// A value of each width goes from global memory through shared memory, the stack and a generic pointer.
template <class T> NOINLINE void copy_generic(T *to, const T *from) { *to = *from; }
template <class T> INLINE void relay(u8 *out, const u8 *in) {
    SHARED T staged[64];
    T stack[2];
    staged[THREAD] = *(const T *)(in + 16 * THREAD);
    barrier();
    stack[THREAD & 1] = staged[63 - THREAD];
    copy_generic((T *)(out + 16 * THREAD), stack + (THREAD & 1));
}
template <int Words> struct Block { u32 words[Words]; };
KERNEL relay_widths(u8 (*out)[1024], const u8 *in) {
    relay<u8>(out[0], in), relay<u16>(out[1], in), relay<u32>(out[2], in), relay<Block<2>>(out[3], in);
    relay<Block<3>>(out[4], in), relay<Block<4>>(out[5], in);
}

// Loads into, and stores from, each half of a register.
KERNEL halves(vec<i16, 2> *pairs, i16 *highs, const i16 *in) {
    SHARED i16 staged[64];
    staged[THREAD] = pairs[THREAD].y;
    barrier();
    vec<i16, 2> sum = vec<i16, 2>{staged[63 - THREAD], staged[THREAD ^ 5]} + vec<i16, 2>{in[THREAD], ((i8 *)in)[THREAD]};
    pairs[THREAD] = sum, highs[THREAD] = sum.y;
}

NOINLINE u32 bump(u32 *place) { return *place += 5; }

KERNEL three_spaces(u32 *out) {
    SHARED u32 shared[128];
    u32 own = 1000 + THREAD;
    shared[THREAD] = 2000 + THREAD;
    out[THREAD] = bump(THREAD % 3 == 0 ? &own : THREAD % 3 == 1 ? (u32 *)&shared[THREAD] : &out[THREAD]);
}

// Every thread applies each update to the cell that its key picks, and notes what it found there.
template <class T, class Cell> INLINE void update(Cell *cells, T *found, T value, u32 count) {
    typedef __make_signed(T) Signed;
    found[0 * count] = __scoped_atomic_fetch_add(cells + 0, value, RELAXED);
    found[1 * count] = __scoped_atomic_fetch_sub(cells + 1, value, RELAXED);
    found[2 * count] = __scoped_atomic_fetch_and(cells + 2, value, RELAXED);
    found[3 * count] = __scoped_atomic_fetch_or(cells + 3, value, RELAXED);
    found[4 * count] = __scoped_atomic_fetch_xor(cells + 4, value, RELAXED);
    found[5 * count] = __scoped_atomic_fetch_min(cells + 5, value, RELAXED);
    found[6 * count] = __scoped_atomic_fetch_max((Signed *)(cells + 6), (Signed)value, RELAXED);
    found[7 * count] = __scoped_atomic_exchange_n(cells + 7, value, RELAXED);
    T expected = value % 4;
    __scoped_atomic_compare_exchange_n(cells + 8, &expected, value / 4 % 4, false, __ATOMIC_RELAXED, RELAXED);
    found[8 * count] = expected;
    if constexpr (sizeof(T) == 4) {
        found[9 * count] = __builtin_amdgcn_atomic_inc32((T *)cells + 9, value % 16, __ATOMIC_RELAXED, "agent");
        found[10 * count] = __builtin_amdgcn_atomic_dec32((T *)cells + 10, value % 16, __ATOMIC_RELAXED, "agent");
    } else {
        found[9 * count] = __builtin_amdgcn_atomic_inc64((T *)cells + 9, value % 16, __ATOMIC_RELAXED, "agent");
        found[10 * count] = __builtin_amdgcn_atomic_dec64((T *)cells + 10, value % 16, __ATOMIC_RELAXED, "agent");
    }
}

template <class T> INLINE void atomics(T *cells, T *found, const T *values, const u32 *keys, int in_shared) {
    SHARED T staged[44];
    if (THREAD < 44) staged[THREAD] = cells[THREAD];
    barrier();
    if (!in_shared) return update(cells + 11 * keys[THREAD], found + THREAD, values[THREAD], BLOCK_SIZE);
    update(staged + 11 * keys[THREAD], found + THREAD, values[THREAD], BLOCK_SIZE);
    barrier();
    if (THREAD < 44) cells[THREAD] = staged[THREAD];
}
KERNEL atomics_32(u32 *cells, u32 *found, u32 *values, u32 *keys, int in_shared) { atomics(cells, found, values, keys, in_shared); }
KERNEL atomics_64(u64 *cells, u64 *found, u64 *values, u32 *keys, int in_shared) { atomics(cells, found, values, keys, in_shared); }

// Native instructions on some generations, and compare-and-swap loops on the others.
KERNEL float_atomics(f32 *singles, f64 *doubles, const f32 *values) {
    SHARED f32 total;
    total = 0;
    barrier();
    f32 value = values[INDEX];
    __scoped_atomic_fetch_add(&total, value, RELAXED);
    __scoped_atomic_fetch_add(singles, value, RELAXED);
    __scoped_atomic_fetch_max(singles + 1, value, RELAXED);
    __scoped_atomic_fetch_add(doubles, (f64)value, RELAXED);
    __scoped_atomic_fetch_min(doubles + 1, (f64)value, RELAXED);
    barrier();
    if (THREAD == 0) singles[2 + BLOCK] = total;
}

#if !defined(__GFX10__) && !defined(__gfx906__)
KERNEL native_float_add(f32 *cell, const f32 *value) {
    asm volatile("global_atomic_add_f32 %0, %1, off" ::"v"(cell), "v"(*value) : "memory");
}
#endif

// Each block waits for its neighbour's running total: the one before it, or with `step` = -1 the one after.
KERNEL chained_scan(u32 *totals, int first, int step) {
    if (THREAD) return;
    u32 before = 0;
    if (BLOCK != first)
        while (!(before = __scoped_atomic_load_n(totals + BLOCK - step, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE)))
            if (BLOCK & 1) __builtin_amdgcn_s_sleep(1);
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
#ifdef __GFX9__
    __builtin_amdgcn_s_waitcnt(0); // LLVM 22 does not wait for the write-back: llvm-project#178316
#endif
    __scoped_atomic_store_n(totals + BLOCK, before + BLOCK + 1, RELAXED);
}

// The first wave waits for the last, whose code comes later and takes a while.
KERNEL hand_over(u32 *out, int rounds) {
    SHARED u32 ready, message;
    if (THREAD == 0) ready = 0;
    barrier();
    if (THREAD == 0) {
        while (!__scoped_atomic_load_n(&ready, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP)) {}
        out[BLOCK] = message;
    } else if (THREAD == BLOCK_SIZE - 1) {
        u32 state = BLOCK;
        for (int i = 0; i < rounds; i++) state = state * state + 1;
        message = state;
        __scoped_atomic_fetch_add(&ready, 1, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
    }
}

KERNEL clocks(u64 *out) {
    out[0] = __builtin_readcyclecounter(), out[1] = __builtin_readsteadycounter();
    __builtin_amdgcn_s_sleep(10);
    out[2] = __builtin_readcyclecounter(), out[3] = __builtin_readsteadycounter();
}

__attribute__((visibility("protected"))) u32 counters[4] = {10, 20, 30, 40}, zeroed[1000];
u32 *volatile third = (u32 *)&counters[2];
KERNEL use_variables() { *third += 1 + zeroed[999]; }
