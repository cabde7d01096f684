#include <float.h>
#include <inttypes.h>
#include "check.h"

enum Small { one = 1, two };
enum Large { large = 0x80000000u };
enum Signed { below = -1 };
enum Wide { wide = 1ll << 40 };
enum Byte : unsigned char { byte = 200 };
enum class Scoped : short { first = -2, second };

TEST {
    HAS_TYPE(int, 2147483647);
    HAS_TYPE(long, 2147483648);
    HAS_TYPE(unsigned, 0x80000000);
    HAS_TYPE(unsigned long, 0x8000000000000000);
    HAS_TYPE(unsigned long long, 1llu);
    HAS_TYPE(char, 'a');
    HAS_TYPE(unsigned long, sizeof(int));
    CHECK(INT_FAST32_MAX == (int_fast32_t)(~(uint_fast32_t)0 >> 1) && UINT_LEAST8_MAX == 255 && sizeof PRIu64 == 3);
    CHECK(0b101 == 5 && 017 == 15 && 1'000 == 1000 && '\377' == -1 && '\x41' == 'A' && 0x1.8p1f == 3.0f);
    CHECK(sizeof("a\n" "b") == 4 && R"x(a\n)x"[1] == '\\');
    CHECK(1.00000005960464477539062500001f > 1.0f && 1.000000059604644775390625f == 1.0f);

    HAS_TYPE(int, (short)1 + (unsigned short)1);
    HAS_TYPE(int, -true);
    HAS_TYPE(unsigned, 1 + 1u);
    HAS_TYPE(long, 1u + 1l);
    HAS_TYPE(unsigned long long, 1ul + 1ll);
    HAS_TYPE(float, 1ull + 1.0f);
    HAS_TYPE(int, (char)1 << 1ll);
    HAS_TYPE(char, zero ? 'a' : 'b');
    HAS_TYPE(int, zero ? 'a' : (short)1);
    HAS_TYPE(double, true ? 1 : 2.0);
    HAS_TYPE(long, report - report);
    HAS_TYPE(const int *, zero ? report : (const int *)nullptr);
    HAS_TYPE(void *, zero ? report : (void *)report);
    HAS_TYPE(int *, zero ? 0 : report);

    HAS_TYPE(int, +one);
    HAS_TYPE(unsigned, +large);
    HAS_TYPE(int, +byte);
    HAS_TYPE(long, +wide);
    HAS_TYPE(Small, zero ? one : two);
    CHECK(sizeof(Byte) == 1 && sizeof(Wide) == 8 && sizeof(Scoped) == 2);
    CHECK(LATE(one) - two < 0 && LATE(below) < 0 && LATE(byte) == 200);
    CHECK(LATE(Scoped::first) < Scoped::second && (int)LATE(Scoped::second) == -1);

    CHECK(!(LATE(-1) < 1u) && LATE(-1l) < 1u && !(-1 < 1u));
    CHECK(LATE(-7) / 2 == -3 && LATE(-7) % 2 == -1 && -7 / 2 == -3 && 7 % -2 == 1);
    CHECK(LATE(-8) >> 1 == -4 && LATE(0x80000000) >> 31 == 1);
    CHECK((unsigned long long)LATE(-1) == UINT64_MAX && (long)LATE(~0u) == UINT32_MAX);
    CHECK((bool)LATE(256) && (bool)LATE(0.5f) && !(bool)LATE(-0.0) && (bool)LATE(NAN) && (bool)report);
    CHECK((int)LATE(-2.9f) == -2 && (unsigned char)LATE(200.5) == 200 && (long long)LATE(1e15) == 1000000000000000);
    CHECK((float)LATE(16777217) == 16777216.0f && (float)LATE(true) == 1.0f && (double)LATE(~0u) == 4294967295.0);
    CHECK((float)0x8000008000000001ull == (float)LATE(0x8000008000000001ull));
    CHECK(LATE(0.1f) != 0.1 && 0.1f + 0.2f == LATE(0.1f) + 0.2f && 1.0f / 3 == LATE(1.0f) / 3);
    CHECK(LATE(NAN) != NAN && !(LATE(NAN) >= 0) && INFINITY > FLT_MAX && signbit(-LATE(0.0f)));
    CHECK(LATE(1.0f) + FLT_EPSILON > 1 && DBL_MIN > 0 && INT_MIN < 0 && (float)M_PI == 3.14159274f);

    // C++ leaves these undefined, and programs count on what NVIDIA's instructions do.
    // Operands and results are volatile, since an optimiser that saw them could do as it likes.
    volatile float huge = 1e20f, negative = -1.0f;
    volatile int count = 32, lost = 1u << count, sign = -4 >> (count + 8);
    CHECK((int)huge == INT_MAX && (unsigned)negative == 0);
    CHECK(lost == 0 && sign == -1);

    unsigned char narrow = LATE(250);
    CHECK((narrow += 10) == 4 && narrow-- == 4 && (narrow *= 2.5) == 7 && (narrow -= 8) == 255 && ++narrow == 0);
    int whole = LATE(-7);
    CHECK((whole /= 2u) == 2147483644);
    bool flag = false;
    CHECK((flag |= 2) == true && (flag += 1) == true && flag + flag == 2);

    float number = LATE(1.0f);
    CHECK(reinterpret_cast<unsigned &>(number) == 0x3f800000 && *(int *)&number == 0x3f800000);
    const int *fixed = &whole;
    *const_cast<int *>(fixed) = 5;
    CHECK(whole == 5 && *static_cast<int *>((void *)fixed) == 5 && int(number * 2.5f) == 2 && unsigned{3} == 3);
    CHECK(reinterpret_cast<uintptr_t>(report + 1) - (uintptr_t)report == 4 && (int *)(uintptr_t)report == report);
}
