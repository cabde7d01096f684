// Names that CUDA 12.8's Thrust has, and Thrust 3 dropped: see ../cub/thread/thread_operators.cuh.
#pragma once

#include_next <thrust/functional.h>

namespace __ptxc_thrust2 {
template <class Argument, class Result> struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};

template <class First, class Second, class Result> struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};

template <class Value = void> struct identity : unary_function<Value, Value> {
    __host__ __device__ constexpr Value operator()(const Value &value) const { return value; }
};
template <> struct identity<void> : ::cuda::std::identity {};
}  // namespace __ptxc_thrust2

THRUST_NS_PREFIX
namespace thrust {
using namespace ::__ptxc_thrust2;
}
THRUST_NS_POSTFIX
