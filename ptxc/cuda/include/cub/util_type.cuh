// What all of ptxc's CUB shares: operators, storage, and a thread's place in its block or logical warp.
#pragma once

#include "../ptxc/full_cxx.h"

#include <cfloat>
#include <cstdint>

#define CUB_VERSION 200700
#define CUB_MAJOR_VERSION 2
#define CUB_MINOR_VERSION 7
#define CUB_PTX_WARP_THREADS 32
#define CUB_MIN(x, y) ((y) < (x) ? (y) : (x))
#define CUB_MAX(x, y) ((y) > (x) ? (y) : (x))

#define __PTXC_UNROLLED _Pragma("unroll") for

namespace cub {

struct NullType {};
template <int Number> struct Int2Type { enum { VALUE = Number }; };

template <class Key_, class Value_> struct KeyValuePair {
    typedef Key_ Key;
    typedef Value_ Value;
    Key key;
    Value value;
    KeyValuePair() = default;
    __PTXC_HD_METHOD KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
};

#define __PTXC_CUB_OPERATOR(name, expression) \
    struct name { \
        template <class First, class Second> \
        __PTXC_HD_METHOD auto operator()(const First &x, const Second &y) const \
            -> typename std::decay<decltype(expression)>::type { return expression; } \
    };

__PTXC_CUB_OPERATOR(Sum, x + y)
__PTXC_CUB_OPERATOR(Difference, x - y)
__PTXC_CUB_OPERATOR(Min, y < x ? y : x)
__PTXC_CUB_OPERATOR(Max, y > x ? y : x)
__PTXC_CUB_OPERATOR(Equality, x == y)
__PTXC_CUB_OPERATOR(Inequality, x != y)
__PTXC_CUB_OPERATOR(ArgMin, y.value < x.value || (y.value == x.value && y.key < x.key) ? y : x)
__PTXC_CUB_OPERATOR(ArgMax, y.value > x.value || (y.value == x.value && y.key < x.key) ? y : x)

// Twiddling maps a number's bits to an unsigned integer that sorts as the number does.
template <class Number> struct Traits {
    static_assert(std::is_arithmetic<Number>::value, "ptxc does not support cub::Traits of a class");
    typedef typename std::conditional<(sizeof(Number) > 4), unsigned long long,
            typename std::conditional<(sizeof(Number) > 2), unsigned,
            typename std::conditional<(sizeof(Number) > 1), unsigned short, unsigned char>::type>::type>::type UnsignedBits;
    static constexpr UnsignedBits HIGH_BIT = UnsignedBits(1) << (8 * sizeof(Number) - 1);

    __PTXC_HD UnsignedBits TwiddleIn(UnsignedBits bits) { return bits ^ flipped(bits & HIGH_BIT); }
    __PTXC_HD UnsignedBits TwiddleOut(UnsignedBits bits) { return bits ^ flipped(~bits & HIGH_BIT); }
    __PTXC_HD Number Max() { return std::numeric_limits<Number>::max(); }
    __PTXC_HD Number Lowest() { return std::numeric_limits<Number>::lowest(); }

  private:
    __PTXC_HD UnsignedBits flipped(bool is_negative) {
        return std::is_floating_point<Number>::value && is_negative ? UnsignedBits(-1) : std::is_signed<Number>::value * HIGH_BIT;
    }
};

// Room for an object, with no constructor, as a `__shared__` variable requires.
template <class Value> struct Uninitialized {
    alignas(Value) char bytes[sizeof(Value)];
    __PTXC_HD_METHOD Value &Alias() { return reinterpret_cast<Value &>(*this); }
};

namespace __ptxc {

template <int X, int Y, int Z> struct Block {
    static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;
    __PTXC_INLINE int rank() {
        return threadIdx.x + (Y > 1 ? threadIdx.y * X : 0) + (Z > 1 ? threadIdx.z * X * Y : 0);
    }
    __PTXC_INLINE int warp_threads() { return threads % 32 ? min(32, threads - rank() / 32 * 32) : 32; }
    __PTXC_INLINE unsigned warp_mask() { return 0xffffffffu >> (32 - warp_threads()); }
};

// A warp divides into logical warps whose size is a power of two. Of any other size it holds just one.
template <int Threads> struct Warp {
    static constexpr int width = Threads & (Threads - 1) ? 32 : Threads;
    __PTXC_INLINE int rank() { return __ptxc_lane() % width; }
    __PTXC_INLINE unsigned mask() { return 0xffffffffu >> (32 - Threads) << (__ptxc_lane() & (32 - width)); }
};

// The base of a collective that works in the caller's shared storage, or else in its own.
template <class Contents> class Collective {
  public:
    struct TempStorage : Uninitialized<Contents> {};
    __PTXC_METHOD Collective(TempStorage &given) : shared(given.Alias()) {}
    __PTXC_METHOD Collective() : shared(own().Alias()) {}

  protected:
    Contents &shared;

  private:
    __PTXC_INLINE TempStorage &own() {
        __shared__ TempStorage storage;
        return storage;
    }
};

#define __PTXC_CUB_SHUFFLE(name, intrinsic) \
    template <class Value> __PTXC_INLINE Value name(Value value, int lane, unsigned mask, int width) { \
        return __ptxc_shuffle_words(value, [&](unsigned word) __PTXC_LAMBDA { return intrinsic(mask, word, lane, width); }); \
    }

__PTXC_CUB_SHUFFLE(from_lane, __shfl_sync)
__PTXC_CUB_SHUFFLE(from_below, __shfl_up_sync)
__PTXC_CUB_SHUFFLE(from_above, __shfl_down_sync)

template <class Value, int Items, class Operation>
__PTXC_INLINE Value fold(const Value (&items)[Items], Operation operation) {
    Value total = items[0];
    __PTXC_UNROLLED (int item = 1; item < Items; ++item) total = operation(total, items[item]);
    return total;
}

// Where a thread's item lies in a tile, under each arrangement.
template <int Items> struct Blocked {
    __PTXC_METHOD int operator()(int rank, int item) const { return rank * Items + item; }
};
template <int Threads> struct Striped {
    __PTXC_METHOD int operator()(int rank, int item) const { return item * Threads + rank; }
};
template <int Items, int WarpThreads = 32> struct WarpStriped {
    __PTXC_METHOD int operator()(int rank, int item) const { return (rank / 32 * Items + item) * WarpThreads + rank % 32; }
};

}  // namespace __ptxc

__PTXC_INLINE unsigned LaneId() { return __ptxc_lane(); }

}  // namespace cub
