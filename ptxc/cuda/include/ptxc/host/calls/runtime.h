// Written by tools/runtime_api.py from the table in ptxc/native/api.
#pragma once

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_ptsz
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync_v2_ptsz
#define cudaStreamAttachMemAsync cudaStreamAttachMemAsync_ptsz
#define cudaMallocAsync cudaMallocAsync_ptsz
#define cudaMallocFromPoolAsync cudaMallocFromPoolAsync_ptsz
#define cudaFreeAsync cudaFreeAsync_ptsz
#define cudaMemcpy cudaMemcpy_ptds
#define cudaMemcpyAsync cudaMemcpyAsync_ptsz
#define cudaMemcpy2D cudaMemcpy2D_ptds
#define cudaMemcpy2DAsync cudaMemcpy2DAsync_ptsz
#define cudaMemcpy3D cudaMemcpy3D_ptds
#define cudaMemcpy3DAsync cudaMemcpy3DAsync_ptsz
#define cudaMemcpy3DPeer cudaMemcpy3DPeer_ptds
#define cudaMemcpy3DPeerAsync cudaMemcpy3DPeerAsync_ptsz
#define cudaMemcpyBatchAsync cudaMemcpyBatchAsync_ptsz
#define cudaMemcpy3DBatchAsync cudaMemcpy3DBatchAsync_ptsz
#define cudaMemset cudaMemset_ptds
#define cudaMemsetAsync cudaMemsetAsync_ptsz
#define cudaMemset2D cudaMemset2D_ptds
#define cudaMemset2DAsync cudaMemset2DAsync_ptsz
#define cudaMemset3D cudaMemset3D_ptds
#define cudaMemset3DAsync cudaMemset3DAsync_ptsz
#define cudaMemcpyToSymbol cudaMemcpyToSymbol_ptds
#define cudaMemcpyFromSymbol cudaMemcpyFromSymbol_ptds
#define cudaMemcpyToSymbolAsync cudaMemcpyToSymbolAsync_ptsz
#define cudaMemcpyFromSymbolAsync cudaMemcpyFromSymbolAsync_ptsz
#define cudaStreamQuery cudaStreamQuery_ptsz
#define cudaStreamSynchronize cudaStreamSynchronize_ptsz
#define cudaStreamWaitEvent cudaStreamWaitEvent_ptsz
#define cudaStreamAddCallback cudaStreamAddCallback_ptsz
#define cudaLaunchHostFunc cudaLaunchHostFunc_ptsz
#define cudaStreamGetFlags cudaStreamGetFlags_ptsz
#define cudaStreamGetPriority cudaStreamGetPriority_ptsz
#define cudaStreamGetDevice cudaStreamGetDevice_ptsz
#define cudaStreamGetId cudaStreamGetId_ptsz
#define cudaStreamGetAttribute cudaStreamGetAttribute_ptsz
#define cudaStreamSetAttribute cudaStreamSetAttribute_ptsz
#define cudaStreamCopyAttributes cudaStreamCopyAttributes_ptsz
#define cudaEventRecord cudaEventRecord_ptsz
#define cudaEventRecordWithFlags cudaEventRecordWithFlags_ptsz
#define cudaLaunchKernel cudaLaunchKernel_ptsz
#define cudaLaunchCooperativeKernel cudaLaunchCooperativeKernel_ptsz
#define cudaLaunchKernelExC cudaLaunchKernelExC_ptsz
#define cudaStreamBeginCapture cudaStreamBeginCapture_ptsz
#define cudaStreamBeginCaptureToGraph cudaStreamBeginCaptureToGraph_ptsz
#define cudaStreamEndCapture cudaStreamEndCapture_ptsz
#define cudaStreamIsCapturing cudaStreamIsCapturing_ptsz
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo_v2_ptsz
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo_v3_ptsz
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_ptsz
#define cudaStreamUpdateCaptureDependencies_v2 cudaStreamUpdateCaptureDependencies_v2_ptsz
#define cudaGraphInstantiateWithParams cudaGraphInstantiateWithParams_ptsz
#define cudaGraphUpload cudaGraphUpload_ptsz
#define cudaGraphLaunch cudaGraphLaunch_ptsz
#endif

