#include <cstdio>

static __global__ void say(int number) { printf("other file %d\n", number); }

void say_in_other_file(int number, cudaStream_t stream) { say<<<1, 1, 0, stream>>>(number); }
