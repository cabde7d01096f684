#include "shared.h"

void compute_in_plain_cxx(float x, float *out) { compute(x, out); }
