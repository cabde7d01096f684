// Reduction over a tile or a coalesced group. Every member gets the result.
#pragma once

#include "scan.h"

#ifndef __PTXC_BUILTIN__

namespace cooperative_groups::__v1 {

namespace __ptxc {

template <class Value, class Operation> __PTXC_INLINE Value butterfly(Value value, Operation operation, unsigned mask, int size) {
#pragma unroll
    for (int distance = size / 2; distance; distance /= 2) {
        auto exchange = [&](unsigned word) __PTXC_LAMBDA { return __shfl_xor_sync(mask, word, distance, size); };
        value = operation(value, __ptxc_shuffle_words(value, exchange));
    }
    return value;
}

}  // namespace __ptxc

// An absent lane counts as 0, but not in the cases that NVIDIA's GPUs reduce in one instruction.
template <unsigned Size, class Value, class Operation>
__PTXC_INLINE Value reduce(const __ptxc::narrow_tile<Size> &tile, Value value, Operation operation) {
    if constexpr (Size >= 16 && __is_integral(Value) && sizeof(Value) <= 4) {
        if (__is_same(Operation, plus<Value>)) return __reduce_add_sync(tile.__mask(), +value);
        if (__is_same(Operation, less<Value>)) return __reduce_min_sync(tile.__mask(), +value);
        if (__is_same(Operation, greater<Value>)) return __reduce_max_sync(tile.__mask(), +value);
        if (__is_same(Operation, bit_and<Value>)) return __reduce_and_sync(tile.__mask(), (unsigned)value);
        if (__is_same(Operation, bit_or<Value>)) return __reduce_or_sync(tile.__mask(), (unsigned)value);
        if (__is_same(Operation, bit_xor<Value>)) return __reduce_xor_sync(tile.__mask(), (unsigned)value);
    }
    return __ptxc::butterfly(value, operation, tile.__mask(), Size);
}

template <unsigned Size, class Value, class Operation>
__PTXC_INLINE Value reduce(const __ptxc::wide_tile<Size> &tile, Value value, Operation operation) {
    Value of_warp = tile.__from_each_warp(reduce(thread_block_tile<32>(0, 1), value, operation), 0);
    return reduce(thread_block_tile<Size / 32>(0, 1), of_warp, operation);
}

template <class Value, class Operation>
__PTXC_INLINE Value reduce(const coalesced_group &group, Value value, Operation operation) {
    if (group.size() == 32) return __ptxc::butterfly(value, operation, 0xffffffffu, 32);
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

// The result goes to a pointer or to a `cuda::atomic`, and is there once the group has met again.
template <class Group, class Target, class Value, class Operation>
__PTXC_INLINE void reduce_store_async(const Group &group, Target *to, Value value, Operation operation) {
    Value result = reduce(group, value, operation);
    if (group.thread_rank() == 0) *to = result;
}
template <class Group, class Atomic, class Value, class Operation>
__PTXC_INLINE auto reduce_store_async(const Group &group, Atomic &&to, Value value, Operation operation) -> decltype(to.store(value)) {
    Value result = reduce(group, value, operation);
    if (group.thread_rank() == 0) to.store(result);
}
template <class Group, class Atomic, class Value, class Operation>
__PTXC_INLINE void reduce_update_async(const Group &group, Atomic &&to, Value value, Operation operation) {
    Value result = reduce(group, value, operation);
    if (group.thread_rank() == 0) __ptxc::update(to, result, operation);
}

}  // namespace cooperative_groups::__v1

#endif