__PTXC_BEGIN_C

// Devices and errors
__PTXC_API cudaError_t cudaGetLastError(void);
__PTXC_API cudaError_t cudaPeekAtLastError(void);
__PTXC_API const char *cudaGetErrorName(cudaError_t error);
__PTXC_API const char *cudaGetErrorString(cudaError_t error);
__PTXC_API cudaError_t cudaDriverGetVersion(int *version);
__PTXC_API cudaError_t cudaRuntimeGetVersion(int *version);
__PTXC_API cudaError_t cudaGetDeviceCount(int *count);
__PTXC_API cudaError_t cudaGetDevice(int *device);
__PTXC_API cudaError_t cudaSetDevice(int device);
__PTXC_API cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
__PTXC_API cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *properties);
__PTXC_API cudaError_t cudaSetValidDevices(int *devices, int count);
__PTXC_API cudaError_t cudaGetDeviceFlags(unsigned *flags);
__PTXC_API cudaError_t cudaSetDeviceFlags(unsigned flags);
__PTXC_API cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp *properties, int device);
__PTXC_API cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
__PTXC_API cudaError_t cudaDeviceGetPCIBusId(char *identifier, int length, int device);
__PTXC_API cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *identifier);
__PTXC_API cudaError_t cudaDeviceSynchronize(void);
__PTXC_API cudaError_t cudaDeviceReset(void);
__PTXC_API cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);
__PTXC_API cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
__PTXC_API cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config);
__PTXC_API cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
__PTXC_API cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config);
__PTXC_API cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
__PTXC_API cudaError_t cudaCtxResetPersistingL2Cache(void);
__PTXC_API cudaError_t cudaProfilerStart(void);
__PTXC_API cudaError_t cudaProfilerStop(void);
__PTXC_API cudaError_t cudaThreadSynchronize(void);
__PTXC_API cudaError_t cudaThreadExit(void);
__PTXC_API cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit);
__PTXC_API cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
__PTXC_API cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config);
__PTXC_API cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config);
__PTXC_LACKING(cudaDeviceFlushGPUDirectRDMAWrites) cudaError_t cudaDeviceFlushGPUDirectRDMAWrites(cudaFlushGPUDirectRDMAWritesTarget target, cudaFlushGPUDirectRDMAWritesScope scope);
__PTXC_LACKING(cudaDeviceRegisterAsyncNotification) cudaError_t cudaDeviceRegisterAsyncNotification(int device, cudaAsyncCallback callback, void *data, cudaAsyncCallbackHandle_t *handle);
__PTXC_LACKING(cudaDeviceUnregisterAsyncNotification) cudaError_t cudaDeviceUnregisterAsyncNotification(int device, cudaAsyncCallbackHandle_t handle);

// Memory
__PTXC_API cudaError_t cudaMalloc(void **pointer, size_t size);
__PTXC_API cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
__PTXC_API cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent);
__PTXC_API cudaError_t cudaFree(void *pointer);
__PTXC_API cudaError_t cudaMemGetInfo(size_t *free, size_t *total);
__PTXC_API cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer);
__PTXC_API cudaError_t cudaMallocHost(void **pointer, size_t size);
__PTXC_API cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags);
__PTXC_API cudaError_t cudaFreeHost(void *pointer);
__PTXC_API cudaError_t cudaHostRegister(void *host, size_t size, unsigned flags);
__PTXC_API cudaError_t cudaHostUnregister(void *host);
__PTXC_API cudaError_t cudaHostGetDevicePointer(void **pointer, void *host, unsigned flags);
__PTXC_API cudaError_t cudaHostGetFlags(unsigned *flags, void *host);
__PTXC_API cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags __PTXC_DEFAULT(cudaMemAttachGlobal));
__PTXC_API cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, int device);
__PTXC_API cudaError_t cudaMemAdvise_v2(const void *pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location);
__PTXC_API cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t size, cudaMemLocation location, unsigned flags, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemRangeGetAttribute(void *value, size_t value_size, cudaMemRangeAttribute attribute, const void *pointer, size_t size);
__PTXC_API cudaError_t cudaMemRangeGetAttributes(void **values, size_t *value_sizes, cudaMemRangeAttribute *attributes, size_t count, const void *pointer, size_t size);
__PTXC_API cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size __PTXC_DEFAULT(0), unsigned flags __PTXC_DEFAULT(cudaMemAttachSingle));

