#pragma once

#include "../util_type.cuh"

namespace cub {

namespace __ptxc {

template <class Place, class Iterator, class Value, int Items>
__PTXC_INLINE void load(Place place, int rank, Iterator tile, Value (&items)[Items]) {
    __PTXC_UNROLLED (int item = 0; item < Items; ++item) items[item] = tile[place(rank, item)];
}
template <class Place, class Iterator, class Value, int Items>
__PTXC_INLINE void load(Place place, int rank, Iterator tile, Value (&items)[Items], int valid) {
    __PTXC_UNROLLED (int item = 0; item < Items; ++item)
        if (place(rank, item) < valid) items[item] = tile[place(rank, item)];
}
template <class Place, class Iterator, class Value, int Items, class Default>
__PTXC_INLINE void load(Place place, int rank, Iterator tile, Value (&items)[Items], int valid, Default fill) {
    __PTXC_UNROLLED (int item = 0; item < Items; ++item) items[item] = fill;
    load(place, rank, tile, items, valid);
}

}  // namespace __ptxc

template <class Iterator, class Value, int Items, class... Bounds>
__PTXC_INLINE void LoadDirectBlocked(int rank, Iterator tile, Value (&items)[Items], Bounds... bounds) {
    __ptxc::load(__ptxc::Blocked<Items>(), rank, tile, items, bounds...);
}
template <int Threads, class Iterator, class Value, int Items, class... Bounds>
__PTXC_INLINE void LoadDirectStriped(int rank, Iterator tile, Value (&items)[Items], Bounds... bounds) {
    __ptxc::load(__ptxc::Striped<Threads>(), rank, tile, items, bounds...);
}
template <class Iterator, class Value, int Items, class... Bounds>
__PTXC_INLINE void LoadDirectWarpStriped(int rank, Iterator tile, Value (&items)[Items], Bounds... bounds) {
    __ptxc::load(__ptxc::WarpStriped<Items>(), rank, tile, items, bounds...);
}

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED,
};

// Every algorithm but the striped one gives the blocked arrangement, and all read it directly.
template <class Value, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockLoad {
    struct TempStorage {};
    BlockLoad() = default;
    __PTXC_METHOD BlockLoad(TempStorage &) {}

    template <class Iterator, class... Bounds> __PTXC_METHOD void Load(Iterator tile, Value (&items)[Items], Bounds... bounds) {
        int rank = __ptxc::Block<X, Y, Z>::rank();
        if (Algorithm == BLOCK_LOAD_STRIPED) LoadDirectStriped<X * Y * Z>(rank, tile, items, bounds...);
        else LoadDirectBlocked(rank, tile, items, bounds...);
        if (Algorithm == BLOCK_LOAD_TRANSPOSE) __syncthreads();  // callers may count on the barrier of a transpose
    }
};

}  // namespace cub
