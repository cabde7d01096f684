#pragma once

#include "../util_type.cuh"

namespace cub {

namespace __ptxc {

// The first `valid` lanes' values, combined in order, for the first lane.
template <int Width, class Value, class Operation>
__PTXC_INLINE Value reduce_lanes(Value value, Operation operation, int rank, int valid, unsigned mask) {
    __PTXC_UNROLLED (int distance = 1; distance < Width; distance *= 2) {
        Value later = from_above(value, distance, mask, Width);
        if (valid >= Width || rank + distance < valid) value = operation(value, later);
    }
    return value;
}

}  // namespace __ptxc

template <class Value, int Threads = 32, int = 0> class WarpReduce {
    typedef __ptxc::Warp<Threads> Warp;

  public:
    struct TempStorage {};
    __PTXC_METHOD WarpReduce(TempStorage &) {}

    template <class Operation> __PTXC_METHOD Value Reduce(Value value, Operation operation, int valid = Threads) {
        return __ptxc::reduce_lanes<Warp::width>(value, operation, Warp::rank(), min(valid, Threads), Warp::mask());
    }
    __PTXC_METHOD Value Sum(Value value, int valid = Threads) { return Reduce(value, cub::Sum(), valid); }
    __PTXC_METHOD Value Min(Value value, int valid = Threads) { return Reduce(value, cub::Min(), valid); }
    __PTXC_METHOD Value Max(Value value, int valid = Threads) { return Reduce(value, cub::Max(), valid); }
};

}  // namespace cub
