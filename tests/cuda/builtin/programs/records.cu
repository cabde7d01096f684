#include <stddef.h>
#include <string.h>
#include "check.h"

struct Padded { char tag; double value; short rest[3]; };
struct __align__(16) Aligned { float x; };
typedef struct { char a; alignas(8) char b; } __attribute__((aligned(32))) Wide;
struct __attribute__((packed)) Packed { char tag; int value; };
#pragma pack(push, 2)
struct PackedToTwo { char tag; double value; int bits : 30, more : 4; };
#pragma pack(pop)
struct Empty {};
struct Bits { char tag; int low : 3; unsigned high : 7; int : 0; short next : 9; long long wide : 40; bool flag : 1; };
union Word { unsigned whole; unsigned char bytes[4]; struct { unsigned short low, high; }; float number; };
struct Defaults { int a = 3; float b{0.5f}; int c; static constexpr int count = 2; enum { limit = 7 }; typedef short Item; };
struct Line { int2 from, to; int marks[2][2]; };

typedef struct Node *Link;
struct Node { int value; Link next; };

__device__ __noinline__ Line reversed(Line line) {
    int2 kept = line.from;
    line.from = line.to;
    line.to = kept;
    return line;
}
__device__ __noinline__ Bits with_low(Bits bits, int low) { bits.low = low; return bits; }
__device__ int2 swapped(const int2 &pair) { return {pair.y, pair.x}; }
__device__ Empty nothing(Empty empty) { return empty; }

TEST {
    CHECK(sizeof(Padded) == 24 && offsetof(Padded, rest) == 16 && alignof(Padded) == 8);
    CHECK(sizeof(Aligned) == 16 && sizeof(Wide) == 32 && offsetof(Wide, b) == 8 && sizeof(nothing({})) == 1);
    CHECK(sizeof(Packed) == 5 && sizeof(PackedToTwo) == 16 && offsetof(PackedToTwo, value) == 2 && sizeof(Bits) == 16);
    CHECK(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(short2) == 4);

    Packed packed[3] = {{1, 10}, {2, 20}, 3, 30};
    CHECK(packed[LATE(1)].value == 20 && packed[LATE(2)].tag == 3);

    Bits bits;
    memset(&bits, 0, sizeof bits);
    CHECK((bits.low = LATE(5)) == -3 && (bits.high = LATE(200)) == 72 && (bits.wide = LATE(-2)) == -2);
    CHECK(bits.high - 100 < 0 && bits.tag == 0 && bits.next == 0 && !bits.flag);
    HAS_TYPE(int, +bits.high);
    HAS_TYPE(long long, +bits.wide);
    bits.next = 255, bits.next++, bits.flag = 4;
    unsigned long long words[2];
    memcpy(words, &bits, sizeof words);
    CHECK(bits.next == -256 && words[0] == 0x0000010000024500 && words[1] == 0x1fffffffffe);
    CHECK(with_low(bits, 2).low == 2 && with_low(bits, 2).wide == -2 && bits.low == -3);

    Word word = {LATE(0x04030201u)};
    CHECK(word.bytes[LATE(2)] == 3 && word.high == 0x0403);
    word.number = 1.0f;
    CHECK(word.whole == 0x3f800000);

    Defaults plain, given = {1}, named = {.b = 2.0f, .c = 4}, several[Defaults::count] = {{9}};
    Defaults::Item item = Defaults::limit;
    CHECK(plain.a == 3 && given.a == 1 && given.b == 0.5f && given.c == 0 && named.a == 3 && named.c == 4);
    CHECK(several[0].a == 9 && several[1].a == 3 && Defaults().c == 0 && item == 7 && plain.count == 2);
    dim3 size(4, 2), unit, converted = threadIdx;
    CHECK(size.y == 2 && size.z == 1 && unit.x == 1 && converted.x == 0 && dim3(5).y == 1);

    int2 corner = make_int2(1, LATE(2));
    Line line = {corner, 3, 4, {5, 6, 7}}, copy{line};
    Line back = reversed(line);
    CHECK(back.from.y == 4 && back.to.y == 2 && back.marks[1][0] == 7 && back.marks[1][1] == 0 && line.from.x == 1);
    corner = swapped(corner);
    copy.to = {copy.to.y, copy.to.x};
    CHECK(corner.x == 2 && corner.y == 1 && copy.to.x == 4 && copy.to.y == 3 && (int2){8, 9}.y == 9);
    (zero ? line.from : line.to).x = 11;
    Line chosen = zero ? back : line;
    int2 picked = zero ? corner : make_int2(6, 7);
    CHECK(chosen.to.x == 11 && chosen.from.x == 1 && picked.y == 7);

    Node last = {2, nullptr}, first = {1, &last};
    int total = 0;
    for (Link at = &first; at; at = at->next) total += at->value;
    CHECK(total == 3);

    int counted[] = {1, 2, LATE(3)}, sparse[40] = {LATE(1)};
    char text[8] = "abc", exact[] = {"de"};
    CHECK(sizeof counted == 12 && counted[LATE(2)] == 3 && sparse[LATE(39)] == 0 && 1[counted] == 2);
    CHECK(text[LATE(2)] == 'c' && text[LATE(7)] == 0 && sizeof exact == 3);
    int (*rows)[2] = line.marks;
    CHECK(rows[1][0] == 7 && *(*rows + 1) == 6 && &rows[1][1] - &rows[0][0] == 3 && (rows + 1)[-1][0] == 5);
}
