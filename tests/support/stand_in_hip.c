/* A stand-in for libamdhip64. Each call goes down a pipe to stand_in_hip_server.py, which runs it on the simulator.
 *
 * The simulator is in a process of its own, so the caller may be a C program, or a Python that has no NumPy.
 * The build defines PYTHON and SERVER. While STAND_IN_FAIL names a function, that function fails.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef uint64_t u64;
enum { SUCCESS = 0, INVALID_VALUE = 1, UNKNOWN = 999, MAX_ARGUMENT_BYTES = 4096 };

/* A call. Its first 19 words travel, and `sent` follows them. */
struct request {
    char function[48];
    u64 device, sent_size, numbers[11];
    const void *sent;
    void *received;
    u64 *results[2];
};
struct reply {
    u64 status, results[2], received_size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *to_server, *from_server;
static _Thread_local int current_device, last_error;

static void require(int condition) {
    if (!condition) {
        fputs("the stand-in for HIP lost its server\n", stderr);
        abort();
    }
}

static void start_server(void) {
    int down[2], up[2];
    require(pipe2(down, O_CLOEXEC) == 0 && pipe2(up, O_CLOEXEC) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
    char *command[] = {PYTHON, "-I", SERVER, NULL};
    pid_t server; /* it ends when this process does, and its input closes */
    require(posix_spawn(&server, PYTHON, &actions, NULL, command, environ) == 0);
    close(down[0]);
    close(up[1]);
    to_server = fdopen(down[1], "w");
    from_server = fdopen(up[0], "r");
}

static int forward(const char *function, struct request request) {
    const char *failing = getenv("STAND_IN_FAIL");
    if (failing && strcmp(failing, function) == 0) return last_error = UNKNOWN;
    strncpy(request.function, function, sizeof request.function - 1);
    request.device = current_device;
    struct reply reply;
    pthread_mutex_lock(&lock);
    if (!to_server) start_server();
    require(fwrite(&request, sizeof(u64), 19, to_server) == 19);
    require(!request.sent_size || fwrite(request.sent, request.sent_size, 1, to_server) == 1);
    require(fflush(to_server) == 0 && fread(&reply, sizeof reply, 1, from_server) == 1);
    require(!reply.received_size || fread(request.received, reply.received_size, 1, from_server) == 1);
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < 2; i++)
        if (request.results[i]) *request.results[i] = reply.results[i];
    return reply.status ? last_error = (int)reply.status : SUCCESS;
}

#define FORWARD(...) forward(__func__, (struct request){__VA_ARGS__})

static u64 read_number(const char *at, size_t size) {
    u64 number = 0;
    memcpy(&number, at, size);
    return number;
}

/* HIP is given no length, and works it out from the image's own tables. */
static u64 image_size(const char *image) {
    if (strncmp(image, "\177ELF", 4) == 0) return read_number(image + 40, 8) + 64 * read_number(image + 60, 2);
    if (strncmp(image, "__CLANG_OFFLOAD_BUNDLE__", 24) != 0) return 0;
    u64 end = 0;
    const char *entry = image + 32;
    for (u64 left = read_number(image + 24, 8); left; left--, entry += 24 + read_number(entry + 16, 8)) {
        u64 entry_end = read_number(entry, 8) + read_number(entry + 8, 8);
        end = entry_end > end ? entry_end : end;
    }
    return end;
}

int hipInit(unsigned flags) { return FORWARD(.numbers = {flags}); }
int hipRuntimeGetVersion(int *version) { return *version = 60300000, SUCCESS; }
int hipGetDevice(int *device) { return *device = current_device, SUCCESS; }
int hipGetDeviceCount(int *count) { return FORWARD(.received = count); }
int hipGetDevicePropertiesR0600(void *properties, int device) { return FORWARD(.numbers = {device}, .received = properties); }

int hipSetDevice(int device) {
    int status = FORWARD(.numbers = {device});
    if (status == SUCCESS) current_device = device;
    return status;
}

int hipGetLastError(void) {
    int status = last_error;
    last_error = SUCCESS;
    return status;
}

const char *hipGetErrorName(int status) {
    switch (status) {
    case SUCCESS: return "hipSuccess";
    case INVALID_VALUE: return "hipErrorInvalidValue";
    case 2: return "hipErrorOutOfMemory";
    case 100: return "hipErrorNoDevice";
    case 101: return "hipErrorInvalidDevice";
    case 200: return "hipErrorInvalidImage";
    case 209: return "hipErrorNoBinaryForGpu";
    case 400: return "hipErrorInvalidHandle";
    case 500: return "hipErrorNotFound";
    case 600: return "hipErrorNotReady";
    case 719: return "hipErrorLaunchFailure";
    default: return "hipErrorUnknown";
    }
}
const char *hipGetErrorString(int status) { return status ? "the stand-in refused" : "no error"; }

int hipMalloc(u64 *address, size_t size) { return FORWARD(.numbers = {size}, .results = {address}); }
int hipFree(u64 address) { return FORWARD(.numbers = {address}); }
int hipMemcpyHtoD(u64 to, const void *from, size_t size) { return FORWARD(.numbers = {to}, .sent = from, .sent_size = size); }
int hipMemcpyDtoH(void *to, u64 from, size_t size) { return FORWARD(.numbers = {from, size}, .received = to); }

int hipModuleLoadData(u64 *module, const char *image) {
    return FORWARD(.sent = image, .sent_size = image_size(image), .results = {module});
}
int hipModuleUnload(u64 module) { return FORWARD(.numbers = {module}); }
int hipModuleGetFunction(u64 *kernel, u64 module, const char *name) {
    return FORWARD(.numbers = {module}, .sent = name, .sent_size = strlen(name), .results = {kernel});
}
int hipModuleGetGlobal(u64 *address, u64 *size, u64 module, const char *name) {
    return FORWARD(.numbers = {module}, .sent = name, .sent_size = strlen(name), .results = {address, size});
}

int hipModuleLaunchKernel(u64 kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                          unsigned block_z, unsigned shared_bytes, u64 stream, void **parameters, void **extra) {
    char packed[MAX_ARGUMENT_BYTES] = {0};
    const void *arguments = packed;
    u64 size = 0;
    if (extra) {
        if (parameters || (u64)extra[0] != 1 || (u64)extra[2] != 2 || (u64)extra[4] != 3) return last_error = INVALID_VALUE;
        arguments = extra[1];
        size = *(size_t *)extra[3];
    } else if (parameters) {
        struct { u64 offset, size; } layout[MAX_ARGUMENT_BYTES];
        u64 count;
        int status = forward("parameterLayout", (struct request){.numbers = {kernel}, .received = layout, .results = {&count}});
        if (status) return status;
        for (u64 i = 0; i < count; i++) {
            size = layout[i].offset + layout[i].size;
            if (size > sizeof packed) return last_error = INVALID_VALUE;
            memcpy(packed + layout[i].offset, parameters[i], layout[i].size);
        }
    }
    return FORWARD(.numbers = {kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream},
                   .sent = arguments, .sent_size = size);
}

int hipDeviceSynchronize(void) { return FORWARD(.numbers = {0}); }
int hipStreamCreateWithFlags(u64 *stream, unsigned flags) { return FORWARD(.numbers = {flags}, .results = {stream}); }
int hipStreamDestroy(u64 stream) { return FORWARD(.numbers = {stream}); }
int hipStreamSynchronize(u64 stream) { return FORWARD(.numbers = {stream}); }
int hipStreamWaitEvent(u64 stream, u64 event, unsigned flags) { return FORWARD(.numbers = {stream, event, flags}); }
int hipEventCreateWithFlags(u64 *event, unsigned flags) { return FORWARD(.numbers = {flags}, .results = {event}); }
int hipEventRecord(u64 event, u64 stream) { return FORWARD(.numbers = {event, stream}); }
int hipEventDestroy(u64 event) { return FORWARD(.numbers = {event}); }
int hipEventSynchronize(u64 event) { return FORWARD(.numbers = {event}); }
int hipEventElapsedTime(float *milliseconds, u64 start, u64 end) { return FORWARD(.numbers = {start, end}, .received = milliseconds); }
