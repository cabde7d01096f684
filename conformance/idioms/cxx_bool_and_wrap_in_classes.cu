// grid=1 block=32 shared=0 out=192
// Common practice (undefined in C++). The same habits in methods, lambdas and templates, which only clang takes.
struct Rng { int state; __device__ int next() { return (state = state * 214013 + 2531011) >> 16; } };
template <int Bits> struct Mask { static const unsigned value = (1u << Bits) - 1; };
class View { const bool *flags; public: __device__ View(const void *p) : flags((const bool *)p) {} __device__ const bool &operator[](int i) const { return flags[i]; } };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, *o = out + 6 * t; Rng rng{(int)t + 1}; View view(in);
    rng.next(); o[0] = rng.next() % 100; o[1] = in[t] & Mask<32>::value; o[2] = view[t] ? 3 : 4;
    auto mean = [](int sum, int n) { int m = sum / n; return n ? m : -1; }; o[3] = mean(in[t], in[t + 32] & 1);
    __int128 wide = (__int128)in[t] << 70, by = in[t + 64] & 1 ? 3 : in[t + 96] & 1, q = wide / by; o[4] = by ? (unsigned)(q >> 64) : 5;
    unsigned x = in[t] & 1 ? in[t + 1] : 0; o[5] = __builtin_clz(x);
}
