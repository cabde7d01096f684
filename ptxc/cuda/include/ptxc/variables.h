// threadIdx and its kin, for clang. They are objects, not macros, because programs reuse the names for variables.
#pragma once

#define __PTXC_COORDINATES(name, special_register) \
    struct __ptxc_##name { \
        __declspec(property(get = __x)) unsigned x; \
        __declspec(property(get = __y)) unsigned y; \
        __declspec(property(get = __z)) unsigned z; \
        __PTXC_INLINE unsigned __x() { return __nvvm_read_ptx_sreg_##special_register##_x(); } \
        __PTXC_INLINE unsigned __y() { return __nvvm_read_ptx_sreg_##special_register##_y(); } \
        __PTXC_INLINE unsigned __z() { return __nvvm_read_ptx_sreg_##special_register##_z(); } \
        __PTXC_METHOD operator uint3() const { return uint3{__x(), __y(), __z()}; } \
        __PTXC_METHOD operator dim3() const { return dim3(__x(), __y(), __z()); } \
    }; \
    static constexpr __ptxc_##name name{};

__PTXC_COORDINATES(threadIdx, tid)
__PTXC_COORDINATES(blockIdx, ctaid)
__PTXC_COORDINATES(blockDim, ntid)
__PTXC_COORDINATES(gridDim, nctaid)

static constexpr int warpSize = 32;
