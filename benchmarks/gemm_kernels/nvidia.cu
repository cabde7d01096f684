// The GEMM as it is written for NVIDIA's tensor cores: with `mma` and `ldmatrix`, or with `wmma` if WMMA is 1.
#include <cuda_fp16.h>
#include <mma.h>

#include "tiling.h"

constexpr int B_ROWS = B_BY_ROWS ? DEPTH : TILE, B_COLUMNS = B_BY_ROWS ? TILE : DEPTH, B_PITCH = B_COLUMNS + PAD;

__device__ __forceinline__ unsigned in_shared(const void *pointer) { return __cvta_generic_to_shared(pointer); }

template <int Rows, int Columns> __device__ __forceinline__ void fetch(half *to, const half *from, unsigned stride) {
#pragma unroll
    for (unsigned turn = 0; turn < Rows * Columns / 8 / THREADS; turn++) {
        unsigned row = threadIdx.x / (Columns / 8) + turn * (THREADS * 8 / Columns), column = threadIdx.x % (Columns / 8) * 8;
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                     : : "r"(in_shared(to + row * (Columns + PAD) + column)), "l"(from + row * stride + column) : "memory");
    }
}

#if WMMA
using namespace nvcuda::wmma;

struct WarpTile {
    fragment<accumulator, 16, 16, 16, float> sums[4][2];

    __device__ __forceinline__ WarpTile() {
#pragma unroll
        for (int i = 0; i < 8; i++) fill_fragment(sums[i / 2][i % 2], 0.0f);
    }
    __device__ __forceinline__ void add_product(const half *a, const half *b) {
        fragment<matrix_a, 16, 16, 16, half, row_major> left;
#if B_BY_ROWS
        fragment<matrix_b, 16, 16, 16, half, row_major> right[2];
#else
        fragment<matrix_b, 16, 16, 16, half, col_major> right[2];
#endif
#pragma unroll
        for (int j = 0; j < 2; j++) load_matrix_sync(right[j], b + 16 * j * (B_BY_ROWS ? 1 : B_PITCH), B_PITCH);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            load_matrix_sync(left, a + 16 * i * A_PITCH, A_PITCH);
#pragma unroll
            for (int j = 0; j < 2; j++) mma_sync(sums[i][j], left, right[j], sums[i][j]);
        }
    }
    __device__ __forceinline__ void store(float *c, unsigned stride) {
#pragma unroll
        for (int i = 0; i < 8; i++)
            store_matrix_sync(c + i / 2 * 16 * stride + i % 2 * 16, sums[i / 2][i % 2], stride, mem_row_major);
    }
};
#else
#define LOAD_TILES(modifier, to, from) \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                 : "=r"((to)[0]), "=r"((to)[1]), "=r"((to)[2]), "=r"((to)[3]) : "r"(in_shared(from)) : "memory")

struct WarpTile {
    float sums[4][4][4] = {};

    __device__ __forceinline__ void add_product(const half *a, const half *b) {
        unsigned lane = threadIdx.x % 32, left[4], right[8];
#pragma unroll
        for (int j = 0; j < 2; j++) {
            if (B_BY_ROWS) LOAD_TILES(".trans", right + 4 * j, b + lane % 16 * B_PITCH + 16 * j + lane / 16 * 8);
            else LOAD_TILES("", right + 4 * j, b + (16 * j + lane / 16 * 8 + lane % 8) * B_PITCH + (lane & 8));
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            LOAD_TILES("", left, a + (16 * i + lane % 16) * A_PITCH + lane / 16 * 8);
#pragma unroll
            for (int j = 0; j < 4; j++) {
                float *sum = sums[i][j];
                asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                             "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                             : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                             : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[2 * j]), "r"(right[2 * j + 1]));
            }
        }
    }
    __device__ __forceinline__ void store(float *c, unsigned stride) {
        c += threadIdx.x % 32 / 4 * stride + threadIdx.x % 4 * 2;
#pragma unroll
        for (int i = 0; i < 8; i++)
#pragma unroll
            for (int j = 0; j < 4; j++) {
                const float *pair = sums[i / 2][j] + i % 2 * 2;
                *(float2 *)(c + 8 * i * stride + 8 * j) = make_float2(pair[0], pair[1]);
            }
    }
};
#endif

extern "C" __global__ void __launch_bounds__(THREADS) gemm(const half *a, const half *b, float *c, unsigned n, unsigned k) {
    __shared__ __align__(32) half left[2][TILE * A_PITCH], right[2][B_ROWS * B_PITCH];
    const unsigned row = threadIdx.x / 128 * 64, column = threadIdx.x / 32 % 4 * 32;
    a += blockIdx.y * TILE * k;
    b += blockIdx.x * TILE * (B_BY_ROWS ? 1 : k);
    auto fetch_both = [&](unsigned step) {
        fetch<TILE, DEPTH>(left[step % 2], a + step * DEPTH, k);
        fetch<B_ROWS, B_COLUMNS>(right[step % 2], b + step * DEPTH * (B_BY_ROWS ? n : 1), B_BY_ROWS ? n : k);
        asm volatile("cp.async.commit_group;" : : : "memory");
    };
    WarpTile tile;
    fetch_both(0);
#pragma unroll 1
    for (unsigned step = 0; step < k / DEPTH; step++) {
        asm volatile("cp.async.wait_group 0;" : : : "memory");
        __syncthreads();
        if (step + 1 < k / DEPTH) fetch_both(step + 1);
#pragma unroll
        for (int i = 0; i < DEPTH; i += 16)
            tile.add_product(left[step % 2] + row * A_PITCH + i,
                             right[step % 2] + (B_BY_ROWS ? i * B_PITCH + column : column * B_PITCH + i));
    }
    tile.store(c + (blockIdx.y * TILE + row) * n + blockIdx.x * TILE + column, n);
}
