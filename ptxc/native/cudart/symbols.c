// `__device__`, `__constant__` and `__managed__` variables, as the host reaches them.
#include "calls.h"
#include "default_stream.h"
#include "modules.h"

typedef struct {
    void *address;
    size_t size;
} Range;

static cudaError_t range_in_module(Module *module, Symbol *symbol, Range *range) {
    Loaded *loaded;
    TRY(ptxc_load(module, ptxc_current_device(), &loaded));
    const Managed *managed = ptxc_find_managed(module, symbol->name);
    if (managed) {
        *range = (Range){managed->address, managed->size};
        symbol->managed_address = managed->address;
        return cudaSuccess;
    }
    hipError_t status = ptxc_hip.hipModuleGetGlobal(&range->address, &range->size, loaded->handle, symbol->name);
    return status == hipErrorNotFound ? cudaErrorInvalidSymbol : ptxc_from_hip(status);
}

static cudaError_t range_of_symbol(Symbol *symbol, Range *range) {
    Module *module = symbol->module;
    ptxc_lock(&module->lock);
    cudaError_t status = range_in_module(module, symbol, range);
    ptxc_unlock(&module->lock);
    return status;
}

static bool completes_managed_range(Module *module, void *context) {
    Range *range = context;
    const Managed *managed = module->managed;
    while (managed && managed->address != range->address) managed = managed->next;
    if (managed) range->size = managed->size;
    return managed != NULL;
}

// Host code knows a `__managed__` variable by its true address, not by the one that is registered.
static cudaError_t find_range(const void *address, Range *range) {
    Symbol *symbol = ptxc_find_symbol(address);
    if (symbol) return symbol->is_kernel ? cudaErrorInvalidSymbol : range_of_symbol(symbol, range);
    range->address = (void *)address;
    return ptxc_any_module(completes_managed_range, range) ? cudaSuccess : cudaErrorInvalidSymbol;
}

cudaError_t ptxc_symbol_range(const void *symbol, size_t offset, size_t count, void **address) {
    Range range;
    TRY(find_range(symbol, &range));
    if (offset > range.size || count > range.size - offset) return cudaErrorInvalidValue;
    *address = (char *)range.address + offset;
    return cudaSuccess;
}

// ptxc-nvcc puts a call of this before each use of a `__managed__` variable in host code. With no GPU to share it with,
// the variable stays where it is, so that the program lives to report the error that its calls return.
PTXC_EXPORT void *__ptxcManagedAddress(void *registered) {
    Symbol *symbol = ptxc_find_symbol(registered);
    void *address = symbol ? symbol->managed_address : NULL;
    if (address) return address;
    Range range;
    cudaError_t status = symbol ? ptxc_start() : cudaErrorInvalidSymbol;
    if (status == cudaSuccess) status = range_of_symbol(symbol, &range);
    return ptxc_leave(status) == cudaSuccess ? range.address : registered;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    ENTER();
    return ptxc_leave(pointer ? ptxc_symbol_range(symbol, 0, 0, pointer) : cudaErrorInvalidValue);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    ENTER();
    Range range;
    REQUIRE(size);
    CHECK(find_range(symbol, &range));
    *size = range.size;
    return cudaSuccess;
}

// The start of a copy to or from a symbol. `with_host` is the kind of one whose other end is the host's.
static cudaError_t enter_copy(const void *symbol, size_t offset, size_t size, cudaMemcpyKind kind,
                              cudaMemcpyKind with_host, void **address) {
    ENTER();
    *address = NULL;
    if (!size) return cudaSuccess;
    CHECK(ptxc_symbol_range(symbol, offset, size, address));
    bool fits = kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault;
    return ptxc_leave(fits ? cudaSuccess : cudaErrorInvalidMemcpyDirection);
}

cudaError_t ptxc_cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    void *to;
    TRY(enter_copy(symbol, offset, size, kind, cudaMemcpyHostToDevice, &to));
    return ptxc_cudaMemcpy(to, from, size, kind, stream);
}

cudaError_t ptxc_cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    void *from;
    TRY(enter_copy(symbol, offset, size, kind, cudaMemcpyDeviceToHost, &from));
    return ptxc_cudaMemcpy(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    void *to;
    TRY(enter_copy(symbol, offset, size, kind, cudaMemcpyHostToDevice, &to));
    return cudaMemcpyAsync(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    void *from;
    TRY(enter_copy(symbol, offset, size, kind, cudaMemcpyDeviceToHost, &from));
    return cudaMemcpyAsync(to, from, size, kind, stream);
}
