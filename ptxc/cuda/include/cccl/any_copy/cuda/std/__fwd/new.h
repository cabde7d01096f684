// CCCL declares `std::align_val_t` in libc++'s inline namespace, though libc++ has it outside.
#pragma once

#include <cuda/std/__cstddef/types.h>

#pragma push_macro("_CCCL_BEGIN_NAMESPACE_STD")
#pragma push_macro("_CCCL_END_NAMESPACE_STD")
#undef _CCCL_BEGIN_NAMESPACE_STD
#undef _CCCL_END_NAMESPACE_STD
#define _CCCL_BEGIN_NAMESPACE_STD namespace std {
#define _CCCL_END_NAMESPACE_STD }
#include_next <cuda/std/__fwd/new.h>
#pragma pop_macro("_CCCL_END_NAMESPACE_STD")
#pragma pop_macro("_CCCL_BEGIN_NAMESPACE_STD")
