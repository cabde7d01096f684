// Reduction over a tile or a coalesced group. Every member gets the result.
#pragma once

#include "scan.h"

#ifndef __PTXC_BUILTIN__

namespace cooperative_groups {

template <unsigned Size, class Value, class Operation>
__PTXC_INLINE Value reduce(const thread_block_tile<Size> &tile, Value value, Operation operation) {
#pragma unroll
    for (unsigned distance = Size / 2; distance; distance /= 2) value = operation(value, tile.shfl_xor(value, distance));
    return value;
}

template <class Value, class Operation>
__PTXC_INLINE Value reduce(const coalesced_group &group, Value value, Operation operation) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

}  // namespace cooperative_groups

#endif
