"""`ptxc-nvcc`, which builds whole programs from nvcc's command line."""

from __future__ import annotations

import gc
import sys
from collections.abc import Sequence

from ptxc.support.exit_status import reported


def run_command(words: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    from ptxc.cc import phases

    return reported(lambda: phases.run(words), prefix="ptxc-nvcc: ")


def main() -> None:
    gc.disable()  # nearly all that it makes lives to the end
    status = run_command(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
