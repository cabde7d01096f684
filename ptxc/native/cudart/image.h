// A device image, as ptxc/objects/device_image.py packs it. Offsets count from its start.
#pragma once

#include "runtime.h"

typedef uint32_t Name;  // the offset of a terminated string
typedef struct { uint32_t offset, count; } Table;

typedef struct {
    char magic[8];
    uint32_t version, size, cuda_arch, stack_bytes;
    Table codes, source;
} Image;

typedef struct {
    Name arch;
    Table object, kernels, variables;
} CodeRecord;

enum { KERNEL_REPORTS = 1, KERNEL_IS_RECURSIVE = 2 };
typedef struct {
    Name name;
    uint32_t flags, most_threads, required_block[3], shared_bytes, scratch_bytes, registers;
    Table parameters;
} KernelRecord;

typedef struct { uint32_t offset, size; } ParameterRecord;

enum { VARIABLE_IS_CONSTANT = 1, VARIABLE_IS_MANAGED = 2, VARIABLE_IS_LITERAL = 4 };
typedef struct {
    Name name;
    uint32_t flags;
    uint64_t size;
    Table addresses;
} VariableRecord;

// A place that holds a movable variable's address.
typedef struct {
    Name holder;
    uint32_t unused;
    uint64_t offset;
    int64_t addend;
} AddressRecord;

static inline const void *ptxc_at(const Image *image, uint32_t offset) { return (const char *)image + offset; }

// Fails, and says why, unless this runtime can read it.
cudaError_t ptxc_check_image(const Image *image);

// Each gives null if there is none.
const CodeRecord *ptxc_find_code(const Image *image, const char *arch);
const KernelRecord *ptxc_find_kernel(const Image *image, const CodeRecord *code, const char *name);

// Whether a recursive kernel has less stack than this.
bool ptxc_lacks_stack(const Image *image, const CodeRecord *code, size_t stack_bytes);

// Has ptxc compile the image's PTX, through its cache. The caller frees the new image.
cudaError_t ptxc_recompile(const Image *image, const char *arch, size_t stack_bytes, Image **compiled);
