// A device's properties: AMD's own, but for what kernels compiled by ptxc see differently.
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "calls.h"
#include "devices.h"

#define OFFSET(field) offsetof(cudaDeviceProp, field)

// HIP's structure begins with a copy of CUDA's.
_Static_assert(OFFSET(major) == offsetof(hipDeviceProp_t, major), "");
_Static_assert(OFFSET(reserved) == offsetof(hipDeviceProp_t, reserved), "");

enum { WARP_SIZE = 32, MOST_BLOCKS_IN_Y_OR_Z = 65535, ALLOCATION_ALIGNMENT = 256 };

// Programs choose code by the compute capability. AMD's 9.4 or 12.0 would promise clusters and bulk copies.
static void describe_as_kernels_see_it(cudaDeviceProp *properties) {
    properties->major = 8;
    properties->minor = 0;
    properties->warpSize = WARP_SIZE;
    properties->maxGridSize[1] = properties->maxGridSize[2] = MOST_BLOCKS_IN_Y_OR_Z;
}

// Fields to which HIP gives another meaning.
static void translate(cudaDeviceProp *ours, const hipDeviceProp_t *theirs) {
    ours->unifiedAddressing = ours->managedMemory = 1;  // HIP's tell only whether pages migrate
    ours->sharedMemPerMultiprocessor = theirs->maxSharedMemoryPerMultiProcessor;  // not the whole GPU's
    ours->maxBlocksPerMultiProcessor = theirs->maxThreadsPerMultiProcessor / theirs->warpSize;  // of the smallest size
    // A GPU with no image instructions gives 0 for these, and programs divide by them.
    if (!ours->textureAlignment) ours->textureAlignment = ALLOCATION_ALIGNMENT;
    if (!ours->texturePitchAlignment) ours->texturePitchAlignment = ALLOCATION_ALIGNMENT;
    if (!ours->surfaceAlignment) ours->surfaceAlignment = ALLOCATION_ALIGNMENT;
}

static void withdraw_what_we_lack(cudaDeviceProp *properties) {
    memset((char *)properties + OFFSET(maxTexture1D), 0, OFFSET(surfaceAlignment) - OFFSET(maxTexture1D));
    properties->cooperativeMultiDeviceLaunch = properties->clusterLaunch = 0;
    properties->persistingL2CacheMaxSize = properties->accessPolicyMaxWindowSize = 0;
    properties->timelineSemaphoreInteropSupported = properties->gpuDirectRDMASupported = 0;
}

cudaError_t ptxc_read_properties(Device *device) {
    hipDeviceProp_t theirs = {0};
    TRY(HIP(hipGetDevicePropertiesR0600, &theirs, device->index));
    if (theirs.warpSize <= 0) return cudaErrorInitializationError;
    snprintf(device->arch, sizeof device->arch, "%.*s", (int)strcspn(theirs.gcnArchName, ":"), theirs.gcnArchName);
    memcpy(&device->properties, &theirs, OFFSET(reserved));
    describe_as_kernels_see_it(&device->properties);
    translate(&device->properties, &theirs);
    withdraw_what_we_lack(&device->properties);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp *properties, int device) {
    START();
    REQUIRE(properties);
    REQUIRE_DEVICE(device);
    *properties = ptxc_device(device)->properties;
    return cudaSuccess;
}

