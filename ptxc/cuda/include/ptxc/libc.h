// The C and C++ run-time functions that device code may call, for clang. Each overloads the host's by its target.
#pragma once

extern "C" {
__device__ int printf(const char *format, ...);  // clang turns a call into one of vprintf
__device__ int vprintf(const char *format, const char *arguments);
__device__ void *malloc(size_t size) noexcept;
__device__ void free(void *pointer) noexcept;
__device__ void __assertfail(const char *text, const char *file, unsigned line, const char *function, size_t char_size);
}

__PTXC_INLINE void __assert_fail(const char *text, const char *file, unsigned line, const char *function) {
    __assertfail(text, file, line, function, sizeof(char));
}
__PTXC_INLINE void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
__PTXC_INLINE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

__PTXC_METHOD void *operator new(size_t size) { return malloc(size); }
__PTXC_METHOD void *operator new[](size_t size) { return malloc(size); }
__PTXC_METHOD void operator delete(void *pointer) noexcept { free(pointer); }
__PTXC_METHOD void operator delete[](void *pointer) noexcept { free(pointer); }
__PTXC_METHOD void operator delete(void *pointer, size_t) noexcept { free(pointer); }
__PTXC_METHOD void operator delete[](void *pointer, size_t) noexcept { free(pointer); }
__PTXC_METHOD void *operator new(size_t, void *place) noexcept { return place; }
__PTXC_METHOD void *operator new[](size_t, void *place) noexcept { return place; }
__PTXC_METHOD void operator delete(void *, void *) noexcept {}
__PTXC_METHOD void operator delete[](void *, void *) noexcept {}

extern "C" __device__ __attribute__((weak)) inline void __cxa_pure_virtual() { __trap(); }

// The C library's own names for the classifications, which CUDA offers too.
#define __PTXC_CLASSIFICATION(name, test) \
    __PTXC_INLINE int name(double x) { return test(x); } \
    __PTXC_INLINE int name##f(float x) { return test(x); }

__PTXC_CLASSIFICATION(__isnan, isnan)
__PTXC_CLASSIFICATION(__isinf, isinf)
__PTXC_CLASSIFICATION(__finite, isfinite)
__PTXC_CLASSIFICATION(__signbit, signbit)
