// Each line that this prints must be what g++ makes it print.
#include <omp.h>

#include <cstdio>
#include <string>
#include <vector>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

int private_count = 0;
#pragma omp threadprivate(private_count)

// Every iteration once, the last value kept, and for a static schedule the same thread as under g++.
#define LOOP(Index, from, to, step, is_static, ...) \
    for (int threads : {1, 3, 8}) { \
        long sum = 0, owners = 0, last = -1; \
        PRAGMA(omp parallel for num_threads(threads) reduction(+ : sum, owners) firstprivate(last) lastprivate(last) __VA_ARGS__) \
        for (Index i = from; i < to; i += step) { \
            last = i; \
            sum += (long)(i % 1000) * (i % 7 + 1); \
            owners += is_static * (long)(i % 1000) * omp_get_thread_num(); \
        } \
        printf("%s %s: %ld %ld %ld\n", #Index, #__VA_ARGS__, sum, owners, last); \
    }

void loops(int many, int few) {
    LOOP(int, -5, many, 3, 1, schedule(static))
    LOOP(int, 0, few, 1, 1, schedule(static))
    LOOP(unsigned, 0, (unsigned)many, 1, 1, schedule(static, 7))
    LOOP(int, 0, few, 1, 1, schedule(static, 20000))
    LOOP(long, 5000000000, 5000000000 + many, 2, 0, schedule(dynamic))
    LOOP(size_t, 1, (size_t)many, 1, 0, schedule(guided, 4))
    LOOP(int, 0, few, 1, 0, schedule(monotonic : dynamic, 5))
    LOOP(int, 0, many, 1, 0, schedule(runtime))
    LOOP(int, 0, many, 1, 0, schedule(auto))

    std::string order;
#pragma omp parallel num_threads(4)
    {
#pragma omp for ordered schedule(dynamic, 2)
        for (int i = 0; i < 13; i++) {
#pragma omp ordered
            order += char('a' + i);
        }
#pragma omp for ordered
        for (int i = 13; i < 26; i++) {
#pragma omp ordered
            order += char('a' + i);
        }
    }
    long nested = 0;
    omp_set_max_active_levels(2);
#pragma omp parallel for schedule(dynamic) num_threads(2) reduction(+ : nested)
    for (int i = 0; i < 9; i++) {
#pragma omp parallel for schedule(guided) collapse(2) num_threads(2) reduction(+ : nested)
        for (int j = 0; j < 5; j++)
            for (int k = 0; k < 4; k++) nested += i * j + k + omp_get_level();
    }
    printf("%s %ld\n", order.c_str(), nested);
}

void regions(bool no) {
    int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, guarded = 0, named = 0, copies = 0, sections = 0, alone = 0;
    double half = 0.5, total = 0;
    private_count = 40;
#pragma omp parallel num_threads(5) firstprivate(half) copyin(private_count) proc_bind(spread)
    {
        int chosen = 0;
#pragma omp single copyprivate(chosen)
        chosen = a + b * c + d * e + f * g;
#pragma omp atomic
        copies += chosen + private_count;
        for (int i = 0; i < 1000; i++) {
#pragma omp critical
            guarded++;
#pragma omp critical(second)
            named += 2;
        }
#pragma omp barrier
#pragma omp master
        printf("%d %d %d of %d\n", guarded, named, copies, omp_get_num_threads());
#pragma omp sections reduction(+ : sections)
        {
            sections += 1;
#pragma omp section
            sections += 20;
        }
#pragma omp atomic
        total += half * sections;
#pragma omp parallel if (no) num_threads(3)
        {
#pragma omp atomic
            alone += omp_get_num_threads() + omp_get_thread_num();
        }
    }
    printf("%g %d\n", total, alone);
}

int fibonacci(int n) {
    if (n < 2) return n;
    int x, y;
#pragma omp task shared(x) untied
    x = fibonacci(n - 1);
#pragma omp task shared(y) if (n > 5)
    y = fibonacci(n - 2);
#pragma omp taskwait
    return x + y;
}

void tasks() {
    int result = 0, chain = 1;
    std::vector<int> lengths(6);
#pragma omp parallel num_threads(4)
#pragma omp single
    {
        result = fibonacci(15);
#pragma omp taskgroup
        for (int i = 0; i < 6; i++) {
            std::string text(30 + i, 'x');
#pragma omp task depend(inout : chain)
            chain = chain * 3 + i;
#pragma omp task depend(in : chain) firstprivate(text) priority(1)
            lengths[i] = chain + text.size();
        }
#pragma omp task depend(out : chain)
        chain++;
#pragma omp task depend(in : chain) if (0)
        result += chain;
    }
    printf("%d %d %d %d\n", result, chain, lengths[0], lengths[5]);
}

int main(int count, char **) {
    loops(100 + count, 1 + count);
    regions(count > 1);
    tasks();
}
