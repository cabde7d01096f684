"""What every device must do. Each check is a function of an open device, so that a child process can run it too."""

import contextlib
import ctypes
import gc
import io
import struct
import threading
from unittest import mock

import ml_dtypes
import numpy as np
import pytest
from support.runtime_kernels import FOREIGN, MODULE, TALKATIVE, built_by_clang, compiled

import ptxc

CHECKS = {}


def check(function):
    CHECKS[function.__name__] = function
    return function


def run_check(function, name, options):
    try:
        function(ptxc.open_device(name, **options))
    except pytest.fail.Exception as failure:  # it could not be pickled
        raise AssertionError(str(failure)) from None


def load(device, source=MODULE):
    return device.load(compiled(source, device.arch).hsaco)


def printed():
    return contextlib.redirect_stdout(io.StringIO())


@check
def arrays_make_the_round_trip(device):
    matrix = np.arange(24).reshape(4, 6)
    for array in (
        matrix.astype(np.float16),
        matrix.astype(ml_dtypes.bfloat16),
        matrix.astype(">i4"),
        matrix.T,
        matrix[::2, ::-1],
        np.broadcast_to(np.float32(3), (2, 2)),
        np.array([(1, 2.5)], "i1,f8"),
        np.array(True),
        np.zeros((0, 3), np.complex64),
    ):
        copy = device.to_device(array)
        assert copy.address % 256 == 0
        assert (copy.numpy().shape, copy.numpy().dtype) == (array.shape, array.dtype.newbyteorder("="))
        np.testing.assert_array_equal(copy.numpy(), array)
    assert device.to_device(b"abc").numpy().tobytes() == b"abc"
    assert not device.zeros((3, 100), np.int32).numpy().any()


@check
def slices_and_views_share_memory(device):
    array = device.to_device(np.arange(6, dtype=np.int32).reshape(3, 2))
    array[1:2].write(np.array([-1, -2], np.int32))
    assert np.asarray(array).tolist() == [[0, 1], [-1, -2], [4, 5]]
    assert array[-1:].view(np.uint8).numpy().tolist() == [4, 0, 0, 0, 5, 0, 0, 0]
    with pytest.raises(ptxc.UsageError, match="cannot write 6 float64 values to an array of 6 int32"):
        array.write(np.zeros(6))
    with pytest.raises(ptxc.UsageError, match="Python objects"):
        device.to_device(np.array([None]))


@check
def saxpy_is_right(device):
    x, y = np.random.default_rng(1).random((2, 1000), dtype=np.float32)
    on_device = device.to_device(y)
    load(device).kernel("saxpy").launch(4, 256, [990, 2.0, device.to_device(x), on_device])
    np.testing.assert_array_equal(on_device.numpy(), np.concatenate([(2 * x + y)[:990], y[990:]]))


@check
def arguments_land_where_the_kernel_looks(device):
    out = device.zeros(24, np.uint8)
    load(device).kernel("echo").launch(1, 1, [200, struct.pack("<3i", 1, 2, 3), -5, 0.1, out])
    assert struct.unpack("<4id", out.numpy().tobytes()) == (200, 1, 3, -5, 0.1)


@check
def the_grid_and_the_block_keep_their_axes(device):
    out = device.zeros(6, np.uint32)
    load(device).kernel("geometry").launch((2, 3, 4), (7, 6, 5), [out])
    assert out.numpy().tolist() == [2, 3, 4, 7, 6, 5]


@check
def dynamic_shared_memory_is_given(device):
    values = device.to_device(np.arange(100, dtype=np.uint32))
    load(device).kernel("reverse").launch(1, 100, [values], shared_bytes=400)
    assert values.numpy().tolist() == list(reversed(range(100)))


@check
def variables_are_read_and_written(device):
    module, out = load(device), device.zeros(4, np.uint32)
    weights = module.variable("weights")
    assert weights.read(np.uint32).tolist() == [1, 2, 3, 4]
    weights.write(np.uint32(9), offset=8)
    module.kernel("weigh").launch(1, 4, [out])
    weights.write(np.zeros(4, np.uint32))  # must not overtake the launch
    assert out.numpy().tolist() == [1, 2, 9, 4]
    with pytest.raises(ptxc.UsageError, match="`weights` has 16 bytes, so 32 do not fit"):
        weights.write(np.zeros(4))
    with pytest.raises(ptxc.UsageError, match="type of `weights` is not known"):
        weights.write([1, 2])
    with pytest.raises(ptxc.UsageError, match="no variable `weight`; choose from"):
        module.variable("weight")


@check
def each_load_has_variables_of_its_own(device):
    first, second = load(device), load(device)
    first.kernel("count").launch(3, 5)
    assert [module.variable("launches").read(np.uint32)[0] for module in (first, second)] == [15, 0]


@check
def a_foreign_object_runs(device):
    out = device.zeros(2, np.float32)
    module = device.load(built_by_clang(FOREIGN, device.arch))
    module.kernel("fill<float>").launch(1, 2, [out, np.float32(1.5)])
    assert out.numpy().tolist() == [3, 3]
    assert module.variable("total").read(np.int32).tolist() == [7]


@check
def code_for_another_gpu_is_refused(device):
    other = "gfx1030" if device.arch != "gfx1030" else "gfx1100"
    with pytest.raises(ptxc.DeviceError, match=f"is for {other}, but {device.id} runs {device.arch}"):
        device.load(built_by_clang(FOREIGN, other))
    with pytest.raises(ptxc.UsageError, match="not str"):
        device.load(MODULE)


