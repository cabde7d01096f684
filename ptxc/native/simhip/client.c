/* The program's end of the provider: starts the server, and carries calls to it and callbacks from it.
 *
 * Each thread has a socket of its own, so a call that waits holds up no other thread. The control socket hands the
 * server descriptors and brings callbacks; the server ends when it closes. server.py has the other end of each message.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hip_abi.h"
#include "installation.h"

#define ARENA_BYTES ((size_t)64 << 30) /* of addresses, for pinned and managed memory; a page costs nothing until used */
#define BOOTSTRAP "import sys; sys.path.insert(0, sys.argv[1]); from ptxc.native.simhip.launcher import main; main()"

enum control_kind { ARENA, PROGRAM_MEMORY, NEW_THREAD, CALLBACK_RETURNED };
struct control_message { uint64_t kind, value; };
struct callback { uint64_t function, data, stream, takes_stream; };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t socket_key; /* holds the thread's socket, plus one */
static int control = -1;
static bool forked;

/* Calls and callbacks are ordered through the server, which a program's ThreadSanitizer cannot see. */
__attribute__((weak)) void __tsan_release(void *order), __tsan_acquire(void *order);
static char calls_made, callbacks_ended;

static void tell_sanitizer(void (*event)(void *), void *order) {
    if (event) event(order);
}

static hipError_t give_up(const char *problem, int cause) {
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&said))
        dprintf(STDERR_FILENO, "ptxc: %s%s%s\n", problem, cause ? ": " : "", cause ? strerror(cause) : "");
    return hipErrorNotInitialized;
}

static bool send_message(int socket, const struct msghdr *message) {
    ssize_t sent;
    do sent = sendmsg(socket, message, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent >= 0;
}

static bool receive(int socket, void *into, size_t size) {
    ssize_t received;
    do received = recv(socket, into, size, 0);
    while (received < 0 && errno == EINTR);
    return received == (ssize_t)size;
}

/* Gives the server the descriptor, and closes it here. */
static bool hand_over(enum control_kind kind, uint64_t value, int descriptor) {
    if (descriptor < 0) return false;
    struct control_message content = {kind, value};
    struct iovec part = {&content, sizeof content};
    _Alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof descriptor)] = {0};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = rights, .msg_controllen = sizeof rights};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    bool sent = send_message(control, &message);
    close(descriptor);
    return sent;
}

/* Returns our end, which keeps clear of the standard streams even if the program has closed them. */
static int connect_pair(int *theirs) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends)) return -1;
    int ours = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    *theirs = ours < 0 ? -1 : fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(ends[0]);
    close(ends[1]);
    return ours;
}

/* Python forks at once, so the server is no child for the program's own `wait` to find. */
static bool spawn_server(int socket) {
    char *command[] = {PTXC_PYTHON, "-E", "-P", "-c", BOOTSTRAP, PTXC_PACKAGE_PARENT, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int error = posix_spawn(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(socket);
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR) {}
    errno = error;
    return !error;
}

static bool share_memory(void) {
    int file = memfd_create("ptxc-simulator", MFD_CLOEXEC);
    if (file < 0) return false;
    void *arena = ftruncate(file, ARENA_BYTES) ? MAP_FAILED
                                               : mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (arena == MAP_FAILED) {
        close(file);
        return false;
    }
    madvise(arena, ARENA_BYTES, MADV_DONTDUMP);
    /* A process may always open its own memory, so the server needs no right to trace the program. */
    return hand_over(ARENA, (uintptr_t)arena, file) &&
           hand_over(PROGRAM_MEMORY, (uint64_t)getpid(), open("/proc/self/mem", O_RDWR | O_CLOEXEC));
}

static void *run_callbacks(void *unused) {
    struct control_message returned = {CALLBACK_RETURNED, 0};
    struct iovec part = {&returned, sizeof returned};
    for (struct callback next; receive(control, &next, sizeof next);) {
        tell_sanitizer(__tsan_acquire, &calls_made);
        if (next.takes_stream)
            ((hipStreamCallback_t)next.function)((hipStream_t)next.stream, hipSuccess, (void *)next.data);
        else
            ((hipHostFn_t)next.function)((void *)next.data);
        tell_sanitizer(__tsan_release, &callbacks_ended);
        send_message(control, &(struct msghdr){.msg_iov = &part, .msg_iovlen = 1});
    }
    return unused;
}

/* The thread takes none of the program's signals. */
static bool start_callback_thread(void) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run_callbacks, NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!error) pthread_detach(thread);
    errno = error;
    return !error;
}

static void disconnect(void) {
    close(control);
    control = -1;
}

/* The child must not keep the server alive, nor take the parent's answers. */
static void after_fork(void) {
    forked = true;
    disconnect();
}

static void close_thread_socket(void *socket) { close((int)(intptr_t)socket - 1); }

static void start(void) {
    int theirs;
    pthread_key_create(&socket_key, close_thread_socket);
    control = connect_pair(&theirs);
    if (control < 0 || !spawn_server(theirs) || !share_memory() || !start_callback_thread()) {
        give_up("cannot start the simulator with " PTXC_PYTHON, errno);
        disconnect();
    }
    pthread_atfork(NULL, NULL, after_fork);
}

static int thread_socket(void) {
    int socket = (int)(intptr_t)pthread_getspecific(socket_key) - 1, theirs;
    if (socket >= 0 || (socket = connect_pair(&theirs)) < 0) return socket;
    if (!hand_over(NEW_THREAD, 0, theirs)) {
        close(socket);
        return -1;
    }
    pthread_setspecific(socket_key, (void *)(intptr_t)(socket + 1));
    return socket;
}

hipError_t simhip_call(const char *function, const void *arguments, size_t size) {
    pthread_once(&once, start);
    if (forked) return give_up("a forked process cannot use the simulated GPU that its parent has started", 0);
    int socket = control < 0 ? -1 : thread_socket();
    if (socket < 0) return give_up("cannot reach the simulator", errno);
    struct iovec parts[] = {{(void *)function, strlen(function) + 1}, {(void *)arguments, size}};
    int32_t status;
    tell_sanitizer(__tsan_release, &calls_made);
    if (!send_message(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}) ||
        !receive(socket, &status, sizeof status))
        return give_up("the simulator's process has ended", 0);
    tell_sanitizer(__tsan_acquire, &callbacks_ended);
    return (hipError_t)status;
}
