// What CUDA has and ptxc lacks. A use is refused by name after clang has run, so it blocks only the kernels that reach it.
#pragma once

// A call of this function is reported as "`name` is not supported".
#define __PTXC_LACKS(name) extern "C" __device__ void __ptxc_lacks_##name();

#define __PTXC_IMAGE_READ(name, instruction) \
    template <class Value, class... Place> __PTXC_INLINE Value name(unsigned long long, Place...) { \
        asm volatile(instruction ";"); \
        return Value(); \
    } \
    template <class Value, class... Place> __PTXC_INLINE void name(Value *, unsigned long long, Place...) { \
        asm volatile(instruction ";"); \
    }
#define __PTXC_IMAGE(shape) \
    __PTXC_IMAGE_READ(tex##shape, "tex") \
    __PTXC_IMAGE_READ(tex##shape##Lod, "tex") \
    __PTXC_IMAGE_READ(tex##shape##Grad, "tex") \
    __PTXC_IMAGE_READ(surf##shape##read, "suld") \
    template <class Value, class... Place> __PTXC_INLINE void surf##shape##write(Value, unsigned long long, Place...) { \
        asm volatile("sust;"); \
    }

__PTXC_IMAGE(1D) __PTXC_IMAGE(2D) __PTXC_IMAGE(3D) __PTXC_IMAGE(Cubemap)
__PTXC_IMAGE(1DLayered) __PTXC_IMAGE(2DLayered) __PTXC_IMAGE(CubemapLayered)
__PTXC_IMAGE_READ(tex1Dfetch, "tex")
__PTXC_IMAGE_READ(tex2Dgather, "tld4")

#define __PTXC_CLUSTER(Result, name) \
    __PTXC_INLINE Result name() { \
        asm volatile("getctarank;"); \
        return Result(); \
    }

__PTXC_CLUSTER(dim3, __clusterDim)
__PTXC_CLUSTER(dim3, __clusterIdx)
__PTXC_CLUSTER(dim3, __clusterGridDimInClusters)
__PTXC_CLUSTER(dim3, __clusterRelativeBlockIdx)
__PTXC_CLUSTER(unsigned, __clusterRelativeBlockRank)
__PTXC_CLUSTER(unsigned, __clusterSizeInBlocks)
__PTXC_CLUSTER(void, __cluster_barrier_arrive)
__PTXC_CLUSTER(void, __cluster_barrier_arrive_relaxed)
__PTXC_CLUSTER(void, __cluster_barrier_wait)
__PTXC_INLINE unsigned __isClusterShared(const void *pointer) { return __isShared(pointer); }  // no launch has clusters

extern "C" __device__ void cudaCGSynchronize();  // what a barrier across the grid calls
