// Every conversion and operation of the float formats of 16 bits and fewer that both host and device code have.
// A case is 16 bits: all of a half or a bfloat16, or the top of a float, a double or an integer.
#include <cuda_fp4.h>
#include <stdio.h>
#include <string.h>

#define CASES 65536
#define BOTH static inline __host__ __device__

typedef unsigned long long Bits;

struct Results {
    Bits *next;
    template <class Value> __host__ __device__ void operator()(Value value) {
        Bits bits = 0;
        memcpy(&bits, (void *)&value, sizeof value);
        *next++ = bits;
    }
    // NVIDIA's host and device give different NaNs.
    __host__ __device__ void operator()(double x) { x != x ? (*this)(-1) : operator()<double>(x); }
    __host__ __device__ void operator()(float x) { x != x ? (*this)(-1) : operator()<float>(x); }
    __host__ __device__ void operator()(__half x) { (*this)(__half2float(x)); }
    __host__ __device__ void operator()(__nv_bfloat16 x) { (*this)(__bfloat162float(x)); }
};

template <class To, class From> BOTH To reinterpreted(From from) {
    To to;
    memcpy((void *)&to, &from, sizeof to);
    return to;
}

// Below the case's own bits lie those of a tie, or of a number just beside one.
struct Operands {
    __half h, h2;
    __nv_bfloat16 b, b2;
    float f;
    double d;
    long long n;
    __host__ __device__ Operands(unsigned index) {
        unsigned mixed = index * 0x9e3779b1u, other = mixed >> 30 ? mixed >> 16 : index ^ (mixed >> 8 & 0x8003);
        unsigned tail = (mixed >> 8 & 3 ? 0 : mixed >> 12 & 0xf000) + (mixed >> 10 & 3) % 3 - 1;
        h = __ushort_as_half(index), h2 = __ushort_as_half(other);
        b = __ushort_as_bfloat16(index), b2 = __ushort_as_bfloat16(other);
        f = reinterpreted<float>((index << 16) + tail);
        d = __hisnan(b) ? 0 : __bfloat162float(b) * (1 + ((int)(mixed >> 20 & 3) - 1) * 0x1p-40 + (mixed >> 22 & 1) * 0x1p-8);
        n = ((long long)((Bits)index << 48) >> (mixed >> 26)) + (int)(mixed >> 20 & 3) - 1;
    }
};

