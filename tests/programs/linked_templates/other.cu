#define FILE_NUMBER 2
#include "shared.cuh"

__constant__ int offsets[2] = {7, 8};
static __device__ int negated(int x) { return -x; }
__device__ int (*hook)(int) = negated;

void other() { use(); }
