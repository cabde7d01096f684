"""Small kernels for the tests of the runtime, and a back end that only takes notes."""

import functools
import subprocess
import tempfile
from pathlib import Path

import ptxc
from ptxc.objects.contents import Contents, Names
from ptxc.runtime.backend import DeviceInfo, SynchronousBackend
from ptxc.support import toolchain

EXAMPLES = Path(__file__).parents[2] / "examples"
HEADER = ".version 7.0\n.target sm_80\n.address_size 64\n"
SAXPY = (EXAMPLES / "saxpy.ptx").read_text()

MODULE = (
    SAXPY
    + """
.visible .const .align 4 .u32 weights[4] = {1, 2, 3, 4};
.visible .global .align 4 .u32 launches;
.extern .shared .align 4 .b8 dynamic[];

.visible .entry count() { red.global.add.u32 [launches], 1; ret; }

.visible .entry weigh(.param .u64 out)
{
    .reg .u32 %t, %w;
    .reg .u64 %from, %to;
    mov.u32 %t, %tid.x;
    mov.u64 %from, weights;
    mad.wide.u32 %from, %t, 4, %from;
    ld.const.u32 %w, [%from];
    ld.param.u64 %to, [out];
    mad.wide.u32 %to, %t, 4, %to;
    st.global.u32 [%to], %w;
    ret;
}

// The struct is at offset 4, where hip-python's own packing would put it at 8.
.visible .entry echo(
    .param .u8 small, .param .align 4 .b8 triple[12], .param .s16 half, .param .f64 real, .param .u64 out
)
{
    .reg .u32 %r;
    .reg .u64 %out, %wide;
    ld.param.u64 %out, [out];
    ld.param.u8 %r, [small];        st.global.u32 [%out], %r;
    ld.param.u32 %r, [triple];      st.global.u32 [%out+4], %r;
    ld.param.u32 %r, [triple+8];    st.global.u32 [%out+8], %r;
    ld.param.s16 %r, [half];        st.global.u32 [%out+12], %r;
    ld.param.b64 %wide, [real];     st.global.u64 [%out+16], %wide;
    ret;
}

.visible .entry geometry(.param .u64 out)
{
    .reg .u32 %r;
    .reg .u64 %out;
    ld.param.u64 %out, [out];
    mov.u32 %r, %nctaid.x;  st.global.u32 [%out], %r;
    mov.u32 %r, %nctaid.y;  st.global.u32 [%out+4], %r;
    mov.u32 %r, %nctaid.z;  st.global.u32 [%out+8], %r;
    mov.u32 %r, %ntid.x;    st.global.u32 [%out+12], %r;
    mov.u32 %r, %ntid.y;    st.global.u32 [%out+16], %r;
    mov.u32 %r, %ntid.z;    st.global.u32 [%out+20], %r;
    ret;
}

// Reverses a block's values through dynamic shared memory.
.visible .entry reverse(.param .u64 values) .maxntid 128
{
    .reg .u32 %t, %last, %base, %slot, %v;
    .reg .u64 %at;
    mov.u32 %t, %tid.x;
    mov.u32 %last, %ntid.x;
    mov.u32 %base, dynamic;
    ld.param.u64 %at, [values];
    mad.wide.u32 %at, %t, 4, %at;
    ld.global.u32 %v, [%at];
    mad.lo.u32 %slot, %t, 4, %base;
    st.shared.u32 [%slot], %v;
    bar.sync 0;
    sub.u32 %last, %last, 1;
    sub.u32 %t, %last, %t;
    mad.lo.u32 %slot, %t, 4, %base;
    ld.shared.u32 %v, [%slot];
    st.global.u32 [%at], %v;
    ret;
}
"""
)

TALKATIVE = r"""
#include <cassert>
#include <cstdio>
extern "C" __global__ void greet(int number) { printf("thread %d has %d\n", threadIdx.x, number); }
extern "C" __global__ void insist(int limit, int *out) {
    if (threadIdx.x == 0) printf("block %d started\n", blockIdx.x);
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    assert(index < limit);
    out[index] = 1;
}
"""

FOREIGN = """
#define KERNEL __attribute__((global))
__attribute__((device)) int total = 7;
template <typename T, int N> KERNEL void fill(T *out, T value) { out[__builtin_amdgcn_workitem_id_x()] = value * N; }
template KERNEL void fill<float, 2>(float *, float);
template KERNEL void fill<int, 3>(int *, int);
"""


@functools.cache
def compiled(source, arch="gfx1200", **options):
    return ptxc.compile(source, arch=arch, **options)


@functools.cache
def built_by_clang(source, arch="gfx1200", *, stage="linked"):
    """A code object that ptxc had no part in; or its "assembly", or its "relocatable" object."""

    def run(command, data):
        return subprocess.run([*command, "-o", "-"], input=data, stdout=subprocess.PIPE, check=True).stdout

    clang = [*toolchain.clang_command(), "-O2", "-nogpulib"]
    hip = ["-xhip", "-nogpuinc", "--cuda-device-only", f"--offload-arch={arch}"]
    assembly = run([*clang, *hip, "-S", "-"], source.encode())
    if stage == "assembly":
        return assembly
    relocatable = run([*clang, "--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-xassembler", "-c", "-"], assembly)
    if stage == "relocatable":
        return relocatable
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "k.o").write_bytes(relocatable)
        return run([*toolchain.linker_command(), "-shared", Path(folder, "k.o")], b"")


class NoteTaker(SynchronousBackend):
    """Runs nothing. It shows what would have reached a driver."""

    def __init__(self, **info):
        self.info = DeviceInfo("hip:0", "A GPU", "gfx1200", "none", shared_bytes=65536)._replace(**info)
        self.launches, self.freed, self.unloaded, self.waits = [], [], [], []
        self._next_address = 0

    def allocate(self, size):
        self._next_address += 0x100000
        return self._next_address

    def free(self, address):
        self.freed.append(address)

    def write(self, address, data):
        pass

    def read(self, address, into):
        pass

    def load(self, image):
        return image

    def unload(self, module):
        self.unloaded.append(module)

    def find_kernel(self, module, symbol):
        return symbol

    def find_variable(self, module, symbol):
        return 0x1000, 4

    def launch(self, kernel, grid, block, shared_bytes, arguments, stream):
        self.launches.append(
            {"grid": grid, "block": block, "shared": shared_bytes, "arguments": arguments, "stream": stream}
        )

    def record_event(self, stream):
        return stream

    def wait_for_event(self, stream, event):
        self.waits.append((stream, event))


def described_kernel(*parameters, device=None, **facts):
    """A kernel that exists only as a description, on a back end that takes notes. Parameters are (type, size)."""
    device = device or ptxc.Device(NoteTaker())
    placed, end = [], 0
    for index, (kind, size) in enumerate(parameters):
        offset = end + -end % min(size & -size, 8)
        placed.append(ptxc.Parameter(f"p{index}", kind, offset, size))
        end = offset + size
    info = ptxc.KernelInfo("k", "k", tuple(placed), max_block=1024)._replace(**facts)
    return ptxc.Module(device, b"", Contents(Names("kernel", [info]), Names("variable", []))).kernel()
