"""The `ptxc` command. Each subcommand is a module here with a click command named `command`."""

from __future__ import annotations

import gc
import importlib
import os
import sys

import click

from ptxc.errors import CompileError, Error, InternalError
from ptxc.version import __version__

_COMMANDS = ("compile", "run", "inspect", "check", "conformance", "explain", "doctor", "cache", "recompile")
_INTERRUPTED = 130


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
    try:
        status = cli.main(arguments, prog_name="ptxc", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except CompileError as error:
        click.echo(str(error), err=True)
        return error.exit_status
    except InternalError as error:
        return _report_bug(error, str(error))
    except Error as error:
        click.echo(f"error: {error}", err=True)
        return error.exit_status
    except MemoryError:
        click.echo("error: out of memory", err=True)
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        click.echo(f"error: {place}{error.strerror or error}", err=True)
        return 1
    except Exception as error:
        return _report_bug(error, f"{type(error).__name__}: {error}")
    return status if isinstance(status, int) else 0


def _report_bug(error: Exception, message: str) -> int:
    if os.environ.get("PTXC_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    click.echo(f"internal error: {message}", err=True)
    click.echo("This is a bug in ptxc, not in your input. PTXC_TRACEBACK=1 shows where it happened.", err=True)
    return InternalError.exit_status


def main() -> None:
    if sys.argv[1:2] == ["compile"]:
        gc.disable()  # nearly all that it makes lives to the end
    status = run_command()
    gc.freeze()  # or Python would search it all for garbage on its way out
    sys.exit(status)
