// CUDA's keywords. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/macros.h"
#endif
