// Tasks. clang asks for a task's memory, fills it in, and then has it run.
#include "libgomp.h"

typedef struct Task Task;
typedef int32_t Entry(int32_t thread, Task *task);

// The start of what clang lays out. The task's private variables follow.
struct Task {
    void *shared;
    Entry *entry;
    int32_t part;
    Entry *destructors;
    int32_t priority;
};

// Ours, just before the task.
typedef struct {
    alignas(ALIGNMENT) int32_t flags;
    bool is_running, has_more;
} State;

typedef struct {
    void *address;
    size_t size;
    uint8_t kind;
} Dependence;

enum { IS_FINAL = 2, HAS_DESTRUCTORS = 8, HAS_PRIORITY = 32, ONLY_READS = 1 };  // clang's
enum { GOMP_FINAL = 2, GOMP_DEPENDS = 8, GOMP_PRIORITY = 16 };

static State *state_of(Task *task) { return (State *)task - 1; }

Task *__kmpc_omp_task_alloc(CALLER, int32_t flags, size_t size, size_t shared_size, Entry *entry) {
    State *state = allocate(sizeof *state + aligned_size(size) + shared_size);
    *state = (State){.flags = flags};
    Task *task = (Task *)(state + 1);
    task->shared = (char *)task + aligned_size(size);
    task->entry = entry;
    task->part = 0;
    return task;
}

// clang cuts an untied task into parts, each of which ends by submitting the task again.
static void finish(Task *task) {
    State *state = state_of(task);
    while (state->has_more) {
        state->has_more = false;
        task->entry(0, task);
    }
    if (state->flags & HAS_DESTRUCTORS) task->destructors(0, task);
    free(state);
}

static void run(void *data) {
    Task *task = *(Task **)data;
    state_of(task)->is_running = state_of(task)->has_more = true;
    finish(task);
}

// libgomp's list has two counts, then what is written, then what is only read.
static void **listed(int32_t count, const Dependence *dependences) {
    void **list = allocate((2 + (size_t)count) * sizeof *list);
    uintptr_t written = 0, last = (uintptr_t)count;
    for (int32_t i = 0; i < count; i++)
        list[2 + (dependences[i].kind == ONLY_READS ? --last : written++)] = dependences[i].address;
    list[0] = (void *)(uintptr_t)count;
    list[1] = (void *)written;
    return list;
}

int32_t __kmpc_omp_task_with_deps(CALLER, Task *task, int32_t count, const Dependence *dependences, int32_t, void *) {
    int32_t given = state_of(task)->flags;
    unsigned flags = (given & IS_FINAL ? GOMP_FINAL : 0) | (given & HAS_PRIORITY ? GOMP_PRIORITY : 0);
    void **list = count ? listed(count, dependences) : nullptr;
    GOMP_task(run, &task, nullptr, sizeof task, alignof(Task *), true, flags | (count ? GOMP_DEPENDS : 0), list,
              given & HAS_PRIORITY ? task->priority : 0, nullptr);
    free(list);
    return 0;
}

int32_t __kmpc_omp_task(CALLER, Task *task) {
    if (!state_of(task)->is_running) return __kmpc_omp_task_with_deps(place, thread, task, 0, nullptr, 0, nullptr);
    state_of(task)->has_more = true;
    return 0;
}

// Round a task whose `if` is false. The caller runs its first part.
void __kmpc_omp_task_begin_if0(CALLER, Task *task) { state_of(task)->is_running = true; }
void __kmpc_omp_task_complete_if0(CALLER, Task *task) { finish(task); }

static void do_nothing(void *) {}

// An empty task that may not be deferred waits for just these.
void __kmpc_omp_taskwait_deps_51(CALLER, int32_t count, const Dependence *dependences, int32_t, void *, int32_t) {
    if (!count) return;
    void **list = listed(count, dependences);
    GOMP_task(do_nothing, nullptr, nullptr, 0, 1, false, GOMP_DEPENDS, list, 0, nullptr);
    free(list);
}

int32_t __kmpc_omp_taskwait(CALLER) {
    GOMP_taskwait();
    return 0;
}

int32_t __kmpc_omp_taskyield(CALLER, int32_t) {
    GOMP_taskyield();
    return 0;
}

void __kmpc_taskgroup(CALLER) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(CALLER) { GOMP_taskgroup_end(); }
