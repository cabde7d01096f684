"""A launch as a command line describes it. Its words are read before anything is compiled."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ptxc.cli.run_arguments import names_file, parse_argument, parse_extents, parse_type, parse_value, split_label
from ptxc.cli.run_results import Result
from ptxc.errors import UsageError
from ptxc.objects.contents import KernelInfo
from ptxc.runtime.arguments import check_count
from ptxc.runtime.geometry import three_dimensions
from ptxc.runtime.host_data import host_array
from ptxc.runtime.module import Kernel

_MADE_UP_NAME = re.compile(r"(.*_)?param_\d+")


class Launch:
    def __init__(
        self,
        grid: str,
        block: str,
        shared_bytes: int,
        words: Sequence[str],
        settings: Sequence[str],
        readings: Sequence[str],
    ) -> None:
        self.grid = three_dimensions(parse_extents(grid.strip()), "grid")
        self.block = three_dimensions(parse_extents(block.strip()), "block")
        self._shared_bytes = shared_bytes
        self._arguments = [parse_argument(word, position) for position, word in enumerate(words, 1)]
        self._settings = [_setting(word, position) for position, word in enumerate(settings, len(words) + 1)]
        self._readings = list(map(_reading, readings))
        texts = [*(split_label(word)[1] for word in words), *(word.partition("=")[2] for word in settings)]
        self.files = list(filter(names_file, texts))

    def result_names(self, kernel: KernelInfo) -> list[str]:
        check_count(kernel, self._arguments)
        return [*self._buffer_names(kernel).values(), *(name for name, _ in self._readings)]

    def run(self, kernel: Kernel) -> list[Result]:
        """The buffers as the kernel left them, and the variables that were asked for."""
        module, device = kernel.module, kernel.module.device
        check_count(kernel.info, self._arguments)
        names = self._buffer_names(kernel.info)
        variables = [(name, module.variable(name).view(dtype)) for name, dtype in self._readings]
        for name, value in self._settings:
            module.variable(name).write(value)
        values = [device.to_device(one.value) if one.is_buffer else one.value for one in self._arguments]
        kernel.launch(self.grid, self.block, values, shared_bytes=self._shared_bytes)
        device.synchronize()
        results = []
        for index, name in names.items():
            before, after = host_array(self._arguments[index].value), values[index].numpy()
            results.append(Result(name, after, changed=before.tobytes() != after.tobytes()))
        return results + [Result(name, variable.numpy(), changed=None) for name, variable in variables]

    def _buffer_names(self, kernel: KernelInfo) -> dict[int, str]:
        names = {
            index: one.label or (f"arg{index + 1}" if _MADE_UP_NAME.fullmatch(parameter.name) else parameter.name)
            for index, (one, parameter) in enumerate(zip(self._arguments, kernel.parameters, strict=True))
            if one.is_buffer
        }
        for name, count in Counter([*names.values(), *(name for name, _ in self._readings)]).items():
            if count > 1:
                raise UsageError(f"two results are called `{name}`: NAME=ARG gives a buffer another name")
        return names


def _setting(word: str, position: int) -> tuple[str, Any]:
    name, equals, text = word.partition("=")
    if not equals:
        raise UsageError(f"--set takes NAME=VALUE, such as scale=f32:0.5, not `{word}`")
    value = parse_value(text, position)
    if not isinstance(value, (np.ndarray, np.generic, bytes)):
        raise UsageError(f"the type of `{name}` is not known: say it, as in {name}=i32:{text} or {name}=f32:{text}")
    return name, value


def _reading(word: str) -> tuple[str, np.dtype[Any]]:
    name, colon, kind = word.rpartition(":")
    if not colon or name.endswith(":"):  # the `::` of a namespace
        raise UsageError(f"--get takes NAME:TYPE, such as total:f32, not `{word}`")
    return name, parse_type(kind)
