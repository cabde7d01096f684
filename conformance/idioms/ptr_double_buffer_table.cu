// grid=1 block=32 shared=128 out=256
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 32], *o = out + t * 8;
    __shared__ float a[32], b[32]; extern __shared__ float dyn[]; float *buf[3] = {a, b, dyn}; a[t] = x & 255;
    for (int i = 0; i < 4 + (in[0] & 1); i++) { __syncthreads(); buf[(i + 1) % 3][t] = buf[i % 3][t] + buf[i % 3][(t + 1) & 31]; }
    __syncthreads(); o[0] = a[t]; o[1] = b[t]; o[2] = dyn[t];
}
