// grid=1,1,1 block=64,1,1 shared=0 out=192
// The C functions of split barriers, with an asynchronous copy that arrives on one.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ __mbarrier_t barrier;
    __shared__ unsigned words[64];
    unsigned rank = threadIdx.x;
    if (rank == 0) __mbarrier_init(&barrier, 64);
    __syncthreads();
    __pipeline_memcpy_async(words + rank, in + rank, 4);
    __pipeline_arrive_on(&barrier);
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {}
    out[rank] = words[63 - rank];
    __syncthreads();
    words[rank] *= 3;
    if (rank < 16) {
        __mbarrier_arrive_and_drop(&barrier);
        return;
    }
    __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait_parity(&barrier, true)) {}
    out[64 + rank] = words[rank - 16];
    out[128 + rank] = __mbarrier_maximum_count();
}
