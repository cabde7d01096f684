// grid=1 block=32 shared=0 out=96
struct Knot { unsigned at, v; };
__device__ const Knot knots[3] = {{1, 4}, {9, 16}, {25, 36}};
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 3;
    unsigned a = 0, b = 0; Knot own[3]; for (int i = 0; i < 3; i++) own[i] = {in[t + i], y + i};
    #pragma unroll
    for (int j = 0; j <= 4; j++) { Knot p = knots[j / 2], q = knots[j / 2 + 1]; a += (p.v * (2 - j % 2) + q.v * (j % 2)) * (y + j); }
    #pragma unroll
    for (int i = 0; i < 3; i++) { Knot next = own[i + 1]; b += own[i].at + next.v * (i < 2); }
    o[0] = a; o[1] = b; o[2] = 1;
}
