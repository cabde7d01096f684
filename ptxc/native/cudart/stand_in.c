// By this symbol, ptxc knows its own libraries where it needs NVIDIA's. One that links to the runtime shows it too.
#include "runtime.h"

PTXC_EXPORT const char ptxc_stand_in = 1;
