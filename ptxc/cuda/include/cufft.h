// cuFFT, which is unsupported. Source that names it compiles, and a program that calls it is refused.
#pragma once

#include "cuComplex.h"

#ifndef __cplusplus
#error "cufft.h is unsupported in C"
#elif !defined(__PTXC_BUILTIN__)

#include "cuda_runtime.h"

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum {
    CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA,
} cufftResult;
typedef cufftResult cufftResult_t;
typedef enum { CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z } cufftType;

__PTXC_LACKING_LIBRARY(cuFFT) cufftResult
    cufftCreate(...), cufftDestroy(...), cufftSetStream(...), cufftPlan1d(...), cufftPlan2d(...), cufftPlan3d(...),
    cufftPlanMany(...), cufftMakePlan1d(...), cufftMakePlan2d(...), cufftMakePlan3d(...), cufftMakePlanMany(...),
    cufftExecR2C(...), cufftExecC2R(...), cufftExecC2C(...), cufftExecD2Z(...), cufftExecZ2D(...), cufftExecZ2Z(...);

#endif
