// Device printf and assert: one buffer on each device, read at every wait. docs/runtime-internals.md has its layout.
#pragma once

#include "devices.h"

enum { PRINTF_BYTES = 4 << 20 };

// Where a module's buffer of this name goes, on the current device.
cudaError_t ptxc_message_buffer(Device *device, const char *name, void **address);
void ptxc_drop_messages(Device *device);

// At the start of every call: a wait in it covers only the launches before this.
void ptxc_call_begins(void);
// Around HIP's launch of a kernel that may print or assert.
void ptxc_begin_reporting_launch(Device *device);
void ptxc_end_reporting_launch(Device *device, cudaStream_t stream);

// Before a host function is put in a stream: has what the kernels ahead of it print shown first.
cudaError_t ptxc_show_messages_in_stream(cudaStream_t stream);

// Whether such a kernel may have run, or may yet, since the buffer was last read.
bool ptxc_expects_messages(const Device *device);
