// Without the bulk copies of sm_90, which ptxc lacks. What it includes comes first, and so is unaffected.
#pragma once

#include <cub/util_type.cuh>
#include <cuda/__memcpy_async/elect_one.h>
#include <cuda/__memory/address_space.h>

#pragma push_macro("NV_PROVIDES_SM_90")
#undef NV_PROVIDES_SM_90
#define NV_PROVIDES_SM_90 NV_NO_TARGET
#include_next <cub/detail/prefetch.cuh>
#pragma pop_macro("NV_PROVIDES_SM_90")
