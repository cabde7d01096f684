// Cooperative groups: the grid, the block, tiles of a block, and any set of threads within a warp.
#pragma once

#include "ptxc/full_cxx.h"

#ifndef __PTXC_BUILTIN__

// libcu++ declares the block and the tile in this inner namespace.
namespace cooperative_groups {
namespace __v1 {}
using namespace __v1;
}  // namespace cooperative_groups

namespace cooperative_groups::__v1 {

namespace __ptxc {

__PTXC_INLINE unsigned block_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__PTXC_INLINE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__PTXC_INLINE unsigned lanes_below() { return (1u << __ptxc_lane()) - 1; }
__PTXC_INLINE unsigned first_lanes(unsigned count) { return count >= 32 ? 0xffffffffu : (1u << count) - 1; }

// The lane of the member with this rank: a binary search among the mask's bits.
__PTXC_INLINE unsigned lane_of(unsigned mask, unsigned rank) {
    unsigned lane = 0;
#pragma unroll
    for (unsigned step = 16; step; step /= 2)
        if ((unsigned)__popc(mask & ((1u << (lane + step)) - 1)) <= rank) lane += step;
    return lane;
}

}  // namespace __ptxc

// A group whose kind is known only at run time: the whole block, or some lanes of a warp.
class thread_group {
  public:
    __PTXC_METHOD explicit thread_group(unsigned lanes, bool is_block = false) : __lanes(lanes), __is_block(is_block) {}
    __PTXC_METHOD unsigned num_threads() const { return __is_block ? __ptxc::block_size() : __popc(__lanes); }
    __PTXC_METHOD unsigned size() const { return num_threads(); }
    __PTXC_METHOD unsigned thread_rank() const {
        return __is_block ? __ptxc::block_rank() : __popc(__lanes & __ptxc::lanes_below());
    }
    __PTXC_METHOD void sync() const { __is_block ? __syncthreads() : __syncwarp(__lanes); }

    unsigned __lanes;
    bool __is_block;  // a constant after inlining, so that no barrier seems to be divergent
};

class thread_block : public thread_group {
  public:
    struct arrival_token {};

    __PTXC_METHOD thread_block() : thread_group(0, true) {}
    __PTXC_INLINE void sync() { __syncthreads(); }
    __PTXC_INLINE arrival_token barrier_arrive() { return {}; }
    __PTXC_INLINE void barrier_wait(arrival_token &&) { __syncthreads(); }
    __PTXC_INLINE unsigned thread_rank() { return __ptxc::block_rank(); }
    __PTXC_INLINE unsigned num_threads() { return __ptxc::block_size(); }
    __PTXC_INLINE unsigned size() { return num_threads(); }
    __PTXC_INLINE dim3 group_index() { return blockIdx; }
    __PTXC_INLINE dim3 thread_index() { return threadIdx; }
    __PTXC_INLINE dim3 dim_threads() { return blockDim; }
    __PTXC_INLINE dim3 group_dim() { return blockDim; }
};

class grid_group {
  public:
    __PTXC_INLINE bool is_valid() { return false; }  // true only under a cooperative launch
    __PTXC_INLINE unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    __PTXC_INLINE unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    __PTXC_INLINE unsigned long long num_threads() { return num_blocks() * __ptxc::block_size(); }
    __PTXC_INLINE unsigned long long size() { return num_threads(); }
    __PTXC_INLINE unsigned long long thread_rank() { return block_rank() * __ptxc::block_size() + __ptxc::block_rank(); }
    __PTXC_INLINE dim3 block_index() { return blockIdx; }
    __PTXC_INLINE dim3 dim_blocks() { return gridDim; }
    __PTXC_INLINE dim3 group_dim() { return gridDim; }
    __PTXC_INLINE dim3 dim_threads() { return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z); }
    __PTXC_INLINE dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    __PTXC_INLINE void sync() { cudaCGSynchronize(); }

    struct arrival_token {};
    __PTXC_INLINE arrival_token barrier_arrive() { return {}; }
    __PTXC_INLINE void barrier_wait(arrival_token &&) { sync(); }
};

// Clusters are unsupported. Every member says so, which blocks only the kernels that reach one.
#define __PTXC_OF_CLUSTER(Result, name) \
    template <class... Arguments> __PTXC_INLINE Result name(Arguments &&...) { \
        __ptxc_lacks_cluster_group(); \
        return Result(); \
    }

__PTXC_LACKS(cluster_group)

