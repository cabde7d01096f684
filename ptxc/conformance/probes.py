"""Builds cases out of probes: a few lines of PTX each, with a value for every thread in every input register.

Compiling costs more than running, so several probes share a kernel. Each still has its own outputs and recordings, and
a failure names the probe and the operands.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from ptxc.conformance.case import Case, Output
from ptxc.conformance.trial import Operands

_FLOATS = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64}
_REGISTER = re.compile(r"%([a-z_]+)(\d*)\b")
# 6.3 was the last to have shuffles and votes without `.sync`. The default, 8.8, lacks only a few conversions.
_VERSIONS = {"sm_60": "6.3", "sm_100f": "9.1"}
_UNWRITTEN = 0xCD
_MOST_PARAMETERS = 400  # PTX allows 4 KiB of them


@dataclass(frozen=True, eq=False)
class Probe:
    """`code` reads the registers named in `inputs`, without changing them, and writes those named in `results`.

    Names are small letters. Each entry is a register type ("pred", "b8" to "b128", "f32", "f64") and the data, divided
    equally among the threads; a predicate takes a byte. Where a thread's share fills several registers, they are `%a0`,
    `%a1`, ..., and `%a` is their braced list. An entry of `memory` is a whole buffer, whose generic address is in that
    register. `%t` is the thread's index in the grid. The code has a scope of its own, for registers and labels;
    `declarations` go before the kernel.
    """

    name: str
    code: str
    inputs: Mapping[str, tuple[str, NDArray[Any]]] = field(default_factory=dict)
    results: Mapping[str, tuple[str, Output]] = field(default_factory=dict)
    memory: Mapping[str, NDArray[Any] | Output] = field(default_factory=dict)
    declarations: str = ""
    threads: int = 256
    block: int | None = None  # the default is one block, or several of 256
    target: str = "sm_90"
    group: object = None  # only neighbours of the same group share a kernel


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbeOutput(Output):
    causes: Sequence[object]  # everything that decides its contents
    operands: Operands | None


def dtype_of(type: str) -> np.dtype[Any]:
    """For an integer or float type of PTX, or one half of a pair."""
    type = type.removesuffix("x2")
    return np.dtype(_FLOATS.get(type) or f"{'i' if type[0] == 's' else 'u'}{int(type[1:]) // 8}")


def unwritten(shape: int | tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """An output's first contents: not zero, which is too often the right answer."""
    array = np.empty(shape, dtype)
    array.view(np.uint8).fill(_UNWRITTEN)
    return array


def from_bits(column: Sequence[int], bits: int) -> NDArray[Any]:
    return np.array(column, f"u{max(1, bits // 8)}")


def pack(family: str, probes: Iterable[Probe], size: int = 16) -> Iterator[Case]:
    """Cases of at most `size` probes, each named after its first."""
    for _, group in itertools.groupby(probes, lambda probe: (probe.group, probe.threads, probe.block, probe.target)):
        kernel = _Kernel()
        for probe in group:
            if len(kernel.probes) == size or len(kernel.args) > _MOST_PARAMETERS:
                yield kernel.case(family)
                kernel = _Kernel()
            kernel.add(probe)
        yield kernel.case(family)


