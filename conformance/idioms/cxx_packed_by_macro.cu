// grid=1 block=1 shared=0 out=4
// The limit of a pragma is a macro.
#define LIMIT 2
#pragma pack(push, LIMIT)
struct A { char c; int x; char d; };
#pragma pack(pop)
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    out[0] = sizeof(A); out[1] = alignof(A); out[2] = (char *)&((A *)in)->x - (char *)in; out[3] = (char *)&((A *)in)->d - (char *)in;
}
