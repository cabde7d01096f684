// CUB's device-wide algorithms, in name only: host code is checked and never compiled, and this lets the kernels beside
// it compile. The kernels that CUB itself would launch come only with `--frontend nvcc`.
#pragma once

#ifndef __PTXC_BUILTIN__

#define __PTXC_CUB_CALL(name) template <class... Arguments> static cudaError_t name(Arguments &&...) { return cudaSuccess; }
#define __PTXC_CUB_REDUCTIONS \
    __PTXC_CUB_CALL(Reduce) __PTXC_CUB_CALL(Sum) __PTXC_CUB_CALL(Min) __PTXC_CUB_CALL(Max) \
    __PTXC_CUB_CALL(ArgMin) __PTXC_CUB_CALL(ArgMax)
#define __PTXC_CUB_SORTS \
    __PTXC_CUB_CALL(SortKeys) __PTXC_CUB_CALL(SortKeysDescending) \
    __PTXC_CUB_CALL(SortPairs) __PTXC_CUB_CALL(SortPairsDescending)

namespace cub {

struct DeviceReduce { __PTXC_CUB_REDUCTIONS __PTXC_CUB_CALL(ReduceByKey) };
struct DeviceSegmentedReduce { __PTXC_CUB_REDUCTIONS };
struct DeviceRadixSort { __PTXC_CUB_SORTS };
struct DeviceSegmentedRadixSort { __PTXC_CUB_SORTS };
struct DeviceSelect { __PTXC_CUB_CALL(Flagged) __PTXC_CUB_CALL(If) __PTXC_CUB_CALL(Unique) };
struct DeviceScan {
    __PTXC_CUB_CALL(InclusiveSum) __PTXC_CUB_CALL(InclusiveScan) __PTXC_CUB_CALL(ExclusiveSum) __PTXC_CUB_CALL(ExclusiveScan)
};

}  // namespace cub

#endif
