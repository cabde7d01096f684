// grid=1 block=1 shared=0 out=11
// Members of a packed struct that follow functions.
#pragma pack(push, 1)
struct A { char c; __device__ A() : c{1}, x{2} {} alignas(8) int x; char d; };
struct B { char c; __device__ B() : c{1} {} int : 0; char d; };
struct C { char c; __device__ bool operator<(const C &o) const { return c < o.c; } alignas(4) short x{3}; char d; };
#pragma pack(pop)
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    out[0] = sizeof(A); out[1] = alignof(A); out[2] = (char *)&((A *)in)->x - (char *)in; out[3] = (char *)&((A *)in)->d - (char *)in;
    out[4] = sizeof(B); out[5] = alignof(B); out[6] = (char *)&((B *)in)->d - (char *)in;
    out[7] = sizeof(C); out[8] = alignof(C); out[9] = (char *)&((C *)in)->x - (char *)in; out[10] = (char *)&((C *)in)->d - (char *)in;
}
