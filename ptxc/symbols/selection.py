"""Which kernels `--kernel` names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ptxc.diagnostics.catalog import inputs
from ptxc.errors import refuse

_NAMES_SHOWN = 12


def select_kernels(kernels: Mapping[str, str | None], wanted: Sequence[str]) -> set[str]:
    """The symbols that the names stand for; all of them for no names. `kernels` has source names where known."""
    if not wanted:
        return set(kernels)
    from ptxc.symbols.demangle import find_symbol, source_name

    names = {symbol: known or source_name(symbol) for symbol, known in kernels.items()}
    chosen = set()
    for name in wanted:
        symbols = find_symbol(name, names)
        if len(symbols) != 1:
            problem = f"`{name}` fits {len(symbols)} kernels" if symbols else f"there is no kernel named `{name}`"
            raise refuse(inputs.NO_SUCH_KERNEL, problem, help=_choices(symbols or list(names), names), subject=name)
        chosen.add(symbols[0])
    return chosen


def _choices(symbols: Sequence[str], names: Mapping[str, str]) -> str:
    if not symbols:
        return "the input defines no kernel"
    shown = [symbol if names[symbol] == symbol else f"{names[symbol]} ({symbol})" for symbol in symbols[:_NAMES_SHOWN]]
    return f"choose from {', '.join(shown)}" + (", ..." if len(symbols) > _NAMES_SHOWN else "")
