"""An error blocks only the kernels that need the code that has it, and never changes what the others mean."""

import pytest
from support.cuda_sources import compiled, line_of, program, refusal

import ptxc

TEMPLATE = "template <class T> __global__ void t(T *out) { *out = sizeof(T); }\n"
HOST_ERRORS = """#include <cudnn.h>
#include "nvml.h"
#include <opencv2/core.hpp>
using namespace cv;
cudnnHandle_t handle;
int modes[] = {CUDNN_A, CUDNN_B};
typedef cudnnStatus_t Status;
struct Context { Status status; int n; Context() : n(unknown()) {} };
struct Mixed {
    int n;
    __device__ int get() const { return n; }
    void show(Mat image) const { imshow(image, n); }
    void print() const { log(unknown); }
};
__device__ int unused() { return nowhere; }
template <class T> __global__ void t(T *out) { *out = sizeof(T); }
template <class T, int N> __global__ void full(T *out) { *out = N; }
template <class T> void launch(T *out) { nvtxMark("x"); t<<<1, 1>>>(out); }
__global__ void k(int *out) { int handle = 4; *out = Mixed{handle}.get(); }
void forward(Mat image, int count) { full<int, 6><<<count, 1>>>(image.ptr<int>()); }
class Solver {
    Handle own;
  public:
    Solver() : own(create()) {}
    void run(char *data);
};
void Solver::run(char *data) { solve(own); t<<<1, 1>>>(data); }
int main() {
    Solver().run(0);
    Context context;
    cudnnStream_t stream = make(handle);
    short *data = (short *)allocate(context);
    for (int i = 0; i < UNKNOWN; i++) {
        if (cudnnRun(modes[i]) != OK) return 1;
        else t<<<grid_of(i), 1, 0, stream>>>(data);
    }
    do { t<<<1, 1>>>(data); } while (pending());
    try { t<<<1, 1>>>(data); } catch (cv::Exception &error) { show(error); }
    try { for (auto &image : images) launch((int *)data); } catch (const cv::Exception &error) { t<<<1, 1>>>(data); }
}
"""


def test_errors_that_no_kernel_needs_are_one_note():
    loaded = program(HOST_ERRORS)
    names = sorted(kernel.source_name for kernel in loaded.code.kernels.values())
    assert names == ["full<int, 6>", "k", "t<char>", "t<int>", "t<short>"]
    assert [loaded.stored(name) for name in names] == [6, 4, 1, 4, 2]
    (note,) = loaded.code.diagnostics
    assert (note.code, note.severity, note.line) == ("C0008", "note", 1)


def test_device_code_may_share_a_name_with_a_host_function_that_is_left_out():
    source = """#include "helper_cuda.h"
    #ifndef STEP
    #define STEP 1
    #endif
    void scale(cv::Mat image, float by);
    cv::Mat blur(const cv::Mat &image) { return image; }
    __device__ int blur(int x) { return x + STEP; }
    struct Image {
        int width;
        __host__ __device__ Image(int width) : width(width) {}
        Image(const cv::Mat &image) : width(image.cols) {}
        explicit Image(cv::Size size);
        Image &operator=(const cv::Mat &image);
        operator cv::Mat() const;
        cv::Size size() const { return {width, 1}; }
    };
    Image::Image(cv::Size size) : width(size.width) {}
    template <class T> __global__ void k(T *out) { int scale = 2, size = 3; *out = blur(Image(size).width) * scale; }
    void host(int *scale) { auto run = [&] { checkCudaErrors(0); k<<<1, 1>>>(scale); }; }"""
    assert program(source).stored("k") == 8


@pytest.mark.sweep
def test_instances_that_are_written_out_outlast_an_extensions_host_code():
    source = """#include <torch/extension.h>
    namespace ops { template <int N> __global__ void fill(int *out) { *out = N; } }
    template <class T> struct Type { static const int data = kUnknown; };
    std::vector<torch::Tensor> forward(torch::Tensor input, c10::optional<torch::Tensor> bias) {
        const int n = input.numel();
        if (n > 1024) ops::fill<256><<<n, 1>>>(input.data_ptr<int>());
        C10_CUDA_CHECK(cudaFuncSetAttribute(ops::fill<64>, cudaFuncAttributeOfTomorrow, 1));
        return {input};
    }
    template <class T> __global__ void deduced(T *out) { *out = 1; }
    void other(int *data) { deduced<<<1, 1>>>(data); }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("forward", &forward); }"""
    loaded = program(source)
    assert sorted(map(loaded.stored, loaded.code.kernels)) == [1, 64, 256]


