// The object that a device link makes. It holds the linked image, and registers it for each object that has a part in it.
//
// ptxc-nvcc writes three files for it: `image`, `record`, and `units`, which has a UNIT(function) for each such object.

typedef void RegisterGlobals(void **module);

int atexit(void (*function)(void));
void **__cudaRegisterFatBinary(const void *wrapper);
void ptxc_needs_its_own_cudart(void **module);
void __cudaUnregisterFatBinary(void **module);

[[gnu::section(".ptxc_image")]] alignas(8) static const unsigned char image[] = {
#embed <image>
};

// Tells a later link that these objects need no other.
[[gnu::used]] static const unsigned char record[] = {
#embed <record>
};

// As clang wraps the image of a source that is not relocatable.
static const struct {
    int magic, version;
    const void *image, *unused;
} wrapper = {0x466243b1, 1, image, nullptr};

static void **module;

static void unregister(void) { __cudaUnregisterFatBinary(module); }

// The linker may leave out an archive's member, so nobody knows which call is the last.
[[maybe_unused]] static void add_unit(RegisterGlobals *register_globals) {
    if (!module) {
        module = __cudaRegisterFatBinary(&wrapper);
        atexit(unregister);
    }
    register_globals(module);
    ptxc_needs_its_own_cudart(module);
}

// Further arguments, which describe the unlinked code, are not needed.
#define UNIT(function) \
    [[gnu::visibility("hidden")]] void function(RegisterGlobals *register_globals) { add_unit(register_globals); }
#include <units>
