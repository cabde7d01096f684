// Reinterpreting casts, and conversions with a named rounding.
#pragma once

#ifdef __PTXC_BUILTIN__
#define __PTXC_REINTERPRET(name, bits, To, out, From, in) __PTXC_ASM1(name, "mov." bits, To, out, From, in)
#else
#define __PTXC_REINTERPRET(name, bits, To, out, From, in) \
    __PTXC_INLINE To name(From x) { return __builtin_bit_cast(To, x); }
#endif

__PTXC_REINTERPRET(__float_as_int, "b32", int, "=r", float, "f")
__PTXC_REINTERPRET(__float_as_uint, "b32", unsigned, "=r", float, "f")
__PTXC_REINTERPRET(__int_as_float, "b32", float, "=f", int, "r")
__PTXC_REINTERPRET(__uint_as_float, "b32", float, "=f", unsigned, "r")
__PTXC_REINTERPRET(__double_as_longlong, "b64", long long, "=l", double, "d")
__PTXC_REINTERPRET(__longlong_as_double, "b64", double, "=d", long long, "l")

__PTXC_INLINE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__PTXC_INLINE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__PTXC_INLINE double __hiloint2double(int high, int low) {
    return __longlong_as_double((long long)((unsigned long long)(unsigned)high << 32 | (unsigned)low));
}

// CUDA's four suffixes, from PTX's four roundings. `integral` is "i" where the result is an integer.
#define __PTXC_CONVERSIONS(name, integral, types, To, out, From, in) \
    __PTXC_ASM1(name##_rn, "cvt.rn" integral types, To, out, From, in) \
    __PTXC_ASM1(name##_rz, "cvt.rz" integral types, To, out, From, in) \
    __PTXC_ASM1(name##_ru, "cvt.rp" integral types, To, out, From, in) \
    __PTXC_ASM1(name##_rd, "cvt.rm" integral types, To, out, From, in)

__PTXC_CONVERSIONS(__float2int, "i", __PTXC_FTZ ".s32.f32", int, "=r", float, "f")
__PTXC_CONVERSIONS(__float2uint, "i", __PTXC_FTZ ".u32.f32", unsigned, "=r", float, "f")
__PTXC_CONVERSIONS(__float2ll, "i", __PTXC_FTZ ".s64.f32", long long, "=l", float, "f")
__PTXC_CONVERSIONS(__float2ull, "i", __PTXC_FTZ ".u64.f32", unsigned long long, "=l", float, "f")
__PTXC_CONVERSIONS(__double2int, "i", ".s32.f64", int, "=r", double, "d")
__PTXC_CONVERSIONS(__double2uint, "i", ".u32.f64", unsigned, "=r", double, "d")
__PTXC_CONVERSIONS(__double2ll, "i", ".s64.f64", long long, "=l", double, "d")
__PTXC_CONVERSIONS(__double2ull, "i", ".u64.f64", unsigned long long, "=l", double, "d")
__PTXC_CONVERSIONS(__double2float, "", __PTXC_FTZ ".f32.f64", float, "=f", double, "d")
__PTXC_CONVERSIONS(__int2float, "", ".f32.s32", float, "=f", int, "r")
__PTXC_CONVERSIONS(__uint2float, "", ".f32.u32", float, "=f", unsigned, "r")
__PTXC_CONVERSIONS(__ll2float, "", ".f32.s64", float, "=f", long long, "l")
__PTXC_CONVERSIONS(__ull2float, "", ".f32.u64", float, "=f", unsigned long long, "l")
__PTXC_CONVERSIONS(__ll2double, "", ".f64.s64", double, "=d", long long, "l")
__PTXC_CONVERSIONS(__ull2double, "", ".f64.u64", double, "=d", unsigned long long, "l")

__PTXC_INLINE double __int2double_rn(int x) { return (double)x; }
__PTXC_INLINE double __uint2double_rn(unsigned x) { return (double)x; }
