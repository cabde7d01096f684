"""A short source cannot make the built-in front end work without end, and a long or deep one still compiles."""

import pytest
from support.cuda_sources import compiled, line_of, program, refusal

from ptxc.cuda.builtin import limits
from ptxc.cuda.builtin.sema import functions
from ptxc.job import Job


def kernel(expression, before=""):
    return f"{before}\n__global__ void k(int *out) {{ *out = {expression}; }}\n"


def chain(first, link, count):
    return first + "".join(link.format(before=index, this=index + 1) for index in range(count))


BRANCHING = """template <long N> __device__ {} f() {{
    if constexpr (N >> 40) return 1; else return f<2 * N>() + f<2 * N + 1>();
}}"""
# The code, a part of the message, the text on the line to blame, and the source.
EXPLOSIONS = {
    "endless template": (
        *("C0004", "levels deep", "N + 1"),
        kernel("f<0>()", "template <int N> __device__ int f() {\n return f<N + 1>(); }"),
    ),
    "endless deduction": (
        *("E0004", "", "N + 1"),
        kernel("f<0>()", "template <int N> __device__ auto f() { return f<N + 1>(); }"),
    ),
    "branching template": ("E0004", "template instances", "2 * N>", kernel("f<1>()", BRANCHING.format("int"))),
    "branching deduction": ("E0004", "template instances", "2 * N>", kernel("f<1>()", BRANCHING.format("auto"))),
    "growing type": (
        *("E0004", "grown too large", "f(T x)"),
        kernel("f(1)", "template <class T> __device__ int f(T x) { return f(&x); }"),
    ),
    "doubling type": (
        *("E0004", "grown too large", "(T, T)"),
        kernel("f<int>()", "template <class T> __device__ int f() { return f<void (*)(T, T)>(); }"),
    ),
    "default arguments": (
        *("E0004", "default values", "= f40()"),
        kernel("f40()", chain("__device__ int f0();", "__device__ int f{this}(int = f{before}() + f{before}());", 40)),
    ),
    "default members": (
        *("E0004", "default values", "S18 s"),
        chain("struct S0 { char c = 1; };", "struct S{this} {{ S{before} a, b; }};", 18)
        + "\n__global__ void k() { S18 s; }",
    ),
    "macro": (
        *("E0004", "a macro expands", "= M12"),
        kernel("M12 1", chain("#define M0 1 +\n", "#define M{this} M{before} M{before}\n", 12)),
    ),
    "endless constant": (
        *("C0106", "too long", "sizeof"),
        kernel("sizeof(char[f(0)])", "constexpr int f(int n) { for (;;) n++; }"),
    ),
    "nesting": ("E0004", "nested too deeply", "*out =", kernel("~" * 20_000 + "1")),
    "size": ("E0004", "too large", "*out =", kernel("sizeof(char[1 << 30][1 << 30])")),
}  # fmt: skip


def check_explosion(kind):
    code, words, blamed, source = EXPLOSIONS[kind]
    found = refusal(source, frontend="builtin")
    assert (found.code, found.line) == (code, line_of(source, blamed))
    assert words in found.message


@pytest.mark.parametrize("kind", EXPLOSIONS)
def test_explosion_is_stopped_and_found(kind, monkeypatch):
    monkeypatch.setattr(limits, "MOST_INSTANCES", 100 if kind.startswith("branching") else limits.MOST_INSTANCES)
    monkeypatch.setattr(limits, "MOST_REPEATS", 1000)
    monkeypatch.setattr(limits, "EXPANDED_CHARACTERS", 10_000)
    check_explosion(kind)


@pytest.mark.sweep
@pytest.mark.parametrize("kind", [kind for kind in EXPLOSIONS if kind != "macro"])
def test_explosion_meets_the_real_limits(kind):
    check_explosion(kind)


LARGE = {
    "sum": (kernel(" + ".join(["(*out + 1)"] * 2000)), 2000),
    "polynomial": (kernel("1 + (*out + 1) * (" * 250 + "1" + ")" * 250), 251),
    "constants": (kernel("c150", chain("constexpr int c0 = 1;", "constexpr int c{this} = c{before} + 1;", 150)), 151),
    "table": (kernel("table[*out + 1999]", f"__device__ int table[] = {{{', '.join(map(str, range(2000)))}}};"), 1999),
}


@pytest.mark.parametrize("kind", LARGE)
def test_generated_code_compiles(kind):
    source, expected = LARGE[kind]
    assert program(source, frontend="builtin").stored("k") == expected


def test_time_runs_out_inside_a_library_function_and_leaves_no_trace(monkeypatch):
    source, lower = kernel("__brev(*out + 1)"), functions._lower

    def lower_late(function, heading):
        if function.name.text == "__brev":
            monkeypatch.setattr(Job, "time_left", lambda job: _raise(job.timed_out()))
        lower(function, heading)

    monkeypatch.setattr(functions, "_lower", lower_late)
    options = {"frontend": "builtin", "cuda_arch": 860}  # a library of its own, which has lowered nothing yet
    assert "did not finish within 600 s" in refusal(source, timeout=600, **options).message
    monkeypatch.undo()
    assert program(source, **options).stored("k") == -(2**31)


def _raise(error):
    raise error


def test_auto_passes_on_what_only_the_builtin_limits_stop(monkeypatch):
    monkeypatch.setattr(limits, "MOST_INSTANCES", 2)
    source = kernel("f<1>() + f<2>() + f<3>()", "template <int N> __device__ int f() { return N; }")
    assert refusal(source, frontend="builtin").code == "E0004"
    assert list(compiled(source, frontend="auto").kernels) == ["_Z1kPi"]
