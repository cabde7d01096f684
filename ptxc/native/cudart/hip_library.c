// Finds HIP: ROCm's library, or the simulator's where PTXC_DEVICE asks for it, and never one in place of the other.
#include "hip_library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "installation.h"
#include "platform.h"
#include "runtime.h"

#define OR_SIMULATE "; PTXC_DEVICE=sim:gfx1200 runs the program on the simulator"

enum { PATH_BYTES = 4096 };

// An installation of the runtime alone has no unversioned name.
static const char *const LIBRARY_NAMES[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6"};
static const char *const ROOT_SETTINGS[] = {"ROCM_PATH", "ROCM_HOME", "HIP_PATH", "CONDA_PREFIX"};
// HIP obeys the first of these that is set.
static const char *const FILTER_SETTINGS[] = {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"};

struct ptxc_hip ptxc_hip;

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define HIP_FUNCTION(result, name, parameters) \
    static result missing_##name parameters { \
        ptxc_explain("this call needs " #name ", which this release of ROCm lacks"); \
        return _Generic((result)0, const char *: "unknown", default: hipErrorNotSupported); \
    }
#include "hip_functions.inc"
#undef HIP_FUNCTION

static void bind_functions(void *library) {
    void *found;
#define HIP_FUNCTION(result, name, parameters) \
    found = ptxc_library_symbol(library, #name); \
    ptxc_hip.name = found ? (result(*) parameters)found : missing_##name;
#include "hip_functions.inc"
#undef HIP_FUNCTION
}

// Leaves in `problem` why the first library that is there cannot be loaded.
static void *open_under(const char *root, char problem[PATH_BYTES]) {
    for (size_t i = 0; root && i < 2 * PTXC_COUNT(LIBRARY_NAMES); i++) {
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "%s/%s/%s", root, i % 2 ? "lib64" : "lib", LIBRARY_NAMES[i / 2]);
        if (!ptxc_file_exists(path)) continue;
        void *library = ptxc_open_library(path);
        if (library) return library;
        if (!*problem) snprintf(problem, PATH_BYTES, "%s", ptxc_library_error());
    }
    return NULL;
}

static void *search_for_rocm(void) {
    char problem[PATH_BYTES] = "";
    void *library = NULL;
    // PyTorch ships a copy of its own, and its streams and memory mean something only to that copy.
    for (size_t i = 0; !library && i < PTXC_COUNT(LIBRARY_NAMES); i++) library = ptxc_loaded_library(LIBRARY_NAMES[i]);
    for (size_t i = 0; !library && i < PTXC_COUNT(ROOT_SETTINGS); i++)
        library = open_under(setting(ROOT_SETTINGS[i]), problem);
    if (!library) library = open_under("/opt/rocm", problem);
    for (size_t i = 0; !library && i < PTXC_COUNT(LIBRARY_NAMES); i++) library = ptxc_open_library(LIBRARY_NAMES[i]);
    const char *advice = "; put its folder on LD_LIBRARY_PATH, so that its own C++ library loads first";
    if (!library && *problem)
        ptxc_explain("ROCm's HIP library cannot be loaded: %s%s", problem, strstr(problem, "libstdc++") ? advice : "");
    else if (!library)
        ptxc_explain("ROCm is not installed: its HIP library (libamdhip64.so) was not found. Install ROCm 6.0 or later, "
                     "or set ROCM_PATH to its folder or PTXC_HIP_LIBRARY to the library" OR_SIMULATE);
    return library;
}

static void *open_rocm(void) {
    const char *chosen = setting("PTXC_HIP_LIBRARY");
    if (!chosen) return search_for_rocm();
    void *library = ptxc_open_library(chosen);
    if (!library) ptxc_explain("the library that PTXC_HIP_LIBRARY names cannot be loaded: %s", ptxc_library_error());
    return library;
}

// -1 if this is no library that we can use.
static int count_devices(void *library) {
    if (!ptxc_library_symbol(library, "hipGetDevicePropertiesR0600")) {
        ptxc_explain("the HIP library that was found is not that of ROCm 6.0 or later");
        return -1;
    }
    bind_functions(library);
    int count = 0;
    return ptxc_hip.hipInit(0) == hipSuccess && ptxc_hip.hipGetDeviceCount(&count) == hipSuccess ? count : 0;
}

static void explain_absence(const char *device) {
    const char *problem = ptxc_driver_problem(), *filter = NULL;
    for (size_t i = 0; !filter && i < PTXC_COUNT(FILTER_SETTINGS); i++)
        if (getenv(FILTER_SETTINGS[i])) filter = FILTER_SETTINGS[i];
    if (problem) ptxc_explain("no AMD GPU was found, although ROCm is installed: %s" OR_SIMULATE, problem);
    else if (device) ptxc_explain("ROCm finds no GPU %s, which PTXC_DEVICE names; `ptxc doctor` lists them", device);
    else if (filter) ptxc_explain("no AMD GPU was found, although ROCm is installed: %s may be hiding it", filter);
    else ptxc_explain("no AMD GPU was found, although ROCm is installed; `ptxc doctor` says more" OR_SIMULATE);
}

// HIP's filter for the GPU at this place among those that the user's own filter leaves.
static void filter_for(unsigned index, char *filter, size_t size) {
    const char *list = setting(FILTER_SETTINGS[0]) ? setting(FILTER_SETTINGS[0]) : setting(FILTER_SETTINGS[1]);
    if (!list) {
        snprintf(filter, size, "%u", index);
        return;
    }
    for (; list && index; index--) list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
    if (!list) list = "-1";
    snprintf(filter, size, "%.*s", (int)strcspn(list, ","), list);
}

// The program sees that GPU alone, as device 0. Its children must not inherit the filter as well as PTXC_DEVICE.
static int count_only(void *library, unsigned index) {
    char filter[128];
    filter_for(index, filter, sizeof filter);
    char *before = getenv(FILTER_SETTINGS[0]) ? strdup(getenv(FILTER_SETTINGS[0])) : NULL;
    ptxc_set_variable(FILTER_SETTINGS[0], filter);
    int count = count_devices(library);
    ptxc_set_variable(FILTER_SETTINGS[0], before);
    free(before);
    return count;
}

// `device` is "hip:N", or null for all.
static int load_rocm(const char *device) {
    void *library = open_rocm();
    int count = !library ? -1 : device ? count_only(library, atoi(device + strlen("hip:"))) : count_devices(library);
    if (count == 0) explain_absence(device);
    return count > 0 ? count : 0;
}

// It reads PTXC_DEVICE itself, and says what is wrong with it.
static int load_simulator(void) {
    void *library = ptxc_open_library(PTXC_LIBRARY_FOLDER "/libptxc_simhip.so");
    if (!library)
        ptxc_explain("the simulator belongs to the ptxc that built this program, and cannot be loaded (%s): "
                     "link the program again", ptxc_library_error());
    int count = library ? count_devices(library) : 0;
    return count > 0 ? count : 0;
}

static bool is_index(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 10 && !text[digits];
}

int ptxc_load_hip(void) {
    const char *device = setting("PTXC_DEVICE");
    if (!device || !strcmp(device, "hip")) return load_rocm(NULL);
    if (!strncmp(device, "hip:", 4) && is_index(device + 4)) return load_rocm(device);
    if (!strncmp(device, "sim:", 4) && device[4]) return load_simulator();
    ptxc_explain("PTXC_DEVICE is `%s`: a program runs on `hip:0`, an AMD GPU, or `sim:gfx1200`, the simulator", device);
    return 0;
}
