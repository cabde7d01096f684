// Every kind of allocation: what each says of itself, and what it refuses.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) if (cudaError_t e = (call)) printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)), exit(1)
#define SHOW(what, call) printf("%s: %s\n", what, cudaGetErrorName(call)), cudaGetLastError()

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount + threadIdx.x; }

static void describe(const char *what, void *pointer) {
    cudaPointerAttributes a;
    OK(cudaPointerGetAttributes(&a, pointer));
    printf("%s: type %d device %d on device %d on host %d\n", what, a.type, a.device, !!a.devicePointer, a.hostPointer && a.hostPointer == pointer);
}

static void device_memory() {
    char *p = (char *)1;
    size_t pitch = 7, free_bytes, total;
    SHOW("empty", cudaMalloc(&p, 0));
    printf("null %d\n", !p);
    SHOW("no place for the pointer", cudaMalloc((void **)0, 4));
    OK(cudaMalloc(&p, 1000));
    printf("aligned %d\n", (size_t)p % 256 == 0);
    describe("device", p + 999);
    describe("null", NULL);
    describe("stack", &pitch);
    SHOW("free inside", cudaFree(p + 256));
    SHOW("free as pinned", cudaFreeHost(p));
    SHOW("unregister device memory", cudaHostUnregister(p));
    SHOW("free", cudaFree(p));
    SHOW("empty pitched", cudaMallocPitch(&p, &pitch, 0, 5));
    printf("null %d pitch %zu\n", !p, pitch);
    cudaPitchedPtr box;
    OK(cudaMalloc3D(&box, make_cudaExtent(100, 3, 4)));
    printf("box %zu by %zu, pitch fits %d\n", box.xsize, box.ysize, box.pitch >= 100 && box.pitch % 256 == 0);
    OK(cudaFree(box.ptr));
    OK(cudaMemGetInfo(&free_bytes, &total));
    printf("free within total %d\n", free_bytes && free_bytes <= total);
}

static void pinned_memory() {
    int *p, *mapped;
    unsigned flags;
    for (unsigned asked = 0; asked < 8; asked++) {
        OK(cudaHostAlloc(&p, 256, asked));
        OK(cudaHostGetFlags(&flags, p + 3));
        OK(cudaHostGetDevicePointer(&mapped, p + 3, 0));
        p[4] = 10;
        add<<<1, 2>>>(mapped, asked);
        OK(cudaDeviceSynchronize());
        printf("asked %u got %u value %d\n", asked, flags, p[4]);
        OK(cudaFreeHost(p));
    }
    SHOW("bad flags", cudaHostAlloc(&p, 256, 0x40000000));
    SHOW("empty pinned", cudaMallocHost(&p, 0));
    printf("null %d\n", !p);
    SHOW("free null pinned", cudaFreeHost(NULL));
    OK(cudaMallocHost(&p, 4096));
    describe("pinned", p + 5);
    SHOW("free as device memory", cudaFree(p));
    SHOW("free inside pinned", cudaFreeHost(p + 64));
    SHOW("register pinned", cudaHostRegister(p, 4096, 0));
    SHOW("unregister pinned", cudaHostUnregister(p));
    SHOW("free pinned", cudaFreeHost(p));
    SHOW("flags of the stack", cudaHostGetFlags(&flags, &flags));
    SHOW("map the stack", cudaHostGetDevicePointer(&mapped, &flags, 0));
}

static void registered_memory() {
    int *p = (int *)aligned_alloc(4096, 8192), *mapped;
    unsigned flags;
    memset(p, 0, 8192);
    SHOW("register nothing", cudaHostRegister(p, 0, 0));
    SHOW("unregister first", cudaHostUnregister(p));
    OK(cudaHostRegister(p, 8192, cudaHostRegisterMapped));
    SHOW("register twice", cudaHostRegister(p, 8192, 0));
    SHOW("register a part", cudaHostRegister(p + 1024, 4096, 0));
    describe("registered", p + 1);
    OK(cudaHostGetFlags(&flags, p));
    OK(cudaHostGetDevicePointer(&mapped, p + 1024, 0));
    add<<<1, 4>>>(mapped, 40);
    OK(cudaDeviceSynchronize());
    printf("flags %u value %d\n", flags, p[1027]);
    SHOW("free registered", cudaFreeHost(p));
    SHOW("unregister inside", cudaHostUnregister(p + 1024));
    SHOW("unregister", cudaHostUnregister(p));
    describe("unregistered", p);
    free(p);
}

static int range(cudaMemRangeAttribute attribute, void *p) {
    int value = 99;
    OK(cudaMemRangeGetAttribute(&value, sizeof value, attribute, p, 8192));
    return value;
}

