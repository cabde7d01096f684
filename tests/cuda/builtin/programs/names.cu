#include <stdint.h>
#include "check.h"

namespace first { __device__ int which(int) { return 1; } constexpr int depth = 1; namespace deep { constexpr int depth = 2; } }
namespace short_name = first;
__device__ int which(float) { return 2; }
using namespace short_name;
namespace first::deep { __device__ int reopened() { return depth * 10 + first::depth; } }

struct stat { int size; };
__device__ int stat(const struct stat &s) { return s.size; }
typedef struct pair { int pair_first; struct inner { char c[3]; } in; enum Kind { A, B } kind; } pair, *pair_pointer;
typedef int Row[3], (*Unary)(int), &Alias;
typedef const Row Table[2];
using Chooser = Unary (*)(bool);
__device__ int negated(int x) { return -x; }
__device__ int same(int x) { return x; }
__device__ int (*choose(bool negate))(int) { return negate ? negated : same; }
__device__ Unary handlers[] = {negated, &same};
__device__ const Row &second_of(Table &table) { return table[1]; }
__device__ int size_of_parameter(Row row, char text[100]) { return sizeof row + sizeof text; }

constexpr int outer = 3;
__device__ int defaulted(int x = outer, int y = same(outer) + 1) { return 10 * x + y; }
__device__ int next_number() { static int last; return ++last; }
__device__ int twice_defaulted(int a = next_number()) { return a; }
template <class T> __device__ int calls() { static int count = sizeof(T); return count++; }
__device__ int two_statics(bool one) {
    if (one) { static int n = 10; return n++; }
    static int n = 20;
    return n++;
}
template <int N> __device__ int *slot() { __shared__ int mine; return &mine; }

template <class T> __device__ int access(T &) { return 1; }
template <class T> __device__ int access(const T &) { return 2; }
template <class T> __device__ int both(T, T) { return 1; }
template <class T, class U> __device__ int both(T, U) { return 2; }
template <class T> __device__ int both(T *, int) { return 3; }
template <class T> __device__ size_t by_reference(const T &) { return sizeof(T); }
template <class T> __device__ size_t by_value(T) { return sizeof(T); }
template <class T> __device__ void increment(T x) { x++; }
template <class T, T Value> __device__ T constant() { return Value; }
template <bool Wide, int Shift = Wide ? 32 : 0> __device__ auto shifted(int x) { if constexpr (Wide) return (long)x << Shift; else return x; }
__device__ int early(long) { return 1; }
template <class T> __device__ int looks_up(T x) { return early(x); }
__device__ int early(int) { return 2; }
template <class T> __device__ int later(T x) { return found_by_argument(x); }
struct Marker {};
__device__ int found_by_argument(Marker) { return 7; }
template <class T> __device__ int specialised(T);
__device__ int uses_specialised();
template <class U> __device__ int specialised(U) { return 1; }
template <> __device__ int specialised(float) { return 2; }
__device__ int uses_specialised() { return specialised(1) * 10 + specialised(1.0f); }

__device__ int ranked(unsigned char) { return 1; }
__device__ int ranked(int) { return 2; }
__device__ int ranked(unsigned) { return 3; }
__device__ int ranked(long long) { return 4; }
__device__ int ranked(long) { return 5; }
__device__ int ranked(double) { return 6; }
__device__ int ranked(const char *) { return 7; }
__device__ int ranked(volatile int *) { return 8; }
__device__ int ranked(void *) { return 9; }
__device__ int nullable(bool) { return 1; }
__device__ int nullable(const void *) { return 2; }
__device__ float min(float a, float b, float c) { return min(min(a, b), c); }
__device__ int abs(Marker) { return 5; }

