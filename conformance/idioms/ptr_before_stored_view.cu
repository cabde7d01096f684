// grid=1 block=32 shared=0 out=64
// Shifted views that pass through a table in memory.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned rows[128]; __shared__ const unsigned *views[32]; unsigned t = threadIdx.x, own[8];
    for (int i = 0; i < 4; i++) rows[32 * i + t] = in[32 * i + t];
    for (int i = 0; i < 8; i++) own[i] = in[t + 3 * i];
    views[t] = rows + 4 * t - 50;
    __syncthreads();
    const unsigned *v = views[31 - t];
    out[t] = v[50] + v[51 + (in[t] & 1)] + (v < rows) + 2 * (v > rows + 8) + 4 * (unsigned)(v - rows);
    const unsigned *volatile far = own - 100000;
    out[32 + t] = far[100000 + (in[t] & 7)] + (far < own);
}
