#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include "check.h"

struct Weighted { half weight; int index; };
__constant__ half2 unset;

template <class Small> __device__ float blend(float x, float y) {
    Small a = x, b(y), sum{};
    sum += a * b;
    sum -= 1.0f;
    return a < b ? -sum : sum;
}

TEST {
    half one = LATE(1), braced{2.0f}, pair[2] = {3.0f, 4};
    Weighted item = {0.5f, 7};
    CHECK(__half_as_ushort(one) == 0x3c00 && __half_as_ushort(braced) == 0x4000 && (int)pair[1] == 4);
    CHECK((float)item.weight == 0.5f && item.index == 7 && (bool)one && !half(0.0f));
    CHECK((float)(half)LATE(2049.0f) == 2048 && (float)__nv_bfloat16(LATE(257)) == 256 && sqrtf(pair[1]) == 2);
    CHECK(blend<half>(LATE(2), 3) == -5 && blend<__nv_bfloat16>(LATE(3), 2) == 5);
    HAS_TYPE(half, one + one);

    const half table[] = {0.1f, 65520.0f};
    CHECK(__half_as_ushort(table[zero]) == 0x2e66 && __half_as_ushort(table[LATE(1)]) == 0x7c00);

    half2 both = {one, braced}, other(pair[0], pair[1]);
    both = both * other + __float2half2_rn(1);
    both++;
    CHECK((float)both.x == 5 && __high2float(both) == 10 && both != other && __low2float(unset) == 0);
    CHECK(*reinterpret_cast<unsigned *>(&other) == 0x44004200 && (float)__shfl_sync(1, one, 0) == 1);
}
