// Prefix scans over a tile or a coalesced group.
#pragma once

#include "../cooperative_groups.h"

#ifndef __PTXC_BUILTIN__

namespace cooperative_groups {

template <class Group, class Value, class Operation = plus<Value>>
__PTXC_INLINE Value inclusive_scan(const Group &group, Value value, Operation operation = {}) {
#pragma unroll
    for (unsigned distance = 1; distance < 32 && distance < group.size(); distance *= 2) {
        Value earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) value = operation(value, earlier);  // in NVIDIA's order
    }
    return value;
}

template <class Group, class Value, class Operation = plus<Value>>
__PTXC_INLINE Value exclusive_scan(const Group &group, Value value, Operation operation = {}) {
    Value earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() ? earlier : Value{};
}

}  // namespace cooperative_groups

#endif
