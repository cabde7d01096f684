// libstdc++ names classes of its own after some of clang's built-in traits, which then stop being built in. Only the
// parser knows that, so text that is preprocessed first, as for nvcc's dialect, must not use them.
#pragma once

#define _CCCL_DISABLE_CONFLICTING_COMPILER_BUILTINS
#include_next <cuda/std/__cccl/builtin.h>

#define __PTXC_TAKEN__make_signed 1
#define __PTXC_TAKEN__make_unsigned 1
#define __PTXC_TAKEN__is_void 1
#define __PTXC_TAKEN__is_nothrow_convertible 1

#undef _CCCL_HAS_BUILTIN
#undef _CCCL_CHECK_BUILTIN
#define _CCCL_HAS_BUILTIN(name) (!__PTXC_TAKEN##name && __has_builtin(name))
#define _CCCL_CHECK_BUILTIN(name) (!__PTXC_TAKEN__##name && (__has_builtin(__##name) || !__is_identifier(__##name)))
