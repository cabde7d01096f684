"""Each kind of mistake is reported once, at its place in the user's file, whichever front end meets it first."""

import pytest
from support.cuda_sources import compiled, line_of, refusal

import ptxc
from ptxc.cuda.clang import expansion_limits

each_frontend = pytest.mark.parametrize("frontend", ["clang", "auto"])
HOST = "int helper(int x) { return x; }\nint total;\n"


def kernel(body, before=""):
    return f"{before}\n__global__ void k(int *out) {{\n    {body}\n}}\n"


# The code, a part of the message, the text on the line to blame, and the source.
MISTAKES = {
    "syntax": ("C0001", "expected ';'", "= 1", kernel("*out = 1")),
    "undeclared": ("C0001", "'oops'", "oops", kernel("*out = oops;")),
    "in host code": (
        *("C0001", "'oops'", "oops"),
        kernel("", "template <int> __global__ void t() {}\nint f() { t<oops><<<1, 1>>>(); }"),
    ),
    "missing include": ("C0002", "cannot find the included file `cup.h`", "cup", kernel("", '\n#include "cup.h"')),
    "endless template": (
        *("C0004", "depth", "f<N + 1>"),
        kernel("*out = f<0>();", "template <int N> __device__ int f() {\n return f<N + 1>(); }"),
    ),
    "host function": ("C0005", "host function `helper`", "helper(1)", kernel("*out = helper(1);", HOST)),
    "host function, indirectly": (
        *("C0005", "host function `helper`", "helper(1)"),
        kernel("*out = both();", HOST + "__host__ __device__ int both() { return helper(1); }"),
    ),
    "host function in two instances": (
        *("C0005", "host function `helper`", "helper(*out)"),
        HOST + "template <class T> __global__ void k(T *out) { *out = helper(*out); }\n"
        "void launch() { k<int><<<1, 1>>>(0); k<char><<<1, 1>>>(0); }",
    ),
    "host variable": ("C0005", "host variable `total`", "= total", kernel("*out = total;", HOST)),
    "C library": ("C0005", "host function `rand`", "rand", kernel("*out = rand();")),
    "CUTLASS": ("C0006", "`cute/tensor.hpp`", "<cute", kernel("cute::print(1);", "#include <cute/tensor.hpp>")),
    "Thrust 2": ("C0006", "not in CCCL 3", "<thrust", kernel("thrust::future<int> f;", "#include <thrust/future.h>")),
    "math built-in": ("C0007", "`__builtin_pow`", "powl", kernel("*out = __builtin_powl(out[0], out[1]);")),
    "cluster": (
        *("C0007", "`cluster_group`", "this_cluster"),
        kernel("cooperative_groups::this_cluster().sync();", "#include <cooperative_groups.h>"),
    ),
    "texture": ("P0401", "textures", "tex2D", kernel("*out = tex2D<int>(*out, 0.f, 0.f);")),
    "texture reference": ("C0007", "textures", "texture", kernel("texture<float, 2> image;")),
    "grid barrier": (
        *("P0403", "grid-wide", "this_grid"),
        kernel("cooperative_groups::this_grid().sync();", "#include <cooperative_groups.h>"),
    ),
    "device launch": ("P0406", "launch", "<<<", kernel("child<<<1, 1>>>();", "__global__ void child() {}")),
    "malloc": ("P0407", "malloc", "new", kernel("*(int **)out = new int;")),
    "inline PTX": ("P0201", "`frob`", "frob", kernel('asm("frob.b32 %0;" : "=r"(*out));')),
    "undefined": ("P0304", "`elsewhere`", "= elsewhere", kernel("*out = elsewhere();", "__device__ int elsewhere();")),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
@each_frontend
def test_one_located_diagnostic(mistake, frontend):
    code, words, blamed, source = MISTAKES[mistake]
    found = refusal(source, frontend=frontend, name="k.cu")
    assert (found.code, found.file, found.line) == (code, "k.cu", line_of(source, blamed))
    assert words in found.message


@each_frontend
def test_include_cycle(frontend, tmp_path):
    (tmp_path / "a.h").write_text('#include "b.h"\n#include "b.h"\nstruct Again {};\n')
    (tmp_path / "b.h").write_text('#include "a.h"\n')
    found = refusal(kernel("", '#include "a.h"'), frontend=frontend, name=str(tmp_path / "k.cu"))
    assert (found.code, found.message) == ("C0003", "include cycle through `a.h`, `b.h`")


@each_frontend
def test_an_error_in_a_header_is_placed_there(frontend, tmp_path):
    (tmp_path / "broken.h").write_text("\n__device__ int f() { /* é */ return oops; }\n")
    found = refusal(kernel("*out = f();", '#include "broken.h"'), frontend=frontend, name=str(tmp_path / "k.cu"))
    assert (found.file, found.line, found.column) == (str(tmp_path / "broken.h"), 2, 37)


def test_an_unsupported_call_blocks_only_its_own_kernel():
    code = compiled(kernel("*out = tex1Dfetch<int>(*out, 0);", "__global__ void fine() {}"), keep_going=True)
    assert list(code.kernels) == ["_Z4finev"]


@pytest.fixture
def low_limits(monkeypatch):
    """The real limits take a few seconds each to reach."""
    monkeypatch.setattr(expansion_limits, "_SUSPECT_SECONDS", 0.1)
    monkeypatch.setattr(expansion_limits, "_PREPROCESSOR_BYTES", 32 << 20)
    monkeypatch.setattr(expansion_limits, "_MOST_INSTANCES", 500)
    monkeypatch.setattr(expansion_limits, "_LONGEST_INSTANCE_NAME", 5000)


DOUBLING_MACROS = "#define M0 1,\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
DOUBLING_CLASSES = """
template <int N, class T> struct Tree { static const int size = Tree<N - 1, T *>::size + Tree<N - 1, T[1]>::size; };
template <class T> struct Tree<0, T> { static const int size = 1; };"""
DOUBLING_NAME = """template <class, class> struct Pair {};
template <class T, int N> __device__ int nest() {
    if constexpr (N > 0) return nest<Pair<T, T>, N - 1>(); else return 1;
}"""
EXPLOSIONS = {
    "macro": ("a macro", "{M40}", kernel("int all[] = {M40};", DOUBLING_MACROS)),
    "argument": ("a macro", "T(T(++", kernel("T(" * 40 + "++*out;" + ")" * 40, "#define T(x) x x")),
    "instances": ("`Tree`", "T[1]", kernel("*out = Tree<40, int>::size;", DOUBLING_CLASSES)),
    "name": ("`nest`", "int nest", kernel("*out = nest<int, 60>();", DOUBLING_NAME)),
}


def check_explosion(kind, frontend):
    words, blamed, source = EXPLOSIONS[kind]
    found = refusal(source, frontend=frontend, timeout=120)
    assert (found.code, found.line) == ("C0004", line_of(source, blamed))
    assert words in found.message


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize(("kind", "frontend"), [*((kind, "clang") for kind in EXPLOSIONS), ("macro", "auto")])
def test_explosion_is_stopped_and_found(kind, frontend):
    check_explosion(kind, frontend)


@pytest.mark.sweep
@pytest.mark.parametrize("kind", EXPLOSIONS)
@each_frontend
def test_explosion_meets_the_real_limits(kind, frontend):
    check_explosion(kind, frontend)


def test_a_slow_program_is_no_explosion(monkeypatch):
    monkeypatch.setattr(expansion_limits, "_SUSPECT_SECONDS", 0)
    assert list(compiled(kernel("", "#include <random>")).kernels) == ["_Z1kPi"]


def test_the_memory_limit_is_a_setting(monkeypatch):
    monkeypatch.setenv("PTXC_CLANG_MEMORY_MB", "40")
    assert "40 MiB" in refusal(EXPLOSIONS["argument"][2]).message
    monkeypatch.setenv("PTXC_CLANG_MEMORY_MB", "lots")
    with pytest.raises(ptxc.Error, match="PTXC_CLANG_MEMORY_MB must be"):
        compiled(kernel(""))


def test_an_expression_that_overflows_the_compilers_stack_is_refused():
    assert refusal(kernel("*out = " + "!" * 200_000 + "*out;")).code == "C0004"
