"""The environment variables that choose the simulated machine."""

from __future__ import annotations

import os
import sys
from itertools import takewhile
from typing import NamedTuple

from ptxc.errors import UsageError
from ptxc.sim.gpu import Settings
from ptxc.targets import Target, find_target

_PATIENCE_MILLISECONDS = 200


class Configuration(NamedTuple):
    targets: list[Target]
    settings: Settings
    patience: float  # seconds


NO_GPU = Configuration([], Settings((), 0, 1), 0)


def read_configuration() -> Configuration:
    kind, _, arch = os.environ.get("PTXC_DEVICE", "").partition(":")
    names = _visible(_list("PTXC_SIM_GPUS")) or ([arch] if kind == "sim" else [])
    limit = _number("PTXC_SIM_INSTRUCTION_LIMIT", 0) or sys.maxsize
    settings = Settings(_list("PTXC_SIM_CHECK"), _number("PTXC_SIM_SEED", 0), limit)
    patience = _number("PTXC_SIM_PATIENCE", _PATIENCE_MILLISECONDS) / 1000
    return Configuration([find_target(name) for name in names], settings, patience)


def _visible(names: list[str]) -> list[str]:
    """HIP's filter ends at the first entry that names no GPU."""
    by_index = {str(index): name for index, name in enumerate(names)}
    chosen = takewhile(by_index.__contains__, _list("HIP_VISIBLE_DEVICES") or by_index)
    return [by_index[index] for index in dict.fromkeys(chosen)]


def _list(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()


def _number(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or len(text) > 18:
        raise UsageError(f"{variable} must be a whole number, not {text!r}")
    return int(text)
