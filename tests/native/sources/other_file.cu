// The second file of managed.cu. Its kernel comes before the host code that uses the same static variable.
__managed__ long shared_count = 40;
static __managed__ int own = 7;

static __global__ void bump() { shared_count += own++; }

int run_other() {
    own *= 2;
    bump<<<1, 1>>>();
    cudaDeviceSynchronize();
    return own;
}
