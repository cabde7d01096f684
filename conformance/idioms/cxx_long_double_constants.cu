// grid=1 block=1 shared=0 out=5
// Constants that are computed in the host's 80 bits.
constexpr double third = 1.0L / 3 - 0.333333333333333L, tiny = (1.0L + 0x1p-60L) - 1.0L, lost = (1.0L + 0x1p-70L) - 1.0L;
constexpr unsigned long long big = 1e19L + 1;
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 5;
    o[0] = __double2hiint(third); o[1] = __double2loint(third); o[2] = __double2hiint(tiny); o[3] = big; o[4] = __double2hiint(lost);
}
