// The version macros say CUDA 12.8, so programs choose the names of its CUB, some of which CUB 3 dropped. Each stands
// for its successor. They come in by a using-directive, so that a program's own definition in `cub` hides them.
#pragma once

#include_next <cub/thread/thread_operators.cuh>

namespace __ptxc_cub2 {
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;

// Unlike `cuda::minimum` and `cuda::maximum`, these keep a NaN that comes first.
struct Min {
    template <class First, class Second>
    __PTXC_HD_METHOD ::cuda::std::common_type_t<First, Second> operator()(First &&x, Second &&y) const {
        return y < x ? y : x;
    }
};
struct Max {
    template <class First, class Second>
    __PTXC_HD_METHOD ::cuda::std::common_type_t<First, Second> operator()(First &&x, Second &&y) const {
        return y > x ? y : x;
    }
};
}  // namespace __ptxc_cub2
