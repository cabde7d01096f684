#pragma once

#include "../util_type.cuh"

namespace cub {

namespace __ptxc {

template <int Width, class Value, class Operation>
__PTXC_INLINE Value scan_lanes(Value value, Operation operation, int rank, unsigned mask) {
    __PTXC_UNROLLED (int distance = 1; distance < Width; distance *= 2) {
        Value earlier = from_below(value, distance, mask, Width);
        if (rank >= distance) value = operation(earlier, value);
    }
    return value;
}

}  // namespace __ptxc

template <class Value, int Threads = 32, int = 0> class WarpScan {
    typedef __ptxc::Warp<Threads> Warp;

  public:
    struct TempStorage {};
    __PTXC_METHOD WarpScan(TempStorage &) {}

    __PTXC_METHOD Value Broadcast(Value value, unsigned lane) {
        return __ptxc::from_lane(value, lane, Warp::mask(), Warp::width);
    }

    template <class Operation> __PTXC_METHOD void InclusiveScan(Value value, Value &result, Operation operation) {
        result = __ptxc::scan_lanes<Warp::width>(value, operation, Warp::rank(), Warp::mask());
    }
    template <class Operation> __PTXC_METHOD void InclusiveScan(Value value, Value &result, Operation operation, Value &total) {
        InclusiveScan(value, result, operation);
        total = Broadcast(result, Threads - 1);
    }
    template <class Operation>
    __PTXC_METHOD void ExclusiveScan(Value value, Value &result, Value initial, Operation operation, Value &total) {
        InclusiveScan(value, value, operation, total);
        value = __ptxc::from_below(value, 1, Warp::mask(), Warp::width);
        result = Warp::rank() ? Value(operation(initial, value)) : initial;
    }
    template <class Operation> __PTXC_METHOD void ExclusiveScan(Value value, Value &result, Value initial, Operation operation) {
        Value total;
        ExclusiveScan(value, result, initial, operation, total);
    }

    // With nothing to start from, the first lane's result is of no use.
    template <class Operation> __PTXC_METHOD void ExclusiveScan(Value value, Value &result, Operation operation) {
        InclusiveScan(value, value, operation);
        result = __ptxc::from_below(value, 1, Warp::mask(), Warp::width);
    }

    template <class... Total> __PTXC_METHOD void InclusiveSum(Value value, Value &result, Total &...total) {
        InclusiveScan(value, result, Sum(), total...);
    }
    template <class... Total> __PTXC_METHOD void ExclusiveSum(Value value, Value &result, Total &...total) {
        ExclusiveScan(value, result, Value{}, Sum(), total...);
    }
};

}  // namespace cub
