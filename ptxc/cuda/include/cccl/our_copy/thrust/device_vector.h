// With what it brings along in CUDA 12.8.
#pragma once

#include_next <thrust/device_vector.h>

#include <thrust/functional.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/swap.h>
