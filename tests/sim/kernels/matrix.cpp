// D = A * B + C for one tile, placed in lanes and registers as AMD's manuals tabulate. B is given transposed.
#include "common.h"

// A lane takes `Count` elements of one row: the first at `start`, and after each `run` of them it skips `gap`.
template <class T, int Count> INLINE vec<T, Count> take(const T *row, u32 start, u32 run = Count, u32 gap = 0) {
    vec<T, Count> items;
    for (u32 n = 0; n < Count; n++) items[n] = row[start + n + n / run * gap];
    return items;
}

// `place` gives the index in C and D of this lane's item n.
template <class T, int Count, class Place, class Multiply> INLINE void tile(T *d, Place place, Multiply multiply) {
    vec<T, Count> c;
    for (u32 n = 0; n < Count; n++) c[n] = d[place(n)];
    c = multiply(c);
    for (u32 n = 0; n < Count; n++) d[place(n)] = c[n];
}

#define TILE(name, In, Out, K, count, ...)                                  \
    KERNEL name(Out *d, const In *a, const In *b) {                         \
        u32 lane = THREAD % LANES, row = lane % SIZE, part = lane / SIZE;   \
        a += row * K, b += row * K;                                         \
        tile<Out, count>(d + THREAD / LANES * SIZE * SIZE, [=](u32 n) { return (ROW) * SIZE + row; }, \
                         [=](auto c) { return __VA_ARGS__; });              \
    }
#define AS(x, ...) __builtin_bit_cast(__VA_ARGS__, (x))
#define SIZE 16

#if defined(__GFX11__)
#define ROW 2 * n + part
TILE(f16_16x16, f16, f32, 16, 8, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(take<f16, 16>(a, 0), take<f16, 16>(b, 0), c))
TILE(bf16_16x16, i16, f32, 16, 8, __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(take<i16, 16>(a, 0), take<i16, 16>(b, 0), c))
TILE(i8_16x16, i8, i32, 16, 8, __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(
    true, AS((take<i8, 16>(a, 0)), vec<i32, 4>), true, AS((take<i8, 16>(b, 0)), vec<i32, 4>), c, false))
TILE(half_16x16, f16, f16, 16, 8,
     vec<f16, 16>(__builtin_amdgcn_wmma_f16_16x16x16_f16_w32(
         take<f16, 16>(a, 0), take<f16, 16>(b, 0), c.s0011223344556677, true)).odd)

// The upper half of the wave is given other rows of A than the lower, which the manual forbids.
TILE(unequal_halves, f16, f32, 16, 8, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(take<f16, 16>(a, 256 * part), take<f16, 16>(b, 0), c))

#elif defined(__GFX12__)
#define ROW 8 * part + n
#define HALVES(T, x) take<T, 8>(x, 4 * part, 4, 4)
#define BYTES(x) AS((take<i8, 8>(x, 8 * part)), vec<i32, 2>)
TILE(f16_16x16, f16, f32, 16, 8, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(HALVES(f16, a), HALVES(f16, b), c))
TILE(bf16_16x16, i16, f32, 16, 8, __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(HALVES(i16, a), HALVES(i16, b), c))
TILE(i8_16x16, i8, i32, 16, 8, __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, BYTES(a), true, BYTES(b), c, false))
TILE(half_16x16, f16, f16, 16, 8, __builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12(HALVES(f16, a), HALVES(f16, b), c))
TILE(fp8_16x16, i8, f32, 16, 8, __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12(BYTES(a), BYTES(b), c))

#elif defined(__GFX9__)
#define ROW 4 * part + n
#define PART(T, count, x) take<T, count>(x, count * part)
#define MFMA(name, a, b) __builtin_amdgcn_mfma_##name(a, b, c, 0, 0, 0)
TILE(f16_16x16, f16, f32, 16, 4, MFMA(f32_16x16x16f16, PART(f16, 4, a), PART(f16, 4, b)))
#ifdef __gfx908__
TILE(bf16_16x8, i16, f32, 8, 4, MFMA(f32_16x16x8bf16, PART(i16, 2, a), PART(i16, 2, b)))
#else
TILE(bf16_16x16, i16, f32, 16, 4, MFMA(f32_16x16x16bf16_1k, PART(i16, 4, a), PART(i16, 4, b)))
#endif
TILE(f32_16x4, f32, f32, 4, 4, MFMA(f32_16x16x4f32, a[part], b[part]))
#if defined(__gfx908__) || defined(__gfx90a__)
TILE(i8_16x16, i8, i32, 16, 4, MFMA(i32_16x16x16i8, AS(PART(i8, 4, a), i32), AS(PART(i8, 4, b), i32)))
#else
TILE(i8_16x32, i8, i32, 32, 4, MFMA(i32_16x16x32_i8, AS(PART(i8, 8, a), long), AS(PART(i8, 8, b), long)))
TILE(fp8_16x32, i8, f32, 32, 4, MFMA(f32_16x16x32_fp8_fp8, AS(PART(i8, 8, a), long), AS(PART(i8, 8, b), long)))
#endif
#ifdef __gfx942__
TILE(f32_16x8, f32, f32, 8, 4, MFMA(f32_16x16x8_xf32, PART(f32, 2, a), PART(f32, 2, b)))
#endif
#ifdef __gfx950__
TILE(f16_16x32, f16, f32, 32, 4, MFMA(f32_16x16x32_f16, PART(f16, 8, a), PART(f16, 8, b)))
#endif
#undef ROW
#define ROW 4 * n + part
#ifndef __gfx908__
TILE(f64_16x4, f64, f64, 4, 4, MFMA(f64_16x16x4f64, a[part], b[part]))
#endif
#undef ROW
#undef SIZE
#define SIZE 32
#define ROW 8 * (n / 4) + 4 * part + n % 4
TILE(f16_32x8, f16, f32, 8, 16, MFMA(f32_32x32x8f16, PART(f16, 4, a), PART(f16, 4, b)))
#endif
