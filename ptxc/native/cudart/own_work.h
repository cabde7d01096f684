// The runtime's own copies and allocations. They wait for none of the program's work, and disturb no stream capture.
#pragma once

#include "devices.h"

// In the relaxed mode of capture, which `ptxc_end_own_work` ends, this thread may allocate and wait.
hipStreamCaptureMode ptxc_begin_own_work(void);
void ptxc_end_own_work(hipStreamCaptureMode before);

// Each has ended when it returns. The device must be the current one at the first of them.
cudaError_t ptxc_own_copy(Device *device, void *to, const void *from, size_t size, hipMemcpyKind kind);
cudaError_t ptxc_own_clear(Device *device, void *address, size_t size);

void ptxc_drop_own_stream(Device *device);
