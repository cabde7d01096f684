// In CUDA 12.8 every algorithm and container of Thrust brings these along, and programs lean on that.
#pragma once

#include_next <thrust/detail/execution_policy.h>

#include <thrust/advance.h>
#include <thrust/distance.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>

#include <iostream>
