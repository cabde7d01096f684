// grid=1 block=1 shared=0 out=12
// Labelled pushes and pops.
#pragma pack(push, outer, 1)
#pragma pack(push, 2)
struct A { char c; int : 0; char d; };
#pragma pack(pop, outer)
struct B { char c; int : 0; char d; };
_Pragma("pack(push, 1)") struct C { char c; int : 0; char d; }; _Pragma("pack(pop)")
#pragma pack(0x2)
struct D { char c; long long : 0; char d; };
#pragma pack()
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    out[0] = sizeof(A); out[1] = alignof(A); out[2] = (char *)&((A *)in)->d - (char *)in;
    out[3] = sizeof(B); out[4] = alignof(B); out[5] = (char *)&((B *)in)->d - (char *)in;
    out[6] = sizeof(C); out[7] = alignof(C); out[8] = (char *)&((C *)in)->d - (char *)in;
    out[9] = sizeof(D); out[10] = alignof(D); out[11] = (char *)&((D *)in)->d - (char *)in;
}
