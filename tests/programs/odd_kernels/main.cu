// Kernels and variables that host code names in roundabout ways.
#include <array>
#include <cstdio>
#include <functional>
#include <string>

template <int N> __global__ void numbered(int x) { printf("numbered %d %d\n", N, x); }
template <> __global__ void numbered<7>(int x) { printf("special %d\n", x); }
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0> __global__ void chosen(T) { printf("integer\n"); }
template <class T, typename std::enable_if<!std::is_integral<T>::value, int>::type = 0> __global__ void chosen(T) { printf("other\n"); }
template <class T> __global__ void sized(T) { printf("%d\n", int(sizeof(T))); }
template <template <class> class Box> __global__ void boxed() { printf("%d\n", int(sizeof(Box<short>))); }
template <class T> struct Pair { T a, b; };
inline namespace v1 { inline __global__ void versioned() { printf("versioned\n"); } }
__global__ void __launch_bounds__(64) tagged(std::string *) { printf("tagged\n"); }
template <class... T> void launch(void (*kernel)(T...), T... arguments) { kernel<<<1, 1>>>(arguments...); }
template <auto Kernel> void launch_fixed() { Kernel<<<1, 1>>>(3); }
template <int... N> constexpr auto kernels(std::integer_sequence<int, N...>) { return std::array<void (*)(int), sizeof...(N)>{numbered<N>...}; }
static const struct { const char *name; void (*kernel)(int); } TABLE[] = {{"a", numbered<20>}, {"b", numbered<7>}};
typedef struct { int a[3]; } Unnamed;

template <class T> __constant__ T weights[4];
template <class T> struct Filter {
    Filter(T w) { cudaMemcpyToSymbolAsync(weights<T>, &w, sizeof w); }
    virtual void run() const;
};
template <class T> __global__ void filter() { printf("%g\n", double(weights<T>[0])); }
template <class T> void Filter<T>::run() const { filter<T><<<1, 1>>>(); }

__device__ int only_in_dead_code;
__global__ void never_launched() { only_in_dead_code++; }
static __global__ void only_asked() {}
constexpr __device__ int primes[] = {2, 3, 5};
__device__ const char *const names[] = {"zero", "one"};
__global__ void look(int i, const char **name) { printf("%d\n", primes[i]), *name = names[i]; }

int main() {
    launch(numbered<1>, 2);
    launch_fixed<numbered<2>>();
    kernels(std::make_integer_sequence<int, 3>())[0]<<<1, 1>>>(4);
    for (auto &entry : TABLE) entry.kernel<<<1, 1>>>(*entry.name);
    chosen<<<1, 1>>>(1);
    chosen<<<1, 1>>>(1.f);
    sized<<<1, 1>>>(Unnamed());
    boxed<Pair><<<1, 1>>>();
    versioned<<<1, 1>>>();
    tagged<<<1, 1>>>(nullptr);
    auto generic = [](auto x) { sized<<<1, 1>>>(x); };
    generic('c'), generic(1.0);
    std::function<void()> later = [] { numbered<30><<<1, 1>>>(5); };
    later();
    if (false) numbered<40><<<1, 1>>>(0);
    if constexpr (sizeof(int) == 4) numbered<41><<<1, 1>>>(0);
    Filter<float>(1.5f).run();
    Filter<int>(2).run();
    int x = 6;
    void *arguments[] = {&x};
    cudaLaunchKernel((void *)numbered<50>, 1, 1, arguments);
    cudaFuncAttributes attributes;
    int asked = cudaFuncGetAttributes(&attributes, only_asked) + cudaFuncGetAttributes(&attributes, numbered<60>);
    const char **name;
    char text[4];
    cudaMallocManaged(&name, sizeof *name);
    look<<<1, 1>>>(1, name);
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpy(text, *name, sizeof text, cudaMemcpyDeviceToHost);
    printf("%d %s %s\n", asked, text, cudaGetErrorName(status));
}
