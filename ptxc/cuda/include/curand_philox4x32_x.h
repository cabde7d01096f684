// A part of curand_kernel.h that programs include by itself.
#pragma once

#include "curand_kernel.h"
