// grid=1 block=1 shared=0 out=9
// Colons in a packed struct that start no bit-field.
#pragma pack(push, 1)
struct Base { char b; };
struct A { enum : unsigned char { X, Y } kind; int v; enum : int { N = 3 }; short w; };
struct B { char c; struct : Base { int i; } inner; int v; enum class E : short { P }; E e; };
#pragma pack(pop)
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    out[0] = sizeof(A); out[1] = alignof(A); out[2] = (char *)&((A *)in)->v - (char *)in; out[3] = (char *)&((A *)in)->w - (char *)in;
    out[4] = sizeof(B); out[5] = alignof(B); out[6] = (char *)&((B *)in)->inner - (char *)in; out[7] = (char *)&((B *)in)->v - (char *)in; out[8] = (char *)&((B *)in)->e - (char *)in;
}
