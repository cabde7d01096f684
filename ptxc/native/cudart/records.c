#include "records.h"

#include <stdint.h>
#include <stdlib.h>

// The link that points at the handle's record, or else the null one that ends its bucket.
static struct ptxc_record **link_to(struct ptxc_records *table, const void *handle) {
    uint64_t mixed = (uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15u >> 32;
    struct ptxc_record **link = &table->buckets[mixed % (sizeof table->buckets / sizeof *table->buckets)];
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

void *ptxc_find_record(struct ptxc_records *table, const void *handle) { return *link_to(table, handle); }

void *ptxc_make_record(struct ptxc_records *table, const void *handle, size_t size) {
    struct ptxc_record **link = link_to(table, handle);
    if (!*link && (*link = calloc(1, size))) (*link)->handle = handle;
    return *link;
}

void *ptxc_take_record(struct ptxc_records *table, const void *handle) {
    struct ptxc_record **link = link_to(table, handle), *record = *link;
    if (record) *link = record->next;
    return record;
}
