// The channel formats of types. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/host/runtime.h"
#endif
