#include "check.h"

const int rows = 2 * 3;
static const float scale = 1.0f / 4;
constexpr int log2_of(unsigned n) { return n < 2 ? 0 : 1 + log2_of(n / 2); }
__host__ __device__ constexpr int sum_of_squares(int n) {
    int squares[8] = {}, sum = 0;
    for (int i = 0; i < n; i++) squares[i] = i * i;
    while (n--) switch (n) { case 0: break; default: sum += squares[n]; }
    return sum;
}
struct Range { int low, high; };
__host__ __device__ constexpr Range around(int x) { return {x - 1, x + 1}; }
__host__ __device__ constexpr int width(const Range &range) { return range.high - range.low; }
constexpr int primes[] = {2, 3, 5, 7};
static_assert(log2_of(256) == 8 && primes[2] == 5 && width(around(9)) == 2, "computed while compiling");
static_assert(1 ? 1 : 1 / 0);

struct Entry { const char *name; short weights[3]; unsigned flag : 2; };
__constant__ Entry entries[] = {{"one", {1, 2}, 3}, {"three"}};
__device__ double table[rows][2] = {{scale, -rows}, sum_of_squares(4)};
__device__ double *second_row = &table[1][0];
extern __device__ int counter;
__device__ int bump() { static int calls = 10; return calls++ + counter; }
__device__ int counter = 100;
__device__ char large[1 << 20] = {1};

TEST {
    const int bits = log2_of(64), late_one = LATE(1);
    constexpr Range range = around(bits);
    char buffer[range.high + sum_of_squares(3)];
    const short steps[] = {10, 20, 30}, varying[] = {(short)late_one, 2};
    CHECK(sizeof buffer == 12 && steps[LATE(2)] == 30 && varying[zero] == 1 && sum_of_squares(LATE(4)) == 14);
    CHECK(entries[zero].weights[1] == 2 && entries[zero].flag == 3 && entries[late_one].name[4] == 'e');
    CHECK(table[0][0] == 0.25 && table[0][1] == -6 && *second_row == 14 && table[5][1] == 0 && sizeof entries == 32);
    CHECK(bump() == 110 && bump() == 111 && large[zero] == 1 && large[1000 + zero] == 0);

    __shared__ int tile[rows][bits + 1], single;
    extern __shared__ float4 dynamic[];
    extern __shared__ float as_floats[];
    volatile int *row = tile[late_one];
    row[2] = 5, single = 6;
    dynamic[1] = make_float4(1, 2, 3, 4);
    __syncthreads();
    CHECK(tile[1][2] == 5 && atomicAdd(&single, 1) == 6 && single == 7 && as_floats[6] == 3 && __isShared(tile));
    CHECK(__func__[0] == 't' && blockDim.x == 1 && gridDim.z == 1);
}
