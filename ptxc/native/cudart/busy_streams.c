#include "busy_streams.h"

#include "devices.h"

StreamKey ptxc_stream_key(cudaStream_t stream) {
    static _Thread_local char this_thread;
    hipStream_t handle = ptxc_stream(stream);
    if (handle && stream != cudaStreamPerThread) return (StreamKey){handle, -1, NULL};
    return (StreamKey){handle, ptxc_current_device()->index, handle ? &this_thread : NULL};
}

static bool is_same(StreamKey one, StreamKey other) {
    return one.handle == other.handle && one.device == other.device && one.thread == other.thread;
}

void ptxc_mark_busy(BusyStreams *busy, StreamKey key, Ticket ticket) {
    size_t i = 0;
    while (i < busy->count && !is_same(busy->streams[i].key, key)) i++;
    if (i == PTXC_COUNT(busy->streams)) {
        busy->overflow = ticket;
        return;
    }
    busy->streams[i].key = key;
    busy->streams[i].latest = ticket;
    busy->count += i == busy->count;
}

static void remove_at(BusyStreams *busy, size_t i) { busy->streams[i] = busy->streams[--busy->count]; }

void ptxc_mark_done(BusyStreams *busy, const StreamKey *key, Ticket covered) {
    for (size_t i = busy->count; i--;)
        if (busy->streams[i].latest <= covered && (!key || is_same(busy->streams[i].key, *key))) remove_at(busy, i);
    if (!key && busy->overflow <= covered) busy->overflow = 0;
}

// A query would end a capture in failure, and another thread's stream cannot be named from here.
static bool is_idle(StreamKey key) {
    hipStreamCaptureStatus capture;
    return is_same(key, ptxc_stream_key((cudaStream_t)key.handle)) &&
           ptxc_hip.hipStreamIsCapturing(key.handle, &capture) == hipSuccess && capture == hipStreamCaptureStatusNone &&
           ptxc_hip.hipStreamQuery(key.handle) == hipSuccess;
}

void ptxc_poll_streams(BusyStreams *busy) {
    for (size_t i = busy->count; i--;)
        if (is_idle(busy->streams[i].key)) remove_at(busy, i);
}
