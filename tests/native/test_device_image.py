"""Device images, and `ptxc recompile`, which makes one from another."""

import struct
import subprocess
import sys

import pytest
from support.runtime_kernels import HEADER

import ptxc
from ptxc.objects import device_image
from ptxc.options import Options

PTX = f"""{HEADER}
.visible .global .attribute(.managed) .align 4 .u32 numbers[2] = {{5, 6}};
.visible .global .align 8 .u64 second = generic(numbers) + 4;
.visible .entry bump() {{ red.global.add.u32 [numbers+4], 1; ret; }}
"""


def recompile(image):
    command = [sys.executable, "-m", "ptxc", "recompile", "--arch", "gfx942"]
    return subprocess.run(command, input=image, capture_output=True)


def test_another_gpu_gets_the_code_of_the_same_options():
    image = device_image.pack([], [("a.ptx", PTX)], Options("gfx1200", max_block=64, cuda_arch=860))
    made = recompile(image).stdout
    assert ptxc.compile(PTX, name="a.ptx", arch="gfx942", max_block=64).hsaco in made
    assert struct.unpack_from("<III", made, 8) == (1, len(made), 860)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda image: image[:-9], "is damaged"),
        (lambda image: b"", "is damaged"),
        (lambda image: b"\x7fELF" + image[4:], "not a device image"),
        (lambda image: image[:8] + b"\2" + image[9:], "has version 2"),
    ],
)
def test_a_bad_image_is_refused(damage, cause):
    with pytest.raises(ptxc.CodeObjectError, match=cause):
        device_image.source_of(damage(device_image.pack([], [("a.ptx", PTX)], Options("gfx1200"))))


def test_a_managed_variable_that_no_launcher_moves_is_an_ordinary_one():
    code = ptxc.compile(PTX, arch="gfx1200")
    assert set(code.variables) == {"numbers", "second"}
    assert set(code.variables["numbers"].addresses) == {("second", 0, 4), ("__ptxc_address_of_numbers", 0, 0)}
    module = ptxc.open_device("sim:gfx1200").load(code)
    module.kernel().launch(1, 3)
    assert module.variable("numbers").read("u4").tolist() == [5, 9]
