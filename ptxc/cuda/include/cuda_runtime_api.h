// The runtime's calls, as C has them. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/host/runtime_api.h"
#endif
