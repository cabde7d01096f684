// Every way to launch a kernel. The checks are ours: HIP's leave out static shared memory, and its codes for these
// mistakes are not CUDA's, and differ between releases.
#include <stdlib.h>

#include "calls.h"
#include "default_stream.h"
#include "messages.h"
#include "modules.h"

typedef struct Shape {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} Shape;

static bool fits(dim3 extents, const int limits[3]) {
    return extents.x - 1 < (unsigned)limits[0] && extents.y - 1 < (unsigned)limits[1] && extents.z - 1 < (unsigned)limits[2];
}

static cudaError_t check_block(const KernelRecord *record, const cudaDeviceProp *properties, dim3 block) {
    if (!fits(block, properties->maxThreadsDim)) return cudaErrorInvalidConfiguration;
    unsigned threads = block.x * block.y * block.z;
    if (threads > (unsigned)properties->maxThreadsPerBlock) return cudaErrorInvalidConfiguration;
    const uint32_t *required = record->required_block;
    if (*required && (block.x != required[0] || block.y != required[1] || block.z != required[2]))
        return cudaErrorInvalidValue;
    return threads > record->most_threads ? cudaErrorInvalidValue : cudaSuccess;
}

// Many programs never look at a launch's error, so one that NVIDIA's GPUs might have run is explained too.

static cudaError_t check_grid(Kernel *kernel, const Device *device, const Shape *shape) {
    if (!fits(shape->grid, device->properties.maxGridSize)) return cudaErrorInvalidConfiguration;
    if ((uint64_t)shape->grid.x * shape->block.x <= UINT32_MAX) return cudaSuccess;
    if (!atomic_exchange(&kernel->has_explained, true))
        ptxc_explain("%s was not launched: an AMD GPU runs fewer than 2^32 threads in x, not %u blocks of %u; use a "
                     "grid-stride loop, or spread the grid over y", kernel->symbol->name, shape->grid.x, shape->block.x);
    return cudaErrorInvalidConfiguration;
}

static cudaError_t check_shared(Kernel *kernel, const Device *device, size_t dynamic) {
    if (dynamic <= (size_t)kernel->most_dynamic_shared) return cudaSuccess;
    size_t fixed = kernel->record->shared_bytes, limit = device->properties.sharedMemPerBlock;
    if (dynamic > limit - fixed && !atomic_exchange(&kernel->has_explained, true))
        ptxc_explain("%s was not launched: it needs %zu static and %zu dynamic bytes of shared memory, but %s has %zu",
                     kernel->symbol->name, fixed, dynamic, device->arch, limit);
    return cudaErrorInvalidValue;
}

static cudaError_t checked_kernel(const void *address, Device *device, const Shape *shape, Kernel **kernel) {
    TRY(ptxc_kernel(address, device, kernel));
    TRY(check_block((*kernel)->record, &device->properties, shape->block));
    TRY(check_grid(*kernel, device, shape));
    return check_shared(*kernel, device, shape->shared_bytes);
}

cudaError_t ptxc_checked_kernel(const void *address, dim3 grid, dim3 block, size_t shared_bytes, hipFunction_t *function) {
    Kernel *kernel;
    TRY(checked_kernel(address, ptxc_current_device(), &(Shape){grid, block, shared_bytes, NULL}, &kernel));
    *function = kernel->function;
    return cudaSuccess;
}

static cudaError_t check_cooperative(const Kernel *kernel, const Device *device, const Shape *shape) {
    if (!device->properties.cooperativeLaunch) return ptxc_unsupported("a cooperative launch on this GPU");
    int resident;
    TRY(ptxc_resident_blocks(kernel, shape->block.x * shape->block.y * shape->block.z, shape->shared_bytes, &resident));
    uint64_t blocks = (uint64_t)shape->grid.x * shape->grid.y * shape->grid.z;
    return blocks > (uint64_t)resident * device->properties.multiProcessorCount ? cudaErrorCooperativeLaunchTooLarge
                                                                                : cudaSuccess;
}

// After our checks, these two can only mean a stream that does not exist, or that is another device's.
static cudaError_t from_launch(hipError_t status) {
    bool blames_stream = status == hipErrorInvalidValue || status == hipErrorInvalidDevice;
    return blames_stream ? cudaErrorInvalidResourceHandle : ptxc_from_hip(status);
}

static cudaError_t start_plain(hipFunction_t function, const Shape *shape, void **arguments) {
    dim3 grid = shape->grid, block = shape->block;
    return from_launch(ptxc_hip.hipModuleLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                                      shape->shared_bytes, ptxc_stream(shape->stream), arguments, NULL));
}

// ROCm 6 would run it at once. So it is captured as a plain launch, and its node is then marked.
static cudaError_t capture_cooperative(hipFunction_t function, const Shape *shape, void **arguments) {
    hipStreamCaptureStatus status;
    const hipGraphNode_t *last;
    size_t count = 0;
    TRY(start_plain(function, shape, arguments));
    TRY(HIP(hipStreamGetCaptureInfo_v2, ptxc_stream(shape->stream), &status, NULL, NULL, &last, &count));
    if (count != 1) return cudaErrorStreamCaptureInvalidated;
    hipLaunchAttributeValue value = {.cooperative = 1};
    return HIP(hipGraphKernelNodeSetAttribute, *last, hipLaunchAttributeCooperative, &value);
}

