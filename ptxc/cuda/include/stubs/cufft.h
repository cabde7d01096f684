// cuFFT, in name only: host code is checked and never compiled, and this lets the kernels beside it compile.
#pragma once

#include "../cuComplex.h"

#ifndef __PTXC_BUILTIN__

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

extern "C" cufftResult
    cufftCreate(...), cufftDestroy(...), cufftSetStream(...), cufftPlan1d(...), cufftPlan2d(...), cufftPlan3d(...),
    cufftPlanMany(...), cufftMakePlan1d(...), cufftMakePlan2d(...), cufftMakePlan3d(...), cufftMakePlanMany(...),
    cufftExecR2C(...), cufftExecC2R(...), cufftExecC2C(...), cufftExecD2Z(...), cufftExecZ2D(...), cufftExecZ2Z(...);

#endif