struct cluster_group {
    struct arrival_token {};
    __PTXC_OF_CLUSTER(void, sync) __PTXC_OF_CLUSTER(arrival_token, barrier_arrive) __PTXC_OF_CLUSTER(void, barrier_wait)
    __PTXC_OF_CLUSTER(unsigned, thread_rank) __PTXC_OF_CLUSTER(unsigned, block_rank) __PTXC_OF_CLUSTER(unsigned, size)
    __PTXC_OF_CLUSTER(unsigned, num_threads) __PTXC_OF_CLUSTER(unsigned, num_blocks) __PTXC_OF_CLUSTER(unsigned, query_shared_rank)
    __PTXC_OF_CLUSTER(dim3, thread_index) __PTXC_OF_CLUSTER(dim3, block_index)
    __PTXC_OF_CLUSTER(dim3, dim_threads) __PTXC_OF_CLUSTER(dim3, dim_blocks)
    template <class Value> __PTXC_INLINE Value *map_shared_rank(Value *address, int) {
        __ptxc_lacks_cluster_group();
        return address;
    }
};

__PTXC_INLINE cluster_group this_cluster() { return {}; }

namespace __ptxc {

// What tiles and coalesced groups have in common. `Group::__to_ranks` renumbers a mask of lanes by rank.
template <class Group> class warp_group : public thread_group {
  public:
    __PTXC_METHOD warp_group(unsigned lanes, unsigned index, unsigned count)
        : thread_group(lanes), __index(index), __count(count) {}
    __PTXC_METHOD void sync() const { __syncwarp(mask()); }
    __PTXC_METHOD unsigned meta_group_rank() const { return __index; }
    __PTXC_METHOD unsigned meta_group_size() const { return __count; }
    __PTXC_METHOD int any(int predicate) const { return __any_sync(mask(), predicate); }
    __PTXC_METHOD int all(int predicate) const { return __all_sync(mask(), predicate); }
    __PTXC_METHOD unsigned ballot(int predicate) const { return self().__to_ranks(__ballot_sync(mask(), predicate)); }
    template <class Value> __PTXC_METHOD unsigned match_any(Value value) const {
        return self().__to_ranks(__match_any_sync(mask(), value));
    }
    template <class Value> __PTXC_METHOD unsigned match_all(Value value, int &all_equal) const {
        return self().__to_ranks(__match_all_sync(mask(), value, &all_equal));
    }

    unsigned __index, __count;

  private:
    __PTXC_METHOD const Group &self() const { return static_cast<const Group &>(*this); }
    __PTXC_METHOD unsigned mask() const { return self().__mask(); }
};

}  // namespace __ptxc

class coalesced_group : public __ptxc::warp_group<coalesced_group> {
  public:
    __PTXC_METHOD explicit coalesced_group(unsigned lanes, unsigned index = 0, unsigned count = 1)
        : warp_group(lanes, index, count) {}
    __PTXC_METHOD unsigned num_threads() const { return __popc(__lanes); }
    __PTXC_METHOD unsigned size() const { return num_threads(); }
    __PTXC_METHOD unsigned thread_rank() const { return __popc(__lanes & __ptxc::lanes_below()); }

    template <class Value> __PTXC_METHOD Value shfl(Value value, unsigned rank) const {
        int lane = __ptxc::lane_of(__lanes, rank % 32);
        return __ptxc_shuffle_words(value, [&](unsigned word) __PTXC_LAMBDA { return __shfl_sync(__lanes, word, lane); });
    }
    template <class Value> __PTXC_METHOD Value shfl_up(Value value, unsigned distance) const {
        return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
    }
    template <class Value> __PTXC_METHOD Value shfl_down(Value value, unsigned distance) const {
        return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
    }

    __PTXC_METHOD unsigned __mask() const { return __lanes; }
    __PTXC_METHOD unsigned __to_ranks(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned rest = lanes & __lanes; rest; rest &= rest - 1) ranks |= 1u << __popc(__lanes & (rest - 1) & ~rest);
        return ranks;
    }
};

