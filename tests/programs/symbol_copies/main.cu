// Copies to and from symbols, and the mistakes that they can make.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName((__VA_ARGS__))), cudaGetLastError()

__device__ int table[4] = {1, 2, 3, 4};
int plain;

__global__ void through() {}

int main() {
    int values[4] = {10, 20, 30, 40};
    size_t size;
    void *address;
    SHOW(cudaMemcpyToSymbol(table, values, 8, 8));
    SHOW(cudaMemcpyToSymbol(table, values, 12, 8));
    SHOW(cudaMemcpyToSymbol(table, values, 4, ~(size_t)0));
    SHOW(cudaMemcpyToSymbol(table, values, 0, 99));
    SHOW(cudaMemcpyToSymbol(table, values, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(table, values + 3, 4, 0, cudaMemcpyDefault));
    SHOW(cudaMemcpyFromSymbol(values, table, 4, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToSymbol(plain, values, 4));
    SHOW(cudaMemcpyToSymbol(plain, values, 0));
    SHOW(cudaMemcpyToSymbol("table", values, 4));
    SHOW(cudaMemcpyToSymbol(table[1], values, 4));
    SHOW(cudaGetSymbolAddress(&address, (void *)through));
    SHOW(cudaGetSymbolAddress(&address, (void *)nullptr));
    SHOW(cudaMemcpyFromSymbolAsync(values, table, sizeof values, 0, cudaMemcpyDeviceToHost, 0));
    cudaDeviceSynchronize();
    cudaGetSymbolSize(&size, table);
    printf("%zu bytes: %d %d %d %d\n", size, values[0], values[1], values[2], values[3]);
}
