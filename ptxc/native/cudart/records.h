// What we remember about HIP's handles. A record is a structure that begins with `struct ptxc_record`.
// The user of a table holds its lock around these calls.
#pragma once

#include <stddef.h>

#include "platform.h"
#include "process.h"

struct ptxc_record {
    const void *handle;
    struct ptxc_record *next;
};

struct ptxc_records {
    Mutex lock;
    struct ptxc_record *buckets[1024];
};

// Null if there is none.
void *ptxc_find_record(struct ptxc_records *table, const void *handle);
// Adds a zeroed record of this size, unless there is one. Null if memory has run out.
void *ptxc_make_record(struct ptxc_records *table, const void *handle, size_t size);
// Takes the record out of the table, for the caller to free. Null if there is none.
void *ptxc_take_record(struct ptxc_records *table, const void *handle);
