"""`debug=True` carries line tables into the code object, where the simulator's faults and profile find them."""

import numpy as np
import pytest
from support.ptx import ARCHS, kernel, launch

import ptxc

STRAY_STORE = "setp.eq.u32 %p1, %t, 40;\n@%p1 st.global.u32 [%own+4096], %t;"


def fault_of(text, arch):
    with pytest.raises(ptxc.DeviceError) as caught:
        launch(ptxc.compile(text, arch=arch, name="test.ptx", debug=True, cache=False))
    assert (caught.value.kind, caught.value.thread) == ("out-of-bounds", (40, 0, 0))
    return caught.value


def line_with(part, text):
    return text[: text.index(part)].count("\n") + 1


@pytest.mark.parametrize("arch", ARCHS)
def test_a_fault_names_its_line_of_ptx(arch):
    text = kernel(STRAY_STORE)
    assert fault_of(text, arch).source == f"test.ptx:{line_with('+4096', text)}"


def test_line_directives_lead_back_to_the_original_source():
    text = kernel(f".loc 1 77 3\n{STRAY_STORE}\n.loc 1 78 1", before='.file 1 "src/original.cu"')
    assert fault_of(text, "gfx1200").source == "src/original.cu:77"


def test_the_profile_finds_the_busiest_line():
    text = kernel("rem.u32 %x, %x, %t;")
    device = ptxc.open_device("sim:gfx1200", profile=True)
    code = ptxc.compile(text, arch="gfx1200", name="test.ptx", debug=True, cache=False)
    device.load(code).kernel("k").launch(1, 64, [device.zeros(64, np.uint32)])
    assert device.profile.by_line.most_common(1)[0][0] == f"test.ptx:{line_with('rem.u32', text)}"
