// Prefix scans over a tile or a coalesced group.
#pragma once

#include "../cooperative_groups.h"

#ifndef __PTXC_BUILTIN__

namespace cooperative_groups::__v1 {

namespace __ptxc {

template <class Group, class Value, class Operation> __PTXC_INLINE Value scan_lanes(const Group &group, Value value, Operation operation) {
#pragma unroll
    for (unsigned distance = 1; distance < 32 && distance < group.size(); distance *= 2) {
        Value earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) value = operation(value, earlier);  // in NVIDIA's order
    }
    return value;
}

template <class Value> struct prefixes { Value inclusive, exclusive; };  // the first thread's `exclusive` means nothing

template <class Group, class Value, class Operation, class = decltype(Group::__lanes)>
__PTXC_INLINE prefixes<Value> scan(const Group &group, Value value, Operation operation) {
    Value inclusive = scan_lanes(group, value, operation);
    return {inclusive, group.shfl_up(inclusive, 1)};
}

template <unsigned Size, class Value, class Operation>
__PTXC_INLINE prefixes<Value> scan(const wide_tile<Size> &tile, Value value, Operation operation) {
    thread_block_tile<32> warp(0, 1);
    thread_block_tile<Size / 32> warps(0, 1);
    prefixes<Value> own = scan(warp, value, operation);
    Value before = warps.shfl(scan_lanes(warps, tile.__from_each_warp(own.inclusive, 31), operation), tile.thread_rank() / 32 - 1);
    if (tile.thread_rank() < 32) return own;
    return {operation(own.inclusive, before), warp.thread_rank() ? Value(operation(own.exclusive, before)) : before};
}

// Combines a value into a `cuda::atomic` or `atomic_ref`, and returns what that held.
template <class Atomic, class Value, class Operation> __PTXC_INLINE Value update(Atomic &atomic, Value value, Operation operation) {
    Value old = atomic.load();
    while (!atomic.compare_exchange_weak(old, operation(old, value))) {}
    return old;
}
template <class Atomic, class Value> __PTXC_INLINE Value update(Atomic &atomic, Value value, plus<Value>) { return atomic.fetch_add(value); }

template <class Group, class Atomic, class Value, class Operation>
__PTXC_INLINE prefixes<Value> scan_update(const Group &group, Atomic &atomic, Value value, Operation operation) {
    prefixes<Value> own = scan(group, value, operation);
    if (group.thread_rank() == group.size() - 1) value = update(atomic, own.inclusive, operation);
    Value old = group.shfl(value, group.size() - 1);
    return {operation(old, own.inclusive), group.thread_rank() ? Value(operation(old, own.exclusive)) : old};
}

}  // namespace __ptxc

template <class Group, class Value, class Operation = plus<Value>>
__PTXC_INLINE Value inclusive_scan(const Group &group, Value value, Operation operation = {}) {
    if constexpr (std::is_base_of<thread_group, Group>::value) return __ptxc::scan_lanes(group, value, operation);
    else return __ptxc::scan(group, value, operation).inclusive;
}

template <class Group, class Value, class Operation = plus<Value>>
__PTXC_INLINE Value exclusive_scan(const Group &group, Value value, Operation operation = {}) {
    Value earlier = __ptxc::scan(group, value, operation).exclusive;
    return group.thread_rank() ? earlier : Value{};
}

template <class Group, class Atomic, class Value, class Operation = plus<Value>>
__PTXC_INLINE Value inclusive_scan_update(const Group &group, Atomic &&atomic, Value value, Operation operation = {}) {
    return __ptxc::scan_update(group, atomic, value, operation).inclusive;
}

template <class Group, class Atomic, class Value, class Operation = plus<Value>>
__PTXC_INLINE Value exclusive_scan_update(const Group &group, Atomic &&atomic, Value value, Operation operation = {}) {
    return __ptxc::scan_update(group, atomic, value, operation).exclusive;
}

}  // namespace cooperative_groups::__v1

#endif
