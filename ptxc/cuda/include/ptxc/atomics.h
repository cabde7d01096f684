// Atomic functions, each at device scope and with the suffixes `_block` and `_system`. All are relaxed.
//
// They are `asm` for clang too: its own atomics lose the scope, and put a system-wide fence before a compare-and-swap.
#pragma once

#define __PTXC_ATOMIC(name, instruction, Value, out, in) \
    __PTXC_INLINE Value name(Value *address, Value value) { \
        Value old; \
        asm volatile(instruction " %0, [%1], %2;" : out(old) : "l"(address), in(value) : "memory"); \
        return old; \
    }
#define __PTXC_ATOMIC_CAS(name, instruction, Value, out, in) \
    __PTXC_INLINE Value name(Value *address, Value expected, Value value) { \
        Value old; \
        asm volatile(instruction " %0, [%1], %2, %3;" : out(old) : "l"(address), in(expected), in(value) : "memory"); \
        return old; \
    }
#define __PTXC_ATOMIC_INTEGER(suffix, atom, Value, bits, sign, out, in) \
    __PTXC_ATOMIC(atomicMin##suffix, atom ".min." sign bits, Value, out, in) \
    __PTXC_ATOMIC(atomicMax##suffix, atom ".max." sign bits, Value, out, in) \
    __PTXC_ATOMIC(atomicAnd##suffix, atom ".and.b" bits, Value, out, in) \
    __PTXC_ATOMIC(atomicOr##suffix, atom ".or.b" bits, Value, out, in) \
    __PTXC_ATOMIC(atomicXor##suffix, atom ".xor.b" bits, Value, out, in)
#define __PTXC_ATOMIC_WORD(suffix, atom, Value, bits, sign, out, in) \
    __PTXC_ATOMIC_INTEGER(suffix, atom, Value, bits, sign, out, in) \
    __PTXC_ATOMIC(atomicAdd##suffix, atom ".add.u" bits, Value, out, in) \
    __PTXC_ATOMIC(atomicExch##suffix, atom ".exch.b" bits, Value, out, in) \
    __PTXC_ATOMIC_CAS(atomicCAS##suffix, atom ".cas.b" bits, Value, out, in)

#define __PTXC_ATOMICS(suffix, atom) \
    __PTXC_ATOMIC_WORD(suffix, atom, int, "32", "s", "=r", "r") \
    __PTXC_ATOMIC_WORD(suffix, atom, unsigned, "32", "u", "=r", "r") \
    __PTXC_ATOMIC_WORD(suffix, atom, unsigned long long, "64", "u", "=l", "l") \
    __PTXC_ATOMIC_INTEGER(suffix, atom, long long, "64", "s", "=l", "l") \
    __PTXC_ATOMIC(atomicAdd##suffix, atom ".add.f32", float, "=f", "f") \
    __PTXC_ATOMIC(atomicAdd##suffix, atom ".add.f64", double, "=d", "d") \
    __PTXC_ATOMIC(atomicInc##suffix, atom ".inc.u32", unsigned, "=r", "r") \
    __PTXC_ATOMIC(atomicDec##suffix, atom ".dec.u32", unsigned, "=r", "r") \
    __PTXC_ATOMIC_CAS(atomicCAS##suffix, atom ".cas.b16", unsigned short, "=h", "h") \
    __PTXC_INLINE float atomicExch##suffix(float *address, float value) { \
        return __uint_as_float(atomicExch##suffix((unsigned *)address, __float_as_uint(value))); \
    } \
    __PTXC_INLINE int atomicSub##suffix(int *address, int value) { \
        return atomicAdd##suffix(address, (int)(0u - (unsigned)value)); \
    } \
    __PTXC_INLINE unsigned atomicSub##suffix(unsigned *address, unsigned value) { \
        return atomicAdd##suffix(address, 0u - value); \
    } \
    __PTXC_INLINE float2 atomicAdd##suffix(float2 *address, float2 value) { \
        float2 old = {atomicAdd##suffix(&address->x, value.x), atomicAdd##suffix(&address->y, value.y)}; \
        return old; \
    } \
    __PTXC_INLINE float4 atomicAdd##suffix(float4 *address, float4 value) { \
        float4 old = {atomicAdd##suffix(&address->x, value.x), atomicAdd##suffix(&address->y, value.y), \
                      atomicAdd##suffix(&address->z, value.z), atomicAdd##suffix(&address->w, value.w)}; \
        return old; \
    }

__PTXC_ATOMICS(, "atom")
__PTXC_ATOMICS(_block, "atom.cta")
__PTXC_ATOMICS(_system, "atom.sys")
