"""`ptxc explain`."""

from __future__ import annotations

import textwrap

import click

from ptxc.cli.common import format_option, print_json
from ptxc.diagnostics.catalog import all_codes
from ptxc.errors import UsageError


@click.command("explain")
@click.argument("code", required=False)
@format_option
def command(code: str | None, output_format: str) -> None:
    """Explain a diagnostic code, such as P0201. Without one, list them all."""
    codes = all_codes()
    if code is not None and code.upper() not in codes:
        raise UsageError(f"there is no diagnostic code `{code}`: `ptxc explain` lists them")
    chosen = [codes[code.upper()]] if code else list(codes.values())
    if output_format == "json":
        print_json({"codes": [{**found._asdict(), "kind": found.kind.value} for found in chosen]})
        return
    for found in chosen:
        click.echo(f"{found.id} ({found.kind.value}): {found.title}")
        if code:
            click.echo(f"\n{textwrap.fill(found.explanation, 100)}")
