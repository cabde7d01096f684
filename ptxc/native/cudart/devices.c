// The runtime's start and end, and choosing, awaiting and resetting a device.
#include "devices.h"

#include <stdlib.h>

#include "calls.h"
#include "errors.h"
#include "hip_library.h"
#include "messages.h"
#include "modules.h"
#include "own_work.h"
#include "process.h"

typedef struct {
    Mutex lock;
    Device *devices;
    atomic_int users;  // copies of the runtime that have started, and have not ended
} Machine;

PROCESS_WIDE(Machine, machine)
static Device *devices;
static int device_count;
static _Atomic cudaError_t state = cudaErrorInitializationError;
static _Thread_local bool has_chosen_device;

static void await_current_device(void) {
    if (ptxc_enter() == cudaSuccess) ptxc_waited_for_device(HIP(hipDeviceSynchronize));
}

// All that the runtime itself holds on the current device.
static void release(Device *device) {
    await_current_device();
    ptxc_unload_device(device);
    ptxc_drop_messages(device);
    ptxc_drop_own_stream(device);
}

// At exit the system frees everything, and only a kernel that may print is worth waiting for.
static void leave_devices(bool releases) {
    int current = ptxc_current_device()->index;
    for (Device *device = devices; device < devices + device_count; device++) {
        if (!releases && !ptxc_expects_messages(device)) continue;
        ptxc_hip.hipSetDevice(device->index);
        if (releases) release(device);
        else await_current_device();
        ptxc_hip.hipSetDevice(current);
    }
}

// At exit HIP's own destructors run next, and then those of the program's older objects, whose calls must not reach HIP.
// A library that is closed while another copy goes on has yet to unregister its modules, which unloads them.
static void finish(void) {
    if (!ptxc_is_running()) return;
    bool is_last = !--machine()->users;
    leave_devices(is_last && ptxc_is_being_closed());
    if (is_last || !ptxc_is_being_closed()) state = cudaErrorCudartUnloading;
}

// HIP's threads and queues stay with the parent.
static void forbid_use(void) { state = cudaErrorInitializationError; }

static cudaError_t describe_devices(int count, Device **described) {
    Device *made = calloc(count, sizeof *made);
    cudaError_t status = made ? cudaSuccess : cudaErrorMemoryAllocation;
    for (int index = 0; status == cudaSuccess && index < count; index++) {
        made[index].index = index;
        ptxc_reset_settings(&made[index].settings);
        status = ptxc_read_properties(&made[index]);
    }
    if (status == cudaSuccess) *described = made;
    else free(made);
    return status;
}

static cudaError_t open_devices(void) {
    int count = ptxc_load_hip();
    if (!count) return cudaErrorNoDevice;
    if (count > MOST_DEVICES) count = MOST_DEVICES;
    ptxc_lock(&machine()->lock);
    cudaError_t status = machine()->devices ? cudaSuccess : describe_devices(count, &machine()->devices);
    ptxc_unlock(&machine()->lock);
    TRY(status);
    devices = machine()->devices;
    device_count = count;
    machine()->users++;
    ptxc_after_fork(forbid_use);
    atexit(finish);
    return cudaSuccess;
}

static void start(void) { state = open_devices(); }

cudaError_t ptxc_start(void) {
    static Once once = PTXC_ONCE;
    if (state != cudaSuccess) ptxc_once(&once, start);
    return state;
}

bool ptxc_is_running(void) { return state == cudaSuccess; }

cudaError_t ptxc_enter(void) {
    TRY(ptxc_start());
    ptxc_call_begins();
    return ptxc_sticky_error();
}

int ptxc_device_count(void) { return device_count; }

Device *ptxc_device(int index) { return index >= 0 && index < device_count ? &devices[index] : NULL; }

// HIP keeps it, so that every copy of this library in a process agrees on it.
Device *ptxc_current_device(void) {
    int index = 0;
    if (device_count > 1) ptxc_hip.hipGetDevice(&index);
    return &devices[index];
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    REQUIRE(version);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

// CUDA's way to say that there is no driver is 0.
cudaError_t cudaDriverGetVersion(int *version) {
    REQUIRE(version);
    *version = ptxc_start() == cudaSuccess ? CUDART_VERSION : 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    REQUIRE(count);
    cudaError_t status = ptxc_start();
    *count = device_count;
    return ptxc_leave(status);
}

cudaError_t cudaGetDevice(int *device) {
    START();
    REQUIRE(device);
    *device = ptxc_current_device()->index;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    START();
    REQUIRE_DEVICE(device);
    has_chosen_device = true;
    return ptxc_leave(HIP(hipSetDevice, device));
}

// No AMD GPU is ever exclusive to another process, so the first always serves.
cudaError_t cudaSetValidDevices(int *indices, int count) {
    START();
    if (count < 0 || count > device_count || (count && !indices)) return ptxc_leave(cudaErrorInvalidValue);
    for (int i = 0; i < count; i++) REQUIRE_DEVICE(indices[i]);
    return has_chosen_device ? cudaSuccess : ptxc_leave(HIP(hipSetDevice, count ? indices[0] : 0));
}

cudaError_t cudaDeviceSynchronize(void) {
    ENTER();
    return ptxc_leave(ptxc_waited_for_device(HIP(hipDeviceSynchronize)));
}

// HIP's reset neither waits, nor unloads modules, whose variables must start afresh.
cudaError_t cudaDeviceReset(void) {
    START();
    Device *device = ptxc_current_device();
    release(device);
    ptxc_reset_settings(&device->settings);
    ptxc_clear_sticky_error();
    return ptxc_leave(HIP(hipDeviceReset));
}

cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }

// These mark a range for NVIDIA's profiler. With none attached they do nothing there either.
cudaError_t cudaProfilerStart(void) { return ptxc_leave(ptxc_enter()); }

cudaError_t cudaProfilerStop(void) { return ptxc_leave(ptxc_enter()); }
