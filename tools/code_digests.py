"""Prints a digest of each conformance case's code object, to show that a change leaves the compiler's output alone.

Run it before and after, and compare with `diff`. Give both runs the same suite: a failed `assert` names its file.
"""

from __future__ import annotations

import hashlib

import click

import ptxc
from ptxc.conformance.execution import build
from ptxc.conformance.planning import plan
from ptxc.conformance.recordings import Recordings
from ptxc.conformance.suite import load_suite, select
from ptxc.conformance.trial import Program


def digest(program: Program, arch: str) -> str:
    try:
        code = build(program, arch, {})
    except ptxc.CompileError as error:
        return "refused:" + ",".join(found.code for found in error.diagnostics)
    assert isinstance(code, ptxc.CodeObject)
    return hashlib.sha256(code.hsaco).hexdigest()


@click.command(help=__doc__)
@click.argument("suite", required=False)
@click.option("--arch", "archs", multiple=True, default=["gfx1200"], show_default=True, help="Repeatable.")
@click.option("-k", "patterns", multiple=True, help="Only the cases that match.")
@click.option("--every", type=click.IntRange(min=1), default=1, help="Only every Nth case.")
def main(suite: str | None, archs: tuple[str, ...], patterns: tuple[str, ...], every: int) -> None:
    try:
        for entry in select(load_suite(suite).entries, patterns, every):
            program = plan(entry, Recordings()).program
            for arch in archs:
                click.echo(f"{digest(program, arch)}  {arch}  {entry.name}")
    except ptxc.Error as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
