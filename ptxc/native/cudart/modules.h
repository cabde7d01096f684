// The device code that a program has registered, and its copies on the devices.
//
// Of two locks, the registry's is taken before a module's. Finding a kernel that has been used before takes neither.
#pragma once

#include "devices.h"
#include "image.h"

typedef struct Module Module;

// A kernel or a variable, by the address that stands for it on the host. It is never freed, since readers take no lock.
typedef struct Symbol {
    const void *address;
    const char *name;
    bool is_kernel;
    Module *_Atomic module;  // null once that is unregistered
    _Atomic uint32_t hint;  // of a kernel: where it was last found in a table of kernels
    void *_Atomic managed_address;  // of a `__managed__` variable, once the host has used it
    struct Symbol *_Atomic next_in_bucket;
    struct Symbol *next_in_module;
} Symbol;

// A kernel on one device.
typedef struct {
    Symbol *_Atomic symbol;  // written last, at its first use
    const KernelRecord *record;
    const struct Loaded *loaded;
    hipFunction_t function;
    _Atomic int most_dynamic_shared, carveout;
    atomic_bool has_explained;
} Kernel;

// A module on one device.
typedef struct Loaded {
    const Image *image;  // the module's own, or `compiled`
    Image *compiled;
    const CodeRecord *code;
    hipModule_t handle;
    struct Loaded *replaced;  // a copy with smaller stacks, which graphs and running kernels may still use
    Kernel kernels[];
} Loaded;

// The memory of a `__managed__` variable, which all the devices share.
typedef struct Managed {
    struct Managed *next;
    void *address;
    size_t size;
    bool is_filled;
    char name[];
} Managed;

struct Module {
    const Image *image;
    Module *next;
    Symbol *symbols;
    Mutex lock;
    Managed *managed;
    Loaded *_Atomic loaded[MOST_DEVICES];
    cudaError_t failure[MOST_DEVICES];  // of an image that cannot serve that device; it is explained only once
};

// registry.c

// Null if nothing is registered there.
Symbol *ptxc_find_symbol(const void *address);
// Calls `visit` with each module locked, until it gives true.
bool ptxc_any_module(bool (*visit)(Module *module, void *context), void *context);

// loading.c. Loading and unloading need the module locked.

// The device must be the current one.
cudaError_t ptxc_load(Module *module, Device *device, Loaded **loaded);
void ptxc_unload(Module *module, Device *device);
void ptxc_unload_device(Device *device);
bool ptxc_is_loaded(const Module *module);
// Sees to it that later launches of recursive kernels have a stack of this size.
cudaError_t ptxc_make_room_for_stack(Device *device, size_t stack_bytes);

// kernels.c

cudaError_t ptxc_kernel(const void *address, Device *device, Kernel **kernel);
// On one multiprocessor of the current device.
cudaError_t ptxc_resident_blocks(const Kernel *kernel, int threads, size_t shared_bytes, int *blocks);

// movable.c. The module must be locked.

// Moves the `__managed__` variables and the buffers of printf and assert to where they belong.
cudaError_t ptxc_move_variables(Module *module, Device *device, const Loaded *loaded);
// Null if that is no `__managed__` variable of a loaded module.
const Managed *ptxc_find_managed(const Module *module, const char *name);
void ptxc_free_managed(Module *module);
