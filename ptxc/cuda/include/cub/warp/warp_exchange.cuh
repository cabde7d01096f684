#pragma once

#include "../util_type.cuh"

namespace cub {

enum WarpExchangeAlgorithm { WARP_EXCHANGE_SMEM, WARP_EXCHANGE_SHUFFLE };

template <class Value, int Items, int Threads = 32, int = 0, WarpExchangeAlgorithm = WARP_EXCHANGE_SMEM>
class WarpExchange : public __ptxc::Collective<Value[Items * Threads]> {
    typedef __ptxc::Warp<Threads> Warp;

    template <class Output, class From, class To>
    __PTXC_METHOD void exchange(const Value (&input)[Items], Output (&output)[Items], From from, To to) {
        __PTXC_UNROLLED (int item = 0; item < Items; ++item) this->shared[from(Warp::rank(), item)] = input[item];
        __syncwarp(Warp::mask());
        __PTXC_UNROLLED (int item = 0; item < Items; ++item) output[item] = this->shared[to(Warp::rank(), item)];
    }

  public:
    using __ptxc::Collective<Value[Items * Threads]>::Collective;

    template <class Output> __PTXC_METHOD void BlockedToStriped(const Value (&input)[Items], Output (&output)[Items]) {
        exchange(input, output, __ptxc::Blocked<Items>(), __ptxc::Striped<Threads>());
    }
    template <class Output> __PTXC_METHOD void StripedToBlocked(const Value (&input)[Items], Output (&output)[Items]) {
        exchange(input, output, __ptxc::Striped<Threads>(), __ptxc::Blocked<Items>());
    }
    template <class Output, class Rank>
    __PTXC_METHOD void ScatterToStriped(const Value (&input)[Items], Output (&output)[Items], Rank (&ranks)[Items]) {
        exchange(input, output, [&](int, int item) __PTXC_LAMBDA { return ranks[item]; }, __ptxc::Striped<Threads>());
    }
    template <class Rank> __PTXC_METHOD void ScatterToStriped(Value (&items)[Items], Rank (&ranks)[Items]) {
        ScatterToStriped(items, items, ranks);
    }
};

}  // namespace cub
