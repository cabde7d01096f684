// CUB promises a reduction's result only to the first lane, but programs use the others'. Up to CUDA 13.0 every lane
// gets it when all take part with 32-bit integers, and else a partial one. Later releases draw that line elsewhere.
#pragma once

#define WarpReduceShfl LaterWarpReduceShfl
#include_next <cub/warp/specializations/warp_reduce_shfl.cuh>
#undef WarpReduceShfl

CUB_NAMESPACE_BEGIN
namespace detail {

template <class Value, int Threads> struct WarpReduceShfl : LaterWarpReduceShfl<Value, Threads> {
    using LaterWarpReduceShfl<Value, Threads>::LaterWarpReduceShfl;

    template <bool AllTakePart, class Operation> __PTXC_METHOD Value Reduce(Value value, int count, Operation operation) {
#if __CUDA_ARCH__ >= 800
        using ::cuda::std::is_same_v;
        if constexpr (AllTakePart && (is_same_v<Value, int> || is_same_v<Value, unsigned>)) {
            if (is_cuda_std_plus_v<Operation, Value>) return __reduce_add_sync(this->member_mask, value);
            if (is_cuda_minimum_v<Operation, Value> || is_same_v<Operation, __ptxc_cub2::Min>)
                return __reduce_min_sync(this->member_mask, value);
            if (is_cuda_maximum_v<Operation, Value> || is_same_v<Operation, __ptxc_cub2::Max>)
                return __reduce_max_sync(this->member_mask, value);
        }
#endif
        this->ReduceStep(value, operation, (AllTakePart ? Threads : count) - 1, constant_v<0>);
        return value;
    }
};

}  // namespace detail
CUB_NAMESPACE_END
