"""Edits of optimised LLVM text that keep it clear of miscompilations in LLVM 22's code generator, one fault a file.

They come after the optimiser, which would undo them and can make the faulty patterns itself. They run in the worker,
which loads this package by its path, so imports here are relative and reach nothing else of ptxc.
"""

from .blocks import Blocks
from .carries import guard_carries
from .cycles import guard_cycles
from .merges import guard_merges


def guarded(module: str) -> str:
    first, *functions = module.split("\ndefine ")
    return "\ndefine ".join([first, *map(_guarded_function, functions)])


def _guarded_function(text: str) -> str:
    blocks = Blocks(guard_carries(text))
    guard_merges(blocks)
    guard_cycles(blocks)
    return blocks.edited_text()
