#include "types.h"

float by_value(__half h, __half2 pair, __nv_bfloat16 b, __nv_bfloat162 bs, float2 f, dim3 d, double2 w, uchar3 c,
               cuFloatComplex z, cudaStream_t stream, cudaError_t error, cudaExtent extent) {
    return __half2float(h) + 2 * __half2float(pair.y) + 4 * __bfloat162float(b) + 8 * __bfloat162float(bs.y) + 16 * f.y +
           32 * d.z + 64 * w.y + 128 * c.z + 256 * z.y + !stream + int(error) + extent.depth;
}
__half2 made_pair(float x, float y) { return __floats2half2_rn(x, y); }
float3 made_float3(float x) { return make_float3(x, 2 * x, 3 * x); }
size_t layouts() { return LAYOUTS; }
