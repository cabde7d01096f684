"""The disassembler's text, split into a name, operands and modifiers.

A builder takes each modifier that it honours. Any that is left over stops the kernel, so none is ignored in silence.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ptxc.sim.faults import unsupported
from ptxc.targets import Target

_TOKEN = re.compile(r"(?:[^\s,\[(]|\[[^\]]*\]|\([^)]*\))+,?")
_ENCODING_SUFFIX = re.compile(r"(_e32|_e64)?(_dpp|_sdwa)?$")


class Machine(NamedTuple):
    """All that an instruction's meaning depends on, apart from its own bits."""

    target: Target
    lanes: int


class Instruction:
    def __init__(self, text: str, encoding: bytes, machine: Machine) -> None:
        self.text = text
        self.encoding = encoding
        self.machine = machine
        self.lanes = machine.lanes
        self.generation = machine.target.generation
        self.mnemonic, *tokens = _TOKEN.findall(text)
        self.name = _ENCODING_SUFFIX.sub("", self.mnemonic)
        count = next((index + 1 for index, token in enumerate(tokens) if not token.endswith(",")), 0)
        self.operands: list[str] = [token.removesuffix(",") for token in tokens[:count]]
        self.modifiers: dict[str, str] = dict(token.partition(":")[::2] for token in tokens[count:])

    @property
    def immediate(self) -> int:
        """The low 16 bits, where branches and several others keep their constant."""
        return int.from_bytes(self.encoding[:2], "little")

    def take(self, modifier: str) -> str | None:
        return self.modifiers.pop(modifier, None)

    def flag(self, modifier: str) -> bool:
        return self.take(modifier) is not None

    def number(self, modifier: str, default: int = 0) -> int:
        text = self.take(modifier)
        return default if text is None else int(text, 0)

    def numbers(self, modifier: str, default: int = 0, count: int = 4) -> list[int]:
        text = self.take(modifier)
        return [default] * count if text is None else [int(part) for part in text.strip("[]").split(",")]

    def expect_operands(self, count: int) -> list[str]:
        if len(self.operands) != count:
            raise unsupported(f"`{self.name}` with {len(self.operands)} operands")
        return self.operands

    def check_nothing_left(self) -> None:
        for modifier in self.modifiers:
            raise unsupported(f"the modifier `{modifier}` of `{self.name}`")
