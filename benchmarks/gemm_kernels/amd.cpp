// The same GEMM on AMD's matrix instructions. A row-major B is transposed on its way into shared memory.
#include "tiling.h"

typedef _Float16 half;
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
#define INLINE static inline __attribute__((always_inline))

// HELD is how many halves of a 16 x 16 factor each lane has. The product is transposed, so that a lane has a row of C.
#if defined(__GFX12__)
constexpr int LANES = 32, HELD = 8;
#define MULTIPLY_ADD __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#elif defined(__GFX11__)
constexpr int LANES = 32, HELD = 16;
#define MULTIPLY_ADD __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#else
constexpr int LANES = 64, HELD = 4;
#define MULTIPLY_ADD(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#endif
constexpr int SUMS = 256 / LANES, ACROSS = LANES / 16;  // a wave has 4 x ACROSS tiles of 16 x 16
typedef vec<half, HELD> __attribute__((aligned(HELD < 8 ? 8 : 16))) Factor;
typedef vec<half, 8> Chunk;

INLINE void fetch(half *to, const half *from, unsigned stride, unsigned thread) {
#pragma unroll
    for (unsigned turn = 0; turn < 2; turn++) {
        unsigned row = thread / 4 + 64 * turn, column = thread % 4 * 8;
        *(Chunk *)(to + row * A_PITCH + column) = *(const Chunk *)(from + row * stride + column);
    }
}

INLINE void fetch_transposed(half *to, const half *from, unsigned stride, unsigned thread) {
    unsigned row = thread / 16 * 2, column = thread % 16 * 8;
    Chunk even = *(const Chunk *)(from + row * stride + column), odd = *(const Chunk *)(from + (row + 1) * stride + column);
#pragma unroll
    for (int i = 0; i < 8; i++) *(vec<half, 2> *)(to + (column + i) * A_PITCH + row) = {even[i], odd[i]};
}

extern "C" __attribute__((amdgpu_kernel, visibility("protected"), amdgpu_flat_work_group_size(1, THREADS))) void
gemm(const half *a, const half *b, float *c, unsigned n, unsigned k) {
    static __attribute__((address_space(3), loader_uninitialized, aligned(32))) half tiles[2][2][TILE * A_PITCH];
    const unsigned thread = __builtin_amdgcn_workitem_id_x(), lane = thread % LANES;
    const unsigned x = __builtin_amdgcn_workgroup_id_x(), y = __builtin_amdgcn_workgroup_id_y();
    const unsigned row = thread / 128 * 64 + lane % 16, column = thread % 128 / LANES * LANES;
    a += y * TILE * k;
    b += x * TILE * (B_BY_ROWS ? 1 : k);
    auto fetch_both = [&](unsigned step) {
        fetch((half *)tiles[step % 2][0], a + step * DEPTH, k, thread);
        if (B_BY_ROWS) fetch_transposed((half *)tiles[step % 2][1], b + step * DEPTH * n, n, thread);
        else fetch((half *)tiles[step % 2][1], b + step * DEPTH, k, thread);
    };
    vec<float, SUMS> sums[4][ACROSS] = {};
    fetch_both(0);
#pragma unroll 1
    for (unsigned step = 0; step < k / DEPTH; step++) {
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
        __builtin_amdgcn_s_barrier();
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
        if (step + 1 < k / DEPTH) fetch_both(step + 1);
        const half *left = (half *)tiles[step % 2][0] + row * A_PITCH + lane / 16 * HELD % 16;
        const half *right = (half *)tiles[step % 2][1] + (column + lane % 16) * A_PITCH + lane / 16 * HELD % 16;
#pragma unroll
        for (int depth = 0; depth < DEPTH; depth += 16)
#pragma unroll
            for (int i = 0; i < 4; i++)
#pragma unroll
                for (int j = 0; j < ACROSS; j++)
                    sums[i][j] = MULTIPLY_ADD(*(const Factor *)(right + 16 * j * A_PITCH + depth),
                                              *(const Factor *)(left + 16 * i * A_PITCH + depth), sums[i][j]);
    }
    c += (y * TILE + row) * n + x * TILE + column + lane / 16 * (HELD == 16 ? 1 : SUMS);
#pragma unroll
    for (int i = 0; i < 4; i++)
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
#pragma unroll
            for (int each = 0; each < SUMS; each++) c[16 * i * n + 16 * j + (HELD == 16 ? 2 : 1) * each] = sums[i][j][each];
}
