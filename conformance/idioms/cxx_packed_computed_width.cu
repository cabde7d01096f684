// grid=1 block=1 shared=0 out=12
// A width of 0 that is computed.
#pragma pack(push, 1)
template <int N> struct T { char c; int : N; char d; };
typedef T<0> A; typedef T<5> B;
struct C { char c; int : (0); char d; };
struct D { unsigned char a : 8; unsigned : 8 - 8; char d; };
#pragma pack(pop)
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    out[0] = sizeof(A); out[1] = alignof(A); out[2] = (char *)&((A *)in)->d - (char *)in;
    out[3] = sizeof(B); out[4] = alignof(B); out[5] = (char *)&((B *)in)->d - (char *)in;
    out[6] = sizeof(C); out[7] = alignof(C); out[8] = (char *)&((C *)in)->d - (char *)in;
    out[9] = sizeof(D); out[10] = alignof(D); out[11] = (char *)&((D *)in)->d - (char *)in;
}
