"""Checks code objects for missing waits and the dual-issue hazard: `python tools/check_hazards.py FILE.hsaco...`."""

from __future__ import annotations

from pathlib import Path

import click

import ptxc
from ptxc.sim.hazards.static import check


@click.command(help="Exits with 1 if any path through the code has a hazard.")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    count = 0
    for file in files:
        try:
            findings = check(file.read_bytes())
        except ptxc.Error as error:
            raise click.UsageError(f"{file}: {error}") from None
        count += len(findings)
        for finding in findings:
            click.echo(f"{file}: {finding}")
    if count:
        raise click.ClickException(f"hazards found: {count}")


if __name__ == "__main__":
    main()
