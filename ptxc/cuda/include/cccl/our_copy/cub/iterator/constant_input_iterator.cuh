// An iterator that CUDA 12.8's CUB has, and CUB 3 dropped: see ../thread/thread_operators.cuh.
#pragma once

#include <cub/util_type.cuh>
#include <thrust/iterator/constant_iterator.h>

namespace __ptxc_cub2 {
template <class Value, class Offset = ptrdiff_t>
using ConstantInputIterator = THRUST_NS_QUALIFIER::constant_iterator<Value, Offset>;
}
