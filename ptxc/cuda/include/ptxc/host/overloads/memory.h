// Allocation into a pointer of any type, and symbols by reference.
#pragma once

__PTXC_TYPED cudaMalloc(Value **pointer, size_t size) { return ::cudaMalloc((void **)pointer, size); }
__PTXC_TYPED cudaMallocPitch(Value **pointer, size_t *pitch, size_t width, size_t height) {
    return ::cudaMallocPitch((void **)pointer, pitch, width, height);
}
__PTXC_TYPED cudaMallocManaged(Value **pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return ::cudaMallocManaged((void **)pointer, size, flags);
}
__PTXC_TYPED cudaHostAlloc(Value **pointer, size_t size, unsigned flags) {
    return ::cudaHostAlloc((void **)pointer, size, flags);
}
__PTXC_OVERLOAD cudaMallocHost(void **pointer, size_t size, unsigned flags) {
    return ::cudaHostAlloc(pointer, size, flags);
}
__PTXC_TYPED cudaMallocHost(Value **pointer, size_t size, unsigned flags = 0) {
    return ::cudaHostAlloc((void **)pointer, size, flags);
}
__PTXC_TYPED cudaHostGetDevicePointer(Value **pointer, void *host, unsigned flags) {
    return ::cudaHostGetDevicePointer((void **)pointer, host, flags);
}

__PTXC_TYPED cudaMallocAsync(Value **pointer, size_t size, cudaStream_t stream) {
    return ::cudaMallocAsync((void **)pointer, size, stream);
}
__PTXC_OVERLOAD cudaMallocAsync(void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync(pointer, size, pool, stream);
}
__PTXC_TYPED cudaMallocAsync(Value **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}
__PTXC_TYPED cudaMallocFromPoolAsync(Value **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

__PTXC_TYPED cudaStreamAttachMemAsync(cudaStream_t stream, Value *pointer, size_t size = 0,
                                      unsigned flags = cudaMemAttachSingle) {
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags);
}
__PTXC_OVERLOAD cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location) {
    return ::cudaMemAdvise_v2(pointer, size, advice, location);
}
__PTXC_OVERLOAD cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation location, unsigned flags,
                                     cudaStream_t stream = 0) {
    return ::cudaMemPrefetchAsync_v2(pointer, size, location, flags, stream);
}

template <class To, class From>
__PTXC_OVERLOAD cudaMemcpyBatchAsync(To **to, From **from, size_t *sizes, size_t count,
                                     cudaMemcpyAttributes *attributes, size_t *attribute_starts, size_t attribute_count,
                                     size_t *failed, cudaStream_t stream) {
    return ::cudaMemcpyBatchAsync((void **)to, (void **)from, sizes, count, attributes, attribute_starts,
                                  attribute_count, failed, stream);
}
template <class To, class From>
__PTXC_OVERLOAD cudaMemcpyBatchAsync(To **to, From **from, size_t *sizes, size_t count, cudaMemcpyAttributes attributes,
                                     size_t *failed, cudaStream_t stream) {
    size_t start = 0;
    return ::cudaMemcpyBatchAsync((void **)to, (void **)from, sizes, count, &attributes, &start, 1, failed, stream);
}

// CUDA 13 does not say which copy failed.
template <class To, class From>
__PTXC_OVERLOAD cudaMemcpyBatchAsync(To *const *to, From *const *from, const size_t *sizes, size_t count,
                                     cudaMemcpyAttributes *attributes, size_t *attribute_starts, size_t attribute_count,
                                     cudaStream_t stream) {
    return ::cudaMemcpyBatchAsync((void **)to, (void **)from, (size_t *)sizes, count, attributes, attribute_starts,
                                  attribute_count, 0, stream);
}

__PTXC_TYPED cudaGetSymbolAddress(void **pointer, const Value &symbol) {
    return ::cudaGetSymbolAddress(pointer, (const void *)&symbol);
}
__PTXC_TYPED cudaGetSymbolSize(size_t *size, const Value &symbol) {
    return ::cudaGetSymbolSize(size, (const void *)&symbol);
}
__PTXC_TYPED cudaMemcpyToSymbol(const Value &symbol, const void *from, size_t size, size_t offset = 0,
                                cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return ::cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}
__PTXC_TYPED cudaMemcpyToSymbolAsync(const Value &symbol, const void *from, size_t size, size_t offset = 0,
                                     cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return ::cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}
__PTXC_TYPED cudaMemcpyFromSymbol(void *to, const Value &symbol, size_t size, size_t offset = 0,
                                  cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return ::cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}
__PTXC_TYPED cudaMemcpyFromSymbolAsync(void *to, const Value &symbol, size_t size, size_t offset = 0,
                                       cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return ::cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}
