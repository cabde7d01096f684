// grid=1 block=32 shared=0 out=224
// Tolerated. An insertion sort reads an element before it tests the index.
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 7;
    unsigned l[6]; for (int i = 0; i < 6; i++) l[i] = in[t + i] >> 8;
    for (int i = 1; i < 6; i++) { unsigned v = l[i]; int j = i - 1; while (l[j] > v && j >= 0) { l[j + 1] = l[j]; j--; } l[j + 1] = v; }
    for (int i = 0; i < 6; i++) o[i] = l[i];
    int n = 0; while (l[n] < (y >> 7) && n < 6) n++; o[6] = n;
}
