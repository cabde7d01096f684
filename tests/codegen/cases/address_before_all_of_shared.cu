// A backward walk needs no padding, so it works with all 64 KiB in use.
// check-not: ^flat_
// check: group_segment_fixed_size 65536
// expect: sum(w[t] + i for i in range((x & 15) + 1))
extern "C" __global__ void k(unsigned *data) {
    __shared__ unsigned all[16][1024];
    unsigned t = threadIdx.x, x = data[t], sum = 0;
    for (int i = 0; i < 16; i++) all[i][t] = x + i;
    for (const unsigned *p = &all[x & 15][t]; p >= all[0]; p -= 1024) sum += *p;
    data[t] = sum;
}
