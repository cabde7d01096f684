"""The file that `ptxc run` was given: compiled already, or to be compiled for the device."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ptxc import api
from ptxc.cli.compile_options import show_diagnostics
from ptxc.errors import DeviceError, UsageError
from ptxc.objects.bundle import is_bundle, read_code_objects
from ptxc.objects.code_object import CodeObject
from ptxc.objects.metadata import is_for_amd_gpu
from ptxc.support.source_text import STANDARD_INPUT, read_bytes, read_standard_input

if TYPE_CHECKING:
    from ptxc.runtime.device import Device
    from ptxc.runtime.module import Kernel

_DEFAULT_ARCH = "gfx1200"


class Program:
    def __init__(self, file: str) -> None:
        self._name = STANDARD_INPUT if file == "-" else file
        self._data = read_standard_input() if file == "-" else read_bytes(file)
        self.files = [file]  # once it is loaded, its headers too
        self._is_compiled = is_bundle(self._data) or is_for_amd_gpu(self._data) or file.endswith(".hsaco")
        with self.named_in_errors():
            self.likely_arch = read_code_objects(self._data)[0].arch if self._is_compiled else _DEFAULT_ARCH

    @contextlib.contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Damage to a code object may show only as it is loaded, or as a fault."""
        try:
            yield
        except DeviceError as error:
            if self._is_compiled:
                raise DeviceError(f"{self._name}: {error}") from None
            raise

    def load(self, device: Device, kernel: str | None, options: dict[str, Any], *, line_tables: bool) -> Kernel:
        """`options` are the compiler's flags. With line tables, the simulator can say where a fault or a cost is."""
        code: CodeObject | bytes = self._data
        if self._is_compiled:
            _refuse_flags(options, f"`{self._name}` is already compiled")
        elif device.id.startswith("cuda:"):
            _refuse_flags(options, f"NVIDIA's driver compiles for {device.id}")
        else:
            chosen = {**options, "debug": options["debug"] or line_tables, "kernels": kernel}
            code = api.compile(self._data, arch=device.arch, name=self._name, **chosen)
            self.files += code.dependencies
            show_diagnostics(code.diagnostics)
            kernel = None  # it is the only one now, however the instance of a template was spelled
        return device.load(code).kernel(kernel)


def _refuse_flags(options: dict[str, Any], reason: str) -> None:
    context = click.get_current_context()
    for flag in context.command.params:
        if flag.name in options and context.get_parameter_source(flag.name) is ParameterSource.COMMANDLINE:
            raise UsageError(f"{'/'.join([*flag.opts, *flag.secondary_opts])} would have no effect: {reason}")
