// The runtime's calls, with their C++ overloads. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/host/runtime.h"
#endif
