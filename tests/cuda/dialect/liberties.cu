// What nvcc takes and clang does not. The kernel records the line of each check that fails.
#define CHECK(...) (++report[0], (__VA_ARGS__) ? 0 : report[2 + report[1]++] = __LINE__)

// Declarations that differ in their sides.
struct Particle {
    int x;
    __host__ __device__ void move(int by);
    __device__ int twice() const;
    int thrice() const;
    __device__ Particle(int x);
    friend int peek(Particle);
};
inline void Particle::move(int by) { x += by; }
int Particle::twice() const { return 2 * x; }
__device__ int Particle::thrice() const { return 3 * x; }
Particle::Particle(int x) : x(x) {}
__device__ int peek(Particle p) { return p.x; }
__host__ __device__ int both(int);
__device__ int both(int x) { return x + 1; }
__device__ int later(int);
template <class T> __host__ __device__ T halved(T);
template <class T> __device__ T halved(T x) { return x / 2; }
template <class T> __device__ int sized() { return sizeof(T); }
template int sized<short>();
template <> __device__ int sized<void>() { return 0; }
template <int N> __global__ void instance(int *out) { *out = N; }
template __global__ void instance<3>(int *);
template <class T> struct Number { static __device__ int get() { return 1; } };
template <> int Number<float>::get() { return 2; }
struct Guard {
    int *count;
    __host__ Guard() = default;
    __device__ ~Guard();
};
Guard::~Guard() { ++*count; }
__device__ int guarded() {
    int count = 0;
    {
        Guard guard;
        guard.count = &count;
    }
    return count;
}

// `constexpr` across the sides, and host calls that no kernel reaches.
__device__ constexpr int lanes() { return 32; }
__host__ constexpr int warps() { return 4; }
constexpr int pair = 2 * lanes();
int on_the_host() { return lanes(); }
__host__ __device__ int roll() { return rand(); }

// `__shared__` objects.
struct Score {
    int value = -1;
    ~Score() {}
};
struct Tally {
    Tally() {}
    int n;
};
struct Built {
    __device__ Built() : n(7) {}
    int n;
};
__shared__ Score best;
extern __shared__ Tally whole;
extern __shared__ int four[4];
#ifdef __CUDA_ARCH__
extern __shared__ int four[4];
extern __shared__ int defined_later;
#endif
__shared__ int defined_later;
__device__ int redeclared() {
    extern __shared__ int four[4];
    __device__ __shared__ int both_words;
    both_words = 2;
    return four[0] + both_words;
}
__device__ int from_spaces(__shared__ int *first, __device__ int *second) { return *first + *second; }
template <class T> __device__ int through_shared(int value) {
    __shared__ __align__(64) T first[2], second;
    first[1].n = value, second.n = 1;
    decltype(second) copy = second;
    copy.n = 100;
    auto sum = [=] { return first[1].n + second.n; };
    first[1].n++;
    return sum() + sizeof first + (size_t)first % 64;
}

// Inline PTX.
template <bool High> struct Half { static constexpr const char name[] = ".lo"; };
template <> struct Half<true> { static constexpr const char name[] = ".hi"; };
template <bool High> __device__ unsigned square(unsigned a) {
    unsigned result;
    asm("{ .reg .u32 %t; mov.u32 %t, %2;"
        "mul%1.u32 %0, %t, %t; }" : "=r"(result) : "C"(Half<High>::name) "r"(a));
    return result;
}
__device__ unsigned lane_or(unsigned other) {
    unsigned result;
    asm volatile("{ .reg .pred %p; setp.eq.u32 %p, %1, 0; mov.u32 %0, %1; @%p mov.u32 %0, %laneid; @%p mov.u32 %0, %%laneid; }"
                 : "=&r"(result) : "r"(other));
    return result;
}
#define SPECIAL(name, into) asm("mov.u32 %0, %" #name ";" : "=r"(into))

// Pointers, constants and jumps that nvcc only warns of.
template <class T> __device__ int low_bits(T p) { return (int)p & 3; }
__device__ int pointers(int *p) {
    void *bytes = p;
    bytes += 3;
    int distance = reinterpret_cast<unsigned>(bytes + 2 * 4 - 1) - unsigned(p);
    return distance + (p > 0) + (NULL >= p) + low_bits((char *)p + 3) + low_bits(-1.5f);
}
__device__ int sized_by_floats() {
    const float radius = 2.5f, twice = 2;
    char line[(int)(radius * 2)][(int)twice];
    return sizeof line;
}
__device__ int from_floats() {
    const float half = 0.5f;
    constexpr float one = 2 * half;
    return one;
}
__device__ int cases(int n) {
    int total = 0, step = 100;
    switch (n) {
    case 0:
        int first = 1, second = first + 1;
        total += second;
    case 1:
        const int third = 10;
        total += third;
        break;
    default:
        total = step;
    }
    return total;
}

