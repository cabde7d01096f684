// cuRAND's host API, which is unsupported. Source that names it compiles, and a program that calls it is refused.
#pragma once

#ifndef __cplusplus
#error "curand.h is unsupported in C"
#elif !defined(__PTXC_BUILTIN__)

#include "cuda_runtime.h"

typedef struct curandGenerator_st *curandGenerator_t;
typedef enum {
    CURAND_STATUS_SUCCESS, CURAND_STATUS_VERSION_MISMATCH, CURAND_STATUS_NOT_INITIALIZED,
    CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE,
    CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED, CURAND_STATUS_LAUNCH_FAILURE,
    CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED, CURAND_STATUS_ARCH_MISMATCH,
    CURAND_STATUS_INTERNAL_ERROR,
} curandStatus_t;
typedef enum {
    CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32,
    CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SOBOL64,
} curandRngType_t;

__PTXC_LACKING_LIBRARY(the host API of cuRAND) curandStatus_t
    curandCreateGenerator(...), curandCreateGeneratorHost(...), curandDestroyGenerator(...), curandSetStream(...),
    curandSetPseudoRandomGeneratorSeed(...), curandSetGeneratorOffset(...),
    curandSetQuasiRandomGeneratorDimensions(...), curandGenerate(...), curandGenerateLongLong(...),
    curandGenerateUniform(...), curandGenerateUniformDouble(...), curandGenerateNormal(...),
    curandGenerateNormalDouble(...), curandGenerateLogNormal(...), curandGeneratePoisson(...);

#endif
