// State that all the copies of this runtime in a process share.
//
// A program and each library that it opens may link a copy of their own. In CUDA they still use one context: a wait in
// one shows what another's kernels printed, and a reset in one ends the modules of all.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

// The block of this name, which starts as zeros and is never freed. A mutex that is all zeros is unlocked.
void *ptxc_process_block(const char *name, size_t size);

// Defines `type *name(void)`. It needs no constructor, since a library's may call this copy before ours have run.
#define PROCESS_WIDE(type, name) \
    static inline type *name(void) { \
        static type *_Atomic block; \
        type *found = block; \
        return found ? found : (block = ptxc_process_block(#name, sizeof(type))); \
    }
