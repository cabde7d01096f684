// Everything that device code can use without an #include.
//
// Both front ends read this file, so all of it is in the built-in subset of C++, apart from what stands behind
// `#ifndef __PTXC_BUILTIN__`. It needs no C library.
#pragma once

#include "macros.h"

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;

#include "vectors.h"
#ifndef __PTXC_BUILTIN__
#include "variables.h"
#endif

#include "casts.h"
#include "rounding.h"
#include "integers.h"
#include "simd.h"
#include "barriers.h"
#include "warp.h"
#include "atomics.h"
#include "memory.h"

#include "math/math.h"
#include "overloads.h"
#ifndef __PTXC_BUILTIN__
#include "ordered_atomics.h"
#endif
