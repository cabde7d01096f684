// Shuffles, votes, matches and reductions across the 32 threads of a warp.
#pragma once

__PTXC_INLINE void __syncwarp(unsigned mask = 0xffffffffu) { asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory"); }

__PTXC_INLINE unsigned __activemask() {
    unsigned mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

__PTXC_INLINE unsigned __ptxc_lane() {
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

__PTXC_INLINE unsigned __ballot_sync(unsigned mask, int predicate) {
    unsigned result;
    asm volatile("{ .reg .pred vote; setp.ne.s32 vote, %1, 0; vote.sync.ballot.b32 %0, vote, %2; }"
                 : "=r"(result) : "r"(predicate), "r"(mask));
    return result;
}

#define __PTXC_VOTE(name, mode) \
    __PTXC_INLINE int name(unsigned mask, int predicate) { \
        int result; \
        asm volatile("{ .reg .pred vote, outcome; setp.ne.s32 vote, %1, 0; vote.sync." mode ".pred outcome, vote, %2;" \
                     " selp.s32 %0, 1, 0, outcome; }" : "=r"(result) : "r"(predicate), "r"(mask)); \
        return result; \
    }

__PTXC_VOTE(__all_sync, "all")
__PTXC_VOTE(__any_sync, "any")
__PTXC_VOTE(__uni_sync, "uni")

// The forms from before CUDA 9 act on whichever threads are active.
__PTXC_INLINE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__PTXC_INLINE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
__PTXC_INLINE int __any(int predicate) { return __any_sync(__activemask(), predicate); }

#define __PTXC_SHUFFLE(name, mode, Lane, last_lane) \
    __PTXC_INLINE unsigned __ptxc##name(unsigned mask, unsigned value, Lane lane, int width) { \
        unsigned result; \
        asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;" \
                     : "=r"(result) : "r"(value), "r"(lane), "r"((32 - width) << 8 | last_lane), "r"(mask)); \
        return result; \
    } \
    __PTXC_INLINE unsigned long long __ptxc##name##_wide(unsigned mask, unsigned long long value, Lane lane, int width) { \
        unsigned low = __ptxc##name(mask, (unsigned)value, lane, width); \
        unsigned high = __ptxc##name(mask, (unsigned)(value >> 32), lane, width); \
        return (unsigned long long)high << 32 | low; \
    } \
    __PTXC_SHUFFLE_AS(name, Lane, int, (int)__ptxc##name(mask, (unsigned)value, lane, width)) \
    __PTXC_SHUFFLE_AS(name, Lane, unsigned, __ptxc##name(mask, value, lane, width)) \
    __PTXC_SHUFFLE_AS(name, Lane, float, __uint_as_float(__ptxc##name(mask, __float_as_uint(value), lane, width))) \
    __PTXC_SHUFFLE_AS(name, Lane, long, (long)__ptxc##name##_wide(mask, value, lane, width)) \
    __PTXC_SHUFFLE_AS(name, Lane, unsigned long, __ptxc##name##_wide(mask, value, lane, width)) \
    __PTXC_SHUFFLE_AS(name, Lane, long long, (long long)__ptxc##name##_wide(mask, value, lane, width)) \
    __PTXC_SHUFFLE_AS(name, Lane, unsigned long long, __ptxc##name##_wide(mask, value, lane, width)) \
    __PTXC_SHUFFLE_AS(name, Lane, double, \
                      __longlong_as_double(__ptxc##name##_wide(mask, __double_as_longlong(value), lane, width)))

__PTXC_SHUFFLE(__shfl, "idx", int, 31)
__PTXC_SHUFFLE(__shfl_up, "up", unsigned, 0)
__PTXC_SHUFFLE(__shfl_down, "down", unsigned, 31)
__PTXC_SHUFFLE(__shfl_xor, "bfly", int, 31)

#define __PTXC_MATCH(Value, type, in, bits) \
    __PTXC_INLINE unsigned __match_any_sync(unsigned mask, Value value) { \
        unsigned peers; \
        asm volatile("match.any.sync." type " %0, %1, %2;" : "=r"(peers) : in(bits), "r"(mask)); \
        return peers; \
    } \
    __PTXC_INLINE unsigned __match_all_sync(unsigned mask, Value value, int *all_equal) { \
        unsigned peers; \
        asm volatile("match.all.sync." type " %0, %1, %2;" : "=r"(peers) : in(bits), "r"(mask)); \
        *all_equal = peers != 0; \
        return peers; \
    }

__PTXC_MATCH(int, "b32", "r", value)
__PTXC_MATCH(unsigned, "b32", "r", value)
__PTXC_MATCH(float, "b32", "r", __float_as_uint(value))
__PTXC_MATCH(long, "b64", "l", value)
__PTXC_MATCH(unsigned long, "b64", "l", value)
__PTXC_MATCH(long long, "b64", "l", value)
__PTXC_MATCH(unsigned long long, "b64", "l", value)
__PTXC_MATCH(double, "b64", "l", __double_as_longlong(value))

#define __PTXC_REDUCE(operation, type, Value) \
    __PTXC_INLINE Value __reduce_##operation##_sync(unsigned mask, Value value) { \
        Value result; \
        asm volatile("redux.sync." #operation "." type " %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); \
        return result; \
    }

__PTXC_REDUCE(add, "s32", int)
__PTXC_REDUCE(add, "u32", unsigned)
__PTXC_REDUCE(min, "s32", int)
__PTXC_REDUCE(min, "u32", unsigned)
__PTXC_REDUCE(max, "s32", int)
__PTXC_REDUCE(max, "u32", unsigned)
__PTXC_REDUCE(and, "b32", unsigned)
__PTXC_REDUCE(or, "b32", unsigned)
__PTXC_REDUCE(xor, "b32", unsigned)