static cudaError_t start_cooperative(hipFunction_t function, const Shape *shape, void **arguments) {
    if (ptxc_is_capturing(shape->stream)) return capture_cooperative(function, shape, arguments);
    dim3 grid = shape->grid, block = shape->block;
    return from_launch(ptxc_hip.hipModuleLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                                                 shape->shared_bytes, ptxc_stream(shape->stream), arguments));
}

// The arguments go one by one, not packed, so that a captured node can give them back.
static cudaError_t launch(const void *address, const Shape *shape, void **arguments, bool is_cooperative) {
    Device *device = ptxc_current_device();
    Kernel *kernel;
    TRY(checked_kernel(address, device, shape, &kernel));
    if (!arguments && kernel->record->parameters.count) return cudaErrorInvalidValue;
    if (is_cooperative) TRY(check_cooperative(kernel, device, shape));
    bool reports = kernel->record->flags & KERNEL_REPORTS;
    if (reports) ptxc_begin_reporting_launch(device);
    cudaError_t status = (is_cooperative ? start_cooperative : start_plain)(kernel->function, shape, arguments);
    if (reports) ptxc_end_reporting_launch(device, shape->stream);
    return status;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    ENTER();
    return ptxc_leave(launch(kernel, &(Shape){grid, block, shared_bytes, stream}, arguments, false));
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    ENTER();
    return ptxc_leave(launch(kernel, &(Shape){grid, block, shared_bytes, stream}, arguments, true));
}

// Most attributes are hints, or let a kernel start early, and plain order in the stream satisfies those.
static cudaError_t check_attribute(const cudaLaunchAttribute *attribute) {
    const cudaLaunchAttributeValue *value = &attribute->val;
    switch (attribute->id) {
    case cudaLaunchAttributeClusterDimension:
        if (value->clusterDim.x <= 1 && value->clusterDim.y <= 1 && value->clusterDim.z <= 1) return cudaSuccess;
        ptxc_explain("a kernel was not launched: thread block clusters are not supported");
        return cudaErrorInvalidClusterSize;
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
        return value->deviceUpdatableKernelNode.deviceUpdatable ? ptxc_unsupported("updating a node from a kernel") : cudaSuccess;
    default:
        return (unsigned)attribute->id > cudaLaunchAttributePreferredSharedMemoryCarveout ? cudaErrorInvalidValue
                                                                                          : cudaSuccess;
    }
}

// The event that this attribute has the launch record, which CUDA may do as late as the kernel's end.
static cudaEvent_t event_of(const cudaLaunchAttribute *attribute) {
    if (attribute->id == cudaLaunchAttributeProgrammaticEvent) return attribute->val.programmaticEvent.event;
    return attribute->id == cudaLaunchAttributeLaunchCompletionEvent ? attribute->val.launchCompletionEvent.event : NULL;
}

static cudaError_t launch_with(const cudaLaunchConfig_t *config, const void *kernel, void **arguments,
                               cudaStream_t stream) {
    bool is_cooperative = false;
    for (unsigned i = 0; i < config->numAttrs; i++) {
        TRY(check_attribute(&config->attrs[i]));
        if (config->attrs[i].id == cudaLaunchAttributeCooperative) is_cooperative = config->attrs[i].val.cooperative;
    }
    TRY(launch(kernel, &(Shape){config->gridDim, config->blockDim, config->dynamicSmemBytes, stream}, arguments,
               is_cooperative));
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (event_of(&config->attrs[i])) TRY(cudaEventRecord(event_of(&config->attrs[i]), stream));
    return cudaSuccess;
}

cudaError_t ptxc_cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel, void **arguments,
                                     cudaStream_t default_stream) {
    ENTER();
    if (!config || (config->numAttrs && !config->attrs)) return ptxc_leave(cudaErrorInvalidValue);
    return ptxc_leave(launch_with(config, kernel, arguments, config->stream ? config->stream : default_stream));
}

// `<<< >>>` pushes its shape, evaluates the arguments, which may launch kernels themselves, and calls a stub that pops.

typedef struct Pushed {
    Shape shape;
    struct Pushed *below;
} Pushed;

static _Thread_local Pushed first_pushed, *top;

PTXC_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    Pushed *pushed = top ? malloc(sizeof *pushed) : &first_pushed;
    if (!pushed) return ptxc_leave(cudaErrorMemoryAllocation);
    *pushed = (Pushed){{grid, block, shared_bytes, stream}, top};
    top = pushed;
    return cudaSuccess;
}

// A stub that is called with no `<<< >>>` goes on to launch, and the empty shape stops it.
PTXC_EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream) {
    Pushed *popped = top;
    Shape shape = popped ? popped->shape : (Shape){0};
    *grid = shape.grid;
    *block = shape.block;
    *shared_bytes = shape.shared_bytes;
    *stream = shape.stream;
    if (!popped) return ptxc_leave(cudaErrorMissingConfiguration);
    top = popped->below;
    if (top) free(popped);
    return cudaSuccess;
}