// Stream-ordered memory
__PTXC_API cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream);
__PTXC_API cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream);
__PTXC_API cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream);
__PTXC_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
__PTXC_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
__PTXC_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
__PTXC_API cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties);
__PTXC_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
__PTXC_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t size);
__PTXC_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value);
__PTXC_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value);
__PTXC_API cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool, cudaMemLocation *location);
__PTXC_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *accesses, size_t count);
__PTXC_API cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t pool, cudaMemAllocationHandleType type, unsigned flags);
__PTXC_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *handle, cudaMemAllocationHandleType type, unsigned flags);
__PTXC_API cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *exported, void *pointer);
__PTXC_API cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool, cudaMemPoolPtrExportData *exported);

// Copies and fills
__PTXC_API cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy);
__PTXC_API cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size);
__PTXC_API cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy);
__PTXC_API cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemcpyBatchAsync(void **to, void **from, size_t *sizes, size_t count, cudaMemcpyAttributes *attributes, size_t *attribute_starts, size_t attribute_count, size_t *failed, cudaStream_t stream);
__PTXC_API cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp *copies, size_t *failed, unsigned long long flags, cudaStream_t stream);
__PTXC_API cudaError_t cudaMemset(void *to, int byte, size_t size);
__PTXC_API cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height);
__PTXC_API cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent);
__PTXC_API cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream __PTXC_DEFAULT(0));

// Symbols
__PTXC_API cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol);
__PTXC_API cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);
__PTXC_API cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset __PTXC_DEFAULT(0), cudaMemcpyKind kind __PTXC_DEFAULT(cudaMemcpyHostToDevice));
__PTXC_API cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset __PTXC_DEFAULT(0), cudaMemcpyKind kind __PTXC_DEFAULT(cudaMemcpyDeviceToHost));
__PTXC_API cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));

// Streams and events
__PTXC_API cudaError_t cudaStreamCreate(cudaStream_t *stream);
__PTXC_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
__PTXC_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
__PTXC_API cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
__PTXC_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
__PTXC_API cudaError_t cudaStreamQuery(cudaStream_t stream);
__PTXC_API cudaError_t cudaStreamSynchronize(cudaStream_t stream);
__PTXC_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned flags);
__PTXC_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data);
__PTXC_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags);
__PTXC_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority);
__PTXC_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device);
__PTXC_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *identifier);
__PTXC_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute, cudaLaunchAttributeValue *value);
__PTXC_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute, const cudaLaunchAttributeValue *value);
__PTXC_API cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from);
__PTXC_API cudaError_t cudaEventCreate(cudaEvent_t *event);
__PTXC_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
__PTXC_API cudaError_t cudaEventDestroy(cudaEvent_t event);
__PTXC_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream __PTXC_DEFAULT(0), unsigned flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaEventQuery(cudaEvent_t event);
__PTXC_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
__PTXC_API cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
__PTXC_API cudaError_t cudaEventElapsedTime_v2(float *milliseconds, cudaEvent_t start, cudaEvent_t end);

