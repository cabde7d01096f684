// Kernels: finding one on a device, its attributes, and its occupancy. HIP's calls for these want kernels that were
// registered with HIP, so the answers come from the device image.
#include "calls.h"
#include "modules.h"

static int shared_bytes_left(const Device *device, const KernelRecord *record) {
    return (int)device->properties.sharedMemPerBlock - (int)record->shared_bytes;
}

static cudaError_t look_up(Module *module, Symbol *symbol, Device *device, Kernel **found) {
    Loaded *loaded;
    TRY(ptxc_load(module, device, &loaded));
    const KernelRecord *record = ptxc_find_kernel(loaded->image, loaded->code, symbol->name);
    if (!record) {
        ptxc_explain("the kernel %s was compiled only for the host: does it depend on __CUDA_ARCH__?", symbol->name);
        return cudaErrorInvalidDeviceFunction;
    }
    uint32_t index = record - (const KernelRecord *)ptxc_at(loaded->image, loaded->code->kernels.offset);
    Kernel *kernel = *found = &loaded->kernels[index];
    if (!kernel->symbol) {
        TRY(HIP(hipModuleGetFunction, &kernel->function, loaded->handle, symbol->name));
        kernel->record = record;
        kernel->loaded = loaded;
        kernel->most_dynamic_shared = shared_bytes_left(device, record);
        kernel->carveout = cudaSharedmemCarveoutDefault;
        kernel->symbol = symbol;
    }
    symbol->hint = index;
    return cudaSuccess;
}

cudaError_t ptxc_kernel(const void *address, Device *device, Kernel **kernel) {
    Symbol *symbol = ptxc_find_symbol(address);
    if (!symbol || !symbol->is_kernel) return address ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
    Module *module = symbol->module;
    Loaded *loaded = module->loaded[device->index];
    uint32_t hint = symbol->hint;
    if (loaded && hint < loaded->code->kernels.count && loaded->kernels[hint].symbol == symbol) {
        *kernel = &loaded->kernels[hint];
        return cudaSuccess;
    }
    ptxc_lock(&module->lock);
    cudaError_t status = look_up(module, symbol, device, kernel);
    ptxc_unlock(&module->lock);
    return status;
}

typedef struct {
    hipFunction_t function;
    const void *address;
} Search;

static bool finds_function(Module *module, void *context) {
    Search *search = context;
    for (int index = 0; index < ptxc_device_count(); index++)
        for (const Loaded *loaded = module->loaded[index]; loaded; loaded = loaded->replaced)
            for (const Kernel *kernel = loaded->kernels; kernel < loaded->kernels + loaded->code->kernels.count; kernel++)
                if (kernel->symbol && kernel->function == search->function) search->address = kernel->symbol->address;
    return search->address != NULL;
}

const void *ptxc_kernel_address(hipFunction_t function) {
    Search search = {function, NULL};
    ptxc_any_module(finds_function, &search);
    return search.address;
}

// The start of a call about one kernel.
static cudaError_t enter_kernel(const void *address, bool has_valid_arguments, Kernel **kernel) {
    ENTER();
    CHECK(ptxc_kernel(address, ptxc_current_device(), kernel));
    REQUIRE(has_valid_arguments);
    return cudaSuccess;
}

static size_t constant_bytes(const Loaded *loaded) {
    const VariableRecord *variables = ptxc_at(loaded->image, loaded->code->variables.offset);
    size_t total = 0;
    for (uint32_t i = 0; i < loaded->code->variables.count; i++)
        if (variables[i].flags & VARIABLE_IS_CONSTANT) total += variables[i].size;
    return total;
}

// Libraries such as CUB learn from `ptxVersion` which __CUDA_ARCH__ their kernels were compiled with.
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *address) {
    Kernel *kernel;
    TRY(enter_kernel(address, attributes, &kernel));
    *attributes = (cudaFuncAttributes){
        .sharedSizeBytes = kernel->record->shared_bytes,
        .constSizeBytes = constant_bytes(kernel->loaded),
        .localSizeBytes = kernel->record->scratch_bytes,
        .maxThreadsPerBlock = kernel->record->most_threads,
        .numRegs = kernel->record->registers,
        .ptxVersion = kernel->loaded->image->cuda_arch / 10,
        .binaryVersion = kernel->loaded->image->cuda_arch / 10,
        .maxDynamicSharedSizeBytes = kernel->most_dynamic_shared,
        .preferredShmemCarveout = kernel->carveout,
    };
    return cudaSuccess;
}

