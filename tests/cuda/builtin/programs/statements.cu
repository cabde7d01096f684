#include <cuda_fp16.h>
#include "check.h"

__device__ int count(int &calls, int value) { calls++; return value; }

__device__ int classify(long long x) {
    int sum = 0;
    switch (x) {
    case -1: sum += 1; [[fallthrough]];
    default: sum += 10;
    case 1ll << 40: sum += 100; break;
    case 'a': case 'b': { return -1; }
    }
    return sum;
}

__device__ int copy_in_fours(int n) {
    int done = 0, rounds = (n + 3) / 4;
    switch (n % 4) {
    case 0: do { done++;
    case 3: done++;
    case 2: done++;
    case 1: done++;
            } while (--rounds > 0);
    }
    return done;
}

TEST {
    CHECK(classify(LATE(-1)) == 111 && classify(LATE(5)) == 110 && classify(LATE(1ll << 40)) == 100);
    CHECK(classify(LATE('b')) == -1 && copy_in_fours(LATE(7)) == 7);

    int sum = 0;
#pragma unroll 2
    for (int i = 0, j = 10; i < j; i++, j--) {
        if (i == 1) continue;
        switch (i) { case 2: continue; case 3: break; }
        if (i == LATE(4)) break;
        sum += i * j;
    }
    CHECK(sum == 21);
    int n = LATE(3);
    do { if (n == 2) continue; sum++; } while (--n);
    while (true) if (++n > 4) break; else if (n == 1) sum++; else ;
    CHECK(sum == 24 && n == 5);
again:
    if (--n) goto again;
    if (!zero) goto end;
    n = 9;
end:
    CHECK(n == 0);

    int calls = 0;
    CHECK(!(zero && count(calls, 1)) && (!zero || count(calls, 1)) && !(false && count(calls, 1)) && calls == 0);
    CHECK((zero ? count(calls, 1) : 2) == 2 && sizeof(count(calls, 1)) == 4 && (count(calls, 1), calls) == 1);
    CHECK(2 + 3 * 4 << 1 == 28 && (1 | 2 ^ 3 & 2) == 1 && 8 - 2 - 1 == 5 && (1 < 2 == 1) && (zero ? 1 : zero ? 2 : 3) == 3);

    int cells[3] = {}, at = 0, other = 0;
    cells[at] = at++;  // the right side comes first
    CHECK(cells[1] == 0 && at == 1);
    cells[at++] += 5;
    (zero ? at : other) = 7;
    ++(at = 4);
    CHECK(cells[1] == 5 && at == 5 && other == 7);

    // The same words are a product, a declaration, a cast or a comparison, by what their names mean.
    typedef int T;
    { T * sum = &at; CHECK(*sum == 5 && (T)*sum == 5 && (T(*sum) + 1) == 6 && (T)-1 == -1); }
    { int T = 3, half = 2, min = 1; CHECK((T)*half == 6 && (T)-1 == 2 && sizeof(half) == 4 && (min < half > 0)); }
    for (int half = 4; half > 1; half /= 2) at += half;
    half small = 1.0f;
    CHECK(at == 11 && sizeof small == 2);
    { int blockDim = 7, warpSize = 8; CHECK(blockDim + warpSize + ::warpSize == 47); }

    unsigned low = ~0u + zero, high = 1, lane;
    asm("add.cc.u32 %0, %0, %1;" : "+r"(low) : "n"(2));
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(high) :: "memory");
    asm("{ .reg .pred p; setp.eq.s32 p, %1, 0; mov.u32 %0, 9; @p mov.u32 %0, %%laneid; }" : "=r"(lane) : "r"(zero));
    CHECK(low == 1 && high == 2 && lane == 0);
}
