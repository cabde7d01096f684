// Each CASE is an expression of a, b and c that the host and the simulator both evaluate.
// On the GPU it is built twice: with operands that differ by lane, and with uniform ones, for the scalar unit.
#include "common.h"

#define FUNCTION(name, Out, In, ...) \
    INLINE Out name##_of(In a, In b, In c) { return __VA_ARGS__; }
#ifdef __AMDGCN__
#define CASE(name, Out, In, ...)                                                                   \
    FUNCTION(name, Out, In, __VA_ARGS__)                                                           \
    KERNEL name(Out *__restrict out, const In *__restrict in, int count) {                         \
        if (u32 i = INDEX; i < count) out[i] = name##_of(in[i], in[count + i], in[2 * count + i]); \
    }                                                                                              \
    KERNEL name##_uniform(Out *__restrict out, const In *__restrict in, int count) {               \
        out[BLOCK] = name##_of(in[BLOCK], in[count + BLOCK], in[2 * count + BLOCK]);               \
    }
#else
#define CASE(name, Out, In, ...)                                                                  \
    FUNCTION(name, Out, In, __VA_ARGS__)                                                          \
    extern "C" void name(Out *out, const In *in, int count) {                                     \
        for (int i = 0; i < count; i++) out[i] = name##_of(in[i], in[count + i], in[2 * count + i]); \
    }
#endif

typedef vec<u8, 4> u8x4;
typedef vec<i8, 4> i8x4;
typedef vec<u16, 2> u16x2;
typedef vec<i16, 2> i16x2;
typedef vec<f16, 2> f16x2;
typedef vec<f32, 2> f32x2;
typedef vec<u32, 4> u32x4;

#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define FMA __builtin_elementwise_fma
#define ABS __builtin_elementwise_abs
#define ADD_SAT __builtin_elementwise_add_sat
#define SUB_SAT __builtin_elementwise_sub_sat
#define AS(T, x) __builtin_bit_cast(T, x)

// C leaves open which zero a minimum gives, and what it does with a signalling NaN.
template <class T> INLINE T ordinary(T x) { return x == 0 || x != x ? T(3) : x; }
template <class T> INLINE T within(T x, T low, T high) { return x > low && x < high ? x : T(1); }
template <class T> INLINE T divisor(T x) { return x == 0 || x == T(-1) ? T(7) : x; }
template <class T> INLINE u32 orderings(T a, T b) {
    return (a < b) | (a <= b) << 1 | (a == b) << 2 | !(a < b) << 3 | (a > b) << 4 | (a >= b) << 5 | (a < b || a > b) << 6 |
           (a != a || b != b) << 7;
}
template <class T> INLINE u32 classes(T a) {
    return __builtin_isfpclass(a, 0x24) | __builtin_isfpclass(a, 0x91) << 1 | __builtin_isfpclass(a, 0x14a) << 2;
}
INLINE i32 sext24(i32 x) { return x << 8 >> 8; }
INLINE u32 collatz(u32 n) {
    u32 steps = 0;
    for (n = n % 200 + 1; n != 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
    return steps;
}
INLINE u32 pick(u32 a, u32 b, u32 c) {
    switch (a % 6) {
    case 0: return b + c;
    case 1: return b / (c | 1);
    case 2: b ^= 77; [[fallthrough]];
    case 4: return b * c;
    default: return collatz(b);
    }
}
INLINE u32 on_stack(u32 a, u32 b, u32 c) {
    volatile u16 table[40];
    for (u32 i = 0; i < 40; i++) table[i] = a + i * b;
    table[b % 40] = c;
    return table[c % 40] + (i8)table[a % 40];
}
INLINE u32 in_registers(u32 a, u32 b, u32 c) {
    vec<u32, 16> table;
    for (u32 i = 0; i < 16; i++) table[i] = a * (i + b);
    table[b % 16] = c;
    return table[c % 16] ^ table[5];
}
// Too long for a chain of selects, so a uniform index chooses the register at run time.
INLINE u32 in_many_registers(u32 a, u32 b, u32 c) {
    vec<u32, 32> table;
    for (u32 i = 0; i < 32; i++) table[i] = a * (i + b);
    table[b % 32] = c;
    return table[c % 32] ^ table[5];
}
// Each of these on operands of its own, so that none shares a step with another and each can become one instruction.
template <class T> INLINE T three_way(T a, T b, T c, T d) {
    return T(T(MIN(MIN(a, b), c) - MAX(MAX(a, b), d)) + T(MAX(MIN(a, c), d) - MIN(MAX(b, c), d)));
}
template <class T> INLINE T median(T a, T b, T c) { return MAX(MIN(a, b), MIN(MAX(a, b), c)); }
template <class T> INLINE T three_floats(T a, T b, T c) { return three_way(ordinary(a), ordinary(b), ordinary(c), ordinary<T>(-a * 2)); }
NOINLINE u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) ^ 3 * fibonacci(n - 2); }
NOINLINE u32 twice(u32 x) { return 2 * x; }
static u32 (*volatile functions[])(u32) = {fibonacci, twice};
NOINLINE void through_pointer(u32 *to, u32 value) { to[value & 1] += value; }
INLINE u32 generic_stack(u32 a, u32 b) {
    u32 pair[2] = {a, b};
    through_pointer(pair, b);
    return pair[0] * 3 + pair[1];
}
static const u16 primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
template <class T> INLINE T exponent_and_fraction(T a) {
    int exponent;
    T fraction = sizeof(T) == 4 ? __builtin_frexpf(a, &exponent) : __builtin_frexp(a, &exponent);
    return fraction + exponent;
}

