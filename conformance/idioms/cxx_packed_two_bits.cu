// grid=1 block=32 shared=0 out=384
#pragma pack(2)
struct R { char a; int b : 20; int c : 20; char d : 4; long long e : 50; short f : 9; double g; };
#pragma pack()
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 12;
    union { R v; unsigned w[10]; } u; for (int i = 0; i < 10; i++) u.w[i] = 0; auto &v = u.v;
    v.a = x; v.b = y; v.c = x; v.d = y; v.e = -(long long)x; v.f = y; v.g = v.b;
    for (int i = 0; i < 10; i++) o[i] = u.w[i]; o[10] = sizeof(R); o[11] = alignof(R);
}