TEST {
    CHECK(which(1) == 1 && which(1.0f) == 2 && short_name::deep::reopened() == 21 && ::which(1) == 2 && depth == 1);
    { namespace d = first::deep; using d::depth; CHECK(depth == 2); }
    struct stat s = {4};
    pair_pointer p = 0;
    CHECK(stat(s) == 4 && sizeof(pair::inner) == 3 && sizeof *p == 12 && pair::B == 1 && pair::Kind::A == 0);
    Table table = {{1, 2, 3}, {4, 5, 6}};
    Chooser chooser = choose;
    CHECK(chooser(!zero)(3) == -3 && (**handlers[LATE(1)])(4) == 4 && handlers[zero] == negated && choose(zero) != nullptr);
    CHECK(second_of(table)[LATE(2)] == 6 && sizeof second_of(table) == 12 && size_of_parameter(0, 0) == 16);
    int outer = 9, x = 1;
    const Alias alias = x;
    alias++;
    CHECK(defaulted() == 34 && defaulted(outer) == 94 && x == 2 && ::outer == 3);
    CHECK(twice_defaulted() == 1 && twice_defaulted(9) == 9 && twice_defaulted() == 2);
    CHECK(calls<char>() == 1 && calls<char>() == 2 && calls<const char>() == 1 && calls<long>() == 8);
    CHECK(two_statics(true) == 10 && two_statics(zero) == 20 && two_statics(true) == 11 && slot<0>() != slot<1>() && slot<1>() == slot<2 - 1>());

    const int n = 2;
    { int n[n] = {1, 2}; CHECK(sizeof n == 8); }
    { char x = sizeof x; enum { n = n + 1, m = n + 1 }; CHECK(x == 1 && m == 4); }
    { typedef char T; { T T = 3; CHECK(T == 3); } { typedef T U; typedef U V[sizeof(U) + 1]; CHECK(sizeof(V) == 2); } }
    { struct Marker { long own; }; struct Holder { Marker marker; } holder = {{1}}; CHECK(sizeof holder == 8 && sizeof(::Marker) == 1); }
    { int uint = 2, size_t = 3, float2 = 4; CHECK((uint) + 1 == 3 && (size_t) & 1 && (float2)*size_t == 12); }
    { int x = 1, y = 2; x: y: CHECK(x < y && y > (x)); }

    CHECK(access(x) == 1 && access(n) == 2 && access(3) == 2 && both(1, 2) == 1 && both(1, 2u) == 2 && both(&x, 1) == 3);
    CHECK(by_reference("four") == 5 && by_value("four") == 8 && by_reference(table) == 24 && by_value(same) == 8);
    increment(x), increment<int &>(x);
    CHECK(x == 3 && constant<unsigned char, 200>() == 200 && constant<long, -1>() < 0 && constant<pair::Kind, pair::B>() == 1);
    HAS_TYPE(long, shifted<true>(1));
    HAS_TYPE(int, shifted<(1 > 2)>(1));
    CHECK(looks_up(1) == 1 && early(1) == 2 && later(Marker()) == 7 && uses_specialised() == 12);

    struct { unsigned narrow : 5; uint8_t byte : 3; } bits = {};
    CHECK(ranked((uint8_t)1) == 1 && ranked((int8_t)1) == 2 && ranked((uint16_t)1) == 2 && ranked(true) == 2 && ranked(1.0f) == 6);
    CHECK(ranked((int64_t)1) == 5 && ranked(1ll) == 4 && ranked(bits.narrow) == 3 && ranked(+bits.narrow) == 2 && ranked(bits.byte) == 1);
    CHECK(ranked("s") == 7 && ranked(&x) == 8 && ranked(&s) == 9 && ranked(0) == 2 && ranked(threadIdx.x) == 3 && ranked(pair::A) == 2);
    CHECK(nullable(&x) == 2 && nullable(nullptr) == 2 && nullable(1) == 1 && nullable(same) == 1);
    CHECK(min(3.0f, LATE(1.0f), 2.0f) == 1 && abs(Marker{}) == 5 && abs(LATE(-3)) == 3 && abs(LATE(-3.5)) == 3.5);
    HAS_TYPE(double, max(1.0f, 2.0));
    HAS_TYPE(long long, abs(-1ll));
    HAS_TYPE(float, fabs(1.0f) + exp(1.0f) + fmax(1.0f, 2.0f) + pow(1.0f, 2.0f));
}
