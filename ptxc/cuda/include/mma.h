// nvcuda::wmma, over PTX's `wmma` instructions. A fragment has as many elements as PTX gives it.
#pragma once

#include "ptxc/full_cxx.h"

#ifndef __PTXC_BUILTIN__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int M, int N, int K, class Element, class Layout = void> class fragment;

template <class Element, int Count> struct alignas(sizeof(Element) > 4 ? sizeof(Element) : 4) __ptxc_elements {
    typedef Element element_type;
    typedef Element storage_element_type;
    enum { num_elements = Count, num_storage_elements = Count };
    Element x[Count];
};

// clang's built-ins take a layout as a number: one bit for a load or store, and A's then B's for a product.
template <class Layout> struct __ptxc_by_column { enum { value = __is_same(Layout, col_major) }; };

#define __PTXC_OPERAND(Use, m, n, k, Element, Stored, count, Register, load) \
    template <class Layout> class fragment<Use, m, n, k, Element, Layout> : public __ptxc_elements<Stored, count> {}; \
    template <class Layout> \
    __PTXC_INLINE void load_matrix_sync(fragment<Use, m, n, k, Element, Layout> &tile, const Stored *from, unsigned stride) { \
        load((Register *)tile.x, (const Register *)from, stride, __ptxc_by_column<Layout>::value); \
    }

#define __PTXC_ACCUMULATOR(m, n, k, Element, count, Register, load, store) \
    template <> class fragment<accumulator, m, n, k, Element> : public __ptxc_elements<Element, count> {}; \
    __PTXC_INLINE void load_matrix_sync(fragment<accumulator, m, n, k, Element> &tile, const Element *from, \
                                        unsigned stride, layout_t layout) { \
        if (layout == mem_row_major) load((Register *)tile.x, (const Register *)from, stride, 0); \
        else load((Register *)tile.x, (const Register *)from, stride, 1); \
    } \
    __PTXC_INLINE void store_matrix_sync(Element *to, const fragment<accumulator, m, n, k, Element> &tile, \
                                         unsigned stride, layout_t layout) { \
        if (layout == mem_row_major) store((Register *)to, (Register *)tile.x, stride, 0); \
        else store((Register *)to, (Register *)tile.x, stride, 1); \
    }

// `body` sees the registers `to`, `left`, `right` and `sum`, the constant `layouts`, and `saturate`.
#define __PTXC_PRODUCT(m, n, k, Factor, FactorRegister, Result, ResultRegister, Sum, SumRegister, body) \
    template <class LayoutA, class LayoutB> \
    __PTXC_INLINE void mma_sync(fragment<accumulator, m, n, k, Result> &d, const fragment<matrix_a, m, n, k, Factor, LayoutA> &a, \
                                const fragment<matrix_b, m, n, k, Factor, LayoutB> &b, \
                                const fragment<accumulator, m, n, k, Sum> &c, bool saturate = false) { \
        constexpr int layouts = 2 * __ptxc_by_column<LayoutA>::value + __ptxc_by_column<LayoutB>::value; \
        ResultRegister *to = (ResultRegister *)d.x; \
        const FactorRegister *left = (const FactorRegister *)a.x, *right = (const FactorRegister *)b.x; \
        const SumRegister *sum = (const SumRegister *)c.x; \
        body; \
    }
#define __PTXC_FLOAT_PRODUCT(multiply) \
    multiply(to, left, right, sum, layouts, 0); \
    if (saturate) \
        for (auto &element : d.x) __ptxc_make_finite(element)
#define __PTXC_INTEGER_PRODUCT(multiply) \
    if (saturate) multiply(to, left, right, sum, layouts, 1); \
    else multiply(to, left, right, sum, layouts, 0)

// Saturation makes an infinity the largest finite number, and NaN zero.
__PTXC_INLINE void __ptxc_make_finite(double &x) { x = x != x ? 0 : fmin(fmax(x, -__DBL_MAX__), __DBL_MAX__); }
__PTXC_INLINE void __ptxc_make_finite(float &x) { x = x != x ? 0 : fminf(fmaxf(x, -__FLT_MAX__), __FLT_MAX__); }
__PTXC_INLINE void __ptxc_make_finite(__half &x) {
    x = __hisnan(x) ? CUDART_ZERO_FP16 : __hmin(__hmax(x, __hneg(CUDART_MAX_NORMAL_FP16)), CUDART_MAX_NORMAL_FP16);
}

