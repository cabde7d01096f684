// grid=1 block=96 shared=0 out=24
// Common practice (a race). The lanes of a warp store different values to one address.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    __shared__ unsigned s[3]; __shared__ float f[3];
    unsigned t = threadIdx.x, w = t / 32, v = in[t];
    if (t < 32) out[0] = v;
    if (t > 70 && v & 1) out[1] = v;
    if (v & 2) out[2 + w] = v;
    if (v & 4) s[w] = v;
    if (v & 8) f[w] = v & 255;
    if (v & 16) ((unsigned long long *)out)[3 + w] = (unsigned long long)v * v;
    if (v & 32) ((unsigned char *)out)[48 + w] = v >> 8;
    __syncthreads();
    if (t < 3) out[16 + t] = s[t], out[19 + t] = f[t];
}
