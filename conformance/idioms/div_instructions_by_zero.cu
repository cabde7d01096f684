// grid=1 block=16 shared=0 out=384
// Open in PTX. `div` and `rem` of every type, by 0 and by -1.
#define BOTH(type, T, c, at) { T a = dividend, b = divisor, q, r; \
    asm volatile("div." type " %0, %1, %2;" : "=" c(q) : c(a), c(b)); asm volatile("rem." type " %0, %1, %2;" : "=" c(r) : c((T)(a ^ spare)), c(b)); \
    o[at] = q; o[at + 1] = r; }
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x; unsigned long long *o = (unsigned long long *)out + 12 * t, spare = in[99] & in[98] & in[97] & in[96] & in[95] & in[94] & in[93] & 0x10;
    long long values[8] = {0, 5, -5, -32768, -2147483648LL, -9223372036854775807LL - 1, 0x123456789LL, 0xfffffff0LL};
    long long dividend = values[t / 2], divisor = -(long long)(t & 1);
    BOTH("u16", unsigned short, "h", 0) BOTH("s16", short, "h", 2) BOTH("u32", unsigned, "r", 4) BOTH("s32", int, "r", 6)
    BOTH("u64", unsigned long long, "l", 8) BOTH("s64", long long, "l", 10)
}