#define __PTXC_SHAPE(m, n, shape) \
    __PTXC_OPERAND(matrix_a, m, n, 16, __half, __half, 16, int, __hmma_##shape##_ld_a) \
    __PTXC_OPERAND(matrix_b, m, n, 16, __half, __half, 16, int, __hmma_##shape##_ld_b) \
    __PTXC_OPERAND(matrix_a, m, n, 16, __nv_bfloat16, __nv_bfloat16, m / 2, int, __mma_bf16_##shape##_ld_a) \
    __PTXC_OPERAND(matrix_b, m, n, 16, __nv_bfloat16, __nv_bfloat16, n / 2, int, __mma_bf16_##shape##_ld_b) \
    __PTXC_OPERAND(matrix_a, m, n, 16, signed char, signed char, m / 2, int, __imma_##shape##_ld_a_s8) \
    __PTXC_OPERAND(matrix_b, m, n, 16, signed char, signed char, n / 2, int, __imma_##shape##_ld_b_s8) \
    __PTXC_OPERAND(matrix_a, m, n, 16, unsigned char, unsigned char, m / 2, int, __imma_##shape##_ld_a_u8) \
    __PTXC_OPERAND(matrix_b, m, n, 16, unsigned char, unsigned char, n / 2, int, __imma_##shape##_ld_b_u8) \
    __PTXC_ACCUMULATOR(m, n, 16, __half, 8, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16) \
    __PTXC_ACCUMULATOR(m, n, 16, float, 8, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32) \
    __PTXC_ACCUMULATOR(m, n, 16, int, 8, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32) \
    __PTXC_PRODUCT(m, n, 16, __half, int, __half, int, __half, int, __PTXC_FLOAT_PRODUCT(__hmma_##shape##_mma_f16f16)) \
    __PTXC_PRODUCT(m, n, 16, __half, int, __half, int, float, float, __PTXC_FLOAT_PRODUCT(__hmma_##shape##_mma_f16f32)) \
    __PTXC_PRODUCT(m, n, 16, __half, int, float, float, __half, int, __PTXC_FLOAT_PRODUCT(__hmma_##shape##_mma_f32f16)) \
    __PTXC_PRODUCT(m, n, 16, __half, int, float, float, float, float, __PTXC_FLOAT_PRODUCT(__hmma_##shape##_mma_f32f32)) \
    __PTXC_PRODUCT(m, n, 16, __nv_bfloat16, int, float, float, float, float, \
                   __PTXC_FLOAT_PRODUCT(__mma_bf16_##shape##_mma_f32)) \
    __PTXC_PRODUCT(m, n, 16, signed char, int, int, int, int, int, __PTXC_INTEGER_PRODUCT(__imma_##shape##_mma_s8)) \
    __PTXC_PRODUCT(m, n, 16, unsigned char, int, int, int, int, int, __PTXC_INTEGER_PRODUCT(__imma_##shape##_mma_u8))

__PTXC_SHAPE(16, 16, m16n16k16)
__PTXC_SHAPE(32, 8, m32n8k16)
__PTXC_SHAPE(8, 32, m8n32k16)

__PTXC_OPERAND(matrix_a, 16, 16, 8, precision::tf32, float, 4, int, __mma_tf32_m16n16k8_ld_a)
__PTXC_OPERAND(matrix_b, 16, 16, 8, precision::tf32, float, 4, int, __mma_tf32_m16n16k8_ld_b)
__PTXC_ACCUMULATOR(16, 16, 8, float, 8, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__PTXC_PRODUCT(16, 16, 8, precision::tf32, int, float, float, float, float, __PTXC_FLOAT_PRODUCT(__mma_tf32_m16n16k8_mma_f32))

__PTXC_OPERAND(matrix_a, 8, 8, 4, double, double, 1, double, __dmma_m8n8k4_ld_a)
__PTXC_OPERAND(matrix_b, 8, 8, 4, double, double, 1, double, __dmma_m8n8k4_ld_b)
__PTXC_ACCUMULATOR(8, 8, 4, double, 2, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__PTXC_PRODUCT(8, 8, 4, double, double, double, double, double, double, __PTXC_FLOAT_PRODUCT(__dmma_m8n8k4_mma_f64))

template <class Element, int Count>
__PTXC_INLINE void fill_fragment(__ptxc_elements<Element, Count> &tile,
                                 const typename __ptxc_elements<Element, Count>::element_type &value) {
#pragma unroll
    for (Element &element : tile.x) element = value;
}

__PTXC_INLINE float __float_to_tf32(float x) {
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(x));
    return __uint_as_float(bits);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
