#include "process.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "installation.h"
#include "platform.h"
#include "runtime.h"

// Every release finds the same list, so this layout must not change.
typedef struct Block {
    struct Block *next;
    const char *build, *name;
    alignas(16) char data[];
} Block;

static void *or_abort(void *memory) {
    if (memory) return memory;
    ptxc_explain("out of memory while starting the CUDA runtime");
    abort();
}

// Another build of the runtime may lay its blocks out differently. The names are copied, since we may be closed.
void *ptxc_process_block(const char *name, size_t size) {
    void *_Atomic *list = ptxc_process_word();
    for (;;) {
        void *first = *list;
        for (Block *block = first; block; block = block->next)
            if (!strcmp(block->name, name) && !strcmp(block->build, PTXC_LIBRARY_FOLDER)) return block->data;
        Block *made = or_abort(calloc(1, sizeof *made + size + sizeof PTXC_LIBRARY_FOLDER + strlen(name) + 1));
        made->next = first;
        made->build = strcpy(made->data + size, PTXC_LIBRARY_FOLDER);
        made->name = strcpy(made->data + size + sizeof PTXC_LIBRARY_FOLDER, name);
        if (atomic_compare_exchange_strong(list, &first, made)) return made->data;
        free(made);
    }
}
