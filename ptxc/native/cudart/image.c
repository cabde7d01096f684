#include "image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "installation.h"
#include "platform.h"

enum { VERSION = 1 };
static const char MAGIC[8] = "PTXCIMG";

cudaError_t ptxc_check_image(const Image *image) {
    if (memcmp(image->magic, MAGIC, sizeof MAGIC)) {
        ptxc_explain("a part of this program was compiled for NVIDIA's GPUs: compile it again with ptxc-nvcc");
        return cudaErrorNoKernelImageForDevice;
    }
    if (image->version > VERSION) {
        ptxc_explain("a part of this program was compiled by a newer ptxc than its runtime's: link it again");
        return cudaErrorInvalidKernelImage;
    }
    return cudaSuccess;
}

const CodeRecord *ptxc_find_code(const Image *image, const char *arch) {
    const CodeRecord *codes = ptxc_at(image, image->codes.offset);
    for (uint32_t i = 0; i < image->codes.count; i++)
        if (!strcmp(ptxc_at(image, codes[i].arch), arch)) return &codes[i];
    return NULL;
}

typedef struct {
    const Image *image;
    const char *name;
} Sought;

static int compare_names(const void *key, const void *record) {
    const Sought *sought = key;
    return strcmp(sought->name, ptxc_at(sought->image, ((const KernelRecord *)record)->name));
}

const KernelRecord *ptxc_find_kernel(const Image *image, const CodeRecord *code, const char *name) {
    const KernelRecord *kernels = ptxc_at(image, code->kernels.offset);
    Sought sought = {image, name};
    return bsearch(&sought, kernels, code->kernels.count, sizeof *kernels, compare_names);
}

bool ptxc_lacks_stack(const Image *image, const CodeRecord *code, size_t stack_bytes) {
    const KernelRecord *kernels = ptxc_at(image, code->kernels.offset);
    for (uint32_t i = 0; stack_bytes > image->stack_bytes && i < code->kernels.count; i++)
        if (kernels[i].flags & KERNEL_IS_RECURSIVE) return true;
    return false;
}

// The ptxc that built the program comes first, and then that of whoever runs it.
static bool run_ptxc(const Image *image, const char *arch, size_t stack_bytes, void **output, size_t *size) {
    char stack[24];
    snprintf(stack, sizeof stack, "%zu", stack_bytes > image->stack_bytes ? stack_bytes : image->stack_bytes);
    const char *command[] = {PTXC_PYTHON, "-P", "-m", "ptxc", "recompile", "--arch", arch, "--stack-size", stack, NULL};
    return ptxc_run(command, image, image->size, output, size) || ptxc_run(command + 3, image, image->size, output, size);
}

cudaError_t ptxc_recompile(const Image *image, const char *arch, size_t stack_bytes, Image **compiled) {
    void *output;
    size_t size;
    if (!run_ptxc(image, arch, stack_bytes, &output, &size)) {
        if (ptxc_find_code(image, arch))
            ptxc_explain("a stack of %zu bytes needs the kernels compiled again, and `ptxc` is not on PATH", stack_bytes);
        else
            ptxc_explain("this program has no code for %s, and `ptxc`, which would compile it, is not on PATH: "
                         "install ptxc, or build with --offload-arch=%s", arch, arch);
        return cudaErrorJitCompilerNotFound;
    }
    const Image *made = output;
    bool is_whole = made && size >= sizeof *made && made->size == size;
    if (is_whole && ptxc_check_image(made) == cudaSuccess && ptxc_find_code(made, arch)) {
        *compiled = output;
        return cudaSuccess;
    }
    free(output);
    ptxc_explain("this program's kernels could not be compiled for %s", arch);
    return cudaErrorNoKernelImageForDevice;
}
