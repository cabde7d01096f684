// cuRAND's device API: the generators XORWOW, Philox and MRG32k3a, and their distributions.
//
// A seed, a subsequence and an offset give NVIDIA's integers, and each state has NVIDIA's size.
#pragma once

#include "ptxc/macros.h"
#include "vector_types.h"

#include "curand.h"  // programs count on getting the host API with this header

#ifndef __CUDACC__
#include <math.h>
#endif

#define __PTXC_RANDOM_TABLE __PTXC_BY_SIDE(static __device__ const, static const)

// Normal numbers come in pairs. The flags say whether the second of a pair is waiting.
#define __PTXC_SPARE_NORMALS \
    int boxmuller_flag, boxmuller_flag_double; \
    float boxmuller_extra; \
    double boxmuller_extra_double;

template <class State> __PTXC_HD void __ptxc_drop_spare_normals(State *state) {
    state->boxmuller_flag = state->boxmuller_flag_double = 0;
    state->boxmuller_extra = 0;
    state->boxmuller_extra_double = 0;
}

#include "ptxc/random/jump_polynomials.h"
#include "ptxc/random/xorwow.h"
#include "ptxc/random/philox.h"
#include "ptxc/random/mrg32k3a.h"
#include "ptxc/random/distributions.h"
#include "ptxc/random/unsupported.h"
