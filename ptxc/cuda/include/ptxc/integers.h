// Integer intrinsics, and `min`, `max` and `abs` of integers.
#pragma once

#ifdef __PTXC_BUILTIN__
__PTXC_ASM1(__popc, "popc.b32", int, "=r", unsigned, "r")
__PTXC_ASM1(__popcll, "popc.b64", int, "=r", unsigned long long, "l")
__PTXC_ASM1(__clz, "clz.b32", int, "=r", int, "r")
__PTXC_ASM1(__clzll, "clz.b64", int, "=r", long long, "l")
__PTXC_ASM1(__brev, "brev.b32", unsigned, "=r", unsigned, "r")
__PTXC_ASM1(__brevll, "brev.b64", unsigned long long, "=l", unsigned long long, "l")
#else  // clang folds these, and then unrolls the loops that they bound
__PTXC_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
__PTXC_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__PTXC_INLINE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
__PTXC_INLINE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__PTXC_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__PTXC_INLINE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
#endif

__PTXC_INLINE int __ffs(int x) { return x ? __clz((int)__brev((unsigned)x)) + 1 : 0; }
__PTXC_INLINE int __ffsll(long long x) {
    return 64 - __clzll((long long)((unsigned long long)x & (0ull - (unsigned long long)x)));
}

__PTXC_HD unsigned short __nv_bswap16(unsigned short x) { return (unsigned short)(x << 8 | x >> 8); }
__PTXC_HD unsigned __nv_bswap32(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
__PTXC_HD unsigned long __nv_bswap64(unsigned long x) {
    return (unsigned long)__nv_bswap32((unsigned)x) << 32 | __nv_bswap32((unsigned)(x >> 32));
}

__PTXC_ASM2(__mul24, "mul24.lo.s32", int, "=r", int, "r")
__PTXC_ASM2(__umul24, "mul24.lo.u32", unsigned, "=r", unsigned, "r")
__PTXC_ASM2(__mulhi, "mul.hi.s32", int, "=r", int, "r")
__PTXC_ASM2(__umulhi, "mul.hi.u32", unsigned, "=r", unsigned, "r")
__PTXC_ASM2(__mul64hi, "mul.hi.s64", long long, "=l", long long, "l")
__PTXC_ASM2(__umul64hi, "mul.hi.u64", unsigned long long, "=l", unsigned long long, "l")
__PTXC_ASM3(__usad, "sad.u32", unsigned, "=r", unsigned, "r")
__PTXC_ASM3(__funnelshift_l, "shf.l.wrap.b32", unsigned, "=r", unsigned, "r")
__PTXC_ASM3(__funnelshift_lc, "shf.l.clamp.b32", unsigned, "=r", unsigned, "r")
__PTXC_ASM3(__funnelshift_r, "shf.r.wrap.b32", unsigned, "=r", unsigned, "r")
__PTXC_ASM3(__funnelshift_rc, "shf.r.clamp.b32", unsigned, "=r", unsigned, "r")
__PTXC_ASM3(__ptxc_permute, "prmt.b32", unsigned, "=r", unsigned, "r")

// The fourth bit of each selector would ask `prmt` for a sign, which this function does not offer.
__PTXC_INLINE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
    return __ptxc_permute(x, y, selectors & 0x7777u);
}

__PTXC_INLINE unsigned __sad(int x, int y, unsigned sum) {
    unsigned result;
    asm("sad.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(y), "r"(sum));
    return result;
}

__PTXC_INLINE unsigned __fns(unsigned mask, unsigned base, int offset) {
    unsigned result;
    asm("fns.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(mask), "r"(base), "r"(offset));
    return result;
}

// Averages that cannot overflow.
__PTXC_INLINE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__PTXC_INLINE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__PTXC_INLINE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__PTXC_INLINE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

__PTXC_INLINE unsigned __ptxc_pack(char4 v) {
    return (v.x & 0xffu) | (v.y & 0xffu) << 8 | (v.z & 0xffu) << 16 | (v.w & 0xffu) << 24;
}
__PTXC_INLINE unsigned __ptxc_pack(uchar4 v) { return v.x | v.y << 8 | v.z << 16 | (unsigned)v.w << 24; }
__PTXC_INLINE unsigned __ptxc_pack(short2 v) { return (v.x & 0xffffu) | (v.y & 0xffffu) << 16; }
__PTXC_INLINE unsigned __ptxc_pack(ushort2 v) { return v.x | (unsigned)v.y << 16; }

#define __PTXC_DOT_PRODUCT(name, operation, Signed, Unsigned) \
    __PTXC_ASM3(name, operation ".s32.s32", int, "=r", int, "r") \
    __PTXC_ASM3(name, operation ".u32.u32", unsigned, "=r", unsigned, "r") \
    __PTXC_INLINE int name(Signed x, char4 y, int sum) { return name((int)__ptxc_pack(x), (int)__ptxc_pack(y), sum); } \
    __PTXC_INLINE unsigned name(Unsigned x, uchar4 y, unsigned sum) { return name(__ptxc_pack(x), __ptxc_pack(y), sum); }

__PTXC_DOT_PRODUCT(__dp4a, "dp4a", char4, uchar4)
__PTXC_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", short2, ushort2)
__PTXC_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", short2, ushort2)

#define __PTXC_EXTREMES(minimum, maximum, Result, First, Second) \
    __PTXC_HD Result minimum(First x, Second y) { return (Result)y < (Result)x ? (Result)y : (Result)x; } \
    __PTXC_HD Result maximum(First x, Second y) { return (Result)x < (Result)y ? (Result)y : (Result)x; }

// Where the signs differ, the comparison is unsigned.
#define __PTXC_MIN_MAX(Signed) \
    __PTXC_EXTREMES(min, max, Signed, Signed, Signed) \
    __PTXC_EXTREMES(min, max, unsigned Signed, unsigned Signed, unsigned Signed) \
    __PTXC_EXTREMES(min, max, unsigned Signed, Signed, unsigned Signed) \
    __PTXC_EXTREMES(min, max, unsigned Signed, unsigned Signed, Signed)

__PTXC_MIN_MAX(int)
__PTXC_MIN_MAX(long)
__PTXC_MIN_MAX(long long)
__PTXC_EXTREMES(umin, umax, unsigned, unsigned, unsigned)
__PTXC_EXTREMES(llmin, llmax, long long, long long, long long)
__PTXC_EXTREMES(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

// The most negative number is its own absolute value, as in PTX.
#define __PTXC_ABS(name, Signed) \
    __PTXC_INLINE Signed name(Signed x) { return x < 0 ? (Signed)(0 - (unsigned Signed)x) : x; }

__PTXC_ABS(abs, int)
__PTXC_ABS(abs, long)
__PTXC_ABS(abs, long long)
__PTXC_ABS(labs, long)
__PTXC_ABS(llabs, long long)
