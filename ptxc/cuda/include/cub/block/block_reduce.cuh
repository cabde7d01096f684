#pragma once

#include "../warp/warp_reduce.cuh"

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

// Only the first thread gets the result, and the others keep their warp's. One method serves every algorithm that is asked for.
template <class Value, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
class BlockReduce : public __ptxc::Collective<Value[__ptxc::Block<X, Y, Z>::warps]> {
    typedef __ptxc::Block<X, Y, Z> Block;

    template <class Operation> __PTXC_METHOD Value across_warps(Value value, Operation operation, int valid) {
        int rank = Block::rank();
        if (rank % 32 == 0) this->shared[rank / 32] = value;
        __syncthreads();
        if (rank == 0) {
            __PTXC_UNROLLED (int other = 1; other < Block::warps; ++other)
                if (other * 32 < valid) value = operation(value, this->shared[other]);
        }
        return value;
    }

  public:
    using __ptxc::Collective<Value[Block::warps]>::Collective;

    template <class Operation> __PTXC_METHOD Value Reduce(Value value, Operation operation, int valid = Block::threads) {
        int lane = Block::rank() % 32, lanes = min(32, min(valid, Block::threads) - Block::rank() / 32 * 32);
        if (Block::threads % 32 == 0 && valid >= Block::threads)
            value = __ptxc::reduce_all_lanes<32>(value, operation, lane, Block::warp_mask());
        else value = __ptxc::reduce_lanes<32>(value, operation, lane, lanes, Block::warp_mask());
        return across_warps(value, operation, valid);
    }
    template <int Items, class Operation> __PTXC_METHOD Value Reduce(Value (&items)[Items], Operation operation) {
        return Reduce(__ptxc::fold(items, operation), operation);
    }
    __PTXC_METHOD Value Sum(Value value, int valid = Block::threads) { return Reduce(value, cub::Sum(), valid); }
    template <int Items> __PTXC_METHOD Value Sum(Value (&items)[Items]) { return Reduce(items, cub::Sum()); }
};

}  // namespace cub
