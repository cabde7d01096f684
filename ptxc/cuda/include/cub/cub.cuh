// CUB's interface for warps and blocks, implemented here. Its device-wide algorithms are only declared.
#pragma once

#include "block/block_adjacent_difference.cuh"
#include "block/block_exchange.cuh"
#include "block/block_load.cuh"
#include "block/block_reduce.cuh"
#include "block/block_scan.cuh"
#include "block/block_store.cuh"
#include <cub/device/device_reduce.cuh>
#include "warp/warp_exchange.cuh"
#include "warp/warp_reduce.cuh"
#include "warp/warp_scan.cuh"
