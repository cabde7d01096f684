// Complex numbers as float2 and double2.
#pragma once

#include "ptxc/macros.h"
#include "vector_types.h"

#ifndef __CUDACC__
#include <math.h>
#endif

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

#define __PTXC_COMPLEX(Complex, Real, f) \
    __PTXC_HD Complex make_##Complex(Real real, Real imaginary) { return make_##Real##2(real, imaginary); } \
    __PTXC_HD Real cuCreal##f(Complex z) { return z.x; } \
    __PTXC_HD Real cuCimag##f(Complex z) { return z.y; } \
    __PTXC_HD Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); } \
    __PTXC_HD Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); } \
    __PTXC_HD Complex cuCadd##f(Complex z, Complex w) { return make_##Complex(z.x + w.x, z.y + w.y); } \
    __PTXC_HD Complex cuCsub##f(Complex z, Complex w) { return make_##Complex(z.x - w.x, z.y - w.y); } \
    __PTXC_HD Complex cuCmul##f(Complex z, Complex w) { return make_##Complex(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x); } \
    __PTXC_HD Complex cuCfma##f(Complex z, Complex w, Complex sum) { return cuCadd##f(cuCmul##f(z, w), sum); } \
    __PTXC_HD Complex cuCdiv##f(Complex z, Complex w) { /* scaled, so that the square cannot overflow */ \
        Real scale = 1 / (fabs##f(w.x) + fabs##f(w.y)); \
        Complex unit = make_##Complex(w.x * scale, -w.y * scale); \
        Complex product = cuCmul##f(make_##Complex(z.x * scale, z.y * scale), unit); \
        Real norm = unit.x * unit.x + unit.y * unit.y; \
        return make_##Complex(product.x / norm, product.y / norm); \
    }

__PTXC_COMPLEX(cuFloatComplex, float, f)
__PTXC_COMPLEX(cuDoubleComplex, double, )

__PTXC_HD cuComplex make_cuComplex(float real, float imaginary) { return make_float2(real, imaginary); }
__PTXC_HD cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_double2(z.x, z.y); }
__PTXC_HD cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return make_float2((float)z.x, (float)z.y); }