// Names that our headers have too.
const int warpSize = 16;
int hosts_warp(cudaDeviceProp properties) { return properties.warpSize; }

// Templates.
struct Later;
template <int N> __device__ int field_of(Later *p) { return p->field + N; }
template <class T> struct Vec {
    T v[2];
    template <int I> __device__ T get(T plus) const { return v[I] + plus; }
    template <class B> __device__ int run(B b);
    __device__ T stale(int i) const { return v[index(i, this->stride)]; }
#ifdef __CUDA_ARCH__
    static const int words = 2;
    static __device__ int bytes(int words = words) { return words * 4; }
#endif
};
template <class T> template <class B> __device__ int Vec<T>::run<B>(B b) { return sizeof(T) + b; }
template <class T> __device__ T top(const Vec<T> &vec) { return vec.get<1>(T(10)); }
struct Later { int field; };

// Lambdas.
template <int Kind, class F> void expect(F) {
    static_assert(__nv_is_extended_device_lambda_closure_type(F) == (Kind == 1 || Kind == 2), "");
    static_assert(__nv_is_extended_device_lambda_with_preserved_return_type(F) == (Kind == 2), "");
    static_assert(__nv_is_extended_host_device_lambda_closure_type(F) == (Kind == 3), "");
}
int host(int n, int *out) {
    expect<0>([](int v) { return v; }), expect<0>(3);
    expect<1>([] __device__(int v) { return v; }), expect<2>([n] __device__(int v) -> int { return v + n; });
    expect<3>([=] __host__ __device__(int v) { return v; });
    instance<5><<<{1, 1, 1}, {2, 1}>>>(out);
    int variable[n] = {4, 5};
    return variable[1] + variable[2];
}

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const { return 9; }
};
__device__ __noinline__ int measure(const Shape &shape) { return shape.area(); }
__device__ __noinline__ unsigned height(const dim3 &shape) { return shape.y; }

#pragma unroll
__global__ void test(int *report) {
    Particle p(40);
    p.move(2);
    CHECK(p.twice() + p.thrice() + peek(p) == 252);
    CHECK(both(1) == 2 && later(1) == 334 && halved(8) == 4 && sized<short>() == 2);
    CHECK(pair + warps() == 68);
    best.value = 3, whole.n = 4, four[0] = 5;
    CHECK(best.value + whole.n + four[0] == 12);
    defined_later = 1;
    CHECK(redeclared() == 7 && from_spaces(four, &defined_later) == 6);
    CHECK(Number<int>::get() == 1 && Number<float>::get() == 2 && guarded() == 1);
    CHECK(pointers(report) == 17 && sized_by_floats() == 10 && from_floats() == 1);
    CHECK(cases(0) == 12 && cases(1) == 10 && cases(2) == 100);
    unsigned width;
    SPECIAL(ntid.x, width);
    CHECK(width == 1);
    CHECK(through_shared<Tally>(10) == 20 && through_shared<Built>(20) == 30);
    CHECK(square<true>(1 << 20) == 256 && square<false>(3) == 9);
    CHECK(lane_or(0) == 0 && lane_or(6) == 6);
    CHECK(warpSize == 16);
    Later late = {5};
    Vec<int> vec = {{3, 4}};
    CHECK(field_of<1>(&late) == 6 && top(vec) == 14 && vec.run(2) == 6);
#ifdef __CUDA_ARCH__
    CHECK(vec.bytes() == 8 && vec.bytes(3) == 12);
#endif
#pragma unroll
    int sum = 0;
#pragma unroll
#pragma unroll 0
    for (int i = 0; i < 4; i++) sum += i;
    CHECK(sum == 6);
    auto me = threadIdx;
    me.x += 1;
    CHECK(me.x + sizeof threadIdx + height(blockDim) == 14);
    CHECK(measure(Shape()) == 9);
    CHECK((1u << 32) - 1 == ~0u);
}
int later(int x) { return x + 333; }
