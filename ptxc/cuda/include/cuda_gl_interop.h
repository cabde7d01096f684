// The calls that share buffers with OpenGL, which are unsupported. CUDA source has them without this header.
#pragma once

#ifndef __CUDACC__
#include "ptxc/host/runtime_api.h"
#endif