NEIGHBOURS = """
template <int N> struct Tile { static_assert(N <= 32, "ptxc does not support this tile"); };
template <int N> __device__ int size() { return sizeof(Tile<N>); }
__device__ int broken() { return nowhere; }
texture<float, 2> image;
template <int N> __global__ void tiled(int *out) { *out = size<N>(); }
__global__ void child() {}
__global__ void good(int *out) { *out = size<8>(); }
__global__ void wide(int *out) { *out = size<64>(); }
__global__ void invalid(int *out) { *out = broken(); }
__global__ void samples(float *out) { *out = tex2D(image, 0, 0); }
__global__ void launches() { child<<<1, 1>>>(); }
__global__ void waits() { cudaDeviceSynchronize(); }
__global__ void untyped(Unknown *out) {}
void host() { tiled<16><<<1, 1>>>(0); tiled<128><<<1, 1>>>(0); }
"""


def test_a_refused_kernel_spares_its_neighbours():
    code = compiled(NEIGHBOURS, keep_going=True)
    assert sorted(kernel.source_name for kernel in code.kernels.values()) == ["child", "good", "tiled<16>"]
    blocked = {symbol: found for found in code.diagnostics if found.severity == "error" for symbol in found.kernels}
    assert {symbol: (found.code, found.unsupported) for symbol, found in blocked.items()} == {
        "_Z4widePi": ("C0007", True),
        "_Z5tiledILi128EEvPi": ("C0007", True),
        "_Z7invalidPi": ("C0001", False),
        "_Z7samplesPf": ("C0007", True),
        "_Z8launchesv": ("P0406", True),
        "_Z5waitsv": ("P0406", True),
        "untyped": ("C0001", False),
    }
    assert blocked["_Z7invalidPi"].line == line_of(NEIGHBOURS, "nowhere")


@pytest.mark.sweep
def test_a_named_kernel_needs_none_of_its_neighbours():
    assert len(compiled(NEIGHBOURS, kernels=["good", "tiled<4>"]).kernels) == 2
    assert refusal(NEIGHBOURS, kernels=["untyped"]).line == line_of(NEIGHBOURS, "Unknown")
    with pytest.raises(ptxc.CompileError):
        compiled(NEIGHBOURS)


# Each has one unknown name, `oops`, on which an instance or a kernel's meaning depends.
NEEDED = {
    "argument": "void f() { t<<<1, 1>>>(oops()); }",
    "shadowing variable": "int *p; void f() { oops p; t<<<1, 1>>>(p); }",
    "shadowing type": "typedef int T; void f() { using T = oops; t<T><<<1, 1>>>(0); }",
    "deduced variable": "char *p; void f() { auto p = oops(); t<<<1, 1>>>(p); }",
    "deduced result": "auto g() { return oops(); } void f() { t<<<1, 1>>>(g()); }",
    "overload": "int *g(long); char *g(oops); void f() { t<<<1, 1>>>(g(1)); }",
    "launcher": "template <class T> int run(T *p) { t<<<1, 1>>>(p); return 0; } void f(int *p) { oops(run(p)); }",
    "functor": """template <class T> struct Run { int operator()(T *p) { t<<<1, 1>>>(p); return 0; } };
        Run<int> run; void f(int *p) { oops(run(p)); }""",
    "generic lambda": "void f(int *p) { auto run = [](auto q) { t<<<1, 1>>>(q); return 0; }; oops(run(p)); }",
    "constant": """template <int N> __global__ void n() {}
        void f() { const int size = oops; if constexpr (size > 1) n<1><<<1, 1>>>(); }""",
    "explicit instantiation": "template __global__ void t<oops>(int *);",
    "layout": "struct S { oops a; int b; }; __global__ void k(S *s) { s->b = 1; }",
    "object of a host class": "struct S { oops a; int b; void f() { t<<<1, 1>>>(this); } };",
    "specialisation": """template <class> struct Is { static const int value = 0; };
        template <> struct Is<oops> { static const int value = 1; };
        __global__ void k(int *out) { *out = Is<int>::value; }""",
    "outer constant": "const int n = 1; namespace a { const int n = oops; __global__ void k(int *out) { *out = n; } }",
    "constexpr function": """constexpr int g() { return oops; }
        template <int = 0> __device__ int h(long) { return 1; }
        template <int N = 0, int = g() + N> __device__ int h(int) { return 2; }
        __global__ void k(int *out) { *out = h(0); }""",
    "macro for a side": """__device__ int f(double) { return 1; }
        oops int f(int) { return 2; }
        __global__ void k(int *out) { *out = f(0); }""",
    "macro for an operator's side": """struct S { __device__ operator int() const { return 1; } };
        oops int operator-(S) { return 2; }
        __global__ void k(int *out) { *out = -S(); }""",
    "type of a host function": """char f(long); int f(oops);
        __global__ void k(int *out) { *out = sizeof(f(0)); }""",
    "result of a launcher": "oops g(int *p) { t<<<1, 1>>>(p); } void f() { t<<<1, 1>>>(g(0)); }",
    "inherited member": """const int n = 1; struct B { static const int n = oops; };
        struct S : B { __device__ int f(); }; __device__ int S::f() { return n; }
        __global__ void k(int *out) { *out = S().f(); }""",
    "result of a lambda": "void f(int *p) { auto g = [=] { t<<<1, 1>>>(p); return oops; }; t<<<1, 1>>>(g()); }",
    "device operator": "__device__ int operator+(oops, float2) { return 1; }",
    "device variable": "__device__ int table[oops];",
}


