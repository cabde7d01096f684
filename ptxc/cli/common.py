"""Options and output that several commands share."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping

import click

from ptxc import api
from ptxc.errors import CompileError, UsageError

format_option = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to print the result."
)


def print_json(report: Mapping[str, object], *, version: int = 1) -> None:
    click.echo(json.dumps({"version": version, **report}, indent=2))


def architectures(written: Iterable[str]) -> list[str]:
    """The targets of `--arch` flags, for a command whose status 1 would read as a finding."""
    try:
        return api.architectures(arch for each in written for arch in each.split(","))
    except CompileError as error:
        raise UsageError(f"{error.diagnostics[0].message}; {error.diagnostics[0].help}") from None
