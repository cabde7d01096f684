// From sm_90 on, a transform is tuned to use bulk copies, which ptxc lacks. So it gets the tuning of sm_89.
#pragma once

#include <cub/device/dispatch/tuning/common.cuh>
#include <cuda/__device/compute_capability.h>

namespace cuda {
struct __ptxc_capability : compute_capability {
    using compute_capability::compute_capability;
    __PTXC_HD_METHOD constexpr __ptxc_capability(compute_capability target)
        : compute_capability(target.get() < 89 ? target.get() : 89) {}
};
}  // namespace cuda

#define compute_capability __ptxc_capability
#include_next <cub/device/dispatch/tuning/tuning_transform.cuh>
#undef compute_capability
