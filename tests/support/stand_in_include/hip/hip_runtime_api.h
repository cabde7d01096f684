/* Declarations for the C example, so that it builds against the stand-in on a machine without ROCm. */
#include <stddef.h>

typedef enum { hipSuccess } hipError_t;
typedef struct Module *hipModule_t;
typedef struct Function *hipFunction_t;
typedef struct Stream *hipStream_t;

const char *hipGetErrorName(hipError_t status);
hipError_t hipInit(unsigned flags);
hipError_t hipMalloc(void **address, size_t size);
hipError_t hipFree(void *address);
hipError_t hipMemcpyHtoD(void *to, void *from, size_t size);
hipError_t hipMemcpyDtoH(void *to, void *from, size_t size);
hipError_t hipModuleLoadData(hipModule_t *module, const void *image);
hipError_t hipModuleUnload(hipModule_t module);
hipError_t hipModuleGetFunction(hipFunction_t *kernel, hipModule_t module, const char *name);
hipError_t hipModuleLaunchKernel(hipFunction_t kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                 hipStream_t stream, void **parameters, void **extra);
