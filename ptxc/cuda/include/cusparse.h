// cuSPARSE's products, which is unsupported. Source that names it compiles, and a program that calls it is refused.
#pragma once

#include "cuComplex.h"
#include "cuda_fp16.h"

#ifndef __cplusplus
#error "cusparse.h is unsupported in C"
#elif !defined(__PTXC_BUILTIN__)

#include "cuda_runtime.h"

typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t;
typedef enum {
    CUSPARSE_STATUS_SUCCESS, CUSPARSE_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_ALLOC_FAILED,
    CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_ARCH_MISMATCH, CUSPARSE_STATUS_EXECUTION_FAILED,
    CUSPARSE_STATUS_INTERNAL_ERROR, CUSPARSE_STATUS_NOT_SUPPORTED,
} cusparseStatus_t;
typedef enum {
    CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
} cusparseOperation_t;
typedef enum { CUSPARSE_INDEX_16U, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_SPMV_ALG_DEFAULT, CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2 } cusparseSpMVAlg_t;
typedef enum { CUSPARSE_SPMM_ALG_DEFAULT, CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2 } cusparseSpMMAlg_t;

__PTXC_LACKING_LIBRARY(cuSPARSE) const char *cusparseGetErrorName(cusparseStatus_t status), *cusparseGetErrorString(cusparseStatus_t status);
__PTXC_LACKING_LIBRARY(cuSPARSE) cusparseStatus_t
    cusparseCreate(...), cusparseDestroy(...), cusparseSetStream(...), cusparseCreateCoo(...), cusparseCreateCsr(...),
    cusparseCreateCsc(...), cusparseCreateDnVec(...), cusparseCreateDnMat(...), cusparseDestroySpMat(...),
    cusparseDestroyDnVec(...), cusparseDestroyDnMat(...), cusparseSpMV(...), cusparseSpMV_bufferSize(...),
    cusparseSpMM(...), cusparseSpMM_bufferSize(...);

#endif
