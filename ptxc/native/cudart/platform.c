// Linux.
#include "platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

void ptxc_after_fork(void (*in_child)(void)) { pthread_atfork(NULL, NULL, in_child); }

// A symbol would not do: a program exports none, and a library may be opened with RTLD_LOCAL. So each copy has an ELF
// note, which holds the distance to that copy's pointer to the word.
__attribute__((used)) static void *_Atomic *word_of_this_copy;
__asm__(".pushsection .note.ptxc, \"a\", @note\n"
        ".balign 4\n"
        ".long 8, 4, 1\n"
        ".asciz \"ptxc-rt\"\n"
        ".long word_of_this_copy - .\n"
        ".popsection");

typedef struct {
    ElfW(Nhdr) header;
    char name[8];
    int32_t distance;
} Note;

static size_t rounded_up(size_t size, size_t alignment) { return (size + alignment - 1) / alignment * alignment; }

static void *_Atomic **pointer_in(const char *notes, const ElfW(Phdr) *segment) {
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t place = 0; place + sizeof(Note) <= segment->p_memsz;) {
        const Note *note = (const Note *)(notes + place);
        if (note->header.n_namesz == sizeof note->name && !memcmp(note->name, "ptxc-rt", sizeof note->name))
            return (void *)((uintptr_t)&note->distance + note->distance);
        place = rounded_up(place + sizeof note->header + note->header.n_namesz, alignment);
        place = rounded_up(place + note->header.n_descsz, alignment);
    }
    return NULL;
}

// The loader holds a lock, and goes from the oldest file to the newest. So the first copy has the word if any has.
static int hand_on_word(struct dl_phdr_info *file, size_t size, void *context) {
    (void)size;
    void *_Atomic **word = context;
    for (const ElfW(Phdr) *segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum; segment++) {
        if (segment->p_type != PT_NOTE) continue;
        void *_Atomic **pointer = pointer_in((const char *)(file->dlpi_addr + segment->p_vaddr), segment);
        if (!pointer) continue;
        if (!*word) *word = *pointer ? *pointer : calloc(1, sizeof **word);
        *pointer = *word;
    }
    return 0;
}

// A linker script may have dropped the note, and this copy is then on its own.
void *_Atomic *ptxc_process_word(void) {
    static void *_Atomic alone;
    void *_Atomic *word = NULL;
    dl_iterate_phdr(hand_on_word, &word);
    return word ? word : &alone;
}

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
