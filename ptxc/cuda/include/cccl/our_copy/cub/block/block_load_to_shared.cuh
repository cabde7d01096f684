// Without the bulk copies of sm_90, which ptxc lacks. What it includes comes first, and so is unaffected.
#pragma once

#include <cub/util_device.cuh>
#include <cub/util_ptx.cuh>
#include <cuda/__memory/address_space.h>

#pragma push_macro("NV_PROVIDES_SM_90")
#undef NV_PROVIDES_SM_90
#define NV_PROVIDES_SM_90 NV_NO_TARGET
#include_next <cub/block/block_load_to_shared.cuh>
#pragma pop_macro("NV_PROVIDES_SM_90")
