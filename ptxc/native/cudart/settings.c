// A device's flags, limits and preferences.
#include "calls.h"
#include "devices.h"
#include "messages.h"
#include "modules.h"

enum { LARGEST_STACK = 127 * 1024, LARGEST_STACK_IN_CUDA = 512 * 1024, STACK_GRANULE = 16, LARGEST_FETCH = 128 };

void ptxc_reset_settings(Settings *settings) {
    settings->flags = cudaDeviceScheduleAuto;
    settings->stack_bytes = 1024;
    settings->heap_bytes = 8 << 20;
    settings->fetch_bytes = 64;
    settings->sync_depth = 2;
    settings->pending_launches = 2048;
    settings->cache_config = cudaFuncCachePreferNone;
}

static cudaError_t set_flags(unsigned flags) {
    unsigned schedule = flags & cudaDeviceScheduleMask;
    if (flags & ~cudaDeviceMask || schedule & (schedule - 1)) return cudaErrorInvalidValue;
    if (flags & cudaDeviceSyncMemops) return ptxc_unsupported("cudaDeviceSyncMemops");
    TRY(HIP(hipSetDeviceFlags, schedule));
    ptxc_current_device()->settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    ENTER();
    return ptxc_leave(set_flags(flags));
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    START();
    REQUIRE(flags);
    *flags = ptxc_current_device()->settings.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    ENTER();
    REQUIRE_DEVICE(device);
    if (flags & ~cudaInitDeviceFlagsAreValid) return ptxc_leave(cudaErrorInvalidValue);
    if (!flags) return cudaSuccess;
    int current = ptxc_current_device()->index;
    ptxc_hip.hipSetDevice(device);
    cudaError_t status = set_flags(device_flags);
    ptxc_hip.hipSetDevice(current);
    return ptxc_leave(status);
}

static cudaError_t get_limit(const Settings *settings, cudaLimit limit, size_t *value) {
    switch (limit) {
    case cudaLimitStackSize: *value = settings->stack_bytes; return cudaSuccess;
    case cudaLimitPrintfFifoSize: *value = PRINTF_BYTES; return cudaSuccess;
    case cudaLimitMallocHeapSize: *value = settings->heap_bytes; return cudaSuccess;
    case cudaLimitMaxL2FetchGranularity: *value = settings->fetch_bytes; return cudaSuccess;
    case cudaLimitPersistingL2CacheSize: *value = 0; return cudaSuccess;
    case cudaLimitDevRuntimeSyncDepth: *value = settings->sync_depth; return cudaSuccess;
    case cudaLimitDevRuntimePendingLaunchCount: *value = settings->pending_launches; return cudaSuccess;
    default: return cudaErrorInvalidValue;
    }
}

// A kernel's stack is fixed when it is compiled, so HIP's limit of this name is of no use.
static cudaError_t set_stack(Device *device, size_t bytes) {
    if (bytes > LARGEST_STACK_IN_CUDA) return cudaErrorInvalidValue;
    bytes = bytes > LARGEST_STACK ? LARGEST_STACK : (bytes + STACK_GRANULE - 1) / STACK_GRANULE * STACK_GRANULE;
    TRY(ptxc_make_room_for_stack(device, bytes));
    device->settings.stack_bytes = bytes;
    return cudaSuccess;
}

// CUDA lets the driver round or clamp a limit, and cudaDeviceGetLimit then tells what it chose.
static cudaError_t set_limit(Device *device, cudaLimit limit, size_t value) {
    switch (limit) {
    case cudaLimitStackSize: return set_stack(device, value);
    // A kernel that allocates or launches does not compile, so these three bind nothing.
    case cudaLimitMallocHeapSize: device->settings.heap_bytes = value; return cudaSuccess;
    case cudaLimitDevRuntimeSyncDepth: device->settings.sync_depth = value; return cudaSuccess;
    case cudaLimitDevRuntimePendingLaunchCount: device->settings.pending_launches = value; return cudaSuccess;
    case cudaLimitMaxL2FetchGranularity:
        if (value > LARGEST_FETCH) return cudaErrorInvalidValue;
        device->settings.fetch_bytes = value;
        return cudaSuccess;
    case cudaLimitPrintfFifoSize:
    case cudaLimitPersistingL2CacheSize: return cudaSuccess;
    default: return cudaErrorInvalidValue;
    }
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    ENTER();
    return ptxc_leave(value ? get_limit(&ptxc_current_device()->settings, limit, value) : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    ENTER();
    return ptxc_leave(set_limit(ptxc_current_device(), limit, value));
}

// The rest are preferences, which CUDA may ignore. AMD's shared memory is apart from its caches, in banks of 4 bytes.

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
    ENTER();
    REQUIRE(config);
    *config = ptxc_current_device()->settings.cache_config;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
    ENTER();
    if ((unsigned)config > cudaFuncCachePreferEqual) return ptxc_leave(cudaErrorInvalidValue);
    ptxc_current_device()->settings.cache_config = config;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
    ENTER();
    REQUIRE(config);
    *config = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
    ENTER();
    return ptxc_leave((unsigned)config > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue : cudaSuccess);
}

// No line of the cache ever persists.
cudaError_t cudaCtxResetPersistingL2Cache(void) { return ptxc_leave(ptxc_enter()); }

cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config) { return cudaDeviceGetCacheConfig(config); }

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) { return cudaDeviceSetCacheConfig(config); }
