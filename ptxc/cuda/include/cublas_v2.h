// cuBLAS, which is unsupported. Source that names it compiles, and a program that calls it is refused.
#pragma once

#include "cuComplex.h"
#include "cuda_bf16.h"

#ifndef __cplusplus
#error "cublas_v2.h is unsupported in C"
#elif !defined(__PTXC_BUILTIN__)

#include "cuda_runtime.h"

typedef struct cublasContext *cublasHandle_t;
typedef enum {
    CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INVALID_VALUE,
    CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR, CUBLAS_STATUS_EXECUTION_FAILED,
    CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_LICENSE_ERROR,
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
} cublasMath_t;
typedef enum {
    CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_DFALT, CUBLAS_GEMM_DEFAULT_TENSOR_OP, CUBLAS_GEMM_DFALT_TENSOR_OP,
} cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_32I,
} cublasComputeType_t;

__PTXC_LACKING_LIBRARY(cuBLAS) const char *cublasGetStatusName(cublasStatus_t status), *cublasGetStatusString(cublasStatus_t status);
__PTXC_LACKING_LIBRARY(cuBLAS) cublasStatus_t
    cublasCreate(...), cublasDestroy(...), cublasGetVersion(...), cublasSetStream(...), cublasGetStream(...),
    cublasSetWorkspace(...), cublasSetMathMode(...), cublasSetPointerMode(...), cublasSetVector(...),
    cublasGetVector(...), cublasSetMatrix(...), cublasGetMatrix(...), cublasGemmEx(...), cublasGemmBatchedEx(...),
    cublasGemmStridedBatchedEx(...), cublasSgemmEx(...), cublasDotEx(...), cublasNrm2Ex(...), cublasAxpyEx(...),
    cublasHgemm(...), cublasHgemmBatched(...), cublasHgemmStridedBatched(...), cublasIsamax(...), cublasIdamax(...),
    cublasIsamin(...), cublasIdamin(...), cublasSdot(...), cublasDdot(...), cublasCdotc(...), cublasZdotc(...),
    cublasCdotu(...), cublasZdotu(...), cublasSnrm2(...), cublasDnrm2(...), cublasScnrm2(...), cublasDznrm2(...),
    cublasSasum(...), cublasDasum(...), cublasScasum(...), cublasDzasum(...), cublasSger(...), cublasDger(...),
    cublasCsscal(...), cublasZdscal(...);

#define __PTXC_BLAS(name) \
    __PTXC_LACKING_LIBRARY(cuBLAS) cublasStatus_t cublasS##name(...), cublasD##name(...), cublasC##name(...), cublasZ##name(...);

__PTXC_BLAS(axpy) __PTXC_BLAS(copy) __PTXC_BLAS(scal) __PTXC_BLAS(swap) __PTXC_BLAS(gemv) __PTXC_BLAS(gemm)
__PTXC_BLAS(gemmBatched) __PTXC_BLAS(gemmStridedBatched) __PTXC_BLAS(geam) __PTXC_BLAS(dgmm) __PTXC_BLAS(symm)
__PTXC_BLAS(syrk) __PTXC_BLAS(trmm) __PTXC_BLAS(trsm) __PTXC_BLAS(trsv) __PTXC_BLAS(getrfBatched)
__PTXC_BLAS(getriBatched) __PTXC_BLAS(getrsBatched) __PTXC_BLAS(gelsBatched) __PTXC_BLAS(trsmBatched)

#endif