@check
def events_order_two_streams(device):
    saxpy = load(device).kernel("saxpy")
    ones, middle, end = (device.to_device(np.full(64, value, np.float32)) for value in (1, 0, 0))
    first, second = device.stream(), device.stream()
    start = device.event(stream=first)
    saxpy.launch(1, 64, [64, 2.0, ones, middle], stream=first)
    second.wait_for(device.event(stream=first))
    saxpy.launch(1, 64, [64, 3.0, middle, end], stream=second)
    stop = device.event(stream=second)
    second.synchronize()
    assert end.numpy().tolist() == [6] * 64
    assert stop.milliseconds_since(start) > 0


@check
def a_kernel_outlives_the_objects_that_started_it(device):
    out = device.zeros(4, np.uint32)
    load(device).kernel("weigh").launch(1, 4, [out], stream=device.stream())
    gc.collect()
    assert out.numpy().tolist() == [1, 2, 3, 4]


@check
def threads_share_a_device(device):
    module = load(device)
    workers = [threading.Thread(target=lambda: [module.kernel("count")[1, 2]() for _ in range(3)]) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert module.variable("launches").read(np.uint32).tolist() == [24]


@check
def too_much_memory_is_an_error_that_the_device_survives(device):
    with pytest.raises(ptxc.DeviceError, match="out of memory"):
        device.empty(2**60, np.uint8)
    assert device.to_device(np.int8(3)).numpy() == 3


@check
def printf_appears_once_after_a_wait(device):
    with printed() as output:
        greet = load(device, TALKATIVE).kernel("greet")
        greet.launch(1, 2, [7])
        greet.launch(1, 1, [8], stream=device.stream())
        del greet
        device.synchronize()
        device.synchronize()
    assert sorted(output.getvalue().splitlines()) == ["thread 0 has 7", "thread 0 has 8", "thread 1 has 7"]


@check
def a_failed_assert_is_an_error_with_its_text(device):
    insist, out = load(device, TALKATIVE).kernel("insist"), device.zeros(8, np.int32)
    text = r":8: .*insist.*: block: \[1,0,0\], thread: \[3,0,0\] Assertion `index < limit` failed\.$"
    with printed() as output:
        with pytest.raises(ptxc.DeviceError, match=text):
            insist.launch(2, 4, [7, out])
            device.synchronize()
        assert sorted(output.getvalue().splitlines()) == ["block 0 started", "block 1 started"]
        assert out.numpy().tolist() == [1] * 7 + [0]
        insist.launch(2, 4, [8, out])
        assert out.numpy().all()


# The rest are for the simulator's provider of HIP alone: on a real GPU a fault may end the process.


def describes_the_gpu(device):
    assert device.info[:5] == (device.id, "AMD Instinct MI300X (simulated)", "gfx942", "HIP 6.3.0", 65536)
    assert (device.id, device.info.memory_bytes) == ("hip:1", 192 * 2**30)
    assert [(found.id, found.arch) for found in ptxc.devices()][:2] == [("hip:0", "gfx1200"), ("hip:1", "gfx942")]
    assert device.backend.runtime.call("hipGetDevice") == (0,)
    with pytest.raises(ptxc.NoDeviceError, match=r"no hip:2; this machine has hip:0 .*gfx942"):
        ptxc.open_device("hip:2")


def a_fault_is_raised_at_the_next_wait(device):
    kernel = load(device).kernel("weigh")
    kernel.launch(1, 1, [None])
    with pytest.raises(ptxc.DeviceError, match=r"hipDeviceSynchronize failed: .*\(hipErrorIllegalAddress, 700\)"):
        device.synchronize()
    assert device.backend.runtime.binding.call("hipGetLastError") == (0,)
    assert ctypes.CDLL(device.backend.runtime.path).hipDeviceReset() == 0


def every_status_is_checked(device):
    def use_everything():
        module, stream = load(device), device.stream()
        module.kernel("count").launch(1, 1, stream=stream)
        stream.wait_for(event := device.event())
        stream.synchronize()
        event.milliseconds_since(event)
        module.variable("launches").read()
        device.zeros(1, np.int8)

    def failing(function):
        binding, call = device.backend.runtime.binding, device.backend.runtime.binding.call
        return mock.patch.object(binding, "call", lambda name, *rest: (999,) if name == function else call(name, *rest))

    releases = {"free", "unload", "destroy_stream", "destroy_event"}  # the collector's, with nobody to tell
    functions = [name for operation, name in device.backend.functions.items() if operation not in releases]
    for function in (*functions, "hipModuleLoadData"):
        with failing(function), pytest.raises(ptxc.DeviceError, match=rf"^{function} failed: .*hipErrorUnknown"):
            use_everything()
    use_everything()


def collected_memory_is_freed(device):
    free = ctypes.c_size_t()
    assert ctypes.CDLL(device.backend.runtime.path).hipMemGetInfo(ctypes.byref(free), None) == 0
    for _ in range(3):
        device.empty(free.value // 2 + 1, np.uint8)
    held = device.empty(free.value // 2 + 1, np.uint8)
    with pytest.raises(ptxc.DeviceError, match="hipErrorOutOfMemory"):
        device.empty(held.shape, np.uint8)


def a_callers_own_stream_is_used_and_waited_for(device):
    (handle,) = device.backend.call("hipStreamCreateWithFlags", 1)  # like PyTorch's, no copy waits for it
    values = device.to_device(np.ones(4, np.float32))

    class Foreign:
        __cuda_array_interface__ = {**values.__cuda_array_interface__, "stream": handle}  # noqa: RUF012

    load(device).kernel("saxpy")[1, 4](4, 2.0, Foreign(), Foreign())
    assert values.numpy().tolist() == [3] * 4


PROVIDER_CHECKS = (
    describes_the_gpu,
    a_fault_is_raised_at_the_next_wait,
    every_status_is_checked,
    collected_memory_is_freed,
    a_callers_own_stream_is_used_and_waited_for,
)
