#include "messages.h"

#include <stdlib.h>
#include <string.h>

#include "busy_streams.h"
#include "calls.h"
#include "own_work.h"
#include "printf.h"
#include "process.h"

enum { TEXT_BYTES = 1024, SNAPSHOT_BYTES = 1 << 20 };

// The layouts of ptxc/ptx/library/__assertfail.ptx and vprintf.ptx, side by side so that one copy reads both.
typedef struct {
    uint32_t attended, failures, line, block[3], thread[3];
    char condition[TEXT_BYTES], file[TEXT_BYTES], function[TEXT_BYTES];
} Assertion;

typedef struct {
    Assertion assertion;
    uint64_t asked, dropped;
    unsigned char records[];
} Buffer;

typedef struct {
    Mutex lock;
    Buffer *_Atomic buffer;  // in the device's memory
    atomic_bool is_pending;  // it may hold something, now or later
    BusyStreams busy;
    int launching;  // launches that HIP may have, and `busy` does not know of yet
    uint64_t dropped;  // calls whose loss has been reported since the buffer was last emptied
    bool may_print, has_failed;

    // Host functions use these. They must never wait for `lock`, whose holder may be waiting for them inside HIP.
    Mutex output_lock;
    atomic_size_t shown;  // bytes of records
    atomic_int snapshots;  // that are in streams. The buffer is not emptied under them
    unsigned char *mirror;  // pinned memory, which they copy records to
} Messages;

typedef struct {
    Messages *messages;
    size_t start, size;
} Snapshot;

typedef struct {
    Messages of_device[MOST_DEVICES];
    _Atomic Ticket last_ticket;
} AllMessages;

PROCESS_WIDE(AllMessages, all_messages)
static _Thread_local Ticket covered;

static Messages *messages_of(int device) { return &all_messages()->of_device[device]; }

// HIP answers a trap by aborting the process. Told that someone is listening, a failing thread just exits.
static cudaError_t create_buffer(Device *device, Messages *messages) {
    void *buffer;
    TRY(HIP(hipMalloc, &buffer, sizeof(Buffer) + PRINTF_BYTES));
    cudaError_t status = ptxc_own_clear(device, buffer, sizeof(Buffer) + PRINTF_BYTES);
    if (status == cudaSuccess) status = ptxc_own_copy(device, buffer, &(uint32_t){1}, 4, hipMemcpyHostToDevice);
    if (status == cudaSuccess) messages->buffer = buffer;
    else ptxc_hip.hipFree(buffer);
    return status;
}

cudaError_t ptxc_message_buffer(Device *device, const char *name, void **address) {
    bool is_printf = !strcmp(name, "__ptxc_printf_v1");
    if (!is_printf && strcmp(name, "__ptxc_assert_v1")) {
        ptxc_explain("%s comes from a newer ptxc than this program's runtime: link the program again", name);
        return cudaErrorInvalidKernelImage;
    }
    Messages *messages = messages_of(device->index);
    ptxc_lock(&messages->lock);
    cudaError_t status = messages->buffer ? cudaSuccess : create_buffer(device, messages);
    messages->may_print |= is_printf;
    ptxc_unlock(&messages->lock);
    TRY(status);
    *address = (char *)messages->buffer + (is_printf ? offsetof(Buffer, asked) : 0);
    return cudaSuccess;
}

void ptxc_drop_messages(Device *device) {
    Messages *messages = messages_of(device->index);
    ptxc_lock(&messages->lock);
    if (messages->buffer) ptxc_hip.hipFree(messages->buffer);
    if (messages->mirror) ptxc_hip.hipHostFree(messages->mirror);
    messages->buffer = NULL;
    messages->mirror = NULL;
    messages->busy = (BusyStreams){0};
    messages->shown = messages->dropped = messages->snapshots = 0;
    messages->is_pending = messages->may_print = messages->has_failed = false;
    ptxc_unlock(&messages->lock);
}

void ptxc_call_begins(void) { covered = all_messages()->last_ticket; }

// The lock is not held while HIP launches, since that may block.
void ptxc_begin_reporting_launch(Device *device) {
    Messages *messages = messages_of(device->index);
    ptxc_lock(&messages->lock);
    messages->launching++;
    messages->is_pending = true;
    ptxc_unlock(&messages->lock);
}