// Launches, kernels and occupancy
__PTXC_API cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes __PTXC_DEFAULT(0), cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes __PTXC_DEFAULT(0), cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel, void **arguments);
__PTXC_LACKING(cudaLaunchCooperativeKernelMultiDevice) cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams *launches, unsigned count, unsigned flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel);
__PTXC_API cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value);
__PTXC_API cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config);
__PTXC_API cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config);
__PTXC_API cudaError_t cudaFuncGetName(const char **name, const void *kernel);
__PTXC_API cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size);
__PTXC_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel);
__PTXC_LACKING(cudaGetKernel) cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel);
__PTXC_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads, size_t shared_bytes);
__PTXC_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel, int threads, size_t shared_bytes, unsigned flags);
__PTXC_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *kernel, int blocks, int threads);
__PTXC_LACKING(cudaOccupancyMaxActiveClusters) cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel, const cudaLaunchConfig_t *config);
__PTXC_LACKING(cudaOccupancyMaxPotentialClusterSize) cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *kernel, const cudaLaunchConfig_t *config);

// Capture
__PTXC_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
__PTXC_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *after, const cudaGraphEdgeData *edges, size_t count, cudaStreamCaptureMode mode);
__PTXC_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
__PTXC_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status);
__PTXC_API cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus *status, unsigned long long *identifier __PTXC_DEFAULT(0), cudaGraph_t *graph __PTXC_DEFAULT(0), const cudaGraphNode_t **after __PTXC_DEFAULT(0), size_t *count __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus *status, unsigned long long *identifier __PTXC_DEFAULT(0), cudaGraph_t *graph __PTXC_DEFAULT(0), const cudaGraphNode_t **after __PTXC_DEFAULT(0), const cudaGraphEdgeData **edges __PTXC_DEFAULT(0), size_t *count __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after, size_t count, unsigned flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t *after, const cudaGraphEdgeData *edges, size_t count, unsigned flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode);

// Graphs
__PTXC_API cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
__PTXC_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
__PTXC_API cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
__PTXC_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t node, cudaGraph_t clone);
__PTXC_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags);
__PTXC_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
__PTXC_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
__PTXC_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count);
__PTXC_API cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, cudaGraphEdgeData *edges, size_t *count);
__PTXC_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count);
__PTXC_API cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, const cudaGraphEdgeData *edges, size_t count);
__PTXC_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count);
__PTXC_API cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, const cudaGraphEdgeData *edges, size_t count);
__PTXC_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count);
__PTXC_API cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, size_t *count);
__PTXC_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count);
__PTXC_API cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, size_t *count);
__PTXC_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type);
__PTXC_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
__PTXC_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphInstantiateParams *parameters);
__PTXC_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags);
__PTXC_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *result);
__PTXC_API cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream);
__PTXC_API cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
__PTXC_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
__PTXC_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned *enabled);
__PTXC_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled);
__PTXC_API cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy, unsigned references, unsigned flags);
__PTXC_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count __PTXC_DEFAULT(1));
__PTXC_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count __PTXC_DEFAULT(1));
__PTXC_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count __PTXC_DEFAULT(1), unsigned flags __PTXC_DEFAULT(0));
__PTXC_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count __PTXC_DEFAULT(1));
__PTXC_API cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void *value);
__PTXC_API cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void *value);
__PTXC_API cudaError_t cudaDeviceGraphMemTrim(int device);
__PTXC_LACKING(cudaGraphConditionalHandleCreate) cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph, unsigned value __PTXC_DEFAULT(0), unsigned flags __PTXC_DEFAULT(0));

