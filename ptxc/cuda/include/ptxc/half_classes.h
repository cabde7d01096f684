// Part of half.h: the two types as C++ classes. They convert through the same overloads as the built-in front end.

struct __half;
struct __nv_bfloat16;

#define __PTXC_EACH_NUMBER(apply) \
    apply(float) apply(char) apply(signed char) apply(unsigned char) apply(short) apply(unsigned short) apply(int) \
    apply(unsigned) apply(long) apply(unsigned long) apply(long long) apply(unsigned long long)
#define __PTXC_DECLARE_CONVERSION(Number) \
    __PTXC_HD void __ptxc_convert(__PTXC_SMALL &to, Number from); \
    __PTXC_HD void __ptxc_convert(Number &to, __PTXC_SMALL from);
#define __PTXC_CONSTRUCTOR(Number) __PTXC_HD_METHOD __PTXC_SMALL(Number from) { __ptxc_convert(*this, from); }
#define __PTXC_CONVERSION_OPERATOR(Number) \
    __PTXC_HD_METHOD operator Number() const { \
        Number to; \
        __ptxc_convert(to, *this); \
        return to; \
    }

#if __PTXC_IMPLICIT
__PTXC_EACH_NUMBER(__PTXC_DECLARE_CONVERSION)
__PTXC_DECLARE_CONVERSION(double)
#endif

struct __align__(2) __PTXC_SMALL {
    unsigned short __x;

    __PTXC_SMALL() = default;
    __PTXC_HD_METHOD constexpr __PTXC_SMALL(const __PTXC_RAW &raw) : __x(raw.x) {}
    __PTXC_HD_METHOD operator __PTXC_RAW() const { return {__x}; }
    __PTXC_HD_METHOD operator __PTXC_RAW() const volatile { return {__x}; }
    __PTXC_HD_METHOD __PTXC_SMALL &operator=(const __PTXC_RAW &raw) {
        __x = raw.x;
        return *this;
    }
    __PTXC_HD_METHOD volatile __PTXC_SMALL &operator=(const __PTXC_RAW &raw) volatile {
        __x = raw.x;
        return *this;
    }
#if __PTXC_IMPLICIT
    __PTXC_CONSTRUCTOR(float)
    __PTXC_CONSTRUCTOR(double)
    __PTXC_CONSTRUCTOR(int)
    __PTXC_CONSTRUCTOR(unsigned)
    __PTXC_CONSTRUCTOR(long)
    __PTXC_CONSTRUCTOR(unsigned long)
    __PTXC_CONSTRUCTOR(long long)
    __PTXC_CONSTRUCTOR(unsigned long long)
    __PTXC_HD_METHOD explicit __PTXC_SMALL(const __PTXC_OTHER &other);  // cuda_bf16.h defines both
    __PTXC_EACH_NUMBER(__PTXC_CONVERSION_OPERATOR)
    __PTXC_HD_METHOD constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif
};

struct __align__(4) __PTXC_SMALL2 {
    __PTXC_SMALL x, y;

    __PTXC_SMALL2() = default;
    __PTXC_HD_METHOD constexpr __PTXC_SMALL2(const __PTXC_SMALL &low, const __PTXC_SMALL &high) : x(low), y(high) {}
    __PTXC_HD_METHOD constexpr __PTXC_SMALL2(const __PTXC_RAW2 &raw) : x(__PTXC_RAW{raw.x}), y(__PTXC_RAW{raw.y}) {}
    __PTXC_HD_METHOD operator __PTXC_RAW2() const { return {x.__x, y.__x}; }
};
