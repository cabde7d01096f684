#pragma once

#include "../util_type.cuh"

namespace cub {

// `operation` gets an item, then its neighbour. The item at the tile's end is copied, unless one beyond it is given.
template <class Value, int X, int Y = 1, int Z = 1, int = 0>
class BlockAdjacentDifference : public __ptxc::Collective<Value[X * Y * Z]> {
    typedef __ptxc::Block<X, Y, Z> Block;

    // `Step` is the direction of the neighbour.
    template <int Step, int Items, class Output, class Operation>
    __PTXC_METHOD void subtract(Value (&input)[Items], Output (&output)[Items], Operation operation, Value *beyond) {
        constexpr int inner = Step < 0 ? Items - 1 : 0, outer = Items - 1 - inner;
        this->shared[Block::rank()] = input[inner];
        __syncthreads();
        __PTXC_UNROLLED (int item = inner; item != outer; item += Step) output[item] = operation(input[item], input[item + Step]);
        int neighbour = Block::rank() + Step;
        if (neighbour >= 0 && neighbour < Block::threads) output[outer] = operation(input[outer], this->shared[neighbour]);
        else if (beyond) output[outer] = operation(input[outer], *beyond);
        else output[outer] = input[outer];
    }

  public:
    using __ptxc::Collective<Value[X * Y * Z]>::Collective;

#define __PTXC_SUBTRACT(name, step) \
    template <int Items, class Output, class Operation> \
    __PTXC_METHOD void name(Value (&input)[Items], Output (&output)[Items], Operation operation) { \
        subtract<step>(input, output, operation, nullptr); \
    } \
    template <int Items, class Output, class Operation> \
    __PTXC_METHOD void name(Value (&input)[Items], Output (&output)[Items], Operation operation, Value beyond) { \
        subtract<step>(input, output, operation, &beyond); \
    }
    __PTXC_SUBTRACT(SubtractLeft, -1)
    __PTXC_SUBTRACT(SubtractRight, 1)
};

}  // namespace cub
