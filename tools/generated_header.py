"""The command line of a script that generates a header."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

import click

from ptxc.support.files import write_atomically


def generator_command(script: str, header: Path, header_text: Callable[[], str], help: str) -> click.Command:
    @click.command(help=help)
    @click.option("--check", is_flag=True, help="Write nothing, and fail if the header is not current.")
    def main(check: bool) -> None:
        text = header_text()
        if not check:
            write_atomically(header, text.encode())
        elif header.read_text() != text:
            sys.exit(f"{header} is not current: run tools/{Path(script).name}")

    return main
