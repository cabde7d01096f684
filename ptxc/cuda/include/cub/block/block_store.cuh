#pragma once

#include "../util_type.cuh"

namespace cub {

namespace __ptxc {

template <class Place, class Iterator, class Value, int Items>
__PTXC_INLINE void store(Place place, int rank, Iterator tile, Value (&items)[Items]) {
    __PTXC_UNROLLED (int item = 0; item < Items; ++item) tile[place(rank, item)] = items[item];
}
template <class Place, class Iterator, class Value, int Items>
__PTXC_INLINE void store(Place place, int rank, Iterator tile, Value (&items)[Items], int valid) {
    __PTXC_UNROLLED (int item = 0; item < Items; ++item)
        if (place(rank, item) < valid) tile[place(rank, item)] = items[item];
}

}  // namespace __ptxc

template <class Iterator, class Value, int Items, class... Bound>
__PTXC_INLINE void StoreDirectBlocked(int rank, Iterator tile, Value (&items)[Items], Bound... bound) {
    __ptxc::store(__ptxc::Blocked<Items>(), rank, tile, items, bound...);
}
template <int Threads, class Iterator, class Value, int Items, class... Bound>
__PTXC_INLINE void StoreDirectStriped(int rank, Iterator tile, Value (&items)[Items], Bound... bound) {
    __ptxc::store(__ptxc::Striped<Threads>(), rank, tile, items, bound...);
}
template <class Iterator, class Value, int Items, class... Bound>
__PTXC_INLINE void StoreDirectWarpStriped(int rank, Iterator tile, Value (&items)[Items], Bound... bound) {
    __ptxc::store(__ptxc::WarpStriped<Items>(), rank, tile, items, bound...);
}

enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED,
};

// Every algorithm but the striped one takes the blocked arrangement, and all write it directly.
template <class Value, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockStore {
    struct TempStorage {};
    BlockStore() = default;
    __PTXC_METHOD BlockStore(TempStorage &) {}

    template <class Iterator, class... Bound> __PTXC_METHOD void Store(Iterator tile, Value (&items)[Items], Bound... bound) {
        int rank = __ptxc::Block<X, Y, Z>::rank();
        if (Algorithm == BLOCK_STORE_TRANSPOSE) __syncthreads();  // callers may count on the barrier of a transpose
        if (Algorithm == BLOCK_STORE_STRIPED) StoreDirectStriped<X * Y * Z>(rank, tile, items, bound...);
        else StoreDirectBlocked(rank, tile, items, bound...);
    }
};

}  // namespace cub
