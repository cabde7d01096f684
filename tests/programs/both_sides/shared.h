// What CUDA offers to host and device code alike.
#include <cuComplex.h>
#include <cuda_fp4.h>

#define COUNT 12

static inline __host__ __device__ void compute(float x, float *out) {
    half h = x;
    h *= h + half(1);
    nv_bfloat16 b = __float2bfloat16_rz(x);
    half2 pair = __hsub2(__floats2half2_rn(x, -x), make_half2(h, h));
    out[0] = h;
    out[1] = b / nv_bfloat16(3);
    out[2] = __high2float(pair);
    out[3] = __hmax(pair.x, pair.y) < h;
    out[4] = (int)h;
    out[5] = (float)__nv_fp8_e4m3(x);
    out[6] = (float)__nv_fp8_e8m0(h);
    out[7] = (float)__nv_fp6_e3m2(b);
    out[8] = (float)__nv_fp4_e2m1(x);
    out[9] = ((float4)__nv_fp8x4_e5m2(make_float4(1, 2, x, 4))).z;
    out[10] = cuCabsf(cuCdivf(make_cuComplex(x, 1), make_cuComplex(3, 4)));
    out[11] = cuCimag(cuCmul(make_cuDoubleComplex(x, 1), make_cuDoubleComplex(2, x)));
}

void compute_in_plain_cxx(float x, float *out);
