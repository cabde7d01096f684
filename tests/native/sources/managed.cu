// `__managed__` variables in every kind of expression, in two files, on two devices, and after resets.
#include <cstdint>
#include <cstdio>

struct Pair { short first; double second[3]; };

__device__ int table[4] = {1, 2, 3, 4};
extern __managed__ long shared_count;
static __managed__ int own = 100;
namespace { __managed__ Pair pairs[2] = {{1, {2, 3, 4}}, {5, {6, 7, 8}}}; }
__managed__ int left = 1, right = 2;
__managed__ int *into_table = &table[2];
int run_other();

__global__ void through(int *pointer, int which) {
    int *all[] = {&left, &right, &own, &left, &right, &own};
    *pointer += 1000;
    *all[which] += 10;
    pairs[1].second[2] *= 2;
    shared_count += *into_table;
}

__global__ void twice() { right *= 2; }

int main(int argc, char **) {
    bool yes = argc == 1;
    printf("%d\n", own);
    through<<<1, 1>>>(yes ? &left : &right, 5);
    cudaDeviceSynchronize();
    (yes ? right : left) += 3;
    int *all[] = {&left, &right, &own};
    struct __attribute__((packed)) { char mark; double *values[1]; } named = {'>', {&pairs[1].second[2]}};
    Pair copy = pairs[1];
    for (int *each : all) printf("%d ", *each);
    printf("%c %.0f %.0f %ld\n", named.mark, *named.values[0], copy.second[2], shared_count);
    int other = run_other();
    printf("%d %ld %d\n", other, shared_count, (int)((uintptr_t)&pairs[1] - (uintptr_t)pairs));

    int value = 55;
    size_t size;
    void *address;
    cudaPointerAttributes attributes;
    cudaMemcpyToSymbol(right, &value, sizeof value);
    cudaGetSymbolAddress(&address, pairs);
    cudaGetSymbolSize(&size, pairs);
    cudaPointerGetAttributes(&attributes, &left);
    printf("%d %d %zu %d\n", right, address == pairs, size, attributes.type == cudaMemoryTypeManaged);

    cudaSetDevice(1);
    twice<<<1, 1>>>();
    cudaDeviceReset();
    printf("%d ", right);
    cudaSetDevice(0);
    cudaDeviceReset();
    printf("%d %s\n", right, cudaGetErrorName(cudaGetLastError()));
}