// The nodes of graphs
__PTXC_API cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, cudaGraphNodeParams *parameters);
__PTXC_API cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, const cudaGraphEdgeData *edges, size_t count, cudaGraphNodeParams *parameters);
__PTXC_API cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *parameters);
__PTXC_API cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraphNodeParams *parameters);
__PTXC_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count);
__PTXC_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, const cudaKernelNodeParams *launch);
__PTXC_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *launch);
__PTXC_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *launch);
__PTXC_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, const cudaKernelNodeParams *launch);
__PTXC_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute, cudaLaunchAttributeValue *value);
__PTXC_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute, const cudaLaunchAttributeValue *value);
__PTXC_API cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from);
__PTXC_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, const cudaMemcpy3DParms *copy);
__PTXC_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *copy);
__PTXC_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *copy);
__PTXC_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, const cudaMemcpy3DParms *copy);
__PTXC_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, void *to, const void *from, size_t size, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from, size_t size, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void *to, const void *from, size_t size, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, const void *symbol, const void *from, size_t size, size_t offset, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol, const void *from, size_t size, size_t offset, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, const void *symbol, const void *from, size_t size, size_t offset, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind);
__PTXC_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, const cudaMemsetParams *fill);
__PTXC_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *fill);
__PTXC_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *fill);
__PTXC_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, const cudaMemsetParams *fill);
__PTXC_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, const cudaHostNodeParams *call);
__PTXC_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *call);
__PTXC_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *call);
__PTXC_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, const cudaHostNodeParams *call);
__PTXC_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, cudaGraph_t child);
__PTXC_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child);
__PTXC_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t child);
__PTXC_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, cudaEvent_t event);
__PTXC_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event);
__PTXC_API cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
__PTXC_API cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event);
__PTXC_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, cudaEvent_t event);
__PTXC_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event);
__PTXC_API cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
__PTXC_API cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event);
__PTXC_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, cudaMemAllocNodeParams *allocation);
__PTXC_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *allocation);
__PTXC_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, void *pointer);
__PTXC_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer);

// Other devices and other processes
__PTXC_API cudaError_t cudaDeviceCanAccessPeer(int *possible, int device, int peer);
__PTXC_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
__PTXC_API cudaError_t cudaDeviceDisablePeerAccess(int peer);
__PTXC_API cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int from, int to);
__PTXC_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer);
__PTXC_API cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned flags);
__PTXC_API cudaError_t cudaIpcCloseMemHandle(void *pointer);
__PTXC_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event);
__PTXC_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle);

// Arrays, textures and surfaces
__PTXC_API cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
__PTXC_LACKING(cudaGetChannelDesc) cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array);
__PTXC_LACKING(cudaMallocArray) cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width, size_t height __PTXC_DEFAULT(0), unsigned flags __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaMalloc3DArray) cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format, cudaExtent extent, unsigned flags __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaFreeArray) cudaError_t cudaFreeArray(cudaArray_t array);
__PTXC_LACKING(cudaArrayGetInfo) cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags, cudaArray_t array);
__PTXC_LACKING(cudaArrayGetPlane) cudaError_t cudaArrayGetPlane(cudaArray_t *plane, cudaArray_t array, unsigned index);
__PTXC_LACKING(cudaArrayGetMemoryRequirements) cudaError_t cudaArrayGetMemoryRequirements(cudaArrayMemoryRequirements *requirements, cudaArray_t array, int device);
__PTXC_LACKING(cudaArrayGetSparseProperties) cudaError_t cudaArrayGetSparseProperties(cudaArraySparseProperties *properties, cudaArray_t array);
__PTXC_LACKING(cudaMallocMipmappedArray) cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap, const cudaChannelFormatDesc *format, cudaExtent extent, unsigned levels, unsigned flags __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaFreeMipmappedArray) cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);
__PTXC_LACKING(cudaGetMipmappedArrayLevel) cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap, unsigned level);
__PTXC_LACKING(cudaMipmappedArrayGetMemoryRequirements) cudaError_t cudaMipmappedArrayGetMemoryRequirements(cudaArrayMemoryRequirements *requirements, cudaMipmappedArray_t mipmap, int device);
__PTXC_LACKING(cudaMipmappedArrayGetSparseProperties) cudaError_t cudaMipmappedArrayGetSparseProperties(cudaArraySparseProperties *properties, cudaMipmappedArray_t mipmap);
__PTXC_LACKING(cudaMemcpyToArray) cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t column, size_t row, const void *from, size_t size, cudaMemcpyKind kind);
__PTXC_LACKING(cudaMemcpyToArrayAsync) cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t column, size_t row, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaMemcpyFromArray) cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t column, size_t row, size_t size, cudaMemcpyKind kind);
__PTXC_LACKING(cudaMemcpyFromArrayAsync) cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t column, size_t row, size_t size, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaMemcpyArrayToArray) cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_column, size_t to_row, cudaArray_const_t from, size_t from_column, size_t from_row, size_t size, cudaMemcpyKind kind __PTXC_DEFAULT(cudaMemcpyDeviceToDevice));
__PTXC_LACKING(cudaMemcpy2DToArray) cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t column, size_t row, const void *from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind);
__PTXC_LACKING(cudaMemcpy2DToArrayAsync) cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t column, size_t row, const void *from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaMemcpy2DFromArray) cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t column, size_t row, size_t width, size_t height, cudaMemcpyKind kind);
__PTXC_LACKING(cudaMemcpy2DFromArrayAsync) cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t column, size_t row, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaMemcpy2DArrayToArray) cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_column, size_t to_row, cudaArray_const_t from, size_t from_column, size_t from_row, size_t width, size_t height, cudaMemcpyKind kind __PTXC_DEFAULT(cudaMemcpyDeviceToDevice));
__PTXC_LACKING(cudaCreateTextureObject) cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource, const cudaTextureDesc *sampling, const cudaResourceViewDesc *view);
__PTXC_LACKING(cudaDestroyTextureObject) cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
__PTXC_LACKING(cudaGetTextureObjectResourceDesc) cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource, cudaTextureObject_t texture);
__PTXC_LACKING(cudaGetTextureObjectResourceViewDesc) cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view, cudaTextureObject_t texture);
__PTXC_LACKING(cudaGetTextureObjectTextureDesc) cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling, cudaTextureObject_t texture);
__PTXC_LACKING(cudaDeviceGetTexture1DLinearMaxWidth) cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width, const cudaChannelFormatDesc *format, int device);
__PTXC_LACKING(cudaCreateSurfaceObject) cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *resource);
__PTXC_LACKING(cudaDestroySurfaceObject) cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
__PTXC_LACKING(cudaGetSurfaceObjectResourceDesc) cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource, cudaSurfaceObject_t surface);

