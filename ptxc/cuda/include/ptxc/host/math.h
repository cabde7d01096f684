// CUDA's additions to the math library, which host code may call too.
#pragma once

#define __PTXC_HOST_MATH(name) \
    extern "C" double name(double) noexcept; \
    extern "C" float name##f(float) noexcept; \
    float name(float) noexcept;

__PTXC_HOST_MATH(rsqrt)
__PTXC_HOST_MATH(rcbrt)
__PTXC_HOST_MATH(sinpi)
__PTXC_HOST_MATH(cospi)
__PTXC_HOST_MATH(erfinv)
__PTXC_HOST_MATH(erfcinv)
__PTXC_HOST_MATH(erfcx)
__PTXC_HOST_MATH(normcdf)
__PTXC_HOST_MATH(normcdfinv)

extern "C" void sincospi(double, double *, double *) noexcept;
extern "C" void sincospif(float, float *, float *) noexcept;
void sincospi(float, float *, float *) noexcept;
void sincos(float, float *, float *) noexcept;
float exp10(float) noexcept;
