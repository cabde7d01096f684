// libcu++ includes this, and takes the types of the driver's functions from their declarations.
#pragma once

#include "cuda.h"
