// grid=1 block=1 shared=0 out=12
// Packed structs with brackets in their heads.
template <int N> struct Base { char b[N]; };
#pragma pack(push, 1)
struct A : Base<sizeof(char)> { alignas(8) int x; char d; };
template <class T, int N = 2> struct B { char c; alignas(T) char x[sizeof(T) * N]; char d; };
typedef B<double> BD;
struct C final { char c; alignas(8) int (*x)(int); char d; };
#pragma pack(pop)
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    out[0] = sizeof(A); out[1] = alignof(A); out[2] = (char *)&((A *)in)->x - (char *)in; out[3] = (char *)&((A *)in)->d - (char *)in;
    out[4] = sizeof(BD); out[5] = alignof(BD); out[6] = (char *)&((BD *)in)->x - (char *)in; out[7] = (char *)&((BD *)in)->d - (char *)in;
    out[8] = sizeof(C); out[9] = alignof(C); out[10] = (char *)&((C *)in)->x - (char *)in; out[11] = (char *)&((C *)in)->d - (char *)in;
}
