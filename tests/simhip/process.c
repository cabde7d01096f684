/* A HIP program that does what a server process could upset. Its argument is the code object of kernels.cu. */
#include <errno.h>
#include <hip/hip_runtime_api.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(call) ((call) == hipSuccess ? (void)0 : (fprintf(stderr, "%s failed\n", #call), exit(1)))

static hipFunction_t add;

static void add_to(int *values, int amount, hipStream_t stream) {
    void *arguments[] = {&values, &amount};
    CHECK(hipModuleLaunchKernel(add, 1, 1, 1, 2, 1, 1, 0, stream, arguments, NULL));
}

static void *add_on_own_stack(void *result) {
    int values[2] = {1, 2};
    CHECK(hipHostRegister(values, sizeof values, hipHostRegisterMapped));
    add_to(values, 10, hipStreamPerThread);
    CHECK(hipHostUnregister(values));
    *(int *)result = values[0] + values[1];
    return NULL;
}

static void show(void *value) { printf("callback %d\n", *(int *)value); }

static void replay(void) {
    int *managed;
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t executable;
    CHECK(hipMallocManaged((void **)&managed, 8, hipMemAttachGlobal));
    CHECK(hipStreamCreate(&stream));
    CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    CHECK(hipMemset3DAsync((hipPitchedPtr){managed, 8, 8, 1}, 0, (hipExtent){8, 1, 1}, stream));
    add_to(managed, 7, stream);
    CHECK(hipLaunchHostFunc(stream, show, managed));
    CHECK(hipStreamEndCapture(stream, &graph));
    CHECK(hipGraphInstantiate(&executable, graph, NULL, NULL, 0));
    CHECK(hipGraphLaunch(executable, stream));
    CHECK(hipStreamDestroy(stream));
}

int main(int count, char **arguments) {
    int ends[2], status, sums[4];
    char byte;
    hipModule_t module;
    hipDeviceProp_t properties;
    if (count != 2 || pipe(ends) || setpgid(0, 0)) return 2;
    close(STDIN_FILENO);
    CHECK(hipGetDevicePropertiesR0600(&properties, 0));
    printf("%s, waves of %d\n", properties.gcnArchName, properties.warpSize);

    close(ends[1]);
    printf("pipe closed %d\n", read(ends[0], &byte, 1) == 0);
    printf("no child %d\n", wait(NULL) < 0 && errno == ECHILD);
    fflush(stdout);
    if (!fork()) _exit(hipDeviceSynchronize());
    wait(&status);
    printf("forked child %s\n", hipGetErrorName((hipError_t)WEXITSTATUS(status)));
    signal(SIGTERM, SIG_IGN);
    kill(0, SIGTERM);

    CHECK(hipModuleLoad(&module, arguments[1]));
    CHECK(hipModuleGetFunction(&add, module, "add"));
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, add_on_own_stack, &sums[i]);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    printf("sums %d %d %d %d\n", sums[0], sums[1], sums[2], sums[3]);
    replay();

    /* The server holds stderr, so whoever reads that to its end also sees the server go, in the middle of a kernel. */
    int *flag;
    hipFunction_t await;
    CHECK(hipHostMalloc((void **)&flag, 4, 0));
    CHECK(hipModuleGetFunction(&await, module, "await"));
    CHECK(hipModuleLaunchKernel(await, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&flag, &flag}, NULL));
    printf("query %s\n", hipGetErrorName(hipStreamQuery(NULL)));
    fflush(stdout);
    raise(SIGKILL);
}
