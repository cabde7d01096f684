// grid=1 block=32 shared=0 out=192
// Valid. Choices between subnormal numbers, in a kernel whose arithmetic flushes.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, *o = out + 6 * t; float x = __uint_as_float(in[t] & 0x807fffff), y;
    asm("add.ftz.f32 %0, %1, %1;" : "=f"(y) : "f"((float)t));
    o[0] = __float_as_uint(x < 6.0f ? x : 6.0f); float low = x < -1.0f ? -1.0f : x; o[1] = __float_as_uint(low > 1.0f ? 1.0f : low);
    float z = x; if (z > 2.0f) z = 2.0f; o[2] = __float_as_uint(z); o[3] = __float_as_uint(-x >= -3.0f ? -x : -3.0f);
    o[4] = __float_as_uint(x != x ? 1.0f : x); o[5] = y;
}
