// What the layer uses of libgomp, which is g++'s OpenMP library, and of the C library.
//
// clang turns OpenMP's directives into calls of LLVM's own library, named __kmpc_*. The files here answer those with
// libgomp's, so that a CUDA source shares threads, locks and settings with the files that g++ compiles. Each object
// gets a private copy of what it calls, so no state here may be needed by another object.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The first parameters of nearly every call: the directive's place and LLVM's number for the thread. Neither is needed.
#define CALLER [[maybe_unused]] const void *place, [[maybe_unused]] int32_t thread

int omp_get_num_threads(void);
int omp_get_thread_num(void);

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned binding);
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end(void);
void GOMP_barrier(void);
bool GOMP_single_start(void);
void *GOMP_single_copy_start(void);
void GOMP_single_copy_end(void *data);
void GOMP_critical_start(void);
void GOMP_critical_end(void);
void GOMP_critical_name_start(void **lock);
void GOMP_critical_name_end(void **lock);

typedef bool LoopStart(long start, long end, long step, long chunk, long *first, long *past);
typedef bool RuntimeLoopStart(long start, long end, long step, long *first, long *past);
LoopStart GOMP_loop_static_start, GOMP_loop_dynamic_start, GOMP_loop_guided_start;
LoopStart GOMP_loop_ordered_static_start, GOMP_loop_ordered_dynamic_start, GOMP_loop_ordered_guided_start;
RuntimeLoopStart GOMP_loop_runtime_start, GOMP_loop_ordered_runtime_start;
bool GOMP_loop_runtime_next(long *first, long *past);
bool GOMP_loop_ordered_runtime_next(long *first, long *past);
void GOMP_loop_end_nowait(void);
void GOMP_ordered_start(void);
void GOMP_ordered_end(void);

void GOMP_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long size, long alignment,
               bool may_defer, unsigned flags, void **dependences, int priority, void *event);
void GOMP_taskwait(void);
void GOMP_taskyield(void);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);

void *aligned_alloc(size_t alignment, size_t size);
void free(void *pointer);
void perror(const char *prefix);
[[noreturn]] void abort(void);

enum { ALIGNMENT = 64 };

static inline size_t aligned_size(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static inline void *allocate(size_t size) {
    void *memory = aligned_alloc(ALIGNMENT, aligned_size(size));
    if (!memory) {
        perror("OpenMP");
        abort();
    }
    return memory;
}
