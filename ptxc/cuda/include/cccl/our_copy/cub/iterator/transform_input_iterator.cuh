// An iterator that CUDA 12.8's CUB has, and CUB 3 dropped: see ../thread/thread_operators.cuh.
#pragma once

#include <cub/util_type.cuh>
#include <thrust/iterator/transform_iterator.h>

namespace __ptxc_cub2 {
template <class Value, class Conversion, class Iterator, class Offset = ptrdiff_t>
using TransformInputIterator = THRUST_NS_QUALIFIER::transform_iterator<Conversion, Iterator, Value, Value>;
}
