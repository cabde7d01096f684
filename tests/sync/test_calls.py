"""Synchronisation in functions that are recursive, called through a pointer, or nested too deep to inline."""

import numpy as np
import pytest
from support.ptx import ARCHS, kernel, refusals
from support.synchronisation import compiled, words_after

import ptxc
from ptxc.passes.independent_threads import flatten

T = np.arange(64)
PROGRAMS = {
    "a barrier at different depths": (
        """__device__ __noinline__ unsigned f(unsigned n, unsigned *s) {
            if (n) return f(n - 1, s) + 100 * n;
            s[threadIdx.x] = threadIdx.x; __syncthreads(); return s[threadIdx.x ^ 32]; }""",
        "__shared__ unsigned s[64]; x = f(x / 32 * 2, s);",
        (T ^ 32) + 300 * (T // 32),
    ),
    "a barrier that the caller shares": (
        """__device__ __noinline__ void f(unsigned n, unsigned *s) {
            if (n > 1) { f(n - 1, s); s[64 + threadIdx.x] = n; } else if (n) __syncthreads(); }""",
        "__shared__ unsigned s[128]; s[x] = x; f(x / 32 * 3, s); if (x < 32) __syncthreads(); x = s[x ^ 32];",
        T ^ 32,
    ),
    "a shuffle at different depths, with an array in each frame": (
        """__device__ __noinline__ unsigned f(unsigned n, unsigned v) {
            volatile unsigned own[3]; own[n % 3] = n;
            unsigned got = n ? f(n - 1, v + 1) : __shfl_xor_sync(~0u, v, 1);
            return 2 * got + own[n % 3]; }""",
        "x = f(x & 1, x);",
        np.where(T & 1, 4 * (T ^ 1) + 1, 2 * ((T ^ 1) + 1)),
    ),
    "mutual recursion with two calls": (
        """__device__ double g(unsigned n, bool odd);
        __device__ __noinline__ double f(unsigned n, bool odd) { return n < 2 ? n : g(n - 1, odd) + f(n - 2, odd); }
        __device__ __noinline__ double g(unsigned n, bool odd) { __syncwarp(__activemask()); return f(n, odd); }""",
        "x = f(x % 8, x & 1);",
        np.array([0, 1, 1, 2, 3, 5, 8, 13])[T % 8],
    ),
    "a wait that is a recursion": (
        """__device__ __noinline__ unsigned f(volatile unsigned *flag) {
            unsigned seen = *flag; return seen ? seen : f(flag) & 255; }""",
        """__shared__ unsigned flag; flag = 0; __syncthreads();
        if (x == 5) *(volatile unsigned *)&flag = 7; else x = f(&flag);""",
        np.where(T == 5, 5, 7),
    ),
    "recursion through a table of functions": (
        """typedef unsigned (*Step)(unsigned, unsigned);
        __device__ unsigned even(unsigned n, unsigned v); __device__ unsigned odd(unsigned n, unsigned v);
        __device__ Step steps[2] = {even, odd};
        __device__ unsigned even(unsigned n, unsigned v) {
            return n ? steps[(n - 1) & 1](n - 1, v) + 100 : __shfl_xor_sync(~0u, v, 1); }
        __device__ unsigned odd(unsigned n, unsigned v) { return steps[(n - 1) & 1](n - 1, v) + 1000; }""",
        "x = steps[x & 1](x % 4, x);",
        (T ^ 1) + np.array([0, 1000, 1100, 2100])[T % 4],
    ),
    "a lock taken and given through pointers": (
        """__device__ unsigned lock, total;
        __device__ __noinline__ void take() { while (atomicCAS(&lock, 0, 1)) {} __threadfence(); }
        __device__ __noinline__ void add() { total += 1; }
        __device__ __noinline__ void give() { __threadfence(); atomicExch(&lock, 0); }
        __device__ void (*steps[3])() = {take, add, give};""",
        "for (unsigned i = 0; i < 3; i++) steps[i](); __syncthreads(); x += total;",
        T + 64,
    ),
}


def program(functions, body):
    return f"""{functions}
        extern "C" __global__ void k(unsigned *words) {{
            unsigned x = words[threadIdx.x]; {body} words[threadIdx.x] = x; }}"""


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_threads_meet_across_calls(name, arch):
    functions, body, expected = PROGRAMS[name]
    assert words_after(ptxc.compile(program(functions, body), arch=arch, lang="cuda"), 64) == expected.tolist()


def test_a_full_explicit_stack_traps():
    functions = PROGRAMS["a barrier at different depths"][0]
    source = program(functions, "__shared__ unsigned s[64]; x = f(x, s);")
    code = ptxc.compile(source, arch="gfx1200", lang="cuda", stack_size=256)
    assert words_after(code, [2] * 64) == ((T ^ 32) + 300).tolist()
    with pytest.raises(ptxc.DeviceError, match="trap"):
        words_after(code, [200] * 64)


def chain(depth, calls):
    """Each function calls the one before so many times, and the first has a shuffle."""
    head = ".func (.reg .b32 %v) f{}(.reg .b32 %u) {{ mov.b32 %v, %u; {} ret; }}"
    bodies = ["shfl.sync.bfly.b32 %v, %v, 1, 31, -1;"]
    bodies += [f"call (%v), f{number}, (%v); add.u32 %v, %v, 1;" * calls for number in range(depth)]
    body = f"""and.b32 %r0, %t, 1; setp.eq.u32 %p0, %r0, 0;
        @%p0 call (%x), f{depth}, (%x); @!%p0 call (%x), f0, (%x);"""
    return kernel(body, "\n".join(head.format(number, text) for number, text in enumerate(bodies)))


def test_calls_too_deep_to_inline():
    assert words_after(compiled(chain(70, 1), "gfx1200"), 64) == ((T ^ 1) + 70 * (T % 2 == 0)).tolist()


def test_a_copy_that_would_be_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(flatten, "MOST_INSTRUCTIONS", 200)
    (problem,) = refusals(chain(8, 4))
    assert problem.code == "T0005" and problem.line
