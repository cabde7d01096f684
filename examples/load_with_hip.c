/* Launches ptxc's output with nothing but HIP: no Python is involved at run time.
 *
 *     ptxc compile examples/saxpy.cu --arch gfx1200 --arch gfx1100 --arch gfx942 -o saxpy.hsaco
 *     cc -D__HIP_PLATFORM_AMD__ -I/opt/rocm/include examples/load_with_hip.c -L/opt/rocm/lib -lamdhip64 -o saxpy
 *     ./saxpy saxpy.hsaco
 */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000, BLOCK = 256 };

#define CHECK(call) check(call, #call)

static void check(hipError_t status, const char *call) {
    if (status != hipSuccess) {
        fprintf(stderr, "%s failed: %s\n", call, hipGetErrorName(status));
        exit(1);
    }
}

/* A code object, or a bundle of them from which HIP picks. Keep it for as long as the module is loaded. */
static void *read_image(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *image = size > 0 ? malloc(size) : NULL;
    if (!image || fseek(file, 0, SEEK_SET) != 0 || fread(image, size, 1, file) != 1) {
        fprintf(stderr, "cannot read %s\n", path);
        exit(1);
    }
    fclose(file);
    return image;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s saxpy.hsaco\n", argv[0]);
        return 2;
    }
    void *image = read_image(argv[1]);
    hipModule_t module;
    hipFunction_t saxpy;
    CHECK(hipInit(0));
    CHECK(hipModuleLoadData(&module, image));
    CHECK(hipModuleGetFunction(&saxpy, module, "saxpy"));

    float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = i;
        y[i] = 1;
    }
    void *device_x, *device_y;
    CHECK(hipMalloc(&device_x, sizeof x));
    CHECK(hipMalloc(&device_y, sizeof y));
    CHECK(hipMemcpyHtoD(device_x, x, sizeof x));
    CHECK(hipMemcpyHtoD(device_y, y, sizeof y));

    /* The kernel keeps its CUDA name, parameters, grid and block. */
    int count = COUNT;
    float a = 2;
    void *parameters[] = {&count, &a, &device_x, &device_y};
    CHECK(hipModuleLaunchKernel(saxpy, (COUNT + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, parameters, NULL));
    CHECK(hipMemcpyDtoH(y, device_y, sizeof y));

    CHECK(hipFree(device_x));
    CHECK(hipFree(device_y));
    CHECK(hipModuleUnload(module));
    free(image);

    int right = 0;
    for (int i = 0; i < COUNT; i++) right += y[i] == a * x[i] + 1;
    printf("%d of %d results are right\n", right, COUNT);
    return right == COUNT ? 0 : 1;
}
