// Two libraries have a template kernel of one name, and each launches its own.
#include <cstdio>

extern "C" void first(char);
extern "C" void second(char);
__global__ void own() { printf("own\n"); }

int main() {
    first('s');
    second('s');
    own<<<1, 1>>>();
    first('w');
}
