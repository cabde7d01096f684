// cuBLASLt, which is unsupported. Source that names it compiles, and a program that calls it is refused.
#pragma once

#include "cublas_v2.h"

#ifndef __cplusplus
#error "cublasLt.h is unsupported in C"
#elif !defined(__PTXC_BUILTIN__)

#include "cuda_runtime.h"

typedef struct cublasLtContext *cublasLtHandle_t;
typedef struct __ptxc_matmul *cublasLtMatmulDesc_t;
typedef struct __ptxc_matmul_preference *cublasLtMatmulPreference_t;
typedef struct __ptxc_matrix_layout *cublasLtMatrixLayout_t;
typedef struct { unsigned long long data[8]; } cublasLtMatmulAlgo_t;
typedef struct {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    cublasStatus_t state;
    float wavesCount;
} cublasLtMatmulHeuristicResult_t;
typedef enum {
    CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS,
    CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_BIAS,
} cublasLtEpilogue_t;
typedef enum {
    CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUBLASLT_MATMUL_DESC_POINTER_MODE,
    CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB, CUBLASLT_MATMUL_DESC_EPILOGUE,
    CUBLASLT_MATMUL_DESC_BIAS_POINTER, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_AMAX_D_POINTER,
} cublasLtMatmulDescAttributes_t;
typedef enum {
    CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
} cublasLtMatrixLayoutAttribute_t;
typedef enum { CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW } cublasLtOrder_t;
typedef enum { CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES } cublasLtMatmulPreferenceAttributes_t;

__PTXC_LACKING_LIBRARY(cuBLASLt) cublasStatus_t
    cublasLtCreate(...), cublasLtDestroy(...), cublasLtMatmul(...), cublasLtMatmulAlgoGetHeuristic(...),
    cublasLtMatmulDescCreate(...), cublasLtMatmulDescDestroy(...), cublasLtMatmulDescSetAttribute(...),
    cublasLtMatmulPreferenceCreate(...), cublasLtMatmulPreferenceDestroy(...), cublasLtMatmulPreferenceSetAttribute(...),
    cublasLtMatrixLayoutCreate(...), cublasLtMatrixLayoutDestroy(...), cublasLtMatrixLayoutSetAttribute(...);

#endif
