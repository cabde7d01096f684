// OpenMP, in name only: host code is checked and never compiled, and this lets the kernels beside it compile.
#pragma once

#ifndef __PTXC_BUILTIN__

typedef struct { void *opaque; } omp_lock_t;

extern "C" {
int omp_get_thread_num();
int omp_get_num_threads();
int omp_get_max_threads();
int omp_get_num_procs();
int omp_in_parallel();
void omp_set_num_threads(int count);
void omp_set_dynamic(int enabled);
void omp_set_nested(int enabled);
double omp_get_wtime();
double omp_get_wtick();
void omp_init_lock(omp_lock_t *lock);
void omp_destroy_lock(omp_lock_t *lock);
void omp_set_lock(omp_lock_t *lock);
void omp_unset_lock(omp_lock_t *lock);
int omp_test_lock(omp_lock_t *lock);
}

#endif
