// Access and copies between devices.
#include "calls.h"
#include "default_stream.h"

// HIP calls a peer that is out of reach invalid.
static cudaError_t check_peer(int peer, cudaError_t out_of_reach) {
    int device, possible;
    CHECK(cudaGetDevice(&device));
    REQUIRE_DEVICE(peer);
    CHECK(cudaDeviceCanAccessPeer(&possible, device, peer));
    return possible ? cudaSuccess : out_of_reach;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    ENTER();
    CHECK(check_peer(peer, cudaErrorPeerAccessUnsupported));
    return ptxc_leave(HIP(hipDeviceEnablePeerAccess, peer, flags));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    ENTER();
    CHECK(check_peer(peer, cudaErrorPeerAccessNotEnabled));
    return ptxc_leave(HIP(hipDeviceDisablePeerAccess, peer));
}

// HIP counts these attributes from 0, and CUDA from 1.
cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int from, int to) {
    ENTER();
    REQUIRE_DEVICE(from);
    REQUIRE_DEVICE(to);
    return ptxc_leave(HIP(hipDeviceGetP2PAttribute, value, (hipDeviceP2PAttr)(attribute - 1), from, to));
}

// HIP finds the devices from the addresses, and ROCm 6 cannot capture its own copies between peers.

static cudaError_t check_devices(int to, int from) {
    ENTER();
    REQUIRE_DEVICE(to);
    REQUIRE_DEVICE(from);
    return cudaSuccess;
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                                cudaStream_t stream) {
    CHECK(check_devices(to_device, from_device));
    return cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
    REQUIRE(copy);
    CHECK(check_devices(copy->dstDevice, copy->srcDevice));
    cudaMemcpy3DParms plain = {copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
                               copy->dstPos,   copy->dstPtr, copy->extent, cudaMemcpyDeviceToDevice};
    return cudaMemcpy3DAsync(&plain, stream);
}

// A blocking copy comes after the earlier work of both devices and before their later work. HIP's does not.
static cudaError_t wait_for_devices(int to, int from, cudaStream_t stream) {
    int current, devices[] = {to, from};
    CHECK(check_devices(to, from));
    CHECK(cudaGetDevice(&current));
    for (size_t i = 0; i < PTXC_COUNT(devices); i++) {
        if (devices[i] == current) continue;
        CHECK(cudaSetDevice(devices[i]));
        cudaError_t status = ptxc_finish_stream(stream);
        CHECK(cudaSetDevice(current));
        CHECK(status);
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    CHECK(wait_for_devices(to_device, from_device, NULL));
    CHECK(cudaMemcpyPeerAsync(to, to_device, from, from_device, size, NULL));
    return ptxc_finish_stream(NULL);
}

cudaError_t ptxc_cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
    REQUIRE(copy);
    CHECK(wait_for_devices(copy->dstDevice, copy->srcDevice, stream));
    CHECK(cudaMemcpy3DPeerAsync(copy, stream));
    return ptxc_finish_stream(stream);
}
