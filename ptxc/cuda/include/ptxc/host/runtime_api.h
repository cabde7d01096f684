// The runtime's C API.
#pragma once

#include <stdlib.h>

#include "runtime_types.h"

// Programs test this to see whether these declarations are there.
#define __CUDA_RUNTIME_API_H__

// CUDA 12 changed these two, and gave the new entry points names of their own.
#define cudaGetDeviceProperties cudaGetDeviceProperties_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2

#include "calls/runtime.h"
