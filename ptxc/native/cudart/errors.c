// CUDA's errors: their names, each thread's last one, and those that stick.
#include "errors.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

#include "process.h"

typedef struct {
    cudaError_t code;
    const char *name, *text;
    bool is_sticky;
} Error;

static const Error ERRORS[] = {
#define CUDA_ERROR(name, text, is_sticky) {name, #name, text, is_sticky},
#define HIP_ERROR(theirs, ours)
#include "errors.inc"
#undef CUDA_ERROR
#undef HIP_ERROR
};
static const Error UNRECOGNIZED = {cudaErrorUnknown, "unrecognized error code", "unrecognized error code", false};

static _Thread_local cudaError_t last_error;
PROCESS_WIDE(_Atomic cudaError_t, sticky_error)

static const Error *describe(cudaError_t code) {
    for (size_t i = 0; i < PTXC_COUNT(ERRORS); i++)
        if (ERRORS[i].code == code) return &ERRORS[i];
    return &UNRECOGNIZED;
}

cudaError_t ptxc_from_hip(hipError_t status) {
    switch (status) {
#define CUDA_ERROR(name, text, is_sticky)
#define HIP_ERROR(theirs, ours) case theirs: return ours;
#include "errors.inc"
    default: return cudaErrorUnknown;
    }
}

void ptxc_keep_error(cudaError_t status) {
    cudaError_t none = cudaSuccess;
    if (describe(status)->is_sticky) atomic_compare_exchange_strong(sticky_error(), &none, status);
    last_error = status;
}

cudaError_t ptxc_sticky_error(void) { return *sticky_error(); }

void ptxc_clear_sticky_error(void) { *sticky_error() = cudaSuccess; }

void ptxc_explain(const char *format, ...) {
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "ptxc: %s\n", line);
}

cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
    cudaError_t status = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return status;
}

const char *cudaGetErrorName(cudaError_t error) { return describe(error)->name; }

const char *cudaGetErrorString(cudaError_t error) { return describe(error)->text; }