static cudaError_t set_most_dynamic_shared(Kernel *kernel, int bytes) {
    const Device *device = ptxc_current_device();
    if (bytes < 0) return cudaErrorInvalidValue;
    if (bytes > shared_bytes_left(device, kernel->record)) {
        if (!atomic_exchange(&kernel->has_explained, true))
            ptxc_explain("%s cannot have %d bytes of dynamic shared memory: %s leaves it %d", kernel->symbol->name, bytes,
                         device->arch, shared_bytes_left(device, kernel->record));
        return cudaErrorInvalidValue;
    }
    kernel->most_dynamic_shared = bytes;
    return cudaSuccess;
}

static cudaError_t set_attribute(Kernel *kernel, cudaFuncAttribute attribute, int value) {
    switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize: return set_most_dynamic_shared(kernel, value);
    case cudaFuncAttributePreferredSharedMemoryCarveout:
        if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared) return cudaErrorInvalidValue;
        kernel->carveout = value;
        return cudaSuccess;
    case cudaFuncAttributeRequiredClusterWidth:
    case cudaFuncAttributeRequiredClusterHeight:
    case cudaFuncAttributeRequiredClusterDepth:
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
    case cudaFuncAttributeClusterSchedulingPolicyPreference: return ptxc_unsupported("a thread block cluster");
    default: return cudaErrorInvalidValue;
    }
}

cudaError_t cudaFuncSetAttribute(const void *address, cudaFuncAttribute attribute, int value) {
    Kernel *kernel;
    TRY(enter_kernel(address, true, &kernel));
    return ptxc_leave(set_attribute(kernel, attribute, value));
}

// These two are preferences, which mean nothing where shared memory is apart from the caches.

cudaError_t cudaFuncSetCacheConfig(const void *address, cudaFuncCache config) {
    Kernel *kernel;
    return enter_kernel(address, (unsigned)config <= cudaFuncCachePreferEqual, &kernel);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *address, cudaSharedMemConfig config) {
    Kernel *kernel;
    return enter_kernel(address, (unsigned)config <= cudaSharedMemBankSizeEightByte, &kernel);
}

cudaError_t cudaFuncGetName(const char **name, const void *address) {
    Kernel *kernel;
    TRY(enter_kernel(address, name, &kernel));
    *name = kernel->symbol->name;
    return cudaSuccess;
}

cudaError_t cudaFuncGetParamInfo(const void *address, size_t index, size_t *offset, size_t *size) {
    Kernel *kernel;
    TRY(enter_kernel(address, offset, &kernel));
    if (index >= kernel->record->parameters.count) return ptxc_leave(cudaErrorInvalidValue);
    const ParameterRecord *parameters = ptxc_at(kernel->loaded->image, kernel->record->parameters.offset);
    *offset = parameters[index].offset;
    if (size) *size = parameters[index].size;
    return cudaSuccess;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *address) {
    Kernel *kernel;
    TRY(enter_kernel(address, function, &kernel));
    *function = (cudaFunction_t)kernel->function;
    return cudaSuccess;
}

// HIP's sum of static and dynamic bytes may overflow, so a size that cannot fit never reaches it.
cudaError_t ptxc_resident_blocks(const Kernel *kernel, int threads, size_t shared_bytes, int *blocks) {
    *blocks = 0;
    if (shared_bytes > (size_t)shared_bytes_left(ptxc_current_device(), kernel->record)) return cudaSuccess;
    return HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, blocks, kernel->function, threads, shared_bytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *address, int threads,
                                                                   size_t shared_bytes, unsigned flags) {
    Kernel *kernel;
    TRY(enter_kernel(address, blocks && threads > 0 && flags <= cudaOccupancyDisableCachingOverride, &kernel));
    return ptxc_leave(ptxc_resident_blocks(kernel, threads, shared_bytes, blocks));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *address, int threads,
                                                          size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, address, threads, shared_bytes, 0);
}

// By bisection, so that it always agrees with the count of blocks.
static cudaError_t find_most_shared(const Kernel *kernel, int blocks, int threads, size_t *shared_bytes) {
    int resident, fitting = 0, too_much = kernel->most_dynamic_shared + 1;
    TRY(ptxc_resident_blocks(kernel, threads, 0, &resident));
    if (resident < blocks) return cudaErrorInvalidValue;
    while (too_much - fitting > 1) {
        int middle = (fitting + too_much) / 2;
        TRY(ptxc_resident_blocks(kernel, threads, middle, &resident));
        *(resident >= blocks ? &fitting : &too_much) = middle;
    }
    *shared_bytes = fitting;
    return cudaSuccess;
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *address, int blocks,
                                                      int threads) {
    Kernel *kernel;
    TRY(enter_kernel(address, shared_bytes && blocks > 0 && threads > 0, &kernel));
    return ptxc_leave(find_most_shared(kernel, blocks, threads, shared_bytes));
}
