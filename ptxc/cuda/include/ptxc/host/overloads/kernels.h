// Kernels by name, typed launches, and the choice of a block size.
#pragma once

__PTXC_TYPED cudaLaunchKernel(Value *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                              cudaStream_t stream = 0) {
    return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}
__PTXC_TYPED cudaLaunchCooperativeKernel(Value *kernel, dim3 grid, dim3 block, void **arguments,
                                         size_t shared_bytes = 0, cudaStream_t stream = 0) {
    return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

// The call of this converts each argument to the type of its parameter.
template <class... Parameters>
struct __ptxc_typed_launch {
    static cudaError_t launch(const cudaLaunchConfig_t *config, const void *kernel, Parameters... values) {
        void *addresses[] = {(void *)__builtin_addressof(values)..., 0};
        return ::cudaLaunchKernelExC(config, kernel, addresses);
    }
};
template <class... Parameters, class... Arguments>
__PTXC_OVERLOAD cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                                   Arguments &&...arguments) {
    return __ptxc_typed_launch<Parameters...>::launch(config, (const void *)kernel,
                                                      static_cast<Arguments &&>(arguments)...);
}

__PTXC_TYPED cudaFuncGetAttributes(cudaFuncAttributes *attributes, Value *kernel) {
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}
__PTXC_TYPED cudaFuncSetAttribute(Value *kernel, cudaFuncAttribute attribute, int value) {
    return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
__PTXC_TYPED cudaFuncSetCacheConfig(Value *kernel, cudaFuncCache config) {
    return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}
__PTXC_TYPED cudaFuncSetSharedMemConfig(Value *kernel, cudaSharedMemConfig config) {
    return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}
__PTXC_TYPED cudaFuncGetName(const char **name, Value *kernel) { return ::cudaFuncGetName(name, (const void *)kernel); }

__PTXC_TYPED cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Value kernel, int threads,
                                                           size_t shared_bytes) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads, shared_bytes);
}
__PTXC_TYPED cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, Value kernel, int threads,
                                                                    size_t shared_bytes, unsigned flags) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, threads, shared_bytes,
                                                                    flags);
}
__PTXC_TYPED cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, Value kernel, int blocks, int threads) {
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, (const void *)kernel, blocks, threads);
}

// The largest block among those that keep the most threads on a multiprocessor, and the grid that then fills the
// device.
template <class SharedBytes, class Kernel>
__PTXC_OVERLOAD cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *blocks, int *threads, Kernel kernel,
                                                                        SharedBytes shared_bytes_for,
                                                                        int most_threads = 0, unsigned flags = 0) {
    if (!blocks || !threads || !(const void *)kernel) return cudaErrorInvalidValue;
    cudaFuncAttributes attributes;
    int device, warp, multiprocessors, best_size = 0, best_count = 0;
    if (cudaError_t error = ::cudaFuncGetAttributes(&attributes, (const void *)kernel)) return error;
    if (cudaError_t error = ::cudaGetDevice(&device)) return error;
    if (cudaError_t error = ::cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device)) return error;
    if (cudaError_t error = ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device))
        return error;
    int size =
        most_threads > 0 && most_threads < attributes.maxThreadsPerBlock ? most_threads : attributes.maxThreadsPerBlock;
    for (; size > 0; size = (size - 1) / warp * warp) {
        int count;
        if (cudaError_t error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
                &count, (const void *)kernel, size, shared_bytes_for(size), flags))
            return error;
        if (count * size > best_count * best_size) best_size = size, best_count = count;
    }
    *blocks = best_count * multiprocessors;
    *threads = best_size;
    return cudaSuccess;
}
template <class SharedBytes, class Kernel>
__PTXC_OVERLOAD cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *blocks, int *threads, Kernel kernel,
                                                               SharedBytes shared_bytes_for, int most_threads = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(blocks, threads, kernel, shared_bytes_for,
                                                                   most_threads);
}

struct __ptxc_fixed_size {
    size_t bytes;
    size_t operator()(int) const { return bytes; }
};
__PTXC_TYPED cudaOccupancyMaxPotentialBlockSizeWithFlags(int *blocks, int *threads, Value kernel,
                                                         size_t shared_bytes = 0, int most_threads = 0,
                                                         unsigned flags = 0) {
    __ptxc_fixed_size size = {shared_bytes};
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(blocks, threads, kernel, size, most_threads, flags);
}
__PTXC_TYPED cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, Value kernel, size_t shared_bytes = 0,
                                                int most_threads = 0) {
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, shared_bytes, most_threads);
}

template <class Value>
__PTXC_LACKING(cudaGetKernel)
cudaError_t cudaGetKernel(cudaKernel_t *handle, Value *kernel);
template <class Value>
__PTXC_LACKING(cudaOccupancyMaxActiveClusters)
cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, Value *kernel, const cudaLaunchConfig_t *config);
template <class Value>
__PTXC_LACKING(cudaOccupancyMaxPotentialClusterSize)
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, Value *kernel, const cudaLaunchConfig_t *config);