void ptxc_end_reporting_launch(Device *device, cudaStream_t stream) {
    Messages *messages = messages_of(device->index);
    StreamKey key = ptxc_stream_key(stream);
    ptxc_lock(&messages->lock);
    messages->launching--;
    ptxc_mark_busy(&messages->busy, key, ++all_messages()->last_ticket);
    ptxc_unlock(&messages->lock);
}

// Its kernels were loaded when it was built, so a device that has no buffer runs none that report.
cudaError_t ptxc_launch_graph(hipGraphExec_t graph, cudaStream_t stream) {
    bool reports[MOST_DEVICES];
    int count = ptxc_device_count();
    for (int index = 0; index < count; index++)
        if ((reports[index] = messages_of(index)->buffer)) ptxc_begin_reporting_launch(ptxc_device(index));
    cudaError_t status = HIP(hipGraphLaunch, graph, ptxc_stream(stream));
    for (int index = 0; index < count; index++)
        if (reports[index]) ptxc_end_reporting_launch(ptxc_device(index), stream);
    return status;
}

static cudaError_t read_back(Device *device, void *to, const void *from, size_t size) {
    return ptxc_own_copy(device, to, from, size, hipMemcpyDeviceToHost);
}

// While kernels run, only finished records are shown, and only as far as a second reading agrees with the first.
static cudaError_t read_records(Device *device, const void *from, bool is_idle, unsigned char *records, size_t *size) {
    TRY(read_back(device, records, from, *size));
    if (is_idle) return cudaSuccess;
    unsigned char *again = records + *size;
    TRY(read_back(device, again, from, *size));
    size_t same = 0;
    while (same < *size && records[same] == again[same]) same++;
    *size = ptxc_whole_records(records, same);
    return cudaSuccess;
}

// These records come from `start` in the buffer. A wait and a host function may both have read them.
static void show_unseen(Messages *messages, const unsigned char *records, size_t start, size_t size) {
    ptxc_lock(&messages->output_lock);
    size_t seen = messages->shown - start;
    if (seen < size) {
        ptxc_print_records(stdout, records + seen, size - seen);
        messages->shown = start + size;
    }
    ptxc_unlock(&messages->output_lock);
}

static cudaError_t show_records(Device *device, Messages *messages, size_t end, bool is_idle) {
    size_t start = messages->shown;
    if (end <= start) return cudaSuccess;
    size_t size = end - start;
    unsigned char *records = malloc(2 * size);
    if (!records) return cudaErrorMemoryAllocation;
    cudaError_t status = read_records(device, messages->buffer->records + start, is_idle, records, &size);
    if (status == cudaSuccess) show_unseen(messages, records, start, size);
    free(records);
    return status;
}

static cudaError_t show_output(Device *device, Messages *messages, const Buffer *header, bool is_idle) {
    size_t end = header->asked < PRINTF_BYTES ? header->asked : PRINTF_BYTES;
    TRY(show_records(device, messages, end, is_idle));
    if (header->dropped > messages->dropped)
        ptxc_explain("the device's printf buffer filled up, and the output of %llu calls was lost: print less, or "
                     "synchronize more often", (unsigned long long)(header->dropped - messages->dropped));
    messages->dropped = header->dropped;
    if (!is_idle || !header->asked) return cudaSuccess;
    messages->shown = messages->dropped = 0;
    return ptxc_own_clear(device, &messages->buffer->asked, sizeof(Buffer) - offsetof(Buffer, asked) + end);
}

static void show_failure(const Assertion *failed) {
    fprintf(stderr, "%.*s:%u: %.*s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%.*s` failed.\n", TEXT_BYTES,
            failed->file, failed->line, TEXT_BYTES, failed->function, failed->block[0], failed->block[1],
            failed->block[2], failed->thread[0], failed->thread[1], failed->thread[2], TEXT_BYTES, failed->condition);
    if (failed->failures > 1)
        ptxc_explain("so did an assertion in %u other thread%s", failed->failures - 1, failed->failures > 2 ? "s" : "");
}

static bool is_idle(const Messages *messages) {
    return !messages->launching && !messages->snapshots && !ptxc_is_busy(&messages->busy);
}