CASE(add_u32, u32, u32, (a + b + c) ^ (a - b) ^ (0x1234 - c) ^ (a * 5 + b) ^ (a + b) << 3)
CASE(logic_u32, u32, u32, ((a & b) | (~a & c)) + (a ^ b ^ c) + (a | b | c) + ~(a ^ b) + ((a & c) | b) + (a | ~c) + ~(b & c))
CASE(shift_u32, u32, u32, (a << (b & 31)) ^ (a >> (c & 31)) ^ ((i32)b >> (c & 31)) ^ (a << 4 | b) ^ __builtin_rotateleft32(a, c))
CASE(field_u32, u32, u32, (a >> 5 & 0x7ff) + ((i32)b << 9 >> 20) + (a >> (b & 31) & ((1u << (c & 31)) - 1)) + (i8)c + (i16)a)
CASE(count_u32, u32, u32, __builtin_popcount(a) + (__builtin_clzg(b, 32) << 8) + (__builtin_ctzg(c, 32) << 16) + (__builtin_clrsb(a) << 24))
CASE(reverse_u32, u32, u32, __builtin_bitreverse32(a) + __builtin_bswap32(b))
CASE(multiply_u32, u32, u32, a * b + ((u64)a * c >> 32) + ((i64)(i32)b * (i32)c >> 32))
CASE(multiply_24, u64, u32, (u64)(a & 0xffffff) * (b & 0xffffff) ^ (i64)sext24(b) * sext24(c) ^ u32(sext24(a) * sext24(c) + b))
CASE(divide_u32, u32, u32, a / divisor(b) + c % divisor(a) + a / 10)
CASE(divide_i32, i32, i32, a / divisor(b) + c % divisor(a) + a / 10)
CASE(order_u32, u32, u32, MIN(MIN(a, b), c) + 3 * MAX(MIN(a, c), b) + 5 * MIN(MAX(a, 9u), 99u) + orderings(a, b))
CASE(order_i32, i32, i32, MAX(MAX(a, b), c) + 3 * MIN(MAX(a, c), b) + 5 * MIN(MAX(a, -9), 99) + orderings(a, b) + ABS(c) + (c < -300))
CASE(saturate_u32, u32, u32, ADD_SAT(a, b) ^ SUB_SAT(a, c) ^ (MAX(a, b) - MIN(a, b) + c))
CASE(saturate_i32, i32, i32, ADD_SAT(a, b) ^ SUB_SAT(a, c))
CASE(add_u64, u64, u64, (a + b) ^ (a - c) ^ (b * 8 + c) ^ (c + 0x80000000u) ^ (a & -17) ^ (b - 0x12345678))
CASE(shift_u64, u64, u64, (a << (b & 63)) ^ (a >> (c & 63)) ^ ((i64)b >> (c & 63)) ^ ((i64)c << 30 >> 41))
CASE(count_u64, u64, u64, __builtin_popcountg(a) + (__builtin_clzg(b, 64) << 8) + (__builtin_ctzg(c, 64) << 16) + __builtin_bitreverse64(a))
CASE(multiply_u64, u64, u64, a * b + u64((unsigned __int128)a * c >> 64) + u64((__int128)(i64)b * (i64)c >> 64))
CASE(divide_u64, u64, u64, a / divisor(b) + c % divisor(a))
CASE(divide_i64, i64, i64, a / divisor(b) + c % divisor(a))
CASE(order_i64, i64, i64, MIN(a, b) + 3 * MAX((u64)a, (u64)c) + orderings(a, c) + (b < -100000) + (c == 0xffffffff))
CASE(mix_u16, u16, u16, (a * b + c) ^ u16(a << (b & 15)) ^ a >> (c & 15) ^ MIN(a, c) ^ ADD_SAT(a, b) ^ orderings(b, c) ^ a / divisor(c))
CASE(mix_i16, i16, i16, (a - b) ^ a >> (c & 15) ^ MAX(MAX(a, c), b) ^ SUB_SAT(a, b) ^ orderings(b, c) ^ (a < 0 ? b : c))
CASE(mix_u8, u8, u8, a * b + (c >> 3) + (i8)a / divisor((i8)c))
CASE(bytes, u8x4, u8x4, (a + b.wzxy) ^ (c * a.yyxw) ^ MAX(a, c))
CASE(signed_bytes, i32, i8x4, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w + c.z)
CASE(pairs_u16, u16x2, u16x2, (a * b + c.yx) ^ (a << (b & 15)) ^ (c >> 3) ^ MIN(a, c.xx) ^ SUB_SAT(a, b) ^ (b - 5) ^ (a + 1000))
CASE(pairs_i16, i16x2, i16x2, (a - b.yy) ^ (a >> (c & 15)) ^ MAX(a, c) ^ ADD_SAT(a, b) ^ ABS(c) ^ (b + i16x2{-1, 3}))
CASE(quads, u32x4, u32x4, a + b.wzyx * c)
CASE(add_f32, f32, f32, a + b)
CASE(multiply_f32, f32, f32, -a * ABS(b) - c)
CASE(constants_f32, f32, f32, FMA(FMA(a, 1.7f, b), c, 0.3f) * 0.5f + 4.0f)
CASE(fma_f32, f32, f32, FMA(a, b, c))
CASE(residual_f32, f32, f32, FMA(a, b, -(a * b)))
CASE(divide_f32, f32, f32, a / b)
CASE(sqrt_f32, f32, f32, __builtin_sqrtf(a))
CASE(round_f32, f32, f32, __builtin_floorf(a) + __builtin_ceilf(b) + __builtin_truncf(c) + __builtin_rintf(a) + __builtin_roundf(b))
CASE(order_f32, f32, f32, MAX(MIN(ordinary(a), ordinary(b)), ordinary(c)) + MIN(MAX(ordinary(a), 0.0f), 1.0f) + MIN(MAX(ordinary(b), 2.0f), 9.0f))
CASE(minimum_f32, f32, f32, __builtin_elementwise_minimum(__builtin_elementwise_maximum(a, b), c))
CASE(compare_f32, u32, f32, orderings(a, b) | classes(c) << 8)
CASE(ldexp_f32, f32, f32, __builtin_ldexpf(a, AS(i32, b) % 300))
CASE(frexp_f32, f32, f32, exponent_and_fraction(a))
CASE(from_f32, u64, f32, (i32)within(a, -2e9f, 2e9f) + (u32)within(b, 0.f, 4e9f) + (i64)within(c, -9e18f, 9e18f))
CASE(to_f32, f32, u64, (f32)(i32)a + (f32)(u32)b + (f32)(i64)c + (f32)(u8)(a >> 8))
CASE(pairs_f32, f32x2, f32x2, FMA(a, -b.yx, c) * a.xx + 2.0f)
CASE(add_f64, f64, f64, a * 2.5 - ABS(b) * c + 0.1)
CASE(fma_f64, f64, f64, FMA(a, b, c))
CASE(residual_f64, f64, f64, FMA(a, b, -(a * b)))
CASE(divide_f64, f64, f64, a / b)
CASE(sqrt_f64, f64, f64, __builtin_sqrt(a))
CASE(round_f64, f64, f64, __builtin_floor(a) + __builtin_ceil(b) + __builtin_trunc(c) + __builtin_rint(a))
CASE(order_f64, f64, f64, MAX(MIN(ordinary(a), ordinary(b)), ordinary(c)))
CASE(compare_f64, u32, f64, orderings(a, b) | classes(c) << 8)
CASE(ldexp_f64, f64, f64, __builtin_ldexp(a, i32(AS(i64, b) % 2200)))
CASE(frexp_f64, f64, f64, exponent_and_fraction(a))
CASE(from_f64, u64, f64, (i32)within(a, -2e9, 2e9) + (u32)within(b, 0., 4e9) + (i64)within(c, -9e18, 9e18))
CASE(to_f64, f64, u64, (f64)(i32)a + (f64)(u32)b + (f64)c)
CASE(narrow_f64, f32, f64, (f32)a)
CASE(widen_f32, f64, f32, (f64)a)
CASE(add_f16, f16, f16, f16(f16(a * b) - c) + f16(0.5))
CASE(round_f16, f16, f16, f16(__builtin_elementwise_floor(a) + __builtin_elementwise_trunc(b)))
CASE(compare_f16, u32, f16, orderings(a, b) | classes(c) << 8)
CASE(order_f16, f16, f16, MAX(MIN(ordinary(a), ordinary(b)), ordinary(c)))
CASE(narrow_f32, f16x2, f32, f16x2{(f16)a, (f16)b})
CASE(from_f16, i16, f16, (i16)within<f16>(a, -30000, 30000))
CASE(to_f16, f16, i16, (f16)(i8)a)
CASE(pairs_f16, f16x2, f16x2, f16x2(f16x2(a * b.yx) + -c) * f16(2))
CASE(halves_f16, f16x2, f16x2, f16x2{f16(a.y - b.x), a.x < c.y ? b.y : c.x})
CASE(mixed_f16, f32, f16x2, FMA((f32)a.y, -(f32)b.x, (f32)c.x + 1.25f))
CASE(three_u32, u32, u32, three_way(a, b, c, a ^ b))
CASE(three_i32, i32, i32, three_way(a, b, c, a ^ b))
CASE(three_u16, u16, u16, three_way<u16>(a, b, c, a ^ b) ^ median<u16>(a + c, b + c, c))
CASE(three_i16, i16, i16, three_way<i16>(a, b, c, a ^ b) ^ median<i16>(a + c, b + c, c) ^ ADD_SAT(a, c))
CASE(three_f32, f32, f32, three_floats(a, b, c))
CASE(three_f16, f16, f16, three_floats(a, b, c))
CASE(inverted_u32, u32, u32, ~(a | b) * 3 + ~(a ^ c) * ~(b & c) + ((a ^ b) + c) * (b + c << 5) * (a * 4 + b) * (c * 16 + a))
CASE(inverted_u64, u64, u64, ~(a | b) * 3 + ~(a ^ c) * ~(b & c) + (a | ~c) * (a & ~b) * ~c)
CASE(masks_u32, u32, u32, ((1u << (a & 31)) - 1 << (b & 31)) * (a * b >> 7 & 0x3ff) * ((i32)(b * c) << 9 >> 20) + (i8)(a * c) * __builtin_clzg(a * b, -1))
CASE(wide_products, i64, i32, (i64)a * b + ((i64)c << 20) ^ (i32)(i16)a * (i16)b + c ^ u32((u16)b) * (u16)c + a)
CASE(unsigned_bytes, f32, u8x4, (f32)a.x + (f32)a.y * 0.5f - (f32)a.z * 3 + (f32)a.w * 7)
CASE(more_pairs, u16x2, u16x2, MAX(u16x2(a * b), c) ^ AS(u16x2, MIN(AS(i16x2, a), AS(i16x2, c))) ^ u16x2{a.y, b.x} * u16x2{b.y, c.y})
CASE(order_pairs_f16, f16x2, f16x2, __builtin_elementwise_maximum(__builtin_elementwise_minimum(a, b), c))
CASE(minimum_f64, f64, f64, __builtin_elementwise_maximum(__builtin_elementwise_minimum(a, b), c))
CASE(divide_f16, f16, f16, a / b)
CASE(sqrt_f16, f16, f16, f16(__builtin_elementwise_sqrt(a) + __builtin_elementwise_ceil(b)) - __builtin_elementwise_rint(c))
CASE(unsigned_f16, f16, f16, (f16)u16((u16)within<f16>(a, 0, 60000) / 3))
CASE(narrowed_fma, f16, f16x2, (f16)FMA((f32)a.x, (f32)b.y, (f32)c.x * 3))
CASE(loop, u32, u32, collatz(a))
CASE(branches, u32, u32, pick(a, b, c))
CASE(stack_array, u32, u32, on_stack(a, b, c))
CASE(register_array, u32, u32, in_registers(a, b, c))
CASE(long_register_array, u32, u32, in_many_registers(a, b, c))
CASE(recursion, u32, u32, fibonacci(a % 7))
CASE(indirect_call, u32, u32, functions[a & 1](b % 5))
CASE(generic_pointer, u32, u32, generic_stack(a, b))
CASE(constant_table, u32, u32, primes[a % 8])
