"""The `ptxc` command. Each subcommand is a module here with a click command named `command`."""

from __future__ import annotations

import gc
import importlib
import sys

import click

from ptxc.support.exit_status import INTERRUPTED, reported
from ptxc.version import __version__

_COMMANDS = ("compile", "run", "inspect", "check", "conformance", "explain", "doctor", "cache", "recompile")


class _LazyGroup(click.Group):
    """Imports only the subcommand that runs, which keeps `ptxc compile` quick to start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ptxc")
def cli() -> None:
    """Compile NVIDIA PTX and CUDA kernels for AMD GPUs."""


def run_command(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    return reported(lambda: _dispatch(arguments))


def _dispatch(arguments: list[str] | None) -> int:
    try:
        status = cli.main(arguments, prog_name="ptxc", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return INTERRUPTED
    return status if isinstance(status, int) else 0


def main() -> None:
    if sys.argv[1:2] == ["compile"]:
        gc.disable()  # nearly all that it makes lives to the end
    status = run_command()
    gc.freeze()  # or Python would search it all for garbage on its way out
    sys.exit(status)
