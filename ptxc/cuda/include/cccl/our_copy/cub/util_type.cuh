// Names that CUDA 12.8's CUB has, and CUB 3 dropped: see thread/thread_operators.cuh.
#pragma once

#include_next <cub/util_type.cuh>

#ifndef CUB_MIN
#define CUB_MIN(x, y) ((y) < (x) ? (y) : (x))
#endif
#ifndef CUB_MAX
#define CUB_MAX(x, y) ((y) > (x) ? (y) : (x))
#endif

namespace __ptxc_cub2 {
template <int Number> struct Int2Type { enum { VALUE = Number }; };

#ifdef __CUDACC__
__PTXC_INLINE unsigned LaneId() { return __ptxc_lane(); }
#endif
}  // namespace __ptxc_cub2

CUB_NS_PREFIX
namespace cub {
using namespace ::__ptxc_cub2;
}
CUB_NS_POSTFIX