namespace __ptxc {

// A tile within one warp.
template <unsigned Size> class narrow_tile : public warp_group<narrow_tile<Size>> {
  public:
    __PTXC_METHOD narrow_tile(unsigned index, unsigned count) : warp_group<narrow_tile>(__mask(), index, count) {}
    __PTXC_INLINE constexpr unsigned num_threads() { return Size; }
    __PTXC_INLINE constexpr unsigned size() { return Size; }
    __PTXC_INLINE unsigned thread_rank() { return __ptxc_lane() % Size; }

#define __PTXC_TILE_SHUFFLE(name) \
    template <class Value> __PTXC_METHOD Value name(Value value, unsigned rank) const { \
        return __ptxc_shuffle_words( \
            value, [&](unsigned word) __PTXC_LAMBDA { return __##name##_sync(__mask(), word, rank, Size); }); \
    }
    __PTXC_TILE_SHUFFLE(shfl)
    __PTXC_TILE_SHUFFLE(shfl_up)
    __PTXC_TILE_SHUFFLE(shfl_down)
    __PTXC_TILE_SHUFFLE(shfl_xor)

    __PTXC_INLINE unsigned __first_lane() { return __ptxc_lane() & (32 - Size); }
    __PTXC_INLINE unsigned __mask() { return __ptxc::first_lanes(Size) << __first_lane(); }
    __PTXC_INLINE unsigned __to_ranks(unsigned lanes) { return (lanes & __mask()) >> __first_lane(); }
    template <class Parent> __PTXC_INLINE void __prepare(const Parent &) {}
};

#include "ptxc/wide_tiles.h"

template <unsigned Size> using tile = typename std::conditional<(Size > 32), wide_tile<Size>, narrow_tile<Size>>::type;

}  // namespace __ptxc

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __ptxc::tile<Size> {
    static_assert(Size && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two, up to 1024");

  public:
    __PTXC_METHOD thread_block_tile(unsigned index, unsigned count) : __ptxc::tile<Size>(index, count) {}
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
  public:
    using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned MaxThreads = 1024> struct block_tile_memory {};

__PTXC_INLINE grid_group this_grid() { return grid_group(); }
__PTXC_INLINE thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxThreads> __PTXC_INLINE thread_block this_thread_block(block_tile_memory<MaxThreads> &) { return {}; }
__PTXC_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent> __PTXC_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    static_assert(!__is_same(Parent, coalesced_group), "a coalesced group has tiles only of a run-time size");
    thread_block_tile<Size, Parent>::__prepare(parent);
    return thread_block_tile<Size, Parent>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size);
}

__PTXC_INLINE thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

__PTXC_INLINE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
    if (size == 0 || size > 32 || size & (size - 1)) __trap();
    unsigned first = parent.thread_rank() & ~(size - 1), count = min(size, parent.size() - first);
    unsigned lanes = __ptxc::first_lanes(count) << first % 32;
    if (!parent.__is_block)
        lanes = parent.__lanes & __ptxc::first_lanes(__ptxc::lane_of(parent.__lanes, first + count - 1) + 1) &
                ~__ptxc::first_lanes(__ptxc::lane_of(parent.__lanes, first));
    return coalesced_group(lanes, first / size, (parent.size() + size - 1) / size);
}

template <unsigned Size> __PTXC_INLINE coalesced_group tiled_partition(const __ptxc::wide_tile<Size> &parent, unsigned size) {
    return coalesced_group(tiled_partition(thread_block(), size).__lanes, parent.thread_rank() / size, Size / size);
}

__PTXC_INLINE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    coalesced_group tile = tiled_partition(static_cast<const thread_group &>(parent), size);
    return parent.size() <= size ? parent : tile;  // a group that is not divided keeps its place in its own parent
}

template <class Group, class Label> __PTXC_INLINE coalesced_group labeled_partition(const Group &group, Label label) {
    unsigned peers;
    if constexpr (sizeof(Label) > 4) peers = __match_any_sync(group.__mask(), (unsigned long long)label);
    else peers = __match_any_sync(group.__mask(), (unsigned)label);
    unsigned leader = __ffs(peers) - 1, leaders = __ballot_sync(group.__mask(), leader == __ptxc_lane());
    return coalesced_group(peers, __popc(leaders & __ptxc::first_lanes(leader)), __popc(leaders));
}

template <class Group> __PTXC_INLINE coalesced_group binary_partition(const Group &group, bool predicate) {
    unsigned chosen = __ballot_sync(group.__mask(), predicate), others = group.__mask() & ~chosen;
    bool divided = chosen && others;
    return coalesced_group(predicate ? chosen : others, divided && predicate, 1 + divided);
}

template <class Group> __PTXC_INLINE void sync(const Group &group) { group.sync(); }
template <class Group> __PTXC_INLINE void synchronize(const Group &group) { group.sync(); }
template <class Group> __PTXC_INLINE auto thread_rank(const Group &group) -> decltype(group.size()) { return group.thread_rank(); }
template <class Group> __PTXC_INLINE auto group_size(const Group &group) -> decltype(group.size()) { return group.size(); }

template <class Group, class Function, class... Arguments>
__PTXC_INLINE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__PTXC_INLINE auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments)
    -> decltype(function(static_cast<Arguments &&>(arguments)...)) {
    decltype(function(static_cast<Arguments &&>(arguments)...)) result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

#define __PTXC_FUNCTOR(name, expression) \
    template <class Value> struct name { \
        __PTXC_METHOD Value operator()(Value x, Value y) const { return expression; } \
    };

__PTXC_FUNCTOR(plus, x + y)
__PTXC_FUNCTOR(less, y < x ? y : x)
__PTXC_FUNCTOR(greater, x < y ? y : x)
__PTXC_FUNCTOR(bit_and, x & y)
__PTXC_FUNCTOR(bit_or, x | y)
__PTXC_FUNCTOR(bit_xor, x ^ y)

}  // namespace cooperative_groups::__v1

#endif
