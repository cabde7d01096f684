// Parallel regions, and what their threads do to keep in step.
#include <stdarg.h>

#include "libgomp.h"

// A region's body takes each shared variable as one more argument of a word. On x86-64 four of them go in registers, and
// the others lie on the stack just as a struct does that is passed by value. cc/openmp.py refuses a body with more.
enum { IN_REGISTERS = 4, MOST_VARIABLES = 256 };
typedef struct {
    void *words[MOST_VARIABLES - IN_REGISTERS];
} OnStack;
typedef void Body(int32_t *thread, int32_t *number, void *, void *, void *, void *, OnStack);

typedef struct {
    Body *body;
    void *first[IN_REGISTERS];
    OnStack rest;
} Region;

enum { BIND_MASTER = 2, BIND_PRIMARY = 5 };  // one policy's two names, of which libgomp has the first

// For the next region that this thread starts.
static thread_local struct Clauses {
    unsigned threads, binding;
} clauses;

static struct Clauses take_clauses(void) {
    struct Clauses taken = clauses;
    clauses = (struct Clauses){};
    return taken;
}

static void run_region(void *data) {
    Region *region = data;
    int32_t number = omp_get_thread_num();
    void **first = region->first;
    region->body(&number, &number, first[0], first[1], first[2], first[3], region->rest);
}

void __kmpc_fork_call([[maybe_unused]] const void *place, int32_t count, Body *body, ...) {
    Region region = {.body = body};
    va_list variables;
    va_start(variables, body);
    for (int32_t i = 0; i < count; i++)
        *(i < IN_REGISTERS ? &region.first[i] : &region.rest.words[i - IN_REGISTERS]) = va_arg(variables, void *);
    va_end(variables);
    struct Clauses given = take_clauses();
    GOMP_parallel(run_region, &region, given.threads, given.binding);
}

void __kmpc_push_num_threads(CALLER, int32_t threads) { clauses.threads = (unsigned)threads; }
void __kmpc_push_proc_bind(CALLER, int32_t policy) { clauses.binding = policy == BIND_PRIMARY ? BIND_MASTER : policy; }
int32_t __kmpc_global_thread_num([[maybe_unused]] const void *place) { return 0; }

// Round a region whose `if` is false. The caller runs the body.
void __kmpc_serialized_parallel(CALLER) {
    take_clauses();
    GOMP_parallel_start(nullptr, nullptr, 1);
}
void __kmpc_end_serialized_parallel(CALLER) { GOMP_parallel_end(); }

void __kmpc_barrier(CALLER) { GOMP_barrier(); }
void __kmpc_flush([[maybe_unused]] const void *place) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
int32_t __kmpc_master(CALLER) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(CALLER) {}
int32_t __kmpc_masked(CALLER, int32_t filter) { return omp_get_thread_num() == filter; }
void __kmpc_end_masked(CALLER) {}
int32_t __kmpc_single(CALLER) { return GOMP_single_start(); }
void __kmpc_end_single(CALLER) {}

void __kmpc_copyprivate(CALLER, [[maybe_unused]] size_t size, void *own, void (*copy)(void *to, void *from),
                        int32_t ran_it) {
    // libgomp lets one thread of its own choice show the others an address: that of a slot for the source's.
    void *own_slot, **slot = GOMP_single_copy_start();
    if (!slot) GOMP_single_copy_end(slot = &own_slot);
    if (ran_it) *slot = own;
    GOMP_barrier();
    if (!ran_it) copy(own, *slot);
    GOMP_barrier();
}

// A section with no name has no lock here: see cc/openmp.py.
void __kmpc_critical(CALLER, void **lock) { lock ? GOMP_critical_name_start(lock) : GOMP_critical_start(); }
void __kmpc_end_critical(CALLER, void **lock) { lock ? GOMP_critical_name_end(lock) : GOMP_critical_end(); }
void __kmpc_critical_with_hint(CALLER, void **lock, uint32_t) { __kmpc_critical(place, thread, lock); }

// The answer 1 has each thread add its own part, and then call the `end` function.
int32_t __kmpc_reduce_nowait(CALLER, int32_t, size_t, void *, void (*)(void *, void *), void **lock) {
    GOMP_critical_name_start(lock);
    return 1;
}
void __kmpc_end_reduce_nowait(CALLER, void **lock) { GOMP_critical_name_end(lock); }

int32_t __kmpc_reduce(CALLER, int32_t count, size_t size, void *parts, void (*add)(void *, void *), void **lock) {
    return __kmpc_reduce_nowait(place, thread, count, size, parts, add, lock);
}
void __kmpc_end_reduce(CALLER, void **lock) {
    GOMP_critical_name_end(lock);
    GOMP_barrier();
}
