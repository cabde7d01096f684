"""When work runs, and in what order."""

import ctypes
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.hip_kernels import Gpus, HostFunction
from support.simulated_hip import needs_provider

from ptxc.native.hip_abi import hip

pytestmark = needs_provider
NULL, PER_THREAD = 0, hip.hipStreamPerThread


@pytest.mark.parametrize(
    ("first", "second", "is_ordered"),
    [
        ("null", "blocking", True),
        ("blocking", "null", True),
        ("per-thread", "null", True),
        ("null", "per-thread", True),
        ("blocking", "per-thread", False),
        ("null", "non-blocking", False),
        ("non-blocking", "null", False),
    ],
)
def test_streams_that_need_not_wait_for_each_other_do_not(gpu, first, second, is_ordered):
    streams = {
        "null": NULL,
        "per-thread": PER_THREAD,
        "blocking": gpu.StreamCreate(...),
        "non-blocking": gpu.streams(1)[0],
    }
    value = gpu.pinned(1)
    gpu.launch("add", value, 1, stream=streams[first])
    gpu.launch("multiply", value, 10, stream=streams[second])
    assert value[0] == 1
    gpu.DeviceSynchronize()
    assert value[0] == (20 if is_ordered else 11)


def test_a_wait_runs_only_what_it_needs(gpu):
    (first, second), values, event = gpu.streams(2), gpu.pinned(1, 0), gpu.EventCreate(...)
    gpu.launch("add", values, 1, stream=first)
    gpu.EventRecord(event, first)
    gpu.launch("add", values[1:], 1, stream=first)
    gpu.StreamWaitEvent(second, event, 0)
    gpu.launch("multiply", values, 10, stream=second)
    gpu.StreamSynchronize(second)
    assert values.tolist() == [20, 0]
    gpu.StreamDestroy(first)
    assert (values[1], gpu.status("StreamQuery", first)) == (1, "ContextIsDestroyed")


@pytest.mark.parametrize("query", ["StreamQuery", "EventQuery"])
def test_a_query_first_fails_and_then_succeeds(gpu, query):
    value, event = gpu.pinned(0), gpu.EventCreate(...)
    gpu.launch("add", value, 1)
    gpu.EventRecord(event, NULL)
    subject = event if query == "EventQuery" else NULL
    assert gpu.status(query, subject) == "NotReady"
    assert any(gpu.status(query, subject) == "Success" for _ in range(100_000))
    assert value[0] == 1


def test_events_measure_the_work_between_them(gpu):
    start, middle, stop, unused = (gpu.EventCreate(...) for _ in range(4))
    untimed = gpu.EventCreateWithFlags(..., hip.hipEventDisableTiming)
    for event in (start, middle, stop, untimed):
        gpu.EventRecord(event, NULL)
        gpu.launch("add", gpu.pinned(0), 1)
    assert gpu.status("EventElapsedTime", ..., start, stop) == "NotReady"
    gpu.EventSynchronize(untimed)
    assert 0 < gpu.EventElapsedTime(..., start, middle) < gpu.EventElapsedTime(..., start, stop)
    assert {gpu.status("EventElapsedTime", ..., start, other) for other in (unused, untimed)} == {"InvalidHandle"}


def test_callbacks_come_in_order_and_hold_up_their_stream(gpu):
    (stream,), value, seen = gpu.streams(1), gpu.pinned(0), []
    plain = HostFunction(lambda data: seen.append((data, int(value[0]))))
    told = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(lambda *given: seen.append(given))
    for data in (1, 2):
        gpu.LaunchHostFunc(stream, plain, data)
        gpu.launch("add", value, 5, stream=stream)
    gpu.StreamAddCallback(stream, told, 3, 0)
    assert not seen
    gpu.StreamSynchronize(stream)
    assert seen == [(1, 0), (2, 5), (stream, 0, 3)]


def test_a_callback_may_wait_for_a_thread_that_uses_the_gpu(gpu):
    (first, second), value = gpu.streams(2), gpu.pinned(0)
    entered, released = threading.Event(), threading.Event()
    gpu.LaunchHostFunc(first, callback := HostFunction(lambda _: entered.set() or released.wait()), 0)  # noqa: F841
    with ThreadPoolExecutor() as threads:
        waiter = threads.submit(gpu.StreamSynchronize, first)
        try:
            assert entered.wait(60)
            gpu.launch("add", value, 1, stream=second)
            gpu.StreamSynchronize(second)
            assert value[0] == 1 and not waiter.done()
        finally:
            released.set()


def test_threads_have_their_own_device_and_stream(gpu):
    def work(index):
        gpu.SetDevice(index % 2)
        for _ in range(5):
            gpu.launch("add", values[index:], index, stream=PER_THREAD)
        return gpu.StreamGetDevice(PER_THREAD, ...)

    values = gpu.pinned(*[0] * 8)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, range(8))) == [0, 1] * 4
    for device in (0, 1):
        assert gpu.GetDevice(...) == 0
        gpu.SetDevice(device)
        gpu.DeviceSynchronize()
    assert values.tolist() == list(range(0, 40, 5))


def test_a_kernel_may_spin_on_another_stream(gpu):
    (first, second), flag, result = gpu.streams(2), gpu.on_device(0), gpu.pinned(0)
    gpu.launch("signal", flag, 7, stream=second)
    gpu.launch("await", flag, result, stream=first)
    gpu.StreamSynchronize(first)
    assert result[0] == 7


def test_host_and_kernel_may_poll_each_other():
    gpu = Gpus("gfx1200", PATIENCE="1")
    gpu.HostRegister(registered := np.zeros(3, np.int32), 12, 0)
    for words in (gpu.pinned(0, 0, 0), registered):
        gpu.launch("signal", words, 1)
        gpu.launch("await", words[1:], words[2:])
        pause = threading.Event()
        assert any(words[0] or pause.wait(0.001) for _ in range(100_000))
        words[1] = 9
        assert any(words[2] == 9 or pause.wait(0.001) for _ in range(100_000))


@pytest.mark.sweep
def test_a_kernel_that_spins_in_vain_is_a_fault(capfd):
    gpu = Gpus("gfx1200")
    gpu.launch("await", gpu.on_device(0), 0)
    assert gpu.status("DeviceSynchronize") == "LaunchFailure"
    assert "runaway loop" in capfd.readouterr().err
