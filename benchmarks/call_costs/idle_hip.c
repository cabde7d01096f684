// A HIP that does nothing but count its calls, so that all the time measured is the CUDA runtime's own.
#include "hip_abi.h"

long calls;

#define IDLE(name) hipError_t name() { return calls++, hipSuccess; }
#define GIVES(name, Result, value) hipError_t name(Result *result) { return calls++, *result = value, hipSuccess; }

IDLE(hipInit)
IDLE(hipSetDevice)
IDLE(hipDeviceSynchronize)
IDLE(hipStreamSynchronize)
IDLE(hipThreadExchangeStreamCaptureMode)
IDLE(hipModuleLaunchKernel)
IDLE(hipModuleUnload)
IDLE(hipMemcpy)
IDLE(hipMemcpyAsync)
GIVES(hipGetDeviceCount, int, 1)
GIVES(hipModuleLoadData, void *, &calls)
GIVES(hipModuleGetFunction, void *, &calls)

hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_t *properties) {
    *properties = (hipDeviceProp_t){.gcnArchName = "gfx1200", .warpSize = 32, .sharedMemPerBlock = 65536,
                                    .maxThreadsPerBlock = 1024, .maxThreadsDim = {1024, 1024, 1024}, .maxGridSize = {1 << 30}};
    return hipSuccess;
}
