#define FILE_NUMBER 1
#include "shared.cuh"

void other();

int main() {
    use();
    other();
    use();
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
