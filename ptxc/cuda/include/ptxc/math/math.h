// The device math library: CUDA's math API in float and double.
//
// Most algorithms are one template over `_Real`, and api.h gives them their public names. They follow three rules:
// - Products go through __ptxc_mul or __ptxc_fma, and sums of a caller's value through __ptxc_add. The compiler
//   contracts none of these, so results are the same with any --fmad and from either front end.
// - An "estimate" is an approximate PTX instruction. The error bounds count on what ptxc makes of it on AMD GPUs:
//   1 ulp for float and 19 good bits for double, with subnormal operands and results flushed.
// - A "pair" is an unevaluated sum high + low that carries about twice the precision.
#pragma once

// Each file builds on those before it.
#include "instructions.h"
#include "coefficients.h"
#include "arithmetic.h"
#include "exact.h"
#include "exponential.h"
#include "logarithm.h"
#include "roots.h"
#include "trigonometric.h"
#include "inverse_trigonometric.h"
#include "hyperbolic.h"
#include "error_function.h"
#include "gamma.h"
#include "bessel.h"
#include "intrinsics.h"
#include "api.h"
#ifdef __CUDA_ARCH__
#include "gnu_builtins.h"
#endif
