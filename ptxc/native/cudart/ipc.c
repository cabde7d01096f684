// Memory and events of other processes. A handle is 64 opaque bytes on both sides.
#include <string.h>

#include "calls.h"

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned flags) {
    ENTER();
    hipIpcMemHandle_t converted;
    memcpy(converted.reserved, handle.reserved, sizeof converted.reserved);
    // HIP insists on the flag.
    REQUIRE(!(flags & ~cudaIpcMemLazyEnablePeerAccess));
    return ptxc_leave(HIP(hipIpcOpenMemHandle, pointer, converted, hipIpcMemLazyEnablePeerAccess));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
    ENTER();
    hipIpcEventHandle_t converted;
    memcpy(converted.reserved, handle.reserved, sizeof converted.reserved);
    return ptxc_leave(HIP(hipIpcOpenEventHandle, (hipEvent_t *)event, converted));
}
