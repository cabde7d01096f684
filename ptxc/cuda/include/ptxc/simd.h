// Intrinsics on the two halves or four bytes of a word, and the DPX family. Plain C: AMD has no such instructions.
#pragma once

__PTXC_HD int __ptxc_lane_u(unsigned word, int shift, int bits) { return (int)(word << (32 - shift - bits) >> (32 - bits)); }
__PTXC_HD int __ptxc_lane_s(unsigned word, int shift, int bits) { return (int)(word << (32 - shift - bits)) >> (32 - bits); }
__PTXC_HD int __ptxc_clamp_u(int x, int bits) { return min(max(x, 0), (1 << bits) - 1); }
__PTXC_HD int __ptxc_clamp_s(int x, int bits) { return min(max(x, -(1 << (bits - 1))), (1 << (bits - 1)) - 1); }

// `expression` computes one lane of `bits` bits from the lanes `a` and `b`.
#define __PTXC_LANES(name, width, sign, expression) \
    __PTXC_HD unsigned name(unsigned x, unsigned y) { \
        const int bits = width; \
        unsigned result = 0; \
        for (int shift = 0; shift < 32; shift += bits) { \
            int a = __ptxc_lane_##sign(x, shift, bits), b = __ptxc_lane_##sign(y, shift, bits); \
            result |= ((unsigned)(expression) & ((1u << bits) - 1)) << shift; \
        } \
        return result; \
    }
#define __PTXC_SIMD(name, sign, expression) \
    __PTXC_LANES(name##2, 16, sign, expression) \
    __PTXC_LANES(name##4, 8, sign, expression)
#define __PTXC_SIMD_COMPARE(name, sign, operation) \
    __PTXC_SIMD(__vcmp##name, sign, a operation b ? -1 : 0) \
    __PTXC_SIMD(__vset##name, sign, a operation b ? 1 : 0)
#define __PTXC_SIMD_SIGN(sign) \
    __PTXC_SIMD(__vadd##sign##s, sign, __ptxc_clamp_##sign(a + b, bits)) \
    __PTXC_SIMD(__vsub##sign##s, sign, __ptxc_clamp_##sign(a - b, bits)) \
    __PTXC_SIMD(__vabsdiff##sign, sign, max(a - b, b - a)) \
    __PTXC_SIMD(__vavg##sign, sign, (a + b + (a + b >= 0 ? 1 : 0)) >> 1) \
    __PTXC_SIMD(__vmin##sign, sign, min(a, b)) \
    __PTXC_SIMD(__vmax##sign, sign, max(a, b)) \
    __PTXC_SIMD_COMPARE(lt##sign, sign, <) \
    __PTXC_SIMD_COMPARE(le##sign, sign, <=) \
    __PTXC_SIMD_COMPARE(gt##sign, sign, >) \
    __PTXC_SIMD_COMPARE(ge##sign, sign, >=)

__PTXC_SIMD(__vadd, u, a + b)
__PTXC_SIMD(__vsub, u, a - b)
__PTXC_SIMD(__vhaddu, u, (a + b) >> 1)
__PTXC_SIMD(__ptxc_distance_saturated, s, __ptxc_clamp_s(max(a - b, b - a), bits))
__PTXC_SIMD_COMPARE(eq, u, ==)
__PTXC_SIMD_COMPARE(ne, u, !=)
__PTXC_SIMD_SIGN(s)
__PTXC_SIMD_SIGN(u)

__PTXC_HD unsigned __ptxc_lane_sum2(unsigned x) { return (x & 0xffffu) + (x >> 16); }
__PTXC_HD unsigned __ptxc_lane_sum4(unsigned x) { return __ptxc_lane_sum2((x & 0xff00ffu) + (x >> 8 & 0xff00ffu)); }

#define __PTXC_SIMD_DERIVED(lanes) \
    __PTXC_HD unsigned __vneg##lanes(unsigned x) { return __vsub##lanes(0u, x); } \
    __PTXC_HD unsigned __vnegss##lanes(unsigned x) { return __vsubss##lanes(0u, x); } \
    __PTXC_HD unsigned __vabs##lanes(unsigned x) { return __vabsdiffs##lanes(x, 0u); } \
    __PTXC_HD unsigned __vabsss##lanes(unsigned x) { return __ptxc_distance_saturated##lanes(x, 0u); } \
    __PTXC_HD unsigned __vsads##lanes(unsigned x, unsigned y) { return __ptxc_lane_sum##lanes(__vabsdiffs##lanes(x, y)); } \
    __PTXC_HD unsigned __vsadu##lanes(unsigned x, unsigned y) { return __ptxc_lane_sum##lanes(__vabsdiffu##lanes(x, y)); }

__PTXC_SIMD_DERIVED(2)
__PTXC_SIMD_DERIVED(4)

__PTXC_HD unsigned __ptxc_wrapping_add(unsigned x, unsigned y) { return x + y; }

#define __PTXC_DPX(which, type, Word, pick, add) \
    __PTXC_HD Word __vi##which##3_##type(Word x, Word y, Word z) { return pick(pick(x, y), z); } \
    __PTXC_HD Word __viadd##which##_##type(Word x, Word y, Word z) { return pick((Word)add(x, y), z); }
#define __PTXC_DPX_RELU(which, type, Word, pick, larger) \
    __PTXC_HD Word __vi##which##_##type##_relu(Word x, Word y) { return larger(pick(x, y), (Word)0); } \
    __PTXC_HD Word __vi##which##3_##type##_relu(Word x, Word y, Word z) { \
        return larger(__vi##which##3_##type(x, y, z), (Word)0); \
    } \
    __PTXC_HD Word __viadd##which##_##type##_relu(Word x, Word y, Word z) { \
        return larger(__viadd##which##_##type(x, y, z), (Word)0); \
    }
#define __PTXC_DPX_CHOICE(which, sign, Word, comparison) \
    __PTXC_HD Word __vib##which##_##sign##32(Word x, Word y, bool *first) { \
        *first = x comparison y; \
        return which(x, y); \
    } \
    __PTXC_HD unsigned __vib##which##_##sign##16x2(unsigned x, unsigned y, bool *high, bool *low) { \
        *high = __ptxc_lane_##sign(x, 16, 16) comparison __ptxc_lane_##sign(y, 16, 16); \
        *low = __ptxc_lane_##sign(x, 0, 16) comparison __ptxc_lane_##sign(y, 0, 16); \
        return __v##which##sign##2(x, y); \
    }
#define __PTXC_DPX_FAMILY(which, comparison) \
    __PTXC_DPX(which, s32, int, which, __ptxc_wrapping_add) \
    __PTXC_DPX(which, u32, unsigned, which, __ptxc_wrapping_add) \
    __PTXC_DPX(which, s16x2, unsigned, __v##which##s2, __vadd2) \
    __PTXC_DPX(which, u16x2, unsigned, __v##which##u2, __vadd2) \
    __PTXC_DPX_RELU(which, s32, int, which, max) \
    __PTXC_DPX_RELU(which, s16x2, unsigned, __v##which##s2, __vmaxs2) \
    __PTXC_DPX_CHOICE(which, s, int, comparison) \
    __PTXC_DPX_CHOICE(which, u, unsigned, comparison)

__PTXC_DPX_FAMILY(min, <=)
__PTXC_DPX_FAMILY(max, >=)