static void managed_memory() {
    int *p;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0};
    cudaStream_t stream;
    SHOW("empty managed", cudaMallocManaged(&p, 0));
    SHOW("bad managed flags", cudaMallocManaged(&p, 64, cudaMemAttachSingle));
    OK(cudaStreamCreate(&stream));
    OK(cudaMallocManaged(&p, 8192));
    describe("managed", p + 9);
    printf("at first %d %d %d\n", range(cudaMemRangeAttributeReadMostly, p), range(cudaMemRangeAttributePreferredLocation, p),
           range(cudaMemRangeAttributeLastPrefetchLocation, p));
    OK(cudaMemAdvise(p, 8192, cudaMemAdviseSetReadMostly, gpu));
    OK(cudaMemAdvise(p, 8192, cudaMemAdviseSetPreferredLocation, host));
    OK(cudaMemset(p, 0, 8192));
    OK(cudaMemPrefetchAsync(p, 8192, gpu, 0, stream));
    OK(cudaStreamAttachMemAsync(stream, p));
    add<<<1, 8, 0, stream>>>(p, 1);
    OK(cudaStreamSynchronize(stream));
    int found[3];
    void *places[] = {found, found + 1, found + 2};
    size_t sizes[] = {4, 4, 4};
    cudaMemRangeAttribute wanted[] = {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation,
                                      cudaMemRangeAttributeLastPrefetchLocation};
    OK(cudaMemRangeGetAttributes(places, sizes, wanted, 3, p, 8192));
    printf("value %d advice %d %d %d types %d %d\n", p[7], found[0], found[1], found[2],
           range(cudaMemRangeAttributePreferredLocationType, p), range(cudaMemRangeAttributeLastPrefetchLocationType, p));
    SHOW("wide answer", cudaMemRangeGetAttribute(found, 8, cudaMemRangeAttributeReadMostly, p, 8192));
    SHOW("unknown advice", cudaMemAdvise(p, 8192, (cudaMemoryAdvise)100, gpu));
    SHOW("prefetch with flags", cudaMemPrefetchAsync(p, 8192, gpu, 1, stream));
    SHOW("free managed as pinned", cudaFreeHost(p));
    SHOW("free managed", cudaFree(p));
}

static void pools() {
    cudaMemPool_t usual, own, current;
    cudaMemPoolProps properties = {};
    cudaMemAccessFlags access;
    cudaStream_t stream;
    unsigned long long threshold = 1 << 20, used;
    int *p, value;
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    OK(cudaStreamCreate(&stream));
    OK(cudaDeviceGetDefaultMemPool(&usual, 0));
    OK(cudaMemPoolCreate(&own, &properties));
    OK(cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &threshold));
    OK(cudaMallocAsync(&p, 4096, own, stream));
    OK(cudaMemsetAsync(p, 0, 4096, stream));
    add<<<1, 32, 0, stream>>>(p, 5);
    OK(cudaMemcpyAsync(&value, p + 31, 4, cudaMemcpyDeviceToHost, stream));
    OK(cudaStreamSynchronize(stream));
    OK(cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &used));
    OK(cudaMemPoolGetAttribute(own, cudaMemPoolAttrReleaseThreshold, &threshold));
    OK(cudaMemPoolGetAccess(&access, own, &properties.location));
    printf("pool value %d used %llu threshold %llu access %d\n", value, used, threshold, access);
    describe("from a pool", p);
    OK(cudaFreeAsync(p, stream));
    OK(cudaStreamSynchronize(stream));
    OK(cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &used));
    OK(cudaMemPoolTrimTo(own, 0));
    OK(cudaDeviceSetMemPool(0, own));
    OK(cudaDeviceGetMemPool(&current, 0));
    printf("used %llu current is own %d\n", used, current == own);
    OK(cudaMemPoolDestroy(own));
    OK(cudaDeviceGetMemPool(&current, 0));
    printf("current is usual %d\n", current == usual);
    SHOW("destroy the usual pool", cudaMemPoolDestroy(usual));
    SHOW("free null in order", cudaFreeAsync(NULL, stream));
    SHOW("empty in order", cudaMallocAsync(&p, 0, stream));
    OK(cudaMallocAsync(&p, 64, stream));
    OK(cudaStreamSynchronize(stream));
    SHOW("plain free of a pool's memory", cudaFree(p));
}

static void peers() {
    int value = 9;
    SHOW("own peer", cudaDeviceCanAccessPeer(&value, 0, 0));
    printf("possible %d\n", value);
    SHOW("enable itself", cudaDeviceEnablePeerAccess(0, 0));
    SHOW("enable device 99", cudaDeviceEnablePeerAccess(99, 0));
    SHOW("disable device 99", cudaDeviceDisablePeerAccess(99));
    SHOW("link to itself", cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
}

int main() {
    setvbuf(stdout, NULL, _IOLBF, 0);
    device_memory();
    pinned_memory();
    registered_memory();
    managed_memory();
    pools();
    peers();
}
