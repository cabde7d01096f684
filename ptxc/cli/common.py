"""Options and output that several commands share."""

from __future__ import annotations

import json
from collections.abc import Mapping

import click

format_option = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to print the result."
)


def print_json(report: Mapping[str, object], *, version: int = 1) -> None:
    click.echo(json.dumps({"version": version, **report}, indent=2))
