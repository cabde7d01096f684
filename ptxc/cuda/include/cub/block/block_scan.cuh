#pragma once

#include "../warp/warp_scan.cuh"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

// The storage holds each warp's total, then what a prefix callback returned.
template <class Value, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
class BlockScan : public __ptxc::Collective<Value[__ptxc::Block<X, Y, Z>::warps + 1]> {
    typedef __ptxc::Block<X, Y, Z> Block;

    // What the threads before this one add up to; for the first thread, nothing of use.
    template <class Operation> __PTXC_METHOD Value earlier_threads(Value value, Operation operation, Value &total) {
        int lane = Block::rank() % 32, warp = Block::rank() / 32;
        value = __ptxc::scan_lanes<32>(value, operation, lane, Block::warp_mask());
        if (lane == Block::warp_threads() - 1) this->shared[warp] = value;
        Value earlier = __ptxc::from_below(value, 1, Block::warp_mask(), 32);
        __syncthreads();
        Value running = this->shared[0], earlier_warps = running;
        __PTXC_UNROLLED (int other = 1; other < Block::warps; ++other) {
            if (other == warp) earlier_warps = running;
            running = operation(running, this->shared[other]);
        }
        total = running;
        return warp == 0 ? earlier : lane == 0 ? earlier_warps : Value(operation(earlier_warps, earlier));
    }

    // A scan's last argument is nothing, a place for the total, or a callback that gives what came before the block.
    // Each form has a barrier: CUB's default scan survives its storage being used again without one, and programs do that.
    __PTXC_METHOD bool finish(const Value &, Value &) {
        __syncthreads();
        return false;
    }
    __PTXC_METHOD bool finish(const Value &total, Value &seed, Value &aggregate) {
        aggregate = total;
        return finish(total, seed);
    }
    template <class Callback> __PTXC_METHOD bool finish(const Value &total, Value &seed, Callback &callback) {
        if (Block::rank() < 32) {
            Value prefix = callback(total);
            if (Block::rank() == 0) this->shared[Block::warps] = prefix;
        }
        __syncthreads();
        seed = this->shared[Block::warps];
        return true;
    }

    template <bool Inclusive, int Items, class Operation, class... Last>
    __PTXC_METHOD void scan(Value (&input)[Items], Value (&output)[Items], Operation operation, bool seeded, Value seed,
                            Last &...last) {
        Value total = seed, running = earlier_threads(__ptxc::fold(input, operation), operation, total);
        seeded |= finish(total, seed, last...);
        if (seeded) running = Block::rank() ? Value(operation(seed, running)) : seed;
        __PTXC_UNROLLED (int item = 0; item < Items; ++item) {
            Value next = item || seeded || Block::rank() ? Value(operation(running, input[item])) : input[item];
            output[item] = Inclusive ? next : running;
            running = next;
        }
    }

    __PTXC_INLINE auto single(Value &value) -> Value (&)[1] { return reinterpret_cast<Value(&)[1]>(value); }

  public:
    using __ptxc::Collective<Value[Block::warps + 1]>::Collective;

    template <int Items, class Operation, class... Last>
    __PTXC_METHOD auto InclusiveScan(Value (&input)[Items], Value (&output)[Items], Operation operation, Last &...last)
        -> typename std::enable_if<!std::is_convertible<Operation, Value>::value>::type {
        scan<true>(input, output, operation, false, input[0], last...);
    }
    template <int Items, class Operation, class... Last>
    __PTXC_METHOD auto ExclusiveScan(Value (&input)[Items], Value (&output)[Items], Operation operation, Last &...last)
        -> typename std::enable_if<!std::is_convertible<Operation, Value>::value>::type {
        scan<false>(input, output, operation, false, input[0], last...);
    }
    template <int Items, class Operation, class... Last>
    __PTXC_METHOD void ExclusiveScan(Value (&input)[Items], Value (&output)[Items], Value initial, Operation operation,
                                     Last &...last) {
        scan<false>(input, output, operation, true, initial, last...);
    }
    template <int Items, class... Last>
    __PTXC_METHOD void InclusiveSum(Value (&input)[Items], Value (&output)[Items], Last &...last) {
        scan<true>(input, output, Sum(), false, input[0], last...);
    }
    template <int Items, class... Last>
    __PTXC_METHOD void ExclusiveSum(Value (&input)[Items], Value (&output)[Items], Last &...last) {
        scan<false>(input, output, Sum(), true, Value{}, last...);
    }

#define __PTXC_SINGLE_ITEM(name) \
    template <class... Rest> __PTXC_METHOD void name(Value input, Value &output, Rest &&...rest) { \
        name(single(input), single(output), rest...); \
    }
    __PTXC_SINGLE_ITEM(InclusiveScan)
    __PTXC_SINGLE_ITEM(ExclusiveScan)
    __PTXC_SINGLE_ITEM(InclusiveSum)
    __PTXC_SINGLE_ITEM(ExclusiveSum)
};

}  // namespace cub
