// What the PTX instructions of half and bfloat16 do, for the host. Each has its instruction's name.
#pragma once

#include "../narrow_floats.h"

__PTXC_HD float __ptxc_host_integral(float x, __ptxc_rounding rounding) {
    if (rounding == __ptxc_rn) return __builtin_rintf(x);
    return rounding == __ptxc_rp ? __builtin_ceilf(x) : rounding == __ptxc_rm ? __builtin_floorf(x) : x;
}

// A double has more than twice the precision, so rounding twice is harmless.
__PTXC_HD double __ptxc_host_add(double x, double y) { return x + y; }
__PTXC_HD double __ptxc_host_sub(double x, double y) { return x - y; }
__PTXC_HD double __ptxc_host_mul(double x, double y) { return x * y; }
__PTXC_HD double __ptxc_host_neg(double x) { return -x; }
__PTXC_HD double __ptxc_host_abs(double x) { return __builtin_fabs(x); }

__PTXC_HD double __ptxc_host_min(double x, double y) { return x < y || y != y || (x == y && __builtin_signbit(x)) ? x : y; }
__PTXC_HD double __ptxc_host_max(double x, double y) { return -__ptxc_host_min(-x, -y); }
__PTXC_HD double __ptxc_host_min_nan(double x, double y) { return x != x || y != y ? x + y : __ptxc_host_min(x, y); }
__PTXC_HD double __ptxc_host_max_nan(double x, double y) { return -__ptxc_host_min_nan(-x, -y); }

// Each relation is false for a NaN, and its twin with `u` true.
#define __PTXC_HOST_RELATION(name, expression) \
    __PTXC_HD bool __ptxc_host_##name(float x, float y) { return expression; } \
    __PTXC_HD bool __ptxc_host_##name##u(float x, float y) { return x != x || y != y || (expression); }

__PTXC_HOST_RELATION(eq, x == y) __PTXC_HOST_RELATION(ne, x < y || x > y)
__PTXC_HOST_RELATION(lt, x < y) __PTXC_HOST_RELATION(le, x <= y)
__PTXC_HOST_RELATION(gt, x > y) __PTXC_HOST_RELATION(ge, x >= y)
