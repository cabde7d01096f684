"""Small PTX modules for tests, and running them in the simulator."""

import os

import numpy as np
import pytest

import ptxc
from ptxc import api
from ptxc.driver.inputs import Inputs

HEADER = ".version 8.5\n.target sm_90\n.address_size 64\n"
# One of each wave size.
ARCHS = ("gfx1200", "gfx942")


def examples(count):
    return count * int(os.environ.get("PTXC_FUZZ_SCALE", "1"))


def kernel(body, before="", name="k"):
    """`body` gets the thread's index in %t and its word of the buffer in %x, and leaves that word's new value."""
    return f"""{HEADER}{before}
.visible .entry {name}(.param .u64 data)
{{
.reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %t, %x; .reg .b64 %d<8>, %base, %own; .reg .f32 %f<8>;
ld.param.u64 %base, [data]; mov.u32 %t, %tid.x; mad.wide.u32 %own, %t, 4, %base; ld.u32 %x, [%own];
{body}
st.u32 [%own], %x;
ret;
}}
"""


def launch(code, words=range(64), name="k"):
    """One block, with a thread for each word."""
    device = ptxc.open_device(f"sim:{code.arch}")
    data = device.to_device(np.array(list(words), np.uint32))
    device.load(code).kernel(name).launch(1, len(words), [data])
    return data.numpy().tolist()


def run(text, words=range(64), arch="gfx1200", **options):
    return launch(ptxc.compile(text, arch=arch, lang="ptx", cache=False, **options), words)


def emitted(text, emit, arch="gfx1200", lang="ptx", **options):
    inputs = Inputs(lang)
    inputs.add(text, "test.ptx" if lang == "ptx" else "test.cu")
    return api.translate(inputs, api.new_job(arch, options), emit).text.decode()


def refusals(text, arch="gfx1200", **options):
    with pytest.raises(ptxc.CompileError) as caught:
        ptxc.compile(text, arch=arch, name="test.ptx", cache=False, **options)
    return caught.value.diagnostics