// Graphics and external resources
__PTXC_LACKING(cudaGraphicsMapResources) cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaGraphicsUnmapResources) cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaGraphicsUnregisterResource) cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
__PTXC_LACKING(cudaGraphicsResourceSetMapFlags) cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags);
__PTXC_LACKING(cudaGraphicsResourceGetMappedPointer) cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size, cudaGraphicsResource_t resource);
__PTXC_LACKING(cudaGraphicsResourceGetMappedMipmappedArray) cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *mipmap, cudaGraphicsResource_t resource);
__PTXC_LACKING(cudaGraphicsSubResourceGetMappedArray) cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array, cudaGraphicsResource_t resource, unsigned index, unsigned level);
__PTXC_LACKING(cudaGraphicsGLRegisterBuffer) cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned buffer, unsigned flags);
__PTXC_LACKING(cudaGraphicsGLRegisterImage) cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, unsigned image, unsigned target, unsigned flags);
__PTXC_LACKING(cudaGLSetGLDevice) cudaError_t cudaGLSetGLDevice(int device);
__PTXC_LACKING(cudaImportExternalMemory) cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *memory, const cudaExternalMemoryHandleDesc *handle);
__PTXC_LACKING(cudaDestroyExternalMemory) cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory);
__PTXC_LACKING(cudaExternalMemoryGetMappedBuffer) cudaError_t cudaExternalMemoryGetMappedBuffer(void **pointer, cudaExternalMemory_t memory, const cudaExternalMemoryBufferDesc *part);
__PTXC_LACKING(cudaExternalMemoryGetMappedMipmappedArray) cudaError_t cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t *mipmap, cudaExternalMemory_t memory, const cudaExternalMemoryMipmappedArrayDesc *part);
__PTXC_LACKING(cudaDeviceGetNvSciSyncAttributes) cudaError_t cudaDeviceGetNvSciSyncAttributes(void *attributes, int device, int flags);
__PTXC_LACKING(cudaImportExternalSemaphore) cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore, const cudaExternalSemaphoreHandleDesc *handle);
__PTXC_LACKING(cudaDestroyExternalSemaphore) cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore);
__PTXC_LACKING(cudaSignalExternalSemaphoresAsync) cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores, const cudaExternalSemaphoreSignalParams *parameters, unsigned count, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaGraphAddExternalSemaphoresSignalNode) cudaError_t cudaGraphAddExternalSemaphoresSignalNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, const cudaExternalSemaphoreSignalNodeParams *parameters);
__PTXC_LACKING(cudaGraphExternalSemaphoresSignalNodeGetParams) cudaError_t cudaGraphExternalSemaphoresSignalNodeGetParams(cudaGraphNode_t node, cudaExternalSemaphoreSignalNodeParams *parameters);
__PTXC_LACKING(cudaGraphExternalSemaphoresSignalNodeSetParams) cudaError_t cudaGraphExternalSemaphoresSignalNodeSetParams(cudaGraphNode_t node, const cudaExternalSemaphoreSignalNodeParams *parameters);
__PTXC_LACKING(cudaGraphExecExternalSemaphoresSignalNodeSetParams) cudaError_t cudaGraphExecExternalSemaphoresSignalNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, const cudaExternalSemaphoreSignalNodeParams *parameters);
__PTXC_LACKING(cudaWaitExternalSemaphoresAsync) cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores, const cudaExternalSemaphoreWaitParams *parameters, unsigned count, cudaStream_t stream __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaGraphAddExternalSemaphoresWaitNode) cudaError_t cudaGraphAddExternalSemaphoresWaitNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, const cudaExternalSemaphoreWaitNodeParams *parameters);
__PTXC_LACKING(cudaGraphExternalSemaphoresWaitNodeGetParams) cudaError_t cudaGraphExternalSemaphoresWaitNodeGetParams(cudaGraphNode_t node, cudaExternalSemaphoreWaitNodeParams *parameters);
__PTXC_LACKING(cudaGraphExternalSemaphoresWaitNodeSetParams) cudaError_t cudaGraphExternalSemaphoresWaitNodeSetParams(cudaGraphNode_t node, const cudaExternalSemaphoreWaitNodeParams *parameters);
__PTXC_LACKING(cudaGraphExecExternalSemaphoresWaitNodeSetParams) cudaError_t cudaGraphExecExternalSemaphoresWaitNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, const cudaExternalSemaphoreWaitNodeParams *parameters);

