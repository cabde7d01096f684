// Batches of copies, made one by one. Their hints about places have no effect.
#include "calls.h"

static bool is_order(cudaMemcpySrcAccessOrder order) {
    return order >= cudaMemcpySrcAccessOrderStream && order <= cudaMemcpySrcAccessOrderAny;
}

static cudaError_t start_batch(size_t *failed, cudaStream_t stream) {
    ENTER();
    if (failed) *failed = SIZE_MAX;
    REQUIRE(ptxc_stream(stream));
    return ptxc_is_capturing(stream) ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

static cudaError_t blame(size_t index, size_t *failed, cudaError_t status) {
    if (status != cudaSuccess && failed) *failed = index;
    return status;
}

cudaError_t cudaMemcpyBatchAsync(void **to, void **from, size_t *sizes, size_t count, cudaMemcpyAttributes *attributes,
                                 size_t *attribute_starts, size_t attribute_count, size_t *failed,
                                 cudaStream_t stream) {
    CHECK(start_batch(failed, stream));
    REQUIRE(to && from && sizes && attributes && attribute_starts && attribute_count && attribute_count <= count);
    bool must_read_now = false;
    for (size_t i = 0; i < attribute_count; i++) {
        REQUIRE(is_order(attributes[i].srcAccessOrder));
        must_read_now |= attributes[i].srcAccessOrder == cudaMemcpySrcAccessOrderDuringApiCall;
    }
    for (size_t i = 0; i < count; i++)
        CHECK(blame(i, failed, cudaMemcpyAsync(to[i], from[i], sizes[i], cudaMemcpyDefault, stream)));
    return must_read_now ? ptxc_finish_stream(stream) : cudaSuccess;
}

// A length or height of 0 means that the copy is tightly packed.
static cudaPitchedPtr side_of(const cudaMemcpy3DOperand *operand, cudaExtent extent) {
    size_t pitch = operand->op.ptr.rowLength, height = operand->op.ptr.layerHeight;
    return make_cudaPitchedPtr(operand->op.ptr.ptr, pitch ? pitch : extent.width, extent.width,
                               height ? height : extent.height);
}

static cudaError_t copy_3d(const cudaMemcpy3DBatchOp *each, cudaStream_t stream) {
    REQUIRE(is_order(each->srcAccessOrder));
    if (each->src.type != cudaMemcpyOperandTypePointer || each->dst.type != cudaMemcpyOperandTypePointer)
        return ptxc_unsupported("a copy to or from an array");
    cudaMemcpy3DParms copy = {
        .srcPtr = side_of(&each->src, each->extent),
        .dstPtr = side_of(&each->dst, each->extent),
        .extent = each->extent,
        .kind = cudaMemcpyDefault,
    };
    CHECK(cudaMemcpy3DAsync(&copy, stream));
    return each->srcAccessOrder == cudaMemcpySrcAccessOrderDuringApiCall ? ptxc_finish_stream(stream) : cudaSuccess;
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp *copies, size_t *failed, unsigned long long flags,
                                   cudaStream_t stream) {
    CHECK(start_batch(failed, stream));
    REQUIRE(copies && count && !flags);
    for (size_t i = 0; i < count; i++) CHECK(blame(i, failed, copy_3d(&copies[i], stream)));
    return cudaSuccess;
}
