// Copies that a group makes together. Each thread's share is done when `memcpy_async` returns, so `wait` only meets.
#pragma once

#include "../cooperative_groups.h"

#ifndef __PTXC_BUILTIN__

namespace cooperative_groups::__v1 {

template <class Group, class Element>
__PTXC_INLINE void memcpy_async(const Group &group, Element *to, size_t to_count, const Element *from, size_t from_count) {
    for (size_t index = group.thread_rank(); index < min(to_count, from_count); index += group.size()) to[index] = from[index];
}

template <class Group, class Element>
__PTXC_INLINE void memcpy_async(const Group &group, Element *to, const Element *from, size_t bytes) {
    size_t whole = bytes / sizeof(Element), rest = bytes % sizeof(Element);
    memcpy_async(group, to, whole, from, whole);
    memcpy_async(group, (char *)(to + whole), rest, (const char *)(from + whole), rest);
}

template <class Group> __PTXC_INLINE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
    memcpy_async(group, (char *)to, bytes, (const char *)from, bytes);
}

template <class Group> __PTXC_INLINE void wait(const Group &group) { group.sync(); }
template <unsigned Pending, class Group> __PTXC_INLINE void wait_prior(const Group &group) { group.sync(); }

}  // namespace cooperative_groups::__v1

#endif
