// The calls that start and stop a profiler. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/host/runtime_api.h"
#endif
