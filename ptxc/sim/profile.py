"""How many instructions a launch executed. Each counts once for a wave, however many lanes were active."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ptxc.sim.isa import cache_control, control
from ptxc.sim.loader import Kernel
from ptxc.sim.program import Run
from ptxc.symbols.demangle import source_name

FORMAT_VERSION = 1
WAIT = "wait"
MEMORY_CLASSES = ("scalar memory", "global memory", "flat memory", "shared memory", "scratch memory")

_CLASSES = [
    (re.compile(pattern), name)
    for pattern, name in (
        (r"v_(wmma|mfma)", "matrix"),
        (r"ds_(b?permute|swizzle)|v_(read(first)?lane|writelane|permlane)", "cross-lane"),
        (r"v_", "vector"),
        (r"s_load", "scalar memory"),
        (r"global_", "global memory"),
        (r"flat_", "flat memory"),
        (r"ds_", "shared memory"),
        (r"scratch_|buffer_", "scratch memory"),
        (r"s_barrier", "barrier"),
        (r"s_(c?branch|call|setpc|swappc|endpgm)", "branch"),
    )
]


def instruction_class(name: str) -> str:
    if name in control.WAITS or name == "s_sendmsg":
        return WAIT
    if name in cache_control.CACHE_CONTROLS:
        return "cache control"
    return next((kind for pattern, kind in _CLASSES if pattern.match(name)), "scalar")


class Profile:
    """Counts for one launch. They are a proxy for the work done, and say nothing of time."""

    def __init__(self, kernel: Kernel, waves: int, runs: Mapping[Run, int]) -> None:
        self.kernel = kernel.name
        self.arch = kernel.image.target.name
        self.waves = waves
        self.wave_size = kernel.descriptor.lanes
        self.by_mnemonic: Counter[str] = Counter()
        self.by_class: Counter[str] = Counter()
        self.by_line: Counter[str] = Counter()  # by "file:line", without waits; empty without line tables
        self.by_address: Counter[int] = Counter()  # as `ptxc inspect --disassemble` prints them
        for run, count in runs.items():
            for address, instruction in zip(run.addresses, run.instructions, strict=True):
                kind = instruction_class(instruction.name)
                self.by_mnemonic[instruction.name] += count
                self.by_class[kind] += count
                self.by_address[address - kernel.image.base] += count
                if kind != WAIT and (line := kernel.image.lines.find(address - kernel.image.base)):
                    self.by_line[line] += count

    @property
    def instructions(self) -> int:
        """All but waits and no-ops."""
        return self.by_class.total() - self.waits

    @property
    def waits(self) -> int:
        return self.by_class[WAIT]

    @property
    def memory_instructions(self) -> int:
        return sum(self.by_class[kind] for kind in MEMORY_CLASSES)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "kernel": self.kernel,
            "arch": self.arch,
            "simulated": True,
            "waves": self.waves,
            "wave_size": self.wave_size,
            "instructions": self.instructions,
            "memory_instructions": self.memory_instructions,
            "waits": self.waits,
            "by_class": dict(self.by_class.most_common()),
            "by_mnemonic": dict(self.by_mnemonic.most_common()),
            "by_line": dict(self.by_line.most_common()),
        }

    def render(self, rows: int = 15) -> str:
        """A summary, with the `rows` busiest mnemonics and source lines."""
        parts = [
            f"{source_name(self.kernel)} on simulated {self.arch}: {self.waves:,} waves executed "
            f"{self.instructions:,} instructions ({self.memory_instructions:,} on memory), "
            f"and {self.waits:,} waits and no-ops",
            self._table("By class", [row for row in self.by_class.most_common() if row[0] != WAIT]),
            self._table(
                "By instruction",
                [row for row in self.by_mnemonic.most_common() if instruction_class(row[0]) != WAIT][:rows],
            ),
            self._table("By source line", self.by_line.most_common(rows))
            if self.by_line
            else "Compile with -g for counts by source line.",
        ]
        return "\n\n".join(parts)

    def _table(self, title: str, rows: list[tuple[str, int]]) -> str:
        return "\n".join([title, *(f"{count:>14,} {count / self.instructions:6.1%}  {name}" for name, count in rows)])