class _Kernel:
    def __init__(self) -> None:
        self.probes: list[Probe] = []
        self.args: list[object] = []
        self._loads: list[str] = []
        self._body: list[str] = []
        self._loaded: dict[tuple[str, bytes], list[str]] = {}

    def add(self, probe: Probe) -> None:
        self.probes.append(probe)
        columns = {name: data.tobytes() for name, (_, data) in probe.inputs.items()}
        causes, operands = _causes(probe), Operands(probe.threads, columns) if columns else None
        outputs = [*probe.results, *(name for name, value in probe.memory.items() if isinstance(value, Output))]

        def labelled(name: str, output: Output, operands: Operands | None) -> ProbeOutput:
            given = {one.name: getattr(output, one.name) for one in fields(Output)}
            given["name"] = probe.name if len(outputs) == 1 else f"{probe.name} -> {name}"
            return ProbeOutput(**given, causes=[name, *causes], operands=operands)

        registers = {name: self._load(type, columns[name], probe.threads) for name, (type, _) in probe.inputs.items()}
        before, after = [], []
        for name, value in probe.memory.items():
            position = self._pass(labelled(name, value, None) if isinstance(value, Output) else value)
            before.append(f".reg .b64 %{name}; ld.param.u64 %{name}, [p{position}];")
        for name, (type, output) in probe.results.items():
            position = self._pass(labelled(name, output, operands))
            registers[name] = _register_names(position, type, output.initial.nbytes // probe.threads)
            before.append(f".reg .{type} {', '.join(registers[name])};")
            after += _transfer("st", position, type, registers[name])
        code = _REGISTER.sub(lambda found: _renamed(found, registers), probe.code.strip())
        self._body += [f"{{ // {probe.name}", *before, code, *after, "}"]

    def case(self, family: str) -> Case:
        first = self.probes[0]
        lines = [
            f".version {_VERSIONS.get(first.target, '8.8')}\n.target {first.target}\n.address_size 64",
            *dict.fromkeys(probe.declarations for probe in self.probes if probe.declarations),
            f".visible .entry probes({', '.join(f'.param .u64 p{position}' for position in range(len(self.args)))})",
            "{\n.reg .b32 %t, %_r<3>;\n.reg .b64 %_at;",
            "mov.u32 %_r0, %ctaid.x; mov.u32 %_r1, %ntid.x; mov.u32 %_r2, %tid.x; mad.lo.u32 %t, %_r0, %_r1, %_r2;",
            *self._loads,
            *self._body,
            "ret;\n}\n",
        ]
        block = first.block or min(first.threads, 256)
        name = f"{family}/{first.name.replace('/', '|')}"
        return Case(name=name, text="\n".join(lines), grid=first.threads // block, block=block, args=self.args)

    def _pass(self, argument: object) -> int:
        self.args.append(argument)
        return len(self.args) - 1

    def _load(self, type: str, data: bytes, threads: int) -> list[str]:
        if (type, data) not in self._loaded:
            position = self._pass(np.frombuffer(data, np.uint8))
            names = self._loaded[type, data] = _register_names(position, type, len(data) // threads)
            self._loads += [f".reg .{type} {', '.join(names)};", *_transfer("ld", position, type, names)]
        return self._loaded[type, data]


def _causes(probe: Probe) -> list[object]:
    causes: list[object] = [probe.code.strip(), probe.declarations, probe.threads, probe.block]
    for name, (type, data) in probe.inputs.items():
        causes += [name, type, data.tobytes()]
    for name, (type, output) in probe.results.items():
        causes += [name, type, output.initial.nbytes]
    for name, value in probe.memory.items():
        causes += [name, (value.initial if isinstance(value, Output) else value).tobytes()]
    return causes


def _size(type: str) -> int:
    return 1 if type == "pred" else int(type[1:]) // 8


def _register_names(position: int, type: str, bytes_per_thread: int) -> list[str]:
    return [f"%_{position}_{index}" for index in range(bytes_per_thread // _size(type))]


def _renamed(found: re.Match[str], registers: Mapping[str, list[str]]) -> str:
    if (names := registers.get(found[1])) is None:
        return found[0]
    if found[2]:
        return names[int(found[2])]
    return names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"


def _transfer(opcode: str, position: int, type: str, names: list[str]) -> list[str]:
    """Load or store this thread's share of a buffer."""
    size = _size(type)
    lines = [f"ld.param.u64 %_at, [p{position}]; mad.wide.u32 %_at, %t, {size * len(names)}, %_at;"]
    for index, name in enumerate(names):
        address = f"[%_at+{index * size}]"
        if type != "pred":
            lines.append(
                f"{opcode}.global.{type} " + (f"{name}, {address};" if opcode == "ld" else f"{address}, {name};")
            )
        elif opcode == "ld":
            lines.append(f"ld.global.u8 %_r0, {address}; setp.ne.u32 {name}, %_r0, 0;")
        else:
            lines.append(f"selp.u32 %_r0, 1, 0, {name}; st.global.u8 {address}, %_r0;")
    return lines
