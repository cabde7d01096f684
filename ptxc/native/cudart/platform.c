// Linux.
#include "platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void *ptxc_open_library(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_LOCAL); }

void *ptxc_loaded_library(const char *name) { return dlopen(name, RTLD_LAZY | RTLD_NOLOAD); }

const char *ptxc_library_error(void) { return dlerror(); }

void *ptxc_library_symbol(void *library, const char *name) { return dlsym(library, name); }

bool ptxc_file_exists(const char *path) { return access(path, F_OK) == 0; }

const char *ptxc_driver_problem(void) {
    if (ptxc_file_exists("/dev/dxg")) return NULL;  // WSL reaches the GPU through that instead
    if (!ptxc_file_exists("/dev/kfd"))
        return "/dev/kfd does not exist, so there is no card or the amdgpu driver is not loaded "
               "(a container needs `--device /dev/kfd --device /dev/dri`)";
    if (access("/dev/kfd", R_OK | W_OK))
        return "you may not open /dev/kfd; join the `render` and `video` groups, and log in again";
    return NULL;
}

// `dlclose` runs a library's destructors before what it gave to `atexit`, and `exit` after.
static bool has_run_destructors;

__attribute__((destructor)) static void note_destructors(void) { has_run_destructors = true; }

bool ptxc_is_being_closed(void) { return has_run_destructors; }

long ptxc_process_id(void) { return getpid(); }

void ptxc_set_variable(const char *name, const char *value) {
    if (value) setenv(name, value, 1);
    else unsetenv(name);
}

// Files, not pipes: they cannot fill up, or send the program a SIGPIPE.
static FILE *memory_file(void) { return fdopen(memfd_create("ptxc", MFD_CLOEXEC), "w+"); }

static bool run_between(const char *const command[], FILE *input, FILE *output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t child;
    bool started = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    // The status is lost to a program that ignores SIGCHLD, so callers judge by the output.
    while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return started;
}

static void *contents(FILE *file, size_t *size) {
    long length = fseek(file, 0, SEEK_END) ? 0 : ftell(file);
    void *data = length > 0 ? malloc(length) : NULL;
    rewind(file);
    *size = data ? fread(data, 1, length, file) : 0;
    return data;
}

bool ptxc_run(const char *const command[], const void *input, size_t input_size, void **output, size_t *output_size) {
    FILE *given = memory_file(), *answer = memory_file();
    bool ran = given && answer && fwrite(input, 1, input_size, given) == input_size && !fseek(given, 0, SEEK_SET) &&
               run_between(command, given, answer);
    *output = ran ? contents(answer, output_size) : NULL;
    if (given) fclose(given);
    if (answer) fclose(answer);
    return ran;
}