#define ROUNDINGS(name, x) put(name##_rn(x)), put(name##_rz(x)), put(name##_ru(x)), put(name##_rd(x))
#define SIXTEEN_BITS(name, Type, a, c) \
    BOTH void name##_conversions(Operands in, Results &put) { \
        ROUNDINGS(__float2##name, in.f), put(__double2##name(in.d)), put(__##name##2float(a)); \
        put(__ll2##name##_rn(in.n)), put(__ull2##name##_rn(in.n)), put(__int2##name##_rn(in.n)), put(__uint2##name##_rn(in.n)); \
        put(__short2##name##_rn(in.n)), put(Type(in.f)), put(Type(in.n)), put(__##name##2ll_rz(a)), put(__##name##2ull_rz(a)); \
        put((signed char)a), put((unsigned char)a), put((short)a), put((unsigned short)a), put((int)a), put((unsigned)a), put((bool)a); \
    } \
    BOTH void name##_arithmetic(Operands in, Results &put) { \
        put(a + c), put(a - c), put(a * c), put(-a), put(__habs(a)), put(__hadd_sat(a, c)), put(__hmul_sat(a, c)); \
        put(__hmin(a, c)), put(__hmax(a, c)), put(__hmin_nan(a, c)), put(__hmax_nan(a, c)), put(__hisinf(a)), put(__hisnan(a)); \
        put(a == c), put(a != c), put(a < c), put(a >= c), put(__hne(a, c)), put(__hleu(a, c)), put(__hequ(a, c)); \
        auto pair = __halves2##name##2(a, c), swapped = __lowhigh2highlow(pair); \
        put((pair - swapped).y), put(__hmax2(pair, -swapped).x), put(__hgt2_mask(pair, swapped)), put(pair == swapped); \
        put(a / Type(3)); \
    }

SIXTEEN_BITS(half, __half, in.h, in.h2)
SIXTEEN_BITS(bfloat16, __nv_bfloat16, in.b, in.b2)

#define FROM_EACH(name, ...) \
    put(__nv_cvt_float_to_##name(in.f, __VA_ARGS__)), put(__nv_cvt_double_to_##name(in.d, __VA_ARGS__)), \
    put(__nv_cvt_bfloat16raw_to_##name(in.b, __VA_ARGS__)), \
    put(__nv_cvt_float2_to_##name##x2(make_float2(in.f, __half2float(in.h)), __VA_ARGS__))

template <class One, class Two, class Four> BOTH void classes(Operands in, Results &put, unsigned used_bits) {
    put(One(in.f)), put(One(in.d)), put(One(in.h)), put(One(in.b)), put(One(in.n)), put(One((unsigned)in.n));
    put(Two(__half2(in.h, in.h2))), put(Four(__nv_bfloat162(in.b, in.b2), __nv_bfloat162(in.b2, in.b)));
    put(Four(make_float4(in.f, 1, -in.f, __half2float(in.h))));
    One one = reinterpreted<One>(__half_as_ushort(in.h) & used_bits);
    put((float)one), put((double)one), put((__half)one), put((__nv_bfloat16)one);
}

template <class One, class Two, class Four> BOTH void fp8_classes(Operands in, Results &put) {
    classes<One, Two, Four>(in, put, 0xff);
    One one = reinterpreted<One>(in.h);
    put((bool)one), put((char)one), put((unsigned char)one), put((short)one), put((int)one), put((unsigned)one);
    put((long long)one), put((unsigned long long)one);
    put(((float2)reinterpreted<Two>(in.h)).y), put(((__half2)reinterpreted<Two>(in.h)).x);
    put(((float4)reinterpreted<Four>(in.f)).z), put(((float4)reinterpreted<Four>(in.f)).w);
}

#define FP8(name, format) \
    BOTH void name(Operands in, Results &put) { \
        FROM_EACH(fp8, __NV_SATFINITE, format), put(__nv_cvt_halfraw_to_fp8(in.h, __NV_SATFINITE, format)); \
        if (in.f == in.f && in.h == in.h) FROM_EACH(fp8, __NV_NOSAT, format); \
        else put(0), put(0), put(0), put(0); \
        put(__half2(__nv_cvt_fp8x2_to_halfraw2(__half_as_ushort(in.h), format)).y); \
        fp8_classes<__nv_fp8_##name, __nv_fp8x2_##name, __nv_fp8x4_##name>(in, put); \
    }
#define FINITE(name, family, format, used_bits, used_pair_bits) \
    BOTH void name(Operands in, Results &put) { \
        FROM_EACH(family, format, cudaRoundNearest), FROM_EACH(family, format, cudaRoundZero); \
        put(__nv_cvt_halfraw2_to_##family##x2(__half2(in.h, in.h2), format, cudaRoundNearest)); \
        put(__nv_cvt_##family##x2_to_halfraw2(__half_as_ushort(in.h) & used_pair_bits, format)); \
        classes<__nv_##family##_##name, __nv_##family##x2_##name, __nv_##family##x4_##name>(in, put, used_bits); \
    }

FP8(e4m3, __NV_E4M3)
FP8(e5m2, __NV_E5M2)
FINITE(e2m3, fp6, __NV_E2M3, 0x3f, 0x3f3f)
FINITE(e3m2, fp6, __NV_E3M2, 0x3f, 0x3f3f)
FINITE(e2m1, fp4, __NV_E2M1, 0xf, 0xff)

BOTH void e8m0(Operands in, Results &put) {
    FROM_EACH(e8m0, __NV_SATFINITE, cudaRoundZero), FROM_EACH(e8m0, __NV_SATFINITE, cudaRoundPosInf);
    FROM_EACH(e8m0, __NV_NOSAT, cudaRoundZero), FROM_EACH(e8m0, __NV_NOSAT, cudaRoundPosInf);
    put(__nv_cvt_e8m0x2_to_bf162raw(__half_as_ushort(in.h)));
    fp8_classes<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>(in, put);
}

#define GROUPS(apply) \
    apply(half_conversions) apply(half_arithmetic) apply(bfloat16_conversions) apply(bfloat16_arithmetic) \
    apply(e4m3) apply(e5m2) apply(e8m0) apply(e2m3) apply(e3m2) apply(e2m1)
#define MOST_RESULTS 48

#ifdef __CUDACC__
#define KERNEL(group) \
    extern "C" __global__ void group##_kernel(Bits *out, unsigned step) { \
        unsigned thread = blockIdx.x * blockDim.x + threadIdx.x; \
        Results put = {out + thread * MOST_RESULTS}; \
        group(Operands(thread * step % CASES), put); \
    }
GROUPS(KERNEL)
#endif

// Prints a digest of each of a group's results: over all cases, then over a sample. nvcc's build runs on the GPU.
// To record: nvcc -arch=native narrow_floats.cu && ./a.out > narrow_floats.txt
static Bits results[CASES][MOST_RESULTS];

static void print_digests(const char *group, unsigned count, unsigned step) {
    printf("%s %u %u", group, count, step);
    Bits digests[MOST_RESULTS] = {};
    for (unsigned row = 0; row < count; row++) {
        for (int column = 0; column < MOST_RESULTS; column++) {
            Bits mixed = (digests[column] ^ results[row * step % CASES][column]) * 0x9e3779b97f4a7c15;
            digests[column] = mixed ^ mixed >> 32;
        }
    }
    for (Bits digest : digests) printf(" %x", (unsigned)digest);
    puts("");
}

#ifdef __CUDACC__
#define COMPUTE(group) \
    void *out; \
    cudaMalloc(&out, sizeof results); \
    cudaMemset(out, 0, sizeof results); \
    group##_kernel<<<CASES / 256, 256>>>((Bits *)out, 1); \
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost)) return 1;
#else
#define COMPUTE(group) \
    memset(results, 0, sizeof results); \
    for (unsigned index = 0; index < CASES; index++) { \
        Results put = {results[index]}; \
        group(Operands(index), put); \
    }
#endif
#define PRINT(group) { COMPUTE(group) print_digests(#group, CASES, 1), print_digests(#group, 512, 127); }

int main() { GROUPS(PRINT) }
