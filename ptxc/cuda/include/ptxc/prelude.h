// What clang reads before the user's source: the same set of names that nvcc declares without an #include.
#pragma once

// Device functions come first, so that libc++'s `using ::sqrt` brings them into `std` along with the host's.
#include "device.h"
#include "libc.h"
#include "unsupported.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>  // unlike <cmath>, it has the overloads for `float` outside of `std` too
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#ifdef _LIBCPP_VERSION
#include <__algorithm/max.h>
#include <__algorithm/min.h>
#else
#include <bits/stl_algobase.h>
#endif

#if defined(__PTXC_PROGRAM__) && defined(_LIBCPP_VERSION)
#include "host/standard_library.h"
#endif

#include "host/math.h"
#include "host/runtime.h"
#include "old_names.h"