static cudaError_t drain(Device *device, Messages *messages) {
    Buffer header;
    // A program that waits only for events never tells us that the buffer may be emptied.
    if (messages->shown > PRINTF_BYTES / 8) ptxc_poll_streams(&messages->busy);
    bool was_idle = is_idle(messages);
    TRY(read_back(device, &header, messages->buffer, sizeof header));
    TRY(show_output(device, messages, &header, was_idle));
    if (header.assertion.failures && !messages->has_failed) {
        // A thread that is still running counts itself before it writes its texts.
        if (!was_idle) TRY(read_back(device, &header, messages->buffer, sizeof header));
        show_failure(&header.assertion);
        messages->has_failed = true;
    }
    messages->is_pending = messages->has_failed || !was_idle;
    return messages->has_failed ? cudaErrorAssert : cudaSuccess;
}

typedef enum { PART_OF_A_STREAM, WHOLE_STREAM, WHOLE_DEVICE } Extent;

static cudaError_t attend_to(Device *device, Extent extent, cudaStream_t stream) {
    Messages *messages = messages_of(device->index);
    StreamKey key = ptxc_stream_key(stream);
    hipStreamCaptureMode mode = ptxc_begin_own_work();
    ptxc_lock(&messages->lock);
    if (extent == WHOLE_STREAM) ptxc_mark_done(&messages->busy, &key, covered);
    if (extent == WHOLE_DEVICE && device == ptxc_current_device()) ptxc_mark_done(&messages->busy, NULL, covered);
    cudaError_t status = messages->is_pending ? drain(device, messages) : cudaSuccess;
    ptxc_unlock(&messages->lock);
    ptxc_end_own_work(mode);
    return status;
}

// A stream or an event may be another device's, so every device is looked at.
static cudaError_t after_wait(Extent extent, cudaStream_t stream, cudaError_t status) {
    for (int index = 0; status == cudaSuccess && index < ptxc_device_count(); index++)
        if (messages_of(index)->is_pending) status = attend_to(ptxc_device(index), extent, stream);
    return status;
}

cudaError_t ptxc_waited(cudaError_t status) { return after_wait(PART_OF_A_STREAM, NULL, status); }

cudaError_t ptxc_waited_for(cudaStream_t stream, cudaError_t status) { return after_wait(WHOLE_STREAM, stream, status); }

cudaError_t ptxc_waited_for_device(cudaError_t status) { return after_wait(WHOLE_DEVICE, NULL, status); }

static void show_snapshot(void *data) {
    Snapshot *snapshot = data;
    const unsigned char *records = snapshot->messages->mirror + snapshot->start;
    show_unseen(snapshot->messages, records, snapshot->start, ptxc_whole_records(records, snapshot->size));
    snapshot->messages->snapshots--;
    free(snapshot);
}

// A host function may not call HIP, so the stream itself brings the records to it.
static cudaError_t queue_snapshot(Messages *messages, hipStream_t stream) {
    if (!messages->mirror) TRY(HIP(hipHostMalloc, (void **)&messages->mirror, PRINTF_BYTES, hipHostMallocDefault));
    size_t start = messages->shown, size = PRINTF_BYTES - start < SNAPSHOT_BYTES ? PRINTF_BYTES - start : SNAPSHOT_BYTES;
    TRY(HIP(hipMemcpyAsync, messages->mirror + start, messages->buffer->records + start, size, hipMemcpyDeviceToHost, stream));
    Snapshot *snapshot = malloc(sizeof *snapshot);
    if (!snapshot) return cudaErrorMemoryAllocation;
    *snapshot = (Snapshot){messages, start, size};
    messages->snapshots++;
    cudaError_t status = HIP(hipLaunchHostFunc, stream, show_snapshot, snapshot);
    if (status != cudaSuccess) {
        messages->snapshots--;
        free(snapshot);
    }
    return status;
}

cudaError_t ptxc_show_messages_in_stream(cudaStream_t stream) {
    Messages *messages = messages_of(ptxc_current_device()->index);
    if (!messages->is_pending || ptxc_is_capturing(stream)) return cudaSuccess;
    hipStreamCaptureMode mode = ptxc_begin_own_work();
    ptxc_lock(&messages->lock);
    cudaError_t status = messages->may_print ? queue_snapshot(messages, ptxc_stream(stream)) : cudaSuccess;
    ptxc_unlock(&messages->lock);
    ptxc_end_own_work(mode);
    return status;
}

bool ptxc_expects_messages(const Device *device) { return messages_of(device->index)->is_pending; }
