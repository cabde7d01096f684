#include <algorithm>
#include <cmath>
#include <vector>
#include "check.h"

class OnlyForHost { public: std::vector<int> items; int size() const { return [this] { return items.size(); }(); } };
int pick(OnlyForHost &) { return 0; }

enum Colour { red };
enum Tiny : char { tiny };
__device__ int pick(int) { return 1; }
__device__ int pick(long) { return 2; }
__device__ int pick(double) { return 3; }
__device__ int pick(char) { return 4; }
__device__ int pick(int *) { return 5; }
__device__ int pick(const int *) { return 6; }
__device__ int pick(const void *) { return 7; }
__device__ int pick(bool) { return 8; }
__device__ int before() { return pick(1.0f); }
__device__ int pick(float) { return 9; }

__device__ int bound(int &) { return 1; }
__device__ int bound(const int &) { return 2; }
__device__ int &larger(int &a, int &b) { return a < b ? b : a; }
__device__ int scaled(int x, int factor = 3, int offset = sizeof(long));
__device__ auto halved(int x) { return x * 0.5f; }
__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__device__ int twice(int x) { return 2 * x; }
__device__ int apply(int (*function)(int), int x) { return function(x) + (*function)(1); }

template <class T> __device__ int shape(T) { return 1; }
template <class T> __device__ int shape(T *) { return 2; }
template <class T> __device__ int shape(const T *) { return 3; }
template <> __device__ int shape<char>(char) { return 4; }
__device__ int shape(long) { return 5; }
template <class T, int N> __device__ int length(T (&)[N]) { return N; }
template <class To = double, class From> __device__ To as(From x) { return (To)x; }
template <class A, class B> __device__ auto sum(A a, B b) -> decltype(a + b) { return a + b; }
template <class T> __device__ void exchange(T &a, T &b) { T kept = a; a = b; b = kept; }
template <int N> __device__ int triangle() { return N + triangle<N - 1>(); }
template <> __device__ int triangle<0>() { return 0; }
template <unsigned N, bool Odd = N % 2> __device__ int bits() {
    if constexpr (N == 0) return 0; else return Odd + bits<(N >> 1)>();
}
template <class T> __device__ T doubled(T x) { return x + x; }

__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator*(float s, const float2 &a) { return {s * a.x, s * a.y}; }
__device__ void operator-=(float2 &a, float s) { a.x -= s, a.y -= s; }
__device__ float2 operator-(float2 a) { return -1 * a; }
enum class Flags { read = 1, write = 2 };
__device__ constexpr Flags operator|(Flags a, Flags b) { return Flags((int)a | (int)b); }

namespace outer {
__device__ int level(int) { return 1; }
namespace inner { struct Tag {}; __device__ int found(Tag) { return 2; } __device__ int level(char); }
inline namespace current { constexpr int version = 3; }
__device__ int hides() { return level(1.0); }
}
__device__ int outer::inner::level(char) { return outer::level(0) + 3; }
__device__ int level(double) { return 5; }
namespace { __device__ int unnamed() { return 6; } }

TEST {
    int x = 1, y = 2;
    const int fixed = 3;
    CHECK(pick((short)1) == 1 && pick(1l) == 2 && pick('a') == 4 && pick(red) == 1 && pick(tiny) == 4 && pick(true) == 8);
    CHECK(pick(&x) == 5 && pick(&fixed) == 6 && pick((float *)report) == 7 && before() == 3 && pick(1.0f) == 9);
    CHECK(bound(x) == 1 && bound(fixed) == 2 && bound(x + 1) == 2 && bound(1.5) == 2 && bound(zero ? x : y) == 1);
    larger(x, y) = 8;
    int &alias = x;
    const double &converted = y;
    auto copy = alias;
    auto &again = alias;
    const auto *pointer = &x;
    decltype(alias) third = y;
    again++, third++;
    CHECK(x == 2 && y == 9 && copy == 1 && converted == 8 && *pointer == 2);
    CHECK(scaled(2) == 14 && scaled(2, 1, 0) == 2 && halved(3) == 1.5f && factorial(LATE(5)) == 120);
    CHECK(apply(zero ? factorial : &factorial, 3) == 7 && apply(twice, 4) == 10 && apply(doubled<int>, 1) == 4);

    short cells[5];
    CHECK(shape(1) == 1 && shape(&x) == 2 && shape(&fixed) == 3 && shape('a') == 4 && shape(1l) == 5 && shape<>(1l) == 1);
    CHECK(length(cells) == 5 && as<int>(2.5) == 2 && triangle<10>() == 55 && bits<0xb1>() == 4);
    HAS_TYPE(double, as(1));
    HAS_TYPE(unsigned, sum(1u, 'a'));
    exchange(x, y);
    CHECK(x == 9 && y == 2);

    float2 v = -doubled(2 * make_float2(1, LATE(2)));
    v -= 1;
    constexpr Flags both = Flags::read | Flags::write;
    CHECK(v.x == -5 && v.y == -9 && (int)both == 3);

    CHECK(found(outer::inner::Tag{}) == 2 && outer::version == 3 && outer::hides() == 1 && unnamed() == 6);
    { using namespace outer; CHECK(level(1) == 1 && level(1.0) == 5 && inner::level('a') == 4); }
    { using outer::level; CHECK(level(1.0) == 1); }

    HAS_TYPE(float, sqrt(4.0f));
    HAS_TYPE(double, std::sqrt(4));
    HAS_TYPE(unsigned, min(1, 2u));
    CHECK(std::max(x, y) == 9 && std::abs(LATE(-2.5f)) == 2.5f && pow(LATE(2), 3) == 8 && __popc(LATE(7)) == 3);
}

__device__ int scaled(int x, int factor, int offset) { return x * factor + offset; }
