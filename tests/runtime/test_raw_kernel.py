"""The short way: compile at the first launch, and stage host arrays."""

import numpy as np
import pytest
from support.runtime_kernels import EXAMPLES, HEADER, MODULE, SAXPY

import ptxc


@pytest.fixture
def compilations(monkeypatch):
    """The options of each compilation."""
    seen, original = [], ptxc.compile

    def spy(source, **options):
        seen.append(options)
        return original(source, **options)

    spy.__wrapped__ = original
    monkeypatch.setattr("ptxc.api.compile", spy)
    return seen


@pytest.fixture(scope="module")
def saxpy():
    return ptxc.RawKernel(SAXPY, device="sim:gfx1200")


def test_cuda_source_with_staged_arrays(monkeypatch):
    monkeypatch.setenv("PTXC_DEVICE", "sim:gfx1100")
    x, y = np.arange(100, dtype=np.float32), np.ones(100, np.float32)
    ptxc.RawKernel((EXAMPLES / "saxpy.cu").read_text(), "saxpy")[2, 64](100, 2, ptxc.In(x), ptxc.InOut(y))
    np.testing.assert_array_equal(y, 2 * x + 1)


def test_it_compiles_once_for_each_device_that_its_arrays_are_on(compilations):
    kernel = ptxc.RawKernel(SAXPY)
    assert compilations == []
    for device in map(ptxc.open_device, ("sim:gfx1200", "sim:gfx942")):
        values = device.to_device(np.ones(8, np.float32))
        kernel((1,), (8,), (8, 1.0, values, values))
        kernel[2, 4](8, 1.0, values, values)
        assert values.numpy().tolist() == [4] * 8
    assert [options["arch"] for options in compilations] == ["gfx1200", "gfx942"]


def test_a_device_name_fits_any_simulator_of_that_name_and_no_other(saxpy):
    values = ptxc.open_device("sim:gfx1200").to_device(np.ones(2, np.float32))
    saxpy[1, 2](2, 1.0, values, values)
    assert values.numpy().tolist() == [2, 2]
    with pytest.raises(ptxc.UsageError, match="in sim:gfx942's memory"):
        saxpy[1, 2](2, 1.0, ptxc.open_device("sim:gfx942").zeros(2, np.float32), values)


def test_specialising_compiles_once_for_each_block(compilations):
    kernel = ptxc.RawKernel(MODULE, "geometry", device="sim:gfx1200", specialize=True)
    out = np.zeros(6, np.uint32)
    for block in (64, (64, 1), (8, 4)):
        kernel[1, block](ptxc.Out(out))
    assert out.tolist() == [1, 1, 1, 8, 4, 1]
    assert [options["block"] for options in compilations] == [(64, 1, 1), (8, 4, 1)]
    assert kernel.load(block=64).info.max_block == 64
    with pytest.raises(ptxc.UsageError, match="say which"):
        kernel.load()


def test_variables_last_from_launch_to_launch():
    count = ptxc.RawKernel(MODULE, "count", device="sim:gfx1200")
    launches = count.load().module.variable("launches")
    launches.write(np.uint32(100))
    count[1, 3]()
    assert launches.read(np.uint32).tolist() == [103]


def test_only_the_named_kernel_has_to_compile():
    texture = ".entry unsupported() { .reg .f32 %f<4>; .reg .u64 %t; tex.1d.v4.f32.f32 {%f0,%f1,%f2,%f3}, [%t,{%f0}]; }"
    source = f"{HEADER}.entry fine() {{ ret; }}\n{texture}"
    assert ptxc.RawKernel(source, "fine").load("sim:gfx1200").info.symbol == "fine"
    with pytest.raises(ptxc.CompileError):
        ptxc.RawKernel(source, "unsupported").load("sim:gfx1200")


def test_it_never_falls_back_to_the_simulator(monkeypatch, tmp_path):
    monkeypatch.delenv("PTXC_DEVICE", raising=False)
    monkeypatch.setenv("PTXC_HIP_LIBRARY", str(tmp_path / "missing.so"))
    with pytest.raises(ptxc.NoDeviceError):
        ptxc.RawKernel(SAXPY)[1, 1](0, 0.0, None, None)


@pytest.mark.parametrize("options", [{"arch": "gfx1200"}, {"fastmath": True}, {"block": 64, "specialize": True}])
def test_a_wrong_option_is_refused_at_once(options):
    with pytest.raises(ptxc.UsageError, match=f"`{next(iter(options))}`"):
        ptxc.RawKernel(SAXPY, **options)


def test_in_is_not_copied_back_and_a_strided_view_is(saxpy):
    x, matrix = np.ones(3, np.float32), np.zeros((3, 2), np.float32)
    saxpy[1, 3](3, 5.0, ptxc.In(x), ptxc.In(matrix[:, 0]))
    saxpy[1, 3](3, 2.0, ptxc.In(x), ptxc.InOut(matrix[:, 1]))
    assert matrix.tolist() == [[0, 2]] * 3


def test_an_array_passed_twice_is_one_buffer(saxpy):
    values = np.ones(4, np.float32)
    saxpy[1, 4](4, 2.0, ptxc.In(values), ptxc.Out(values))
    assert values.tolist() == [3] * 4


def test_arrays_that_overlap_in_part_are_refused(saxpy):
    values = np.ones(4, np.float32)
    with pytest.raises(ptxc.UsageError, match="overlaps another argument"):
        saxpy[1, 3](3, 2.0, ptxc.In(values[:3]), ptxc.InOut(values[1:]))


def test_a_bare_host_array_is_refused(saxpy):
    with pytest.raises(ptxc.UsageError, match=r"argument 3 .* wrap it in ptxc\.In"):
        saxpy[1, 1](1, 2.0, np.ones(1, np.float32), None)


@pytest.mark.parametrize("target", [[1.0], b"1234", np.float32(1), np.broadcast_to(np.float32(1), 4)])
def test_a_result_needs_somewhere_to_go(target):
    with pytest.raises(ptxc.UsageError, match="Out needs a writable array"):
        ptxc.Out(target)


def test_cpu_torch_tensors(saxpy):
    torch = pytest.importorskip("torch")
    x, y = torch.arange(4.0, requires_grad=True), torch.ones(4, 2)
    saxpy[1, 4](4, 2.0, ptxc.In(x), ptxc.InOut(y[:, 1]))
    assert y.T.tolist() == [[1, 1, 1, 1], [1, 3, 5, 7]]
    copy = saxpy.load().module.device.to_device(x.to(torch.bfloat16))
    assert (copy.dtype.name, copy.numpy().tolist()) == ("bfloat16", [0, 1, 2, 3])