// Loading code and entry points
__PTXC_LACKING(cudaLibraryLoadData) cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, cudaJitOption *jit_options, void **jit_values, unsigned jit_count, cudaLibraryOption *options, void **values, unsigned count);
__PTXC_LACKING(cudaLibraryLoadFromFile) cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path, cudaJitOption *jit_options, void **jit_values, unsigned jit_count, cudaLibraryOption *options, void **values, unsigned count);
__PTXC_LACKING(cudaLibraryUnload) cudaError_t cudaLibraryUnload(cudaLibrary_t library);
__PTXC_LACKING(cudaLibraryGetKernel) cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name);
__PTXC_LACKING(cudaLibraryGetKernelCount) cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library);
__PTXC_LACKING(cudaLibraryEnumerateKernels) cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned count, cudaLibrary_t library);
__PTXC_LACKING(cudaLibraryGetGlobal) cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library, const char *name);
__PTXC_LACKING(cudaLibraryGetManaged) cudaError_t cudaLibraryGetManaged(void **pointer, size_t *size, cudaLibrary_t library, const char *name);
__PTXC_LACKING(cudaLibraryGetUnifiedFunction) cudaError_t cudaLibraryGetUnifiedFunction(void **function, cudaLibrary_t library, const char *name);
__PTXC_LACKING(cudaKernelSetAttributeForDevice) cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int device);
__PTXC_LACKING(cudaGetDriverEntryPoint) cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags, cudaDriverEntryPointQueryResult *result __PTXC_DEFAULT(0));
__PTXC_LACKING(cudaGetDriverEntryPointByVersion) cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version, unsigned long long flags, cudaDriverEntryPointQueryResult *result __PTXC_DEFAULT(0));

__PTXC_END_C
