// Variables that code finds through a pointer: see ptxc/passes/movable_variables.py.
#include <stdlib.h>
#include <string.h>

#include "messages.h"
#include "modules.h"
#include "own_work.h"

static Managed *find_managed(const Module *module, const char *name) {
    Managed *managed = module->managed;
    while (managed && strcmp(managed->name, name)) managed = managed->next;
    return managed;
}

const Managed *ptxc_find_managed(const Module *module, const char *name) { return find_managed(module, name); }

static cudaError_t add_managed(Module *module, const Loaded *loaded, const char *name) {
    void *storage, *address;
    size_t size;
    TRY(HIP(hipModuleGetGlobal, &storage, &size, loaded->handle, name));
    TRY(HIP(hipMallocManaged, &address, size, hipMemAttachGlobal));
    Managed *managed = malloc(sizeof *managed + strlen(name) + 1);
    if (!managed) {
        ptxc_hip.hipFree(address);
        return cudaErrorMemoryAllocation;
    }
    *managed = (Managed){.next = module->managed, .address = address, .size = size};
    strcpy(managed->name, name);
    module->managed = managed;
    return cudaSuccess;
}

static cudaError_t new_home(Module *module, Device *device, const Loaded *loaded, const VariableRecord *variable,
                            void **address) {
    const char *name = ptxc_at(loaded->image, variable->name);
    if (!(variable->flags & VARIABLE_IS_MANAGED)) return ptxc_message_buffer(device, name, address);
    if (!find_managed(module, name)) TRY(add_managed(module, loaded, name));
    *address = find_managed(module, name)->address;
    return cudaSuccess;
}

static cudaError_t redirect(Device *device, const Loaded *loaded, const VariableRecord *variable, void *address) {
    const AddressRecord *places = ptxc_at(loaded->image, variable->addresses.offset);
    for (uint32_t i = 0; i < variable->addresses.count; i++) {
        void *holder;
        size_t size;
        uint64_t value = (uintptr_t)address + places[i].addend;
        TRY(HIP(hipModuleGetGlobal, &holder, &size, loaded->handle, ptxc_at(loaded->image, places[i].holder)));
        TRY(ptxc_own_copy(device, (char *)holder + places[i].offset, &value, sizeof value, hipMemcpyHostToDevice));
    }
    return cudaSuccess;
}

// The variable's own storage has its initial value, with every address in it already in place.
static cudaError_t fill(Device *device, const Loaded *loaded, Managed *managed) {
    void *storage;
    size_t size;
    TRY(HIP(hipModuleGetGlobal, &storage, &size, loaded->handle, managed->name));
    TRY(ptxc_own_copy(device, managed->address, storage, size, hipMemcpyDefault));
    managed->is_filled = true;
    return cudaSuccess;
}

cudaError_t ptxc_move_variables(Module *module, Device *device, const Loaded *loaded) {
    const VariableRecord *variables = ptxc_at(loaded->image, loaded->code->variables.offset);
    for (uint32_t i = 0; i < loaded->code->variables.count; i++) {
        void *address;
        if (!variables[i].addresses.count && !(variables[i].flags & VARIABLE_IS_MANAGED)) continue;
        TRY(new_home(module, device, loaded, &variables[i], &address));
        TRY(redirect(device, loaded, &variables[i], address));
    }
    for (Managed *managed = module->managed; managed; managed = managed->next)
        if (!managed->is_filled) TRY(fill(device, loaded, managed));
    return cudaSuccess;
}

void ptxc_free_managed(Module *module) {
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next_in_module) symbol->managed_address = NULL;
    for (Managed *managed; (managed = module->managed); free(managed)) {
        module->managed = managed->next;
        ptxc_hip.hipFree(managed->address);
    }
}
