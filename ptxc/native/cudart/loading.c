// Puts a module on a device, and takes it off.
#include <stdlib.h>

#include "messages.h"
#include "modules.h"
#include "own_work.h"

static void release(Loaded *loaded) {
    while (loaded) {
        Loaded *older = loaded->replaced;
        if (loaded->handle) ptxc_hip.hipModuleUnload(loaded->handle);
        free(loaded->compiled);
        free(loaded);
        loaded = older;
    }
}

// Leaves `compiled` null if the image serves as it is.
static cudaError_t compile_if_needed(const Image *image, const Device *device, size_t stack_bytes, Image **compiled) {
    TRY(ptxc_check_image(image));
    const CodeRecord *code = ptxc_find_code(image, device->arch);
    if (code && !ptxc_lacks_stack(image, code, stack_bytes)) return cudaSuccess;
    cudaError_t status = ptxc_recompile(image, device->arch, stack_bytes, compiled);
    return code ? cudaSuccess : status;  // the smaller stack may do, and a call that overruns it traps
}

// HIP takes a variable for host memory until it has been asked for it by name. A program may learn its address from a
// kernel, or from another variable.
static cudaError_t announce_variables(const Loaded *loaded) {
    const VariableRecord *variables = ptxc_at(loaded->image, loaded->code->variables.offset);
    for (uint32_t i = 0; i < loaded->code->variables.count; i++) {
        void *address;
        size_t size;
        TRY(HIP(hipModuleGetGlobal, &address, &size, loaded->handle, ptxc_at(loaded->image, variables[i].name)));
    }
    return cudaSuccess;
}

static cudaError_t hand_to_hip(Module *module, Device *device, Loaded *loaded) {
    hipStreamCaptureMode mode = ptxc_begin_own_work();
    cudaError_t status = HIP(hipModuleLoadData, &loaded->handle, ptxc_at(loaded->image, loaded->code->object.offset));
    if (status == cudaSuccess) status = announce_variables(loaded);
    if (status == cudaSuccess) status = ptxc_move_variables(module, device, loaded);
    ptxc_end_own_work(mode);
    if (status != cudaSuccess) ptxc_explain("kernels could not be loaded on %s: %s", device->arch, cudaGetErrorString(status));
    return status;
}

// It takes over `compiled`.
static cudaError_t load_copy(Module *module, Device *device, Image *compiled) {
    const Image *image = compiled ? compiled : module->image;
    const CodeRecord *code = ptxc_find_code(image, device->arch);
    Loaded *loaded = calloc(1, sizeof *loaded + code->kernels.count * sizeof(Kernel));
    if (!loaded) {
        free(compiled);
        return cudaErrorMemoryAllocation;
    }
    *loaded = (Loaded){.image = image, .compiled = compiled, .code = code};
    cudaError_t status = hand_to_hip(module, device, loaded);
    if (status == cudaSuccess) {
        loaded->replaced = module->loaded[device->index];
        module->loaded[device->index] = loaded;
    } else {
        release(loaded);
    }
    return status;
}

cudaError_t ptxc_load(Module *module, Device *device, Loaded **loaded) {
    if (!module->loaded[device->index]) {
        cudaError_t *failure = &module->failure[device->index];
        Image *compiled = NULL;
        TRY(*failure);
        TRY(*failure = compile_if_needed(module->image, device, device->settings.stack_bytes, &compiled));
        TRY(load_copy(module, device, compiled));
    }
    *loaded = module->loaded[device->index];
    return cudaSuccess;
}

bool ptxc_is_loaded(const Module *module) {
    for (int index = 0; index < MOST_DEVICES; index++)
        if (module->loaded[index]) return true;
    return false;
}

void ptxc_unload(Module *module, Device *device) {
    release(atomic_exchange(&module->loaded[device->index], NULL));
    module->failure[device->index] = cudaSuccess;
    if (!ptxc_is_loaded(module)) ptxc_free_managed(module);
}

static bool unload(Module *module, void *device) {
    ptxc_unload(module, device);
    return false;
}

void ptxc_unload_device(Device *device) { ptxc_any_module(unload, device); }

// Whether it has variables that a second copy of the module would not share.
static bool has_own_variables(const Loaded *loaded) {
    const VariableRecord *variables = ptxc_at(loaded->image, loaded->code->variables.offset);
    for (uint32_t i = 0; i < loaded->code->variables.count; i++)
        if (!variables[i].addresses.count && !(variables[i].flags & VARIABLE_IS_LITERAL)) return true;
    return false;
}

static cudaError_t enlarge_stacks(Module *module, Device *device, size_t stack_bytes) {
    const Loaded *loaded = module->loaded[device->index];
    if (!loaded || !ptxc_lacks_stack(loaded->image, loaded->code, stack_bytes)) return cudaSuccess;
    if (has_own_variables(loaded)) {
        ptxc_explain("recursive kernels are already loaded with a stack of %u bytes: set cudaLimitStackSize before "
                     "the first use of a kernel or a __device__ variable", loaded->image->stack_bytes);
        return cudaErrorUnsupportedLimit;
    }
    Image *compiled;
    TRY(ptxc_recompile(module->image, device->arch, stack_bytes, &compiled));
    return load_copy(module, device, compiled);
}

typedef struct {
    Device *device;
    size_t bytes;
    cudaError_t status;
} StackRequest;

static bool fails_to_enlarge(Module *module, void *context) {
    StackRequest *request = context;
    return (request->status = enlarge_stacks(module, request->device, request->bytes)) != cudaSuccess;
}

cudaError_t ptxc_make_room_for_stack(Device *device, size_t stack_bytes) {
    StackRequest request = {device, stack_bytes, cudaSuccess};
    ptxc_any_module(fails_to_enlarge, &request);
    return request.status;
}
