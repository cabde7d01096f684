// The vector types and their `make_` functions. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/vectors.h"
#endif
