#include "shared.cuh"

void other() { use(3); }
