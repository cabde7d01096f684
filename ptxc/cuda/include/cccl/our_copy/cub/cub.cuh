// With the iterators that CUB 3 dropped: see thread/thread_operators.cuh.
#pragma once

#include_next <cub/cub.cuh>

#include "iterator/constant_input_iterator.cuh"
#include "iterator/counting_input_iterator.cuh"
#include "iterator/discard_output_iterator.cuh"
#include "iterator/transform_input_iterator.cuh"
