"""What a code object offers to a host: its kernels and its variables, each found by symbol or by source name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from ptxc.errors import UnknownNameError

_NAMES_LISTED = 12


class Parameter(NamedTuple):
    """One kernel parameter, and its place in the argument buffer."""

    name: str
    type: str  # u8..u64, s8..s64, f16, bf16, f32, f64, bool, pointer; bytes for a struct; b8..b64 where unknown
    offset: int
    size: int


class KernelInfo(NamedTuple):
    """How a kernel is called, and what it takes of the GPU."""

    symbol: str
    source_name: str
    parameters: tuple[Parameter, ...]
    max_block: int  # the most threads in one block
    required_block: tuple[int, int, int] | None = None
    shared_bytes: int = 0  # static shared memory (LDS), for each block
    scratch_bytes: int = 0  # local memory and stack, for each thread
    dynamic_stack: bool = False
    vector_registers: int = 0  # on CDNA this includes the accumulation registers
    scalar_registers: int = 0
    vector_spills: int = 0
    scalar_spills: int = 0
    wave_size: int = 32
    occupancy: int | None = None  # resident waves per SIMD at the largest block; None on a GPU that we do not know
    reports: bool = False  # it may print or assert


class VariableInfo(NamedTuple):
    """A `__device__` or `__constant__` variable."""

    symbol: str
    source_name: str
    size: int
    space: str = "global"  # or "const"
    managed: bool = False
    addresses: tuple[tuple[str, int, int], ...] = ()  # of a movable one: holder, offset and addend; see `note`


_Entry = TypeVar("_Entry", KernelInfo, VariableInfo)


class Names(Mapping[str, _Entry]):
    """A mapping whose keys are symbols, and which also answers to a source name that only one entry has."""

    def __init__(self, what: str, entries: Iterable[_Entry], compiled_as: Mapping[str, str] | None = None) -> None:
        """`compiled_as` has symbols by further names."""
        self._compiled_as = {"".join(name.split()): symbol for name, symbol in (compiled_as or {}).items()}
        self._what = what
        self._entries: dict[str, _Entry] = {entry.symbol: entry for entry in entries}

    def __getitem__(self, name: str) -> _Entry:
        if name in self._entries:
            return self._entries[name]
        matches = self._matches(name) if isinstance(name, str) else []
        if len(matches) == 1:
            return self._entries[matches[0]]
        if matches:
            raise UnknownNameError(f"`{name}` names {len(matches)} {self._what}s; choose from {self._listed(matches)}")
        known = f"choose from {self._listed(list(self))}" if self else f"the module has no {self._what}s"
        raise UnknownNameError(f"there is no {self._what} `{name}`; {known}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(self._entries)

    def only(self) -> _Entry:
        """The one entry, for a caller that gave no name."""
        if len(self) == 1:
            return next(iter(self._entries.values()))
        if not self:
            raise UnknownNameError(f"the module has no {self._what}s")
        raise UnknownNameError(f"the module has {len(self)} {self._what}s; name one of {self._listed(list(self))}")

    def _matches(self, name: str) -> list[str]:
        from ptxc.symbols.demangle import find_symbol

        if (compiled := self._compiled_as.get("".join(name.split()), "")) in self._entries:
            return [compiled]
        return list(find_symbol(name, {symbol: entry.source_name for symbol, entry in self._entries.items()}))

    def _listed(self, symbols: list[str]) -> str:
        shown = [label(self._entries[symbol]) for symbol in symbols[:_NAMES_LISTED]]
        rest = len(symbols) - len(shown)
        return ", ".join(shown) + (f" and {rest} more" if rest else "")


class Contents(NamedTuple):
    kernels: Names[KernelInfo]
    variables: Names[VariableInfo]


def label(entry: KernelInfo | VariableInfo) -> str:
    return entry.symbol if entry.symbol == entry.source_name else f"{entry.source_name} ({entry.symbol})"


def guess_source_name(symbol: str) -> str:
    """For a module that does not record its source names."""
    if not symbol.startswith("_Z"):
        return symbol
    from ptxc.symbols.demangle import source_name

    return source_name(symbol)


def untyped(size: int) -> str:
    """The type of a parameter of which only the size is known."""
    return f"b{8 * size}" if size in (1, 2, 4, 8) else "bytes"
