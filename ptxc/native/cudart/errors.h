#pragma once

#include "runtime.h"

// The failure of a kernel, which every later call of every thread returns; or else cudaSuccess.
cudaError_t ptxc_sticky_error(void);
void ptxc_clear_sticky_error(void);
