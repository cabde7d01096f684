// grid=1 block=32 shared=0 out=384
// Valid. Packed structs in which nvcc and clang place members differently.
#define ALIGNED(n) __attribute__((aligned(n)))
#pragma pack(push, 2)
template <class T> struct Typed { char kind; alignas(T) char bytes[3]; int last; __device__ int get() const { return last; } };
struct Gnu { char a; long long b ALIGNED(4); char c; };
struct Bits { unsigned a : 3, : 0, b : 4; long long : 0; char c; };
typedef struct { char a; __align__(8) short b; struct { char c; int : 0; char d; } inner; } Nested;
#pragma pack(pop)
struct Attribute { short a : 11; unsigned : 0; short b : 5; char c; } __attribute__((packed));
struct Plain { char a; int : 0; alignas(8) char b; };
static_assert(sizeof(Bits) == 6, "");
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, *o = out + 12 * t;
    o[0] = ((const Typed<double> *)in)[t].get(); o[1] = ((const Gnu *)in)[t].b; o[2] = ((const Gnu *)in)[t].c;
    o[3] = ((const Bits *)in)[t].b; o[4] = ((const Bits *)in)[t].c; o[5] = ((const Nested *)in)[t].b; o[6] = ((const Nested *)in)[t].inner.d;
    o[7] = ((const Attribute *)in)[t].b; o[8] = ((const Attribute *)in)[t].c; o[9] = ((const Plain *)in)[t].b;
    o[10] = sizeof(Nested) * 100 + alignof(Nested); o[11] = sizeof(Typed<int>) * 100 + alignof(Typed<int>);
}
