// grid=1 block=32 shared=0 out=384
struct __attribute__((packed)) R { unsigned a : 3; unsigned long long b : 61; signed char c : 7; unsigned d : 31; bool e : 1; long long f : 33; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 12;
    union { R v; unsigned w[10]; } u; for (int i = 0; i < 10; i++) u.w[i] = 0; auto &v = u.v;
    v.a = x; v.b = x * 0x100000001ull; v.c = y; v.d = y; v.e = x & 1; v.f = (int)y; v.f += v.c; v.b ^= v.f;
    for (int i = 0; i < 10; i++) o[i] = u.w[i]; o[10] = sizeof(R); o[11] = alignof(R);
}