// The attributes that are left out are the limits of features that we lack.
static long long attribute_of(const cudaDeviceProp *properties, cudaDeviceAttr attribute) {
    switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return properties->maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return properties->maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return properties->maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return properties->maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return properties->maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return properties->maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return properties->maxGridSize[2];
    case cudaDevAttrMaxSharedMemoryPerBlock: return properties->sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return properties->sharedMemPerBlockOptin;
    case cudaDevAttrReservedSharedMemoryPerBlock: return properties->reservedSharedMemPerBlock;
    case cudaDevAttrMaxRegistersPerBlock: return properties->regsPerBlock;
    case cudaDevAttrKernelExecTimeout: return properties->kernelExecTimeoutEnabled;
    case cudaDevAttrConcurrentKernels: return properties->concurrentKernels;
    case cudaDevAttrStreamPrioritiesSupported: return properties->streamPrioritiesSupported;
    case cudaDevAttrComputePreemptionSupported: return properties->computePreemptionSupported;
    case cudaDevAttrCooperativeLaunch: return properties->cooperativeLaunch;
    case cudaDevAttrWarpSize: return properties->warpSize;
    case cudaDevAttrClockRate: return properties->clockRate;
    case cudaDevAttrMultiProcessorCount: return properties->multiProcessorCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return properties->maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return properties->maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return properties->sharedMemPerMultiprocessor;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return properties->regsPerMultiprocessor;
    case cudaDevAttrComputeCapabilityMajor: return properties->major;
    case cudaDevAttrComputeCapabilityMinor: return properties->minor;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return properties->singleToDoublePrecisionPerfRatio;
    case cudaDevAttrTotalConstantMemory: return properties->totalConstMem;
    case cudaDevAttrMaxPitch: return properties->memPitch;
    case cudaDevAttrGpuOverlap: return properties->deviceOverlap;
    case cudaDevAttrEccEnabled: return properties->ECCEnabled;
    case cudaDevAttrMemoryClockRate: return properties->memoryClockRate;
    case cudaDevAttrGlobalMemoryBusWidth: return properties->memoryBusWidth;
    case cudaDevAttrL2CacheSize: return properties->l2CacheSize;
    case cudaDevAttrAsyncEngineCount: return properties->asyncEngineCount;
    case cudaDevAttrGlobalL1CacheSupported: return properties->globalL1CacheSupported;
    case cudaDevAttrLocalL1CacheSupported: return properties->localL1CacheSupported;
    case cudaDevAttrMemoryPoolsSupported: return properties->memoryPoolsSupported;
    case cudaDevAttrMemoryPoolSupportedHandleTypes: return properties->memoryPoolSupportedHandleTypes;
    case cudaDevAttrIntegrated: return properties->integrated;
    case cudaDevAttrCanMapHostMemory: return properties->canMapHostMemory;
    case cudaDevAttrUnifiedAddressing: return properties->unifiedAddressing;
    case cudaDevAttrManagedMemory: return properties->managedMemory;
    case cudaDevAttrHostNativeAtomicSupported: return properties->hostNativeAtomicSupported;
    case cudaDevAttrPageableMemoryAccess: return properties->pageableMemoryAccess;
    case cudaDevAttrPageableMemoryAccessUsesHostPageTables: return properties->pageableMemoryAccessUsesHostPageTables;
    case cudaDevAttrConcurrentManagedAccess: return properties->concurrentManagedAccess;
    case cudaDevAttrDirectManagedMemAccessFromHost: return properties->directManagedMemAccessFromHost;
    case cudaDevAttrCanUseHostPointerForRegisteredMem: return properties->canUseHostPointerForRegisteredMem;
    case cudaDevAttrHostRegisterSupported: return properties->hostRegisterSupported;
    case cudaDevAttrHostRegisterReadOnlySupported: return properties->hostRegisterReadOnlySupported;
    case cudaDevAttrIpcEventSupport: return properties->ipcEventSupported;
    case cudaDevAttrComputeMode: return properties->computeMode;
    case cudaDevAttrPciBusId: return properties->pciBusID;
    case cudaDevAttrPciDeviceId: return properties->pciDeviceID;
    case cudaDevAttrPciDomainId: return properties->pciDomainID;
    case cudaDevAttrIsMultiGpuBoard: return properties->isMultiGpuBoard;
    case cudaDevAttrMultiGpuBoardGroupID: return properties->multiGpuBoardGroupID;
    case cudaDevAttrTextureAlignment: return properties->textureAlignment;
    case cudaDevAttrTexturePitchAlignment: return properties->texturePitchAlignment;
    case cudaDevAttrSurfaceAlignment: return properties->surfaceAlignment;
    case cudaDevAttrMemSyncDomainCount: return 1;
    case cudaDevAttrNumaId:
    case cudaDevAttrHostNumaId: return -1;
    default: return 0;
    }
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    START();
    REQUIRE_DEVICE(device);
    if (!value || attribute < 1 || attribute >= cudaDevAttrMax) return ptxc_leave(cudaErrorInvalidValue);
    long long found = attribute_of(&ptxc_device(device)->properties, attribute);
    *value = found > INT_MAX ? INT_MAX : (int)found;
    return cudaSuccess;
}

static int wishes_met(const cudaDeviceProp *wanted, const cudaDeviceProp *found) {
    int met = !strncmp(wanted->name, found->name, sizeof found->name) + (found->totalGlobalMem >= wanted->totalGlobalMem);
    for (int attribute = 1; attribute < cudaDevAttrMax; attribute++)
        met += attribute_of(found, attribute) >= attribute_of(wanted, attribute);
    return met;
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    START();
    if (!device || !wanted) return ptxc_leave(cudaErrorInvalidValue);
    *device = 0;
    for (int index = 1; index < ptxc_device_count(); index++)
        if (wishes_met(wanted, &ptxc_device(index)->properties) > wishes_met(wanted, &ptxc_device(*device)->properties))
            *device = index;
    return cudaSuccess;
}
