// All that the runtime needs of the operating system.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

typedef pthread_mutex_t Mutex;
typedef pthread_once_t Once;
#define PTXC_MUTEX PTHREAD_MUTEX_INITIALIZER
#define PTXC_ONCE PTHREAD_ONCE_INIT

static inline void ptxc_lock(Mutex *mutex) { pthread_mutex_lock(mutex); }
static inline void ptxc_unlock(Mutex *mutex) { pthread_mutex_unlock(mutex); }
static inline void ptxc_once(Once *once, void (*run)(void)) { pthread_once(once, run); }

// Null on failure, and `ptxc_library_error` then says why. A library is never closed.
void *ptxc_open_library(const char *path);
// Null unless the process has it already.
void *ptxc_loaded_library(const char *name);
const char *ptxc_library_error(void);
void *ptxc_library_symbol(void *library, const char *name);

bool ptxc_file_exists(const char *path);
// Why the kernel's driver offers this process no AMD GPU, or null if nothing is wrong with it.
const char *ptxc_driver_problem(void);

// For a function that `atexit` calls: whether the library that holds this code is being closed.
bool ptxc_is_being_closed(void);
// Has this called in the child of each later `fork`.
void ptxc_after_fork(void (*in_child)(void));
// A word that starts as null, and is the same for every copy of this code in the process.
void *_Atomic *ptxc_process_word(void);
// A null value removes it.
void ptxc_set_variable(const char *name, const char *value);

// Runs a program to its end on this input. False if it cannot start. The caller frees `output`, which may be null.
bool ptxc_run(const char *const command[], const void *input, size_t input_size, void **output, size_t *output_size);
