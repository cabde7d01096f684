// Shares a loop's iterations among threads. clang has numbered them in steps of 1, and names the last, not the next.
#include "libgomp.h"

enum { STATIC_CHUNKS = 33, STATIC = 34, DYNAMIC = 35, GUIDED = 36, RUNTIME = 37, SIMD_CHUNKS = 45 };
enum { ORDERED_OFFSET = 32, FIRST_ORDERED = STATIC_CHUNKS + ORDERED_OFFSET, WITHOUT_MODIFIERS = 0xff };

typedef struct {
    int64_t first, count, stride;  // from the start of the loop
    bool has_last;
} Share;

// As g++ divides a loop: the first threads take one more.
static Share equal_share(int64_t total) {
    int64_t threads = omp_get_num_threads(), number = omp_get_thread_num();
    int64_t each = total / threads, extra = total % threads;
    int64_t first = number * each + (number < extra ? number : extra), count = each + (number < extra);
    return (Share){first, count, total, count && first + count == total};
}

static Share chunked_share(int64_t total, int64_t chunk) {
    int64_t threads = omp_get_num_threads(), number = omp_get_thread_num();
    chunk = chunk < 1 ? 1 : chunk < total ? chunk : total;
    int64_t chunks = (total - 1) / chunk + 1;
    if (number >= chunks) return (Share){total, 0, total, false};
    return (Share){number * chunk, chunk, (threads < chunks ? threads : chunks) * chunk, (chunks - 1) % threads == number};
}

static Share static_share(int32_t schedule, int64_t total, int64_t chunk) {
    schedule &= WITHOUT_MODIFIERS;
    if (total < 1) return (Share){0, 0, 1, false};
    return schedule == STATIC_CHUNKS || schedule == SIMD_CHUNKS ? chunked_share(total, chunk) : equal_share(total);
}

// One whose chunks libgomp hands out. A region within it may have another, so a thread has a stack of them.
typedef struct Loop {
    struct Loop *outer;
    long first, past;  // the latest chunk
    long end;
    bool is_ordered, has_begun, has_chunk;
} Loop;

static thread_local Loop *innermost;

static bool start_loop(Loop *loop, int32_t kind, long start, long chunk) {
    bool ordered = loop->is_ordered;
    if (kind == RUNTIME)
        return (ordered ? GOMP_loop_ordered_runtime_start : GOMP_loop_runtime_start)(start, loop->end, 1, &loop->first,
                                                                                    &loop->past);
    LoopStart *begin = kind == DYNAMIC  ? (ordered ? GOMP_loop_ordered_dynamic_start : GOMP_loop_dynamic_start)
                       : kind == GUIDED ? (ordered ? GOMP_loop_ordered_guided_start : GOMP_loop_guided_start)
                                        : (ordered ? GOMP_loop_ordered_static_start : GOMP_loop_static_start);
    bool has_chunks = kind == DYNAMIC || kind == GUIDED || kind == STATIC_CHUNKS;
    return begin(start, loop->end, 1, !has_chunks ? 0 : chunk < 1 ? 1 : chunk, &loop->first, &loop->past);
}

static void push_loop(int32_t schedule, long start, long end, long chunk) {
    schedule &= WITHOUT_MODIFIERS;
    Loop *loop = allocate(sizeof *loop);
    *loop = (Loop){.outer = innermost, .end = end, .is_ordered = schedule >= FIRST_ORDERED};
    innermost = loop;
    loop->has_chunk = start_loop(loop, loop->is_ordered ? schedule - ORDERED_OFFSET : schedule, start, chunk);
}

// The loop with its next chunk, or null once it has ended.
static const Loop *next_chunk(void) {
    Loop *loop = innermost;
    if (loop->has_begun)
        loop->has_chunk =
            (loop->is_ordered ? GOMP_loop_ordered_runtime_next : GOMP_loop_runtime_next)(&loop->first, &loop->past);
    loop->has_begun = true;
    if (loop->has_chunk) return loop;
    GOMP_loop_end_nowait();  // clang calls for the barrier
    innermost = loop->outer;
    free(loop);
    return nullptr;
}

// There is a set of calls for each type of counter. An empty share starts after the loop's last iteration.
#define LOOP_CALLS(static_init, dispatch_init, dispatch_next, dispatch_fini, Index, Step) \
    void static_init(CALLER, int32_t schedule, int32_t *has_last, Index *lower, Index *upper, Step *stride, Step, \
                     Step chunk) { \
        int64_t start = (int64_t)*lower, total = (int64_t)*upper - start + 1; \
        Share share = static_share(schedule, total, chunk); \
        *lower = (Index)(start + share.first); \
        *upper = (Index)(start + share.first + share.count - 1); \
        *stride = (Step)share.stride; \
        *has_last = share.has_last; \
    } \
    void dispatch_init(CALLER, int32_t schedule, Index lower, Index upper, Step, Step chunk) { \
        push_loop(schedule, (long)lower, (long)upper + 1, chunk); \
    } \
    int32_t dispatch_next(CALLER, int32_t *has_last, Index *lower, Index *upper, Step *stride) { \
        const Loop *loop = next_chunk(); \
        if (!loop) return 0; \
        *lower = (Index)loop->first; \
        *upper = (Index)(loop->past - 1); \
        *stride = 1; \
        *has_last = loop->past == loop->end; \
        return 1; \
    } \
    void dispatch_fini(CALLER) {}

LOOP_CALLS(__kmpc_for_static_init_4, __kmpc_dispatch_init_4, __kmpc_dispatch_next_4, __kmpc_dispatch_fini_4,
           int32_t, int32_t)
LOOP_CALLS(__kmpc_for_static_init_4u, __kmpc_dispatch_init_4u, __kmpc_dispatch_next_4u, __kmpc_dispatch_fini_4u,
           uint32_t, int32_t)
LOOP_CALLS(__kmpc_for_static_init_8, __kmpc_dispatch_init_8, __kmpc_dispatch_next_8, __kmpc_dispatch_fini_8,
           int64_t, int64_t)
LOOP_CALLS(__kmpc_for_static_init_8u, __kmpc_dispatch_init_8u, __kmpc_dispatch_next_8u, __kmpc_dispatch_fini_8u,
           uint64_t, int64_t)

// These have nothing left to release.
void __kmpc_for_static_fini(CALLER) {}
void __kmpc_dispatch_deinit(CALLER) {}

void __kmpc_ordered(CALLER) { GOMP_ordered_start(); }
void __kmpc_end_ordered(CALLER) { GOMP_ordered_end(); }