@pytest.mark.parametrize(
    "case",
    [
        "shadowing variable",
        *(pytest.param(one, marks=pytest.mark.sweep) for one in NEEDED if one != "shadowing variable"),
    ],
)
def test_an_error_that_is_needed_stays(case):
    source = TEMPLATE + NEEDED[case]
    with pytest.raises(ptxc.CompileError) as caught:
        compiled(source)
    found = caught.value.diagnostics[0]
    assert "'oops'" in found.message and found.line == line_of(source, "oops")
    assert found.excerpt[found.marked[0] :].startswith("oops")


@pytest.mark.sweep
@pytest.mark.parametrize(
    "following",
    [
        "template <> __device__ int a::f(int) { return 2; }",
        "template <> struct a::Is<int> { static const int value = 1; };",
        "namespace a { __device__ int f(int) { return 2; } }",
    ],
)
def test_an_unknown_macro_takes_nothing_with_it_in_silence(following):
    source = f"""namespace a {{
    template <class T> __device__ int f(T) {{ return 1; }}
    template <class> struct Is {{ static const int value = 0; }};
    }}
    UNKNOWN(1) {following}
    namespace a {{ __global__ void k(int *out) {{ *out = f(0) + Is<int>::value; }} }}"""
    with pytest.raises(ptxc.CompileError) as caught:
        compiled(source)
    assert caught.value.diagnostics[0].line == line_of(source, "UNKNOWN")


@pytest.mark.sweep
def test_hidden_instances_can_be_named_or_done_without():
    source = f"{TEMPLATE}__global__ void k() {{}}\n{NEEDED['argument']}"
    assert "instances of `t`" in refusal(source).notes[-1]
    assert program(source, kernels=["t<int>"]).stored("t") == 4
    code = compiled(source, keep_going=True)
    assert list(code.kernels) == ["_Z1kv"]
    assert [found.kernels for found in code.diagnostics if found.severity == "error"] == [("t",)]


@pytest.mark.sweep
@pytest.mark.parametrize(
    "source",
    [
        '#include "settings.h"\n__global__ void k() {}',
        "#include <settings.h>\n#ifndef SIZE\n#define SIZE 1\n#endif\n__global__ void k(int *out) { *out = SIZE; }",
        "#include <cudnn.h>\n__global__ void k(int *out) {\n#if CUDNN_MAJOR > 7\n*out = 1;\n#endif\n}",
        "#include <cudnn.h>\n__global__ void k(int *out) { *out = CUDNN_MAJOR; }",
    ],
)
def test_a_missing_header_that_a_kernel_may_need_is_an_error(source):
    found = refusal(source)
    assert (found.code, found.line) == ("C0002", 1)


@pytest.mark.sweep
def test_a_header_that_turns_up_is_read(tmp_path):
    (tmp_path / "k.cu").write_text("#include <cudnn.h>\n__global__ void k() {}")
    assert ptxc.compile_file(tmp_path / "k.cu", arch="gfx1200", include_dirs=[tmp_path]).dependencies == (
        str(tmp_path / "k.cu"),
    )
    (tmp_path / "cudnn.h").write_text("__global__ void other() {}")
    assert len(ptxc.compile_file(tmp_path / "k.cu", arch="gfx1200", include_dirs=[tmp_path]).kernels) == 2


@pytest.mark.sweep
@pytest.mark.parametrize("failing", ['static_assert(false, "no");', 'void f() { static_assert(false, "no"); }'])
def test_a_failed_assertion_stays(failing):
    assert "static assertion" in refusal(failing + "__global__ void k() {}").message


@pytest.mark.sweep
@pytest.mark.parametrize(
    "call",
    ["tex1Dfetch<float>(image, 0)", "tex2D(out, image, 0.f, 0.f), 0", "tex2DLayeredLod<float>(image, 0, 0, 0, 0)"],
)
def test_a_texture_is_unsupported_and_not_invalid(call):
    found = refusal(f"#include <cuda.h>\n__global__ void k(float *out, CUtexObject image) {{ *out = ({call}); }}")
    assert (found.code, found.unsupported) == ("P0401", True)
