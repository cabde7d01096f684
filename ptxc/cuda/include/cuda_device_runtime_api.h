// The runtime's calls, none of which a kernel may make. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/host/runtime_api.h"
#endif
