// grid=1 block=32 shared=0 out=384
struct Three { unsigned e[3]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 12;
    unsigned l[9]; for (int i = 0; i < 9; i++) l[i] = in[t + i];
    memcpy(l, l + 1, 32); o[0] = l[0]; o[1] = l[x % 8]; for (int i = 0; i < 9; i++) o[i + 2] = in[t + i]; memcpy(o + 2, o + 3, 4 * (y % 8)); *(Three *)(o + 6) = *(Three *)(o + 7); o[11] = 1;
}
