#pragma once

#include "../util_type.cuh"

namespace cub {

namespace __ptxc {

// CUB promises a result only to the first lane, but programs use the others', so those follow NVIDIA's GPUs too.
// Here each of the first `valid` lanes gets its own value and the later ones, combined in order.
template <int Width, class Value, class Operation>
__PTXC_INLINE Value reduce_lanes(Value value, Operation operation, int rank, int valid, unsigned mask) {
    __PTXC_UNROLLED (int distance = 1; distance < Width; distance *= 2) {
        Value later = from_above(value, distance, mask, Width);
        if (rank + distance < valid) value = operation(value, later);
    }
    return value;
}

// With no count of valid lanes, all get the whole result where one instruction can compute it.
template <int Width, class Value, class Operation>
__PTXC_INLINE Value reduce_all_lanes(Value value, Operation operation, int rank, unsigned mask) {
    if constexpr (__is_same(Value, int) || __is_same(Value, unsigned)) {
        if (__is_same(Operation, Sum)) return __reduce_add_sync(mask, value);
        if (__is_same(Operation, Min)) return __reduce_min_sync(mask, value);
        if (__is_same(Operation, Max)) return __reduce_max_sync(mask, value);
    }
    return reduce_lanes<Width>(value, operation, rank, Width, mask);
}

}  // namespace __ptxc

template <class Value, int Threads = 32, int = 0> class WarpReduce {
    typedef __ptxc::Warp<Threads> Warp;

  public:
    struct TempStorage {};
    __PTXC_METHOD WarpReduce(TempStorage &) {}

    template <class Operation> __PTXC_METHOD Value Reduce(Value value, Operation operation, int valid) {
        return __ptxc::reduce_lanes<Warp::width>(value, operation, Warp::rank(), min(valid, Threads), Warp::mask());
    }
    template <class Operation> __PTXC_METHOD Value Reduce(Value value, Operation operation) {
        if (Threads != Warp::width) return Reduce(value, operation, Threads);
        return __ptxc::reduce_all_lanes<Warp::width>(value, operation, Warp::rank(), Warp::mask());
    }
    template <class... Valid> __PTXC_METHOD Value Sum(Value value, Valid... valid) { return Reduce(value, cub::Sum(), valid...); }
    template <class... Valid> __PTXC_METHOD Value Min(Value value, Valid... valid) { return Reduce(value, cub::Min(), valid...); }
    template <class... Valid> __PTXC_METHOD Value Max(Value value, Valid... valid) { return Reduce(value, cub::Max(), valid...); }
};

}  // namespace cub
