// grid=1 block=32 shared=0 out=128
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 4;
    unsigned l[3]; for (int i = 0; i < 3; i++) l[i] = in[t + i];
    
    #pragma unroll
    for (int i = 0; i < 3; i++) l[i + 1] += l[i];
    o[0] = l[0]; o[1] = l[1]; o[2] = l[2]; o[3] = l[y % 3];
}
