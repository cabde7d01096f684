// LLVM alone would put an array with such addresses in scratch or shared memory.
// check-not: scratch_|buffer_|^ds_
// expect: (lambda a, i: sum(3**n * v for n, v in enumerate(a[:i] + sorted(a[i : i + 2]) + a[i + 2 :])))([x >> n & 7 for n in range(12)], t % 11)
extern "C" __global__ void k(unsigned *words) {
    unsigned word = words[threadIdx.x], digits[12], sum = 0;
    for (int n = 0; n < 12; n++) digits[n] = word >> n & 7;
    unsigned *pair = digits + threadIdx.x % 11;
    if (pair[0] > pair[1]) {
        unsigned first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
    for (int n = 12; n--;) sum = 3 * sum + digits[n];
    words[threadIdx.x] = sum;
}
