// Objects that live as long as a graph needs them.
// These are not HIP's, since in ROCm 6 neither a clone nor an instantiated graph holds the references of its original.
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "calls.h"
#include "records.h"

struct CUuserObject_st {
    atomic_size_t references;
    cudaHostFn_t destroy;
    void *data;
};

struct holding {
    cudaUserObject_t object;
    size_t references;
    struct holding *next;
};

struct owner {
    struct ptxc_record record;
    struct holding *holdings;
};

PROCESS_WIDE(struct ptxc_records, owners)

static bool is_count(unsigned count) { return count && count <= INT_MAX; }

// Never with the lock held, since this may run the user's code.
static void release(cudaUserObject_t object, size_t count) {
    if (!count || atomic_fetch_sub(&object->references, count) != count) return;
    object->destroy(object->data);
    free(object);
}

static struct holding **link_to(struct owner *owner, cudaUserObject_t object) {
    struct holding **link = &owner->holdings;
    while (*link && (*link)->object != object) link = &(*link)->next;
    return link;
}

// With the lock held.
static cudaError_t hold(const void *handle, cudaUserObject_t object, size_t count, bool is_moved) {
    struct owner *owner = ptxc_make_record(owners(), handle, sizeof *owner);
    if (!owner) return cudaErrorMemoryAllocation;
    struct holding **link = link_to(owner, object);
    if (!*link && !(*link = calloc(1, sizeof **link))) return cudaErrorMemoryAllocation;
    (*link)->object = object;
    (*link)->references += count;
    if (!is_moved) object->references += count;
    return cudaSuccess;
}

// With the lock held. False if the owner has fewer references.
static bool let_go(const void *handle, cudaUserObject_t object, size_t count) {
    struct owner *owner = ptxc_find_record(owners(), handle);
    if (!owner) return false;
    struct holding **link = link_to(owner, object), *holding = *link;
    if (!holding || holding->references < count) return false;
    if (!(holding->references -= count)) {
        *link = holding->next;
        free(holding);
    }
    return true;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy, unsigned references,
                                 unsigned flags) {
    ENTER();
    REQUIRE(object && destroy && is_count(references) && flags == cudaUserObjectNoDestructorSync);
    if (!(*object = malloc(sizeof **object))) return ptxc_leave(cudaErrorMemoryAllocation);
    atomic_init(&(*object)->references, references);
    (*object)->destroy = destroy;
    (*object)->data = data;
    return cudaSuccess;
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
    REQUIRE(object && is_count(count));
    object->references += count;
    return cudaSuccess;
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
    REQUIRE(object && is_count(count) && count <= object->references);
    release(object, count);
    return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags) {
    REQUIRE(graph && object && is_count(count) && !(flags & ~cudaGraphUserObjectMove));
    ptxc_lock(&owners()->lock);
    cudaError_t status = hold(graph, object, count, flags == cudaGraphUserObjectMove);
    ptxc_unlock(&owners()->lock);
    return ptxc_leave(status);
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
    REQUIRE(graph && object && is_count(count));
    ptxc_lock(&owners()->lock);
    bool was_held = let_go(graph, object, count);
    ptxc_unlock(&owners()->lock);
    REQUIRE(was_held);
    release(object, count);
    return cudaSuccess;
}

cudaError_t ptxc_share_user_objects(const void *heir, const void *handle) {
    cudaError_t status = cudaSuccess;
    ptxc_lock(&owners()->lock);
    struct owner *owner = ptxc_find_record(owners(), handle);
    for (struct holding *each = owner ? owner->holdings : NULL; each && status == cudaSuccess; each = each->next)
        status = hold(heir, each->object, each->references, false);
    ptxc_unlock(&owners()->lock);
    return status;
}

bool ptxc_has_user_objects(const void *handle) {
    ptxc_lock(&owners()->lock);
    bool found = ptxc_find_record(owners(), handle);
    ptxc_unlock(&owners()->lock);
    return found;
}

void ptxc_release_user_objects(const void *handle) {
    ptxc_lock(&owners()->lock);
    struct owner *owner = ptxc_take_record(owners(), handle);
    ptxc_unlock(&owners()->lock);
    for (struct holding *each = owner ? owner->holdings : NULL, *next; each; each = next) {
        next = each->next;
        release(each->object, each->references);
        free(each);
    }
    free(owner);
}

// The calls that copy or end a graph

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
    ENTER();
    CHECK(HIP(hipGraphClone, (hipGraph_t *)clone, (hipGraph_t)graph));
    return ptxc_leave(ptxc_share_user_objects(*clone, graph));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                       size_t count, cudaGraph_t child) {
    ENTER();
    REQUIRE(child != graph);
    CHECK(HIP(hipGraphAddChildGraphNode, (hipGraphNode_t *)node, (hipGraph_t)graph, (const hipGraphNode_t *)after,
              count, (hipGraph_t)child));
    return ptxc_leave(ptxc_share_user_objects(graph, child));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    ENTER();
    ptxc_release_user_objects(graph);  // first, since another thread's new graph may get the same handle
    return ptxc_leave(HIP(hipGraphDestroy, (hipGraph_t)graph));
}
