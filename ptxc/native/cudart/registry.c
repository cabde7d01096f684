// The calls with which a program's constructors register its device code. Nothing is loaded until it is used.
#include <stdlib.h>

#include "messages.h"
#include "modules.h"
#include "process.h"

enum { BUCKET_BITS = 12 };

// What the compiler wraps an image in.
typedef struct {
    int magic, version;
    const Image *image;
} Wrapper;

typedef struct {
    Mutex lock;
    Module *modules;
} Registry;

PROCESS_WIDE(Registry, registry)
static Symbol *_Atomic buckets[1 << BUCKET_BITS];

static Symbol *_Atomic *bucket_of(const void *address) {
    return &buckets[(uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15u >> (64 - BUCKET_BITS)];
}

// Each file that uses a template's kernel registers it at the same address. The first serves, while it lasts.
Symbol *ptxc_find_symbol(const void *address) {
    for (Symbol *symbol = *bucket_of(address); symbol; symbol = symbol->next_in_bucket)
        if (symbol->address == address && symbol->module) return symbol;
    return NULL;
}

bool ptxc_any_module(bool (*visit)(Module *module, void *context), void *context) {
    bool found = false;
    ptxc_lock(&registry()->lock);
    for (Module *module = registry()->modules; module && !found; module = module->next) {
        ptxc_lock(&module->lock);
        found = visit(module, context);
        ptxc_unlock(&module->lock);
    }
    ptxc_unlock(&registry()->lock);
    return found;
}

// Registration has no way to fail.
static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (memory) return memory;
    ptxc_explain("out of memory while registering the program's kernels");
    abort();
}

// A library that is opened again often comes back at the same addresses, and then finds its old records.
static Symbol *vacant_symbol(const void *address) {
    Symbol *_Atomic *link = bucket_of(address);
    for (Symbol *symbol; (symbol = *link); link = &symbol->next_in_bucket)
        if (symbol->address == address && !symbol->module) return symbol;
    Symbol *symbol = allocate(sizeof *symbol);
    symbol->address = address;
    return *link = symbol;
}

static void add_symbol(Module *module, const void *address, const char *name, bool is_kernel) {
    ptxc_lock(&registry()->lock);
    ptxc_lock(&module->lock);
    Symbol *symbol = vacant_symbol(address);
    symbol->name = name;
    symbol->is_kernel = is_kernel;
    symbol->next_in_module = module->symbols;
    module->symbols = symbol;
    symbol->module = module;
    ptxc_unlock(&module->lock);
    ptxc_unlock(&registry()->lock);
}

PTXC_EXPORT void **__cudaRegisterFatBinary(const Wrapper *wrapper) {
    Module *module = allocate(sizeof *module);
    module->image = wrapper->image;
    module->lock = (Mutex)PTXC_MUTEX;
    ptxc_lock(&registry()->lock);
    module->next = registry()->modules;
    registry()->modules = module;
    ptxc_unlock(&registry()->lock);
    return (void **)module;
}

// The compiler passes further arguments to these, which tell nothing that the image does not.

PTXC_EXPORT void __cudaRegisterFunction(void **module, const void *address, const char *unused, const char *name) {
    (void)unused;
    add_symbol((Module *)module, address, name, true);
}

PTXC_EXPORT void __cudaRegisterVar(void **module, const void *address, const char *unused, const char *name) {
    (void)unused;
    add_symbol((Module *)module, address, name, false);
}

PTXC_EXPORT void __cudaRegisterFatBinaryEnd(void **module) { (void)module; }

// ptxc-nvcc's objects call this in its place. With NVIDIA's library they then do not link, rather than run no kernel.
PTXC_EXPORT void ptxc_needs_its_own_cudart(void **module) { (void)module; }

// Its kernels may still be running.
static void unload_everywhere(Module *module) {
    int current = ptxc_current_device()->index;
    for (int index = 0; index < ptxc_device_count(); index++) {
        if (!module->loaded[index]) continue;
        ptxc_hip.hipSetDevice(index);
        if (ptxc_enter() == cudaSuccess) ptxc_leave(ptxc_waited_for_device(HIP(hipDeviceSynchronize)));
        ptxc_lock(&module->lock);
        ptxc_unload(module, ptxc_device(index));
        ptxc_unlock(&module->lock);
        ptxc_hip.hipSetDevice(current);
    }
}

// When a library is closed, and at exit. Once HIP has gone, the module stays as it is for the process's last moments.
PTXC_EXPORT void __cudaUnregisterFatBinary(void **handle) {
    Module *module = (Module *)handle;
    if (ptxc_is_running()) unload_everywhere(module);
    ptxc_lock(&registry()->lock);
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next_in_module) symbol->module = NULL;
    module->symbols = NULL;
    if (!ptxc_is_loaded(module)) {
        Module **link = &registry()->modules;
        while (*link != module) link = &(*link)->next;
        *link = module->next;
        free(module);
    }
    ptxc_unlock(&registry()->lock);
}
