// Written by tools/runtime_api.py from the table in ptxc/native/api.
#pragma once

__PTXC_BEGIN_C

// The driver API
__PTXC_LACKING(cuInit) CUresult cuInit(unsigned flags);
__PTXC_LACKING(cuDriverGetVersion) CUresult cuDriverGetVersion(int *version);
__PTXC_LACKING(cuGetErrorName) CUresult cuGetErrorName(CUresult error, const char **name);
__PTXC_LACKING(cuGetErrorString) CUresult cuGetErrorString(CUresult error, const char **text);
__PTXC_LACKING(cuDeviceGet) CUresult cuDeviceGet(CUdevice *device, int ordinal);
__PTXC_LACKING(cuDeviceGetCount) CUresult cuDeviceGetCount(int *count);
__PTXC_LACKING(cuDeviceGetName) CUresult cuDeviceGetName(char *name, int length, CUdevice device);
__PTXC_LACKING(cuDeviceGetAttribute) CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device);
__PTXC_LACKING(cuDeviceTotalMem) CUresult cuDeviceTotalMem(size_t *size, CUdevice device);
__PTXC_LACKING(cuDevicePrimaryCtxRetain) CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device);
__PTXC_LACKING(cuDevicePrimaryCtxRelease) CUresult cuDevicePrimaryCtxRelease(CUdevice device);
__PTXC_LACKING(cuCtxCreate) CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device);
__PTXC_LACKING(cuCtxDestroy) CUresult cuCtxDestroy(CUcontext context);
__PTXC_LACKING(cuCtxGetCurrent) CUresult cuCtxGetCurrent(CUcontext *context);
__PTXC_LACKING(cuCtxSetCurrent) CUresult cuCtxSetCurrent(CUcontext context);
__PTXC_LACKING(cuCtxSynchronize) CUresult cuCtxSynchronize(void);
__PTXC_LACKING(cuModuleLoad) CUresult cuModuleLoad(CUmodule *module, const char *path);
__PTXC_LACKING(cuModuleLoadData) CUresult cuModuleLoadData(CUmodule *module, const void *image);
__PTXC_LACKING(cuModuleUnload) CUresult cuModuleUnload(CUmodule module);
__PTXC_LACKING(cuModuleGetFunction) CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module, const char *name);
__PTXC_LACKING(cuModuleGetGlobal) CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule module, const char *name);
__PTXC_LACKING(cuLaunchKernel) CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments, void **extra);
__PTXC_LACKING(cuMemAlloc) CUresult cuMemAlloc(CUdeviceptr *address, size_t size);
__PTXC_LACKING(cuMemFree) CUresult cuMemFree(CUdeviceptr address);
__PTXC_LACKING(cuMemGetInfo) CUresult cuMemGetInfo(size_t *free, size_t *total);
__PTXC_LACKING(cuMemcpyHtoD) CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size);
__PTXC_LACKING(cuMemcpyDtoH) CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size);
__PTXC_LACKING(cuMemcpyDtoD) CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size);
__PTXC_LACKING(cuMemsetD8) CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count);
__PTXC_LACKING(cuMemsetD32) CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count);
__PTXC_LACKING(cuStreamCreate) CUresult cuStreamCreate(CUstream *stream, unsigned flags);
__PTXC_LACKING(cuStreamDestroy) CUresult cuStreamDestroy(CUstream stream);
__PTXC_LACKING(cuStreamSynchronize) CUresult cuStreamSynchronize(CUstream stream);
__PTXC_LACKING(cuEventCreate) CUresult cuEventCreate(CUevent *event, unsigned flags);
__PTXC_LACKING(cuEventDestroy) CUresult cuEventDestroy(CUevent event);
__PTXC_LACKING(cuEventRecord) CUresult cuEventRecord(CUevent event, CUstream stream);
__PTXC_LACKING(cuEventSynchronize) CUresult cuEventSynchronize(CUevent event);
__PTXC_LACKING(cuEventElapsedTime) CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);

__PTXC_END_C
