// The types and constants of the runtime's host API, with the values and layouts of CUDA 12.8.
#pragma once

#include <limits.h>

#include "../vectors.h"
#include "declarations.h"

// Programs test this to see whether these declarations are there.
#define __DRIVER_TYPES_H__

#include "types/errors.h"

#include "types/handles.h"

#include "types/devices.h"
#include "types/libraries.h"
#include "types/memory.h"
#include "types/streams.h"

#include "types/launches.h"
#include "types/textures.h"

#include "types/interop.h"

#include "types/graphs.h"
