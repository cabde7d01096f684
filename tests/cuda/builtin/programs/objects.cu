#include <stddef.h>
#include <string.h>
#include "check.h"

struct Big { int cells[20]; char tag; };
struct Mixed { bool flag; double real; const int *where; };
union Either { char bytes[6]; float number; int *pointer; };
struct Tagged { enum : char { integer, real } kind; union { int i; float f; struct { short low, high; } halves; }; };
struct Flags { int sign : 1; unsigned whole : 32; enum Level { low, high = 3 } level : 2; signed char small : 4; unsigned long long big : 33; };
struct Nested { int2 corners[2]; struct { char name[4]; } label; float tail[2]; };

__device__ __noinline__ Big changed(Big big, const Big &seen) { big.cells[0] += 1; big.tag = seen.cells[0]; return big; }
__device__ __noinline__ Big rotated(const Big &big) {
    Big result;
    for (int i = 0; i < 20; i++) result.cells[i] = big.cells[(i + 1) % 20];
    result.tag = big.tag;
    return result;
}
__device__ __noinline__ Mixed flipped(Mixed mixed) { mixed.flag = !mixed.flag, mixed.where++; return mixed; }
__device__ __noinline__ Either passed(Either either) { return either; }
__device__ int through(int &one, const int &other) { one = 5; return other; }
__device__ int depth(Big big, int n) { big.cells[n] = n; return n ? depth(big, n - 1) + big.cells[0] : big.cells[2]; }

__device__ Flags stored_flags = {-1, 0xffffffffu, Flags::high, -8, 1ull << 32};
__constant__ Either stored_either = {{1, 2, 3, 4, 5, 6}};
__device__ Nested stored_nested[2] = {1, 2, 3, 4, "abc", 0.5f, -1, {{{5}}}};
__device__ const int *const past_end = &stored_nested[1].corners[0].x + 1;
__device__ struct { char c; long long x; } unnamed_type = {'c', -2};
__device__ bool truths[] = {2, 0.1, !3};
__device__ unsigned char wrapped = 257;
__device__ float rounded = 16777217;

TEST {
    Big big = {{1, 2, 3}, 'x'}, other = changed(big, big);
    CHECK(big.cells[0] == 1 && other.cells[0] == 2 && other.tag == 1);
    big = rotated(big);
    big = big;
    CHECK(big.cells[19] == 1 && big.cells[0] == 2 && rotated(rotated(big)).cells[LATE(17)] == 1 && depth(big, LATE(2)) == 6);
    const Big &kept = rotated(big), &either = zero ? big : rotated(other);
    big.cells[1] = -1;
    CHECK(kept.cells[0] == 3 && either.cells[0] == 2 && (zero ? other : big).cells[1] == -1 && (other = big).tag == 'x');
    Mixed mixed = flipped({false, 2.5, big.cells});
    CHECK(mixed.flag && mixed.real == 2.5 && *mixed.where == -1);

    int x = 1;
    const int &copied = x + 0, &same = (const int &)x, &cast = (int)x, &chosen = zero ? 7 : x;
    const long &widened = x;
    CHECK(through(x, x) == 5 && copied == 1 && same == 5 && cast == 1 && widened == 1 && chosen == 1);
    x = 1;
    CHECK(through(x, +x) == 1 && (x = 2, through(x, x++)) == 2);
    int2 pair = {1, 2};
    const int2 &made = int2(pair), &listed = int2{pair};
    pair.x = 9;
    CHECK(made.x == 1 && listed.x == 1);

    Either pointer;
    pointer.pointer = &x;
    *passed(pointer).pointer = 11;
    Either named = {.number = 2.0f}, empty = {};
    CHECK(x == 11 && named.bytes[3] == 0x40 && empty.bytes[5] == 0 && sizeof(Either) == 8 && stored_either.bytes[LATE(5)] == 6);
    Tagged tagged = {Tagged::real, {LATE(0x20001)}};
    CHECK(tagged.halves.high == 2 && offsetof(Tagged, f) == 4 && offsetof(Nested, corners[1].y) == 12);
    union { float number; unsigned word; unsigned char bytes[4]; };
    number = LATE(-2.0f);
    CHECK(word == 0xc0000000 && bytes[LATE(3)] == 0xc0);

    Flags flags = stored_flags;
    CHECK(flags.sign == -1 && flags.whole + 1 == 0 && flags.level == Flags::high && flags.small == -8 && flags.big >> 32 == 1);
    CHECK(flags.small-- == -8 && flags.small == 7 && (flags.big += flags.big) == 0 && ++flags.sign == 0 && flags.whole > 0);
    CHECK((flags.small /= -2) == -3 && (flags.small <<= 2) == 4 && (flags.small *= 1.75) == 7 && flags.level == 3);
    const signed char &snapshot = flags.small;
    auto unpacked = flags.big;
    flags.small = 1, unpacked--;
    CHECK(snapshot == 7 && unpacked == ~0ull);

    CHECK(stored_nested[0].corners[1].y == 4 && stored_nested[0].label.name[2] == 'c' && stored_nested[0].tail[1] == -1);
    CHECK(past_end[-1] == 5 && *past_end == 0 && unnamed_type.x == -2 && truths[0] + truths[1] + truths[2] == 2);
    CHECK(wrapped == 1 && rounded == 16777216);
    char words[][4] = {"a", {'b', 'c'}, "def"}, escapes[] = "\0\101\x42\"\\\?";
    const char *texts[] = {"one", "two" "three"};
    int cube[2][2][2] = {{1}, {{2, 3}, 4}};
    CHECK(sizeof words == 12 && words[1][1] == 'c' && words[zero][3] == 0 && sizeof escapes == 7 && escapes[2] == 'B' && escapes[5] == '?');
    CHECK(texts[LATE(1)][3] == 't' && *"z" == 'z' && cube[1][1][zero] == 4 && cube[0][1][1] == 0 && (char *)(&cube + 1) - (char *)cube == 32);
    unsigned back = 1;
    int *end = &cube[1][1][1] + 1;
    signed char negative = LATE(-2);
    CHECK(*(end - back - back) == 4 && end[negative] == 4 && (end -= 4u)[true] == 3 && end > cube[0][0] && &cube[0][0][0] - end == -4);

    float4 vector = {1, 2, 3, 4};
    ((float *)&vector)[LATE(2)] = 7;
    reinterpret_cast<float2 *>(&vector)[0].y = 8;
    (&vector.x)[3] += 1;
    auto &as_array = reinterpret_cast<float (&)[4]>(vector);
    CHECK(vector.z == 7 && as_array[1] == 8 && vector.w == 5);
    double real = 1;
    ((int *)&real)[1] += 1 << 20;
    long long whole = -1;
    *(char *)&whole = 0;
    CHECK(real == 2 && whole == -256 && memset(&whole, 0x101, 2) == &whole && whole == -0xfeff);

    volatile int shaky = 1;
    volatile Flags shaky_flags = {};
    shaky += shaky, shaky++, shaky_flags.small = 9;
    volatile int &either_one = zero ? x : shaky;
    CHECK(either_one == 3 && shaky_flags.small == -7 && (shaky ? shaky : 0) == 3);
    for (int i = 1; i < 3; i++) { const int local[] = {i, 2 * i}, fixed = i; x += local[1] + fixed; }
    CHECK(x == 20);
    dim3 from_index = {threadIdx}, one = {7}, grid[2] = {{1, 2}, 3};
    uint3 back_again = one;
    CHECK(from_index.z == 0 && one.y == 1 && grid[0].z == 1 && grid[1].x == 3 && grid[1].y == 1 && back_again.x == 7);
}
