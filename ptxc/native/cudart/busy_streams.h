// The streams that may still hold work that prints or asserts. The caller locks.
#pragma once

#include "runtime.h"

// The null stream is one for each device, and the per-thread stream one for each thread on it.
typedef struct {
    hipStream_t handle;
    int device;
    const void *thread;
} StreamKey;

// A launch takes a ticket once HIP has it. A wait covers the tickets that were out when its call began.
typedef uint64_t Ticket;

typedef struct {
    struct {
        StreamKey key;
        Ticket latest;
    } streams[32];
    size_t count;
    Ticket overflow;  // the latest of those for which there was no room, or 0
} BusyStreams;

StreamKey ptxc_stream_key(cudaStream_t stream);
void ptxc_mark_busy(BusyStreams *busy, StreamKey key, Ticket ticket);
// A null key stands for all the streams.
void ptxc_mark_done(BusyStreams *busy, const StreamKey *key, Ticket covered);
// Asks HIP about the streams that nothing has waited for.
void ptxc_poll_streams(BusyStreams *busy);

static inline bool ptxc_is_busy(const BusyStreams *busy) { return busy->count || busy->overflow; }
