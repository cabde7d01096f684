#pragma once

#include "../util_type.cuh"

namespace cub {

template <class Value, int X, int Items, bool TimeSliced = false, int Y = 1, int Z = 1, int = 0>
class BlockExchange : public __ptxc::Collective<Value[X * Y * Z * Items]> {
    typedef __ptxc::Block<X, Y, Z> Block;
    typedef __ptxc::Blocked<Items> Blocked;
    typedef __ptxc::Striped<Block::threads> Striped;
    typedef __ptxc::WarpStriped<Items, (Block::threads < 32 ? Block::threads : 32)> WarpStriped;

    // With `WithinWarp`, no item leaves its warp's part of the tile, so the warps need not meet.
    template <bool WithinWarp, class Output, class From, class To>
    __PTXC_METHOD void exchange(const Value (&input)[Items], Output (&output)[Items], From from, To to) {
        __PTXC_UNROLLED (int item = 0; item < Items; ++item) this->shared[from(Block::rank(), item)] = input[item];
        WithinWarp ? __syncwarp(Block::warp_mask()) : __syncthreads();
        __PTXC_UNROLLED (int item = 0; item < Items; ++item) output[item] = this->shared[to(Block::rank(), item)];
    }

  public:
    using __ptxc::Collective<Value[X * Y * Z * Items]>::Collective;

#define __PTXC_REARRANGE(Origin, Target, within_warp) \
    template <class Output> __PTXC_METHOD void Origin##To##Target(const Value (&input)[Items], Output (&output)[Items]) { \
        exchange<within_warp>(input, output, Origin(), Target()); \
    } \
    __PTXC_METHOD void Origin##To##Target(Value (&items)[Items]) { Origin##To##Target(items, items); }
#define __PTXC_SCATTER(Target) \
    template <class Output, class Rank> \
    __PTXC_METHOD void ScatterTo##Target(const Value (&input)[Items], Output (&output)[Items], Rank (&ranks)[Items]) { \
        exchange<false>(input, output, [&](int, int item) __PTXC_LAMBDA { return ranks[item]; }, Target()); \
    } \
    template <class Rank> __PTXC_METHOD void ScatterTo##Target(Value (&items)[Items], Rank (&ranks)[Items]) { \
        ScatterTo##Target(items, items, ranks); \
    }

    __PTXC_REARRANGE(Blocked, Striped, false)
    __PTXC_REARRANGE(Striped, Blocked, false)
    __PTXC_REARRANGE(Blocked, WarpStriped, true)
    __PTXC_REARRANGE(WarpStriped, Blocked, true)
    __PTXC_SCATTER(Blocked)
    __PTXC_SCATTER(Striped)
};

}  // namespace cub
