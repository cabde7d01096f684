// NCCL, in name only: host code is checked and never compiled, and this lets the kernels beside it compile.
#pragma once

#ifndef __PTXC_BUILTIN__

typedef struct ncclComm *ncclComm_t;
typedef struct { char internal[128]; } ncclUniqueId;
typedef enum {
    ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInternalError, ncclInvalidArgument, ncclInvalidUsage,
} ncclResult_t;
typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg } ncclRedOp_t;
typedef enum {
    ncclInt8, ncclUint8, ncclInt32, ncclUint32, ncclInt64, ncclUint64, ncclFloat16, ncclFloat32, ncclFloat64, ncclBfloat16,
    ncclChar = ncclInt8, ncclInt = ncclInt32, ncclHalf = ncclFloat16, ncclFloat = ncclFloat32, ncclDouble = ncclFloat64,
} ncclDataType_t;

extern "C" const char *ncclGetErrorString(ncclResult_t result);
extern "C" ncclResult_t
    ncclGetUniqueId(...), ncclCommInitRank(...), ncclCommInitAll(...), ncclCommFinalize(...), ncclCommDestroy(...),
    ncclCommCount(...), ncclCommUserRank(...), ncclGroupStart(...), ncclGroupEnd(...), ncclSend(...), ncclRecv(...),
    ncclBroadcast(...), ncclReduce(...), ncclAllReduce(...), ncclAllGather(...), ncclReduceScatter(...);

#endif
