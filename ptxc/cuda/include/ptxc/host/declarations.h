// What the declarations of the host APIs are written with, for C and for C++.
#pragma once

#include <stddef.h>

#include "../macros.h"

#ifdef __cplusplus
#define __PTXC_BEGIN_C extern "C" {
#define __PTXC_END_C }
#define __PTXC_DEFAULT(value) = value
#else
#define __PTXC_BEGIN_C
#define __PTXC_END_C
#define __PTXC_DEFAULT(value)
#endif

#define __PTXC_API __attribute__((__visibility__("default")))
// This stops a build only where the call is really emitted, so a helper that nothing uses does no harm.
#define __PTXC_LACKING(name) __attribute__((__error__(#name " is unsupported: ptxc's CUDA libraries do not have it")))

// For the calls of a library that we lack altogether. Only C++ can leave their parameters open.
#define __PTXC_LACKING_LIBRARY(name) extern "C" __PTXC_LACKING(name)
