// Part of half.h: conversions to and from the other types, and moves within a pair.

#define __PTXC_NARROW(name, rounding, type, From, in) \
    __PTXC_HD __PTXC_SMALL name(From x) { \
        unsigned short bits; \
        __PTXC_BY_SIDE(asm("cvt." #rounding __PTXC_TYPE type " %0, %1;" : "=h"(bits) : in(x)), \
                       bits = __PTXC_HOST_ROUND(x, rounding)); \
        return __PTXC_FROM_BITS(bits); \
    }
#define __PTXC_INTEGER_ROUNDING(suffix, rounding, name, type, Integer, out, in) \
    __PTXC_NARROW(__PTXC_NAMED(__##name##2, suffix), rounding, type, Integer, in) \
    __PTXC_HD Integer __PTXC_NAMED(__, 2##name##suffix)(__PTXC_SMALL x) { \
        Integer result; \
        __PTXC_BY_SIDE(asm("cvt." #rounding "i" type __PTXC_TYPE " %0, %1;" : out(result) : "h"(x.__x)), \
                       result = __ptxc_saturated<Integer>(__ptxc_host_integral(__PTXC_TO_FLOAT(x), __ptxc_##rounding))); \
        return result; \
    }
#define __PTXC_INTEGER_CONVERSIONS(name, type, Integer, out, in) \
    __PTXC_INTEGER_ROUNDING(_rn, rn, name, type, Integer, out, in) \
    __PTXC_INTEGER_ROUNDING(_rz, rz, name, type, Integer, out, in) \
    __PTXC_INTEGER_ROUNDING(_ru, rp, name, type, Integer, out, in) \
    __PTXC_INTEGER_ROUNDING(_rd, rm, name, type, Integer, out, in)

__PTXC_HD float __PTXC_TO_FLOAT(__PTXC_SMALL x) {
    float result;
    __PTXC_BY_SIDE(asm("cvt.f32" __PTXC_TYPE " %0, %1;" : "=f"(result) : "h"(x.__x)),
                   result = __ptxc_decode16(x.__x, __PTXC_FRACTION_BITS));
    return result;
}
__PTXC_NARROW(__PTXC_NAMED(__float2, ), rn, ".f32", float, "f")
__PTXC_NARROW(__PTXC_NAMED(__float2, _rn), rn, ".f32", float, "f")
__PTXC_NARROW(__PTXC_NAMED(__float2, _rz), rz, ".f32", float, "f")
__PTXC_NARROW(__PTXC_NAMED(__float2, _ru), rp, ".f32", float, "f")
__PTXC_NARROW(__PTXC_NAMED(__float2, _rd), rm, ".f32", float, "f")
__PTXC_NARROW(__PTXC_NAMED(__double2, ), rn, ".f64", double, "d")
__PTXC_INTEGER_CONVERSIONS(short, ".s16", short, "=h", "h")
__PTXC_INTEGER_CONVERSIONS(ushort, ".u16", unsigned short, "=h", "h")
__PTXC_INTEGER_CONVERSIONS(int, ".s32", int, "=r", "r")
__PTXC_INTEGER_CONVERSIONS(uint, ".u32", unsigned, "=r", "r")
__PTXC_INTEGER_CONVERSIONS(ll, ".s64", long long, "=l", "l")
__PTXC_INTEGER_CONVERSIONS(ull, ".u64", unsigned long long, "=l", "l")

__PTXC_HD signed char __PTXC_NAMED(__, 2char_rz)(__PTXC_SMALL x) {
    int whole = __PTXC_NAMED(__, 2int_rz)(x);
    return (signed char)(whole < -128 ? -128 : whole > 127 ? 127 : whole);
}
__PTXC_HD unsigned char __PTXC_NAMED(__, 2uchar_rz)(__PTXC_SMALL x) {
    unsigned whole = __PTXC_NAMED(__, 2uint_rz)(x);
    return (unsigned char)(whole > 255 ? 255 : whole);
}

__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(make_, 2)(__PTXC_SMALL low, __PTXC_SMALL high) { return __PTXC_PAIR(low, high); }
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__floats2, 2_rn)(float low, float high) {
    return __PTXC_PAIR(__PTXC_FROM_FLOAT(low), __PTXC_FROM_FLOAT(high));
}
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__float2, 2_rn)(float x) { return __PTXC_NAMED(__floats2, 2_rn)(x, x); }
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__float22, 2_rn)(float2 x) { return __PTXC_NAMED(__floats2, 2_rn)(x.x, x.y); }
__PTXC_HD float2 __PTXC_NAMED(__, 22float2)(__PTXC_SMALL2 x) {
    return make_float2(__PTXC_TO_FLOAT(x.x), __PTXC_TO_FLOAT(x.y));
}
__PTXC_HD float __low2float(__PTXC_SMALL2 x) { return __PTXC_TO_FLOAT(x.x); }
__PTXC_HD float __high2float(__PTXC_SMALL2 x) { return __PTXC_TO_FLOAT(x.y); }
__PTXC_HD __PTXC_SMALL __PTXC_NAMED(__low2, )(__PTXC_SMALL2 x) { return x.x; }
__PTXC_HD __PTXC_SMALL __PTXC_NAMED(__high2, )(__PTXC_SMALL2 x) { return x.y; }
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__low2, 2)(__PTXC_SMALL2 x) { return __PTXC_PAIR(x.x, x.x); }
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__high2, 2)(__PTXC_SMALL2 x) { return __PTXC_PAIR(x.y, x.y); }
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__lows2, 2)(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { return __PTXC_PAIR(x.x, y.x); }
__PTXC_HD __PTXC_SMALL2 __PTXC_NAMED(__highs2, 2)(__PTXC_SMALL2 x, __PTXC_SMALL2 y) { return __PTXC_PAIR(x.y, y.y); }
__PTXC_HD __PTXC_SMALL2 __lowhigh2highlow(__PTXC_SMALL2 x) { return __PTXC_PAIR(x.y, x.x); }

#if __PTXC_IMPLICIT

// An integer is rounded to nearest on the way in, and truncated and saturated on the way out.
#define __PTXC_IMPLICIT_CONVERSION(Number, narrow, widen) \
    __PTXC_HD void __ptxc_convert(__PTXC_SMALL &to, Number from) { to = narrow(from); } \
    __PTXC_HD void __ptxc_convert(Number &to, __PTXC_SMALL from) { to = (Number)widen(from); }
#define __PTXC_IMPLICIT_INTEGER(Number, from, to) \
    __PTXC_IMPLICIT_CONVERSION(Number, __PTXC_NAMED(__##from##2, _rn), __PTXC_NAMED(__, 2##to##_rz))

__PTXC_IMPLICIT_CONVERSION(float, __PTXC_FROM_FLOAT, __PTXC_TO_FLOAT)
__PTXC_IMPLICIT_CONVERSION(double, __PTXC_NAMED(__double2, ), __PTXC_TO_FLOAT)
__PTXC_IMPLICIT_INTEGER(char, int, char)
__PTXC_IMPLICIT_INTEGER(signed char, int, char)
__PTXC_IMPLICIT_INTEGER(unsigned char, int, uchar)
__PTXC_IMPLICIT_INTEGER(short, int, short)
__PTXC_IMPLICIT_INTEGER(unsigned short, int, ushort)
__PTXC_IMPLICIT_INTEGER(int, int, int)
__PTXC_IMPLICIT_INTEGER(unsigned, uint, uint)
__PTXC_IMPLICIT_INTEGER(long, ll, ll)
__PTXC_IMPLICIT_INTEGER(unsigned long, ull, ull)
__PTXC_IMPLICIT_INTEGER(long long, ll, ll)
__PTXC_IMPLICIT_INTEGER(unsigned long long, ull, ull)

#ifdef __PTXC_BUILTIN__
__PTXC_HD void __ptxc_convert(__PTXC_SMALL &to, bool from) { to.__x = from ? __PTXC_ONE : 0; }
__PTXC_HD void __ptxc_convert(bool &to, __PTXC_SMALL from) { to = (from.__x & 0x7fff) != 0; }
#endif

#endif
