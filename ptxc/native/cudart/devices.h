// What the runtime keeps for each GPU.
#pragma once

#include <stdatomic.h>

#include "platform.h"
#include "runtime.h"

enum { MOST_DEVICES = 128 };

// What a program has chosen. A reset brings back the defaults.
typedef struct {
    _Atomic unsigned flags;
    _Atomic size_t stack_bytes, heap_bytes, fetch_bytes, sync_depth, pending_launches;
    _Atomic cudaFuncCache cache_config;
} Settings;

typedef struct {
    int index;
    char arch[32];  // such as gfx1200
    cudaDeviceProp properties;
    Settings settings;
    Mutex lock;
    hipStream_t own_stream;  // see own_work.h
} Device;

// Whether HIP has been started in this process, and has not ended.
bool ptxc_is_running(void);
// Null if there is no such device.
Device *ptxc_device(int index);
// The thread's, once `ptxc_start` has succeeded.
Device *ptxc_current_device(void);

// In properties.c and settings.c.
cudaError_t ptxc_read_properties(Device *device);
void ptxc_reset_settings(Settings *settings);
