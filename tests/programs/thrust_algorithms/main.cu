// Thrust beyond the everyday: keys and values, fancy iterators, sets, searches, streams and errors.
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <cstdio>

using Numbers = thrust::device_vector<int>;

void print(const char *name, Numbers::iterator first, Numbers::iterator last) {
    unsigned hash = 0;
    for (int value : thrust::host_vector<int>(first, last)) hash = hash * 31 + value;
    printf("%s: %d items, hash %u\n", name, int(last - first), hash);
}

struct Draw {
    __host__ __device__ int operator()(int index) const {
        thrust::minstd_rand engine;
        engine.discard(index);
        return engine() % 900;
    }
};
struct Point {
    __host__ __device__ thrust::complex<double> operator()(int i) const { return thrust::complex<double>(i % 5, 1) * thrust::complex<double>(2, i % 3); }
};

int main() {
    const int n = 3000;
    Numbers keys(n), order(n), out(2 * n), more(2 * n);
    thrust::tabulate(keys.begin(), keys.end(), Draw());
    thrust::sequence(order.begin(), order.end());
    Numbers drawn = keys;

    thrust::stable_sort_by_key(keys.begin(), keys.end(), order.begin(), [] __host__ __device__(int x, int y) { return x < y; });
    print("order", order.begin(), order.end());
    print("gathered", out.begin(), thrust::gather(order.begin(), order.end(), drawn.begin(), out.begin()));
    print("sums by key", more.begin(), thrust::reduce_by_key(keys.begin(), keys.end(), order.begin(), out.begin(), more.begin()).second);

    thrust::counting_iterator<int> from(400);
    print("merged", out.begin(), thrust::merge(keys.begin(), keys.end(), from, from + n, out.begin()));
    print("common", out.begin(), thrust::set_intersection(keys.begin(), keys.end(), from, from + n, out.begin()));
    print("bounds", out.begin(), thrust::lower_bound(keys.begin(), keys.end(), drawn.begin(), drawn.end(), out.begin()));
    printf("first 77 at %d\n", int(thrust::find(drawn.begin(), drawn.end(), 77) - drawn.begin()));

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    auto pairs = thrust::make_zip_iterator(thrust::make_tuple(drawn.begin(), order.begin()));
    auto end = thrust::remove_if(thrust::cuda::par.on(stream), pairs, pairs + n, [] __host__ __device__(thrust::tuple<int, int> pair) {
        return thrust::get<0>(pair) > thrust::get<1>(pair);
    });
    print("kept", drawn.begin(), drawn.begin() + (end - pairs));
    printf("product %lld\n", thrust::inner_product(keys.begin(), keys.end(), keys.begin(), 0LL));

    auto points = thrust::make_transform_iterator(from, Point());
    thrust::complex<double> sum = thrust::reduce(thrust::device, points, points + n);
    printf("complex sum %d %d\n", int(sum.real()), int(sum.imag()));

    try {
        thrust::device_vector<int> too_large(size_t(1) << 45);
    } catch (const std::bad_alloc &) {
        puts("no room");
    }
}
