// NVTX's ranges and marks, in name only: host code is checked and never compiled, and this lets the kernels beside it compile.
#pragma once

#ifndef __PTXC_BUILTIN__

typedef unsigned long nvtxRangeId_t;

extern "C" {
void nvtxMarkA(const char *text);
int nvtxRangePushA(const char *text);
int nvtxRangePop();
nvtxRangeId_t nvtxRangeStartA(const char *text);
void nvtxRangeEnd(nvtxRangeId_t range);
}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
