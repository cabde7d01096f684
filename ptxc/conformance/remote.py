"""What a bundle runs: precompiled cases, on an AMD GPU, with nothing but ROCm and Python's standard library."""

from __future__ import annotations

import argparse
import functools
import io
import os
import pickle
import sys
import time
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

from ptxc.conformance.grading import FENCE, buffers_of, grade
from ptxc.conformance.results import CRASHED, NO_DEVICE, Result, Run, exit_status, failure, lost, matches, to_json
from ptxc.conformance.trial import Trial
from ptxc.errors import DeviceError, Error, NoDeviceError, UsageError
from ptxc.runtime.backend import DEFAULT_STREAM, Backend
from ptxc.runtime.hip.backend import HipBackend, hip_devices
from ptxc.runtime.messages import Messages
from ptxc.support.outputs import Kind, Outputs, write_output
from ptxc.support.workers import Lost, run_tasks

RESULTS_MEMBER = "results.json"
_ARCHIVE_NAME = "ptxc-results.zip"
_ARCHIVE = Kind("archive of results", rb"PK(?s:.{28})" + RESULTS_MEMBER.encode())


class Listing(NamedTuple):
    """What a bundle holds. Its cases are numbered in the order of `names`."""

    archs: tuple[str, ...]
    names: dict[str, tuple[str, ...]]  # each case, with the labels of its outputs


class Compiled(NamedTuple):
    """A case for one architecture, with everything looked up that needs a reader of code objects."""

    hsaco: bytes
    kernel: str
    arguments: bytes  # packed, with null pointers
    pointers: dict[int, int]  # for each buffer, by position, its offset in `arguments`
    variables: dict[str, bytes]  # by symbol
    symbols: tuple[str, ...]  # of all its variables


def member_name(number: int | None = None, arch: str | None = None) -> str:
    return "suite/listing" if number is None else f"suite/{number}.{arch or 'trial'}"


def main(bundle: str, arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description="Run ptxc's conformance cases on this machine's AMD GPU.")
    parser.add_argument("--device", default="hip", help="hip:N; default: the first GPU that the bundle has code for")
    parser.add_argument("-o", "--output", default=_ARCHIVE_NAME, help=f"default {_ARCHIVE_NAME}")
    parser.add_argument("-k", dest="patterns", action="append", default=[], help="only the cases that match")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one case; default 120")
    options = parser.parse_args(arguments)
    try:
        options.output = Outputs([bundle]).claim_file(options.output, _ARCHIVE, _ARCHIVE_NAME)
        if not os.access(os.path.dirname(options.output) or os.curdir, os.W_OK):
            raise UsageError(f"cannot write {options.output}: name a file in a folder that you may write to")
        run = _run(bundle, options.device, options.patterns, options.timeout)
        write_output(options.output, archive([run]))
    except KeyboardInterrupt:
        return 130
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status if isinstance(error, Error) else 1
    print(run.summary(), file=sys.stderr if options.output == "-" else sys.stdout)
    print(f"Wrote {options.output}. `ptxc conformance ingest` turns it into reports.", file=sys.stderr)
    return exit_status([run])


def archive(runs: Sequence[Run]) -> bytes:
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w", zipfile.ZIP_DEFLATED) as written:
        written.writestr(RESULTS_MEMBER, to_json(runs))
    return stored.getvalue()


def _run(bundle: str, device_name: str, patterns: Sequence[str], timeout: float) -> Run:
    kind, _, index = device_name.partition(":")
    if kind != "hip" or not (index.isdecimal() or device_name == kind):
        raise UsageError(f"a bundle runs on an AMD GPU, such as `hip:0`, not on {device_name!r}")
    if not timeout > 0:
        raise UsageError("the time limit is a positive number of seconds")
    listing: Listing = pickle.loads(_opened(bundle).read(member_name()))
    numbered = enumerate(listing.names.items())
    chosen = {number: name for number, (name, labels) in numbered if matches([name, *labels], patterns)}
    if not chosen:
        raise UsageError(f"no case matches {' or '.join(map(repr, patterns))}")
    try:
        gpu = int(index) if index else _first_gpu_of(listing.archs)
        device = _backend(gpu).info
    except NoDeviceError as error:
        print(f"error: {error}", file=sys.stderr)
        missing = tuple(Result(name, NO_DEVICE, str(error)) for name in chosen.values())
        return Run.begin(device_name)._replace(results=missing)
    if device.arch not in listing.archs:
        held = ", ".join(listing.archs)
        raise NoDeviceError(f"this bundle is for {held}, but the GPU is {device}: make one with --arch {device.arch}")
    run, results = Run.begin(device), []
    work = functools.partial(_attempt, bundle, gpu)
    for number, answer in run_tasks(work, chosen, jobs=1, timeout=timeout, spoils_worker=_has_crashed):
        results.append(result := lost(chosen[number], answer) if isinstance(answer, Lost) else answer)
        print(f"[{len(results)}/{len(chosen)}] {result.line()}", file=sys.stderr)
    return run._replace(results=tuple(results))


def _first_gpu_of(archs: Sequence[str]) -> int:
    return next((index for index, gpu in enumerate(hip_devices(binding="ctypes")) if gpu.arch in archs), 0)


def _has_crashed(result: Result) -> bool:
    return result.outcome == CRASHED


def _attempt(bundle: str, index: int, number: int) -> Result:
    trial: Trial = pickle.loads(_opened(bundle).read(member_name(number)))
    started = time.monotonic()
    try:
        backend = _backend(index)
        compiled: Compiled | Result = pickle.loads(_opened(bundle).read(member_name(number, backend.info.arch)))
        result = compiled if isinstance(compiled, Result) else grade(trial, _launch(backend, compiled, trial))
    except Exception as error:  # one broken case must not hide the others
        result = failure(trial.name, error)
    return result._replace(seconds=round(time.monotonic() - started, 3))


def _launch(backend: Backend, compiled: Compiled, trial: Trial) -> dict[int, bytes]:
    """Nothing is released after a failure, because that ends the process."""
    module, plan = backend.load(compiled.hsaco), trial.launch
    messages = Messages.attach(backend, module, compiled.symbols)
    for symbol, data in compiled.variables.items():
        backend.write(backend.find_variable(module, symbol)[0], memoryview(data))
    contents = {position: bytearray(buffer.data + FENCE) for position, buffer in buffers_of(plan).items()}
    addresses = {position: backend.allocate(len(data)) for position, data in contents.items()}
    arguments = bytearray(compiled.arguments)
    for position, address in addresses.items():
        backend.write(address, memoryview(contents[position]))
        offset = compiled.pointers[position]
        arguments[offset : offset + 8] = address.to_bytes(8, "little")
    kernel = backend.find_kernel(module, compiled.kernel)
    backend.launch(kernel, plan.grid, plan.block, plan.shared_bytes, bytes(arguments), DEFAULT_STREAM)
    backend.synchronize()
    if messages and (failed_assertion := messages.take(backend).failure):
        raise DeviceError(failed_assertion)
    for position, address in addresses.items():
        backend.read(address, memoryview(contents[position]))
        backend.free(address)
    backend.unload(module)
    return {position: bytes(data) for position, data in contents.items()}


@functools.cache
def _opened(bundle: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(bundle)


@functools.cache
def _backend(index: int) -> Backend:
    return HipBackend(index, binding="ctypes")
